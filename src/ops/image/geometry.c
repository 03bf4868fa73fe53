// Geometric transforms.
#include "ops/image/geometry.h"

#include <stdlib.h>

#include "backend/kernels/image/resize.kernel.h"
#include "backend/kernels/image/resize_nearest.kernel.h"
#include "backend/kernels/image/resize_places.kernel.h"
#include "backend/kernels/image/warp_linear.kernel.h"
#include "backend/kernels/image/warp_nearest.kernel.h"
#include "backend/kernels/image/warp_smooth.kernel.h"
#include "ops/core/orientation.h"
#include "ops/image/pixels.h"

// The bits in a position along a side: a warp holds it as a float, a resize as an integer.
enum { WARP_BITS = 24, RESIZE_BITS = 30 };

static bool copies_pixels(af_interp_type method) {
    return method == AF_INTERP_NEAREST || method == AF_INTERP_LOWER;
}

static bool check_sides(Call *call, Shape dims, int bits) {
    return REQUIRE(call, MAXIMUM(dims.n[0], dims.n[1]) <= 1 << bits, AF_ERR_SIZE,
                   "an image of %s is too large; a side may have up to 2^%d pixels",
                   shape_phrase(dims).text, bits);
}

// See kernels/image/cubic.h. 0 for the methods that are not cubic.
static float slope_of(af_interp_type method) {
    return method == AF_INTERP_BICUBIC ? 1 : method == AF_INTERP_BICUBIC_SPLINE ? 0.5F : 0;
}

// Only the bilinear kernels take integers.
static Array *interpolated_form(Call *call, Array *a, bool bilinear) {
    bool direct = (a->type == u8 || a->type == u16) && bilinear;
    return with_unit_stride(
        call, direct ? a : cast(call, boolean_bytes(call, a, u8), exact_real_type(call, a->type)));
}

// The transpose of the result, by mappings that take an output pixel's column first.
static Array *warp_turned(Call *call, Array *a, Warp how) {
    dim_t count = how.batch[0] * how.batch[1];
    Mapping *turned = call_scratch(call, (size_t)count * sizeof *turned);
    if (call->error) return array_failed();
    for (dim_t i = 0; i < count; i++) {
        for (int k = 0; k < 3; k++) {
            for (int j = 0; j < 3; j++)
                turned[i].rows[k][j] = how.mappings[i].rows[k][j < 2 ? 1 - j : j];
        }
    }
    how.mappings = turned;
    how.dims = shape_swapped(how.dims, 0, 1);
    return warp(call, a, &how);
}

Array *warp(Call *call, Array *a, const Warp *how) {
    if (!check_sides(call, a->dims, WARP_BITS)) return array_failed();
    if (columns_are_short(a->type, how->dims)) return transpose(call, warp_turned(call, a, *how));
    bool copies = copies_pixels(how->method);
    if (type_is(a->type, KIND_COMPLEX) && !copies) {
        return binary(call, OP_COMPLEX, warp(call, real_part(call, a), how),
                      warp(call, imaginary_part(call, a), how));
    }
    dim_t rows = a->dims.n[0], columns = a->dims.n[1];
    bool bilinear =
        !copies && !slope_of(how->method) && rows > 1 && columns > 1 && rows * columns <= INT32_MAX;
    Array *in = copies ? with_unit_stride(call, a) : interpolated_form(call, a, bilinear);
    if (llabs(in->layout.strides.n[1]) > INT32_MAX / (bilinear ? columns : 1)) in = copy(call, in);
    Array *out = array_allocate(call, in->type, how->dims);
    dim_t count = how->batch[0] * how->batch[1];
    WarpParameters parameters = {
        .in = frame_of(in),
        .out_dims = how->dims,
        .matrix_steps = {how->batch[0] > 1 ? 9 : 0, how->batch[1] > 1 ? 9 * how->batch[0] : 0},
        // Rounding errors must not cost the first row or column.
        .least = how->rounds_in && how->method == AF_INTERP_NEAREST ? -0.49999997F : -1e-4F,
        .slope = slope_of(how->method),
        .method = how->method,
    };
    for (int d = 2; d < AF_MAX_DIMS; d++) parameters.in.strides.n[d] *= in->dims.n[d] > 1;
    for (dim_t i = 0; i < count; i++) {
        const float *depth = how->mappings[i].rows[2];
        parameters.perspective |= depth[0] != 0 || depth[1] != 0 || depth[2] != 1;
    }
    const Kernel *kernel = copies     ? &kernel_warp_nearest
                           : bilinear ? &kernel_warp_linear
                                      : &kernel_warp_smooth;
    LAUNCH(call, launch_of(kernel, copies ? type_mover(in->type) : in->type, how->dims, 8),
           parameters, out, in, upload(call, f32, shape_column(9 * count), how->mappings));
    return cast_keeping_bytes(call, out, a->type);
}

Array *resize(Call *call, Array *a, dim_t rows, dim_t columns, af_interp_type method) {
    Shape dims = shape_of(rows, columns, a->dims.n[2], a->dims.n[3]);
    if (!check_sides(call, a->dims, RESIZE_BITS) || !check_sides(call, dims, RESIZE_BITS))
        return array_failed();
    if (columns_are_short(a->type, dims) && has_short_columns(a))
        return transpose(call, resize(call, transpose(call, a), dims.n[1], dims.n[0], method));
    if (type_is(a->type, KIND_COMPLEX) && !copies_pixels(method)) {
        return binary(call, OP_COMPLEX, resize(call, real_part(call, a), rows, columns, method),
                      resize(call, imaginary_part(call, a), rows, columns, method));
    }
    Array *sources = array_allocate(call, s32, shape_column(rows + columns));
    Array *shares = array_allocate(call, f32, sources->dims);
    ResizePlacesParameters sides = {{a->dims.n[0], a->dims.n[1]},
                                    {rows, columns},
                                    method == AF_INTERP_NEAREST,
                                    method == AF_INTERP_BILINEAR_COSINE};
    LAUNCH(call, launch_of(&kernel_resize_places, s32, sources->dims, 8), sides, sources, shares);
    if (copies_pixels(method)) {
        a = with_unit_stride(call, a);
        Array *out = array_allocate(call, a->type, dims);
        ResizeNearestParameters parameters = {frame_of(a), dims};
        LAUNCH(call, launch_of(&kernel_resize_nearest, type_mover(a->type), dims, 1), parameters,
               out, a, sources);
        return out;
    }
    Array *in = interpolated_form(call, a, !slope_of(method));
    Array *out = array_allocate(call, in->type, dims);
    ResizeParameters parameters = {frame_of(in), dims, slope_of(method)};
    LAUNCH(call, launch_of(&kernel_resize, in->type, dims, 16), parameters, out, in, sources,
           shares);
    return cast_keeping_bytes(call, out, a->type);
}
