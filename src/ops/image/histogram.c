// Histograms, which count shares of each image apart and add them up, and tables of levels.
#include "backend/interface/overrides.h"
#include "backend/kernels/image/histogram.kernel.h"
#include "backend/kernels/image/levels.kernel.h"
#include "ops/core/index.h"
#include "ops/core/reduce.h"
#include "ops/image/pixels.h"
#include "ops/image/segment.h"

static void describe_bins(HistogramParameters *p, af_dtype real, af_dtype type, double least,
                          double most) {
    int exponent = 0, reach = real == f64 ? 1022 : 126;
    if (real == type || real == f32) frexp(fmax(fabs(least), fabs(most)), &exponent);
    double factor = ldexp(1, -(int)within(exponent, -reach, reach));
    p->least = parameter_of(real, least * factor);
    p->span = parameter_of(real, most * factor - least * factor);
    p->scale = parameter_of(real, factor);
    // Raised by more than it is rounded, and by far less than the step between two floats.
    p->density = parameter_of(real, (double)p->bins / 2 / (most / 2 - least / 2) * (1 + 0x1p-51));
}

Array *histogram(Call *call, Array *a, dim_t bins, double least, double most) {
    dim_t pixels = a->dims.n[0] * a->dims.n[1];
    Shape dims = shape_of(bins, 1, a->dims.n[2], a->dims.n[3]);
    CHECK(call, pixels <= UINT32_MAX, AF_ERR_SIZE,
          "an image of %s has more pixels than a u32 can count", shape_phrase(a->dims).text);
    if (!array_elements(a)) return constant(call, u32, dims, 0);
    a = boolean_bytes(call, a, u8);
    af_dtype type = a->type == u8 || a->type == u16 ? a->type : exact_real_type(call, a->type);
    dim_t share =
        MAXIMUM(backend_tuning.histogram_pixels, backend_tuning.histogram_pixels_per_bin * bins);
    dim_t shares = DIVIDE_UP(pixels, share), view_rows = backend_tuning.histogram_view_rows;
    a = with_unit_stride(call, cast(call, a, type));
    if (is_contiguous(a) || !view_rows || a->dims.n[0] < view_rows)
        a = reshape(call, a, shape_with(dims, 0, pixels));
    HistogramParameters parameters = {frame_of(a), shares, bins};
    describe_bins(&parameters, exact_real_type(call, f64), type, least, most);
    Array *counts;
    if (OVERRIDDEN(call, count_bins, &counts, a, &parameters)) return counts;
    counts = array_allocate(call, u32, shape_of(bins + 1, shares, dims.n[2], dims.n[3]));
    LAUNCH(call, launch_of(&kernel_histogram, type, shape_with(dims, 0, shares), pixels / shares),
           parameters, counts, a);
    return sum(call, slice(call, counts, 0, 0, bins, 1), 1);
}

Array *map_levels(Call *call, Array *a, Array *levels) {
    if (a->type != u8 && a->type != u16) {
        Array *places =
            flatten(call, type_size(a->type) < 8 && a->type != u32 ? cast(call, a, s32) : a);
        return reshape(call, take(call, levels, 0, places), a->dims);
    }
    Array *all = coordinate(call, shape_column((dim_t)1 << 8 * type_size(a->type)), 0);
    Array *out = array_allocate(call, a->type, a->dims);
    LevelsParameters parameters = {array_elements(a)};
    LAUNCH(call, launch_of(&kernel_levels, a->type, shape_column(parameters.pixels), 1), parameters,
           out, contiguous(call, a), take(call, levels, 0, all));
    return out;
}
