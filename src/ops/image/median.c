// The median filter.
#include <string.h>

#include "backend/kernels/image/median_network.kernel.h"
#include "backend/kernels/image/median_nine.kernel.h"
#include "backend/kernels/image/median_search.kernel.h"
#include "backend/kernels/image/median_twenty_five.kernel.h"
#include "ops/core/orientation.h"
#include "ops/image/filters.h"
#include "ops/image/pixels.h"

enum { MOST_EXCHANGES = 1471 }; // in the network for NETWORK_INPUTS

// The part of Batcher's merge-exchange sort on which the element of that rank depends.
static Array *selection_network(Call *call, int inputs, int rank) {
    uint8_t pairs[MOST_EXCHANGES][2];
    int count = 0, half = NETWORK_INPUTS;
    while (half >= inputs) half /= 2;
    for (int bit = half; bit > 0; bit /= 2) {
        for (int far = half, gap = bit, side = 0; gap > 0; gap = far - bit, far /= 2, side = bit) {
            for (int i = 0; i + gap < inputs; i++) {
                if ((i & bit) != side) continue;
                pairs[count][0] = (uint8_t)i;
                pairs[count++][1] = (uint8_t)(i + gap);
            }
        }
    }
    bool needed[NETWORK_INPUTS] = {false};
    needed[rank] = true;
    int first = count;
    for (int k = count - 1; k >= 0; k--) {
        if (!needed[pairs[k][0]] && !needed[pairs[k][1]]) continue;
        needed[pairs[k][0]] = needed[pairs[k][1]] = true;
        memmove(pairs[--first], pairs[k], sizeof pairs[k]);
    }
    return upload(call, u8, shape_of(2, count - first, 1, 1), pairs + first);
}

static Array *ranked(Call *call, Array *a, MedianParameters parameters, dim_t rank) {
    Array *out = array_allocate(call, a->type, a->dims);
    dim_t window = parameters.rows * parameters.columns;
    parameters.rank = rank;
    bool has_own = a->type != s64 && a->type != u64;
    if (has_own && parameters.rows == 3 && parameters.columns == 3) {
        LAUNCH(call, launch_of(&kernel_median_nine, a->type, a->dims, 4), parameters, out, a);
    } else if (has_own && parameters.rows == 5 && parameters.columns == 5) {
        LAUNCH(call, launch_of(&kernel_median_twenty_five, a->type, a->dims, 12), parameters, out,
               a);
    } else if (window <= NETWORK_INPUTS) {
        Array *pairs = selection_network(call, (int)window, (int)rank);
        parameters.exchanges = (int32_t)pairs->dims.n[1];
        LAUNCH(call, launch_of(&kernel_median_network, a->type, a->dims, window), parameters, out,
               a, pairs);
    } else {
        LAUNCH(call, launch_of(&kernel_median_search, a->type, a->dims, 8 * window), parameters,
               out, a);
    }
    return out;
}

// Cannot overflow. Integers round towards zero.
static Array *midpoint(Call *call, Array *a, Array *b) {
    if (type_is(a->type, KIND_FLOAT)) return add(call, scale(call, a, 0.5), scale(call, b, 0.5));
    Array *one = number(call, a, 1), *differing = binary(call, OP_BIT_XOR, a, b);
    Array *below =
        add(call, binary(call, OP_BIT_AND, a, b), binary(call, OP_SHIFT_RIGHT, differing, one));
    Array *negative = cast(call, binary(call, OP_LESS, below, number(call, a, 0)), a->type);
    return add(call, below, binary(call, OP_BIT_AND, negative, differing));
}

static Array *medians(Call *call, Array *a, dim_t rows, dim_t columns, Outside outside) {
    dim_t window = rows * columns;
    Array *in = boolean_bytes(call, a, u8);
    in = with_unit_stride(call, cast(call, in, ordering_type(in->type)));
    MedianParameters parameters = {frame_of(in), rows, columns, .outside = outside};
    Array *middle = ranked(call, in, parameters, window / 2);
    if (window % 2 == 0)
        middle = midpoint(call, ranked(call, in, parameters, window / 2 - 1), middle);
    return cast_keeping_bytes(call, middle, a->type);
}

Array *median_filter(Call *call, Array *a, dim_t rows, dim_t columns, Outside outside) {
    CHECK(call, rows <= INT32_MAX / columns, AF_ERR_ARG,
          "a window of %lldx%lld is too large; it must hold fewer than 2^31 pixels", rows, columns);
    if (call->error || rows * columns == 1) return a;
    // A large window costs far more for each of its columns than for each of its rows.
    bool wide = rows * columns > NETWORK_INPUTS && columns > 2 * rows;
    if (!wide && !has_short_columns(a)) return medians(call, a, rows, columns, outside);
    return transpose(call, medians(call, transpose(call, a), columns, rows, outside));
}
