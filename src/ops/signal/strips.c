// Overlap-save along one dimension.
#include "ops/signal/strips.h"

#include "backend/interface/tuning.h"
#include "ops/core/layout.h"

enum {
    MOST_STRIPS = 10,
    LEAST_ELEMENTS = 1 << 17, // in a strip
    FREE_TAPS = 32,           // cost no more than moving the elements
    LEAST_ROWS = 4096,
    LEAST_OVERLAPS = 6, // a strip is so many times as wide as what it shares with the next
};

// How many strips there can be along `dim`.
static dim_t strips_along(Shape signal, Shape filter, int rank, int dim) {
    if (dim >= rank && filter.n[dim] > 1) return 1;
    dim_t least = MAXIMUM(LEAST_OVERLAPS * (filter.n[dim] - 1), dim ? 1 : LEAST_ROWS);
    // A large filter gives a smaller strip as much to do.
    dim_t weight = DIVIDE_UP(shape_elements(filter), FREE_TAPS);
    dim_t elements = MAXIMUM(backend_tuning.strip_elements / weight, LEAST_ELEMENTS);
    return MINIMUM(MINIMUM(signal.n[dim] / least, shape_elements(signal) / elements), MOST_STRIPS);
}

Array *convolve_by_strips(Call *call, Array *signal, Shape filter, int rank, ConvolvePart part,
                          Convolver *convolver, const void *context) {
    bool widens = signal->type == f16 || !type_is(signal->type, KIND_FLOATING);
    dim_t count = 1;
    int dim = 0;
    for (int d = AF_MAX_DIMS - 1; d >= 0 && widens; d--) {
        dim_t possible = strips_along(signal->dims, filter, rank, d);
        if (possible > count) count = possible, dim = d;
    }
    if (count == 1) return convolver(call, signal, context);

    dim_t length = signal->dims.n[dim], width = DIVIDE_UP(length, count);
    dim_t overlap = filter.n[dim] - 1, after = part == CONVOLVE_SAME ? filter.n[dim] / 2 : 0;
    dim_t whole = part == CONVOLVE_FULL ? length + overlap : length;
    Array *out = NULL;
    int mark = call_mark(call);
    for (dim_t begin = 0; begin < length && !call->error; begin += width) {
        dim_t end = begin + width < length ? begin + width : whole;
        dim_t low = MAXIMUM(begin + after - overlap, 0), high = MINIMUM(end + after, length);
        Array *strip = convolver(call, slice(call, signal, dim, low, high - low, 1), context);
        if (!out) out = array_allocate(call, strip->type, shape_with(strip->dims, dim, whole));
        if (call->error) break;
        write_into(call, slice(call, out, dim, begin, end - begin, 1),
                   slice(call, strip, dim, begin - low, end - begin, 1));
        array_unwind(call, mark, &out, 1);
    }
    return call->error ? array_failed() : out;
}
