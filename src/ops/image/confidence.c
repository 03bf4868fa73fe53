// Growing a region from seeds, over the values that its own statistics make likely.
#include <string.h>

#include "ops/core/index.h"
#include "ops/core/reduce.h"
#include "ops/image/pixels.h"
#include "ops/image/segment.h"

typedef struct {
    double mean, deviation;
} Spread;

static double value_of(Call *call, Array *a) {
    return scalar_to_complex(a->type, first_element(call, a)).real;
}

static Spread spread_of(Call *call, Array *a, Array *chosen) {
    Array *zero = number(call, a, 0);
    double n = value_of(call, count(call, chosen, EVERY_DIM, u32));
    double mean = value_of(call, sum(call, choose(call, chosen, a, zero), EVERY_DIM)) / n;
    Array *gap = choose(call, chosen, subtract(call, a, number(call, a, mean)), zero);
    double squares = value_of(call, sum(call, multiply(call, gap, gap), EVERY_DIM));
    return (Spread){mean, n > 1 ? sqrt(squares / (n - 1)) : 0};
}

// b8: the pixels within `radius` rows and columns of a seed.
static Array *around_seeds(Call *call, Shape dims, const int64_t *rows, const int64_t *columns,
                           dim_t seeds, dim_t radius) {
    uint8_t *marks = call_scratch(call, (size_t)shape_elements(dims));
    if (!marks) return array_failed();
    memset(marks, 0, (size_t)shape_elements(dims));
    for (dim_t i = 0; i < seeds; i++) {
        dim_t top = MAXIMUM(rows[i] - radius, 0), end = MINIMUM(rows[i] + radius + 1, dims.n[0]);
        dim_t right = MINIMUM(columns[i] + radius, dims.n[1] - 1);
        for (dim_t column = MAXIMUM(columns[i] - radius, 0); column <= right; column++)
            memset(marks + top + column * dims.n[0], 1, (size_t)(end - top));
    }
    return upload(call, b8, dims, marks);
}

Array *confidence_region(Call *call, Array *a, const int64_t *rows, const int64_t *columns,
                         dim_t seeds, dim_t radius, double multiplier, int iterations) {
    a = evaluate(call, cast(call, a, exact_real_type(call, a->type)));
    Array *seeded = around_seeds(call, a->dims, rows, columns, seeds, 0);
    Array *seed_values = choose(call, seeded, a, number(call, a, NAN));
    double least = value_of(call, minimum(call, seed_values, EVERY_DIM, NULL));
    double most = value_of(call, maximum(call, seed_values, EVERY_DIM, NULL));
    double range = value_of(call, maximum(call, a, EVERY_DIM, NULL)) -
                   value_of(call, minimum(call, a, EVERY_DIM, NULL));

    int mark = call_mark(call);
    Array *region = around_seeds(call, a->dims, rows, columns, seeds, radius);
    Spread last = {NAN, NAN};
    for (dim_t round = 0; round <= iterations && !call->error; round++) {
        Spread spread = spread_of(call, a, region);
        if (spread.mean == last.mean && spread.deviation == last.deviation) break;
        last = spread;
        Array *low = number(call, a, fmin(spread.mean - multiplier * spread.deviation, least));
        Array *high = number(call, a, fmax(spread.mean + multiplier * spread.deviation, most));
        Array *likely = binary(call, OP_AND, binary(call, OP_LESS_EQUAL, low, a),
                               binary(call, OP_LESS_EQUAL, a, high));
        region = seeded_regions(call, binary(call, OP_OR, likely, seeded), seeded);
        array_unwind(call, mark, &region, 1);
        if (spread.deviation < 1e-3 * range) break; // a flat region has nothing more to learn
    }
    return region;
}
