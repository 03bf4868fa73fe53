// Quantiles. The host works out their ranks, in double precision whatever the device has, and the
// device finds the elements of those ranks and interpolates.
#include "ops/statistics/quantile.h"

#include <math.h>

#include "ops/core/layout.h"
#include "ops/core/rearrange.h"
#include "ops/core/reduce.h"
#include "ops/core/scaling.h"
#include "ops/core/sort.h"

static bool picks_an_element(afx_quantile_method method) {
    return method == AFX_QUANTILE_LOWER || method == AFX_QUANTILE_HIGHER ||
           method == AFX_QUANTILE_NEAREST || method == AFX_QUANTILE_INVERTED_CDF ||
           method == AFX_QUANTILE_CLOSEST_OBSERVATION;
}

// For the methods whose plotting positions are (k - alpha) / (n + 1 - alpha - beta).
static double plotted_rank(double n, double q, double alpha, double beta) {
    return n * q + (alpha + q * (1 - alpha - beta)) - 1;
}

// From 0, among n elements. It may lie between two, or beyond the ends.
static double rank_of(afx_quantile_method method, double n, double q) {
    double linear = (n - 1) * q, empirical = n * q;
    switch (method) {
    case AFX_QUANTILE_LOWER: return floor(linear);
    case AFX_QUANTILE_HIGHER: return ceil(linear);
    case AFX_QUANTILE_NEAREST: return nearbyint(linear);
    case AFX_QUANTILE_MIDPOINT: return (floor(linear) + ceil(linear)) / 2;
    case AFX_QUANTILE_INVERTED_CDF: return ceil(empirical) - 1;
    case AFX_QUANTILE_AVERAGED_INVERTED_CDF: return (ceil(empirical) + floor(empirical) - 1) / 2;
    case AFX_QUANTILE_CLOSEST_OBSERVATION: return nearbyint(empirical) - 1;
    case AFX_QUANTILE_INTERPOLATED_INVERTED_CDF: return plotted_rank(n, q, 0, 1);
    case AFX_QUANTILE_HAZEN: return plotted_rank(n, q, 0.5, 0.5);
    case AFX_QUANTILE_WEIBULL: return plotted_rank(n, q, 0, 0);
    case AFX_QUANTILE_MEDIAN_UNBIASED: return plotted_rank(n, q, 1. / 3, 1. / 3);
    case AFX_QUANTILE_NORMAL_UNBIASED: return plotted_rank(n, q, 3. / 8, 3. / 8);
    default: return linear;
    }
}

// Where each quantile lies: so far on from the element of one rank towards the next.
typedef struct {
    Shape dims; // the result's, or where all lines are alike, those of one line of it
    uint32_t *ranks;
    void *weights;
    af_dtype type; // of the weights
} Places;

// NaN is sorted last, so leaving it out only shortens a line.
static Places places_of(Call *call, Array *a, int dim, Quantiles wanted, af_dtype type) {
    const uint32_t *gaps = &(uint32_t){0};
    Shape lines = shape_column(1);
    if (wanted.omits_nan) {
        gaps = download_scratch(call, count(call, is_nan(call, a), dim, u32));
        for (dim_t i = 1; gaps && i < array_elements(a) / a->dims.n[dim]; i++) {
            if (gaps[i] != gaps[0]) lines = a->dims;
        }
    }
    Places places = {shape_with(lines, dim, wanted.count), .type = type};
    dim_t total = shape_elements(places.dims), inner = shape_below(lines, dim);
    places.ranks = call_scratch(call, (size_t)total * sizeof *places.ranks);
    places.weights = call_scratch(call, (size_t)total * (size_t)type_size(type));
    for (dim_t i = 0; i < total && !call->error; i++) {
        dim_t line = i % inner + i / (inner * wanted.count) * inner;
        double n = (double)(a->dims.n[dim] - gaps[line]);
        double rank = rank_of(wanted.method, n, wanted.fractions[i / inner % wanted.count]);
        rank = MAXIMUM(MINIMUM(rank, n - 1), 0);
        places.ranks[i] = (uint32_t)rank;
        if (type == f64) ((double *)places.weights)[i] = rank - places.ranks[i];
        else ((float *)places.weights)[i] = (float)(rank - places.ranks[i]);
    }
    return places;
}

// Each line's elements of the wanted ranks and of the next, in order. Where a few selections are
// less work than a sort, that is all that the result has, and the ranks change to suit.
static Array *ordered_around(Call *call, Array *a, int dim, Places places) {
    enum { MOST_SELECTIONS = 3, LONG_LINE = 1 << 17 };
    dim_t length = a->dims.n[dim], count = places.dims.n[dim];
    if (length < 2 || shape_elements(places.dims) > count ||
        count > (length < LONG_LINE ? 1 : MOST_SELECTIONS)) {
        return sort(call, a, dim, true, NULL);
    }
    Array *pairs[MOST_SELECTIONS];
    for (int i = 0; i < count; i++) {
        dim_t first = MINIMUM(places.ranks[i], length - 2);
        int mark = call_mark(call);
        pairs[i] = evaluate(call, sort_ranks(call, a, dim, first, 2));
        array_unwind(call, mark, &pairs[i], 1);
        places.ranks[i] = (uint32_t)(places.ranks[i] - first + 2LL * i);
    }
    return count > 1 ? join(call, dim, pairs, count) : pairs[0];
}

// Measures from the nearer end, so that the result is monotonic and exact at both. That fails where
// the ends are further apart than the type's range.
static Array *interpolated(Call *call, Array *low, Array *high, Array *weight) {
    Array *span = subtract(call, high, low), *rest = subtract(call, number(call, low, 1), weight);
    Array *near = choose(call, binary(call, OP_LESS, weight, number(call, low, 0.5)),
                         add(call, low, multiply(call, span, weight)),
                         subtract(call, high, multiply(call, span, rest)));
    Array *far = add(call, multiply(call, low, rest), multiply(call, high, weight));
    Array *result = choose(call, is_finite(call, span), near, far);
    return choose(call, is_zero(call, weight), low,
                  choose(call, is_zero(call, rest), high, result));
}

Array *quantiles_along(Call *call, Array *a, int dim, Quantiles wanted) {
    CHECK(call, a->dims.n[dim] <= UINT32_MAX, AF_ERR_SIZE,
          "an array of %s has more positions than a u32 can hold", shape_phrase(a->dims).text);
    if (call->error) return array_failed();
    bool is_float = type_is(a->type, KIND_FLOAT), picks = picks_an_element(wanted.method);
    af_dtype type = is_float || picks                          ? a->type
                    : backend_device(call->device)->has_double ? f64
                                                               : f32;
    Shape dims = shape_with(a->dims, dim, wanted.count);
    if (!shape_fits(dims) || !shape_elements(dims)) return array_allocate(call, type, dims);
    a = evaluate(call, a);
    wanted.omits_nan &= is_float;
    Places places = places_of(call, a, dim, wanted, type == f64 ? f64 : f32);
    if (call->error) return array_failed();
    Array *ordered = ordered_around(call, a, dim, places);
    Array *ranks = broadcast(call, upload(call, u32, places.dims, places.ranks), dims);
    Array *result = take_along(call, ordered, dim, ranks);
    if (!picks) {
        Array *next = binary(call, OP_LESSER, add(call, ranks, number(call, ranks, 1)),
                             number(call, ranks, (double)ordered->dims.n[dim] - 1));
        Array *high = cast(call, take_along(call, ordered, dim, next), places.type);
        result = interpolated(call, cast(call, result, places.type), high,
                              upload(call, places.type, places.dims, places.weights));
    }
    if (is_float && !wanted.omits_nan)
        result =
            choose(call, any_true(call, is_nan(call, a), dim), number(call, result, NAN), result);
    return evaluate(call, cast(call, result, type));
}
