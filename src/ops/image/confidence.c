// Growing a region from seeds, over the values that its own statistics make likely.
#include "ops/core/index.h"
#include "ops/core/reduce.h"
#include "ops/image/filters.h"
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

// b8: true at the seeds.
static Array *mark_seeds(Call *call, Shape dims, const int64_t *rows, const int64_t *columns,
                         dim_t seeds) {
    int64_t *places = call_scratch(call, (size_t)seeds * sizeof *places);
    if (call->error) return array_failed();
    for (dim_t i = 0; i < seeds; i++) places[i] = rows[i] + columns[i] * dims.n[0];
    Array *marks = copy(call, constant(call, b8, dims, 0));
    Picks picks = picks_all(shape_column(shape_elements(dims)));
    picks.along[0].list = upload(call, s64, shape_column(seeds), places);
    scatter(call, flatten(call, marks), &picks, number(call, marks, 1));
    return marks;
}

Array *confidence_region(Call *call, Array *a, const int64_t *rows, const int64_t *columns,
                         dim_t seeds, dim_t radius, double multiplier, int iterations) {
    a = evaluate(call, cast(call, a, exact_real_type(call, a->type)));
    Array *seeded = mark_seeds(call, a->dims, rows, columns, seeds);
    Array *seed_values = choose(call, seeded, a, number(call, a, NAN));
    double least = value_of(call, minimum(call, seed_values, EVERY_DIM, NULL));
    double most = value_of(call, maximum(call, seed_values, EVERY_DIM, NULL));
    double range = value_of(call, maximum(call, a, EVERY_DIM, NULL)) -
                   value_of(call, minimum(call, a, EVERY_DIM, NULL));

    int mark = call_mark(call);
    Array *region = morph_box(call, seeded, shape_of(2 * radius + 1, 2 * radius + 1, 1, 1), true);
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
