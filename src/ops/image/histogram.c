// Histograms: count shares of each image apart, then add them up.
#include "backend/kernels/histogram.kernel.h"
#include "ops/image/segment.h"
#include "ops/image/strips.h"
#include "ops/reduce.h"

// A share has enough pixels to outweigh its bins. A processor wants few shares, a GPU many.
static dim_t share_length(dim_t bins) {
    return backend_id == AF_BACKEND_CPU ? MAXIMUM(1 << 18, 16 * bins) : MAXIMUM(64, 2 * bins);
}

Array *histogram(Call *call, Array *a, dim_t bins, double least, double most) {
    dim_t pixels = a->dims.n[0] * a->dims.n[1], images = a->dims.n[2] * a->dims.n[3];
    Shape dims = shape_of(bins, 1, a->dims.n[2], a->dims.n[3]);
    CHECK(call, pixels <= UINT32_MAX, AF_ERR_SIZE,
          "an image of %s has more pixels than a u32 can count", shape_phrase(a->dims).text);
    if (!array_elements(a)) return constant(call, u32, dims, 0);
    af_dtype type = a->type == b8 || a->type == u8 ? u8
                    : a->type == u16               ? u16
                                                   : exact_real_type(call, a->type);
    af_dtype real = real_result_type(type);
    dim_t shares = DIVIDE_UP(pixels, share_length(bins));
    HistogramParameters parameters = {pixels, shares, bins, parameter_of(real, least),
                                      parameter_of(real, (most - least) / (double)bins)};
    Array *counts = array_allocate(call, u32, shape_of(bins + 1, shares, dims.n[2], dims.n[3]));
    LAUNCH(call,
           launch_of(&kernel_histogram, type, shape_of(shares, images, 1, 1), pixels / shares),
           parameters, counts, contiguous(call, cast(call, a, type)));
    return sum(call, slice(call, counts, 0, 0, bins, 1), 1);
}
