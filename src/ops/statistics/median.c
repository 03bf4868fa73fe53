// Medians of real arrays that are not empty.
#include "ops/statistics/median.h"

#include "ops/core/layout.h"
#include "ops/core/scaling.h"
#include "ops/core/sort.h"

Array *median_along(Call *call, Array *a, int dim) {
    Array *middle = sort_middle(call, a, dim);
    if (a->dims.n[dim] == 1 || call->error) return middle;
    af_dtype type = type_size(a->type) == 8 ? f64 : type_floating(a->type);
    af_dtype working = type_computed(type);
    if (type_digits(a->type) == 32 && backend_device(call->device)->has_double) working = f64;
    Array *lower = slice(call, middle, dim, 0, 1, 1);
    if (middle->dims.n[dim] != 2) return cast(call, lower, type);
    lower = cast(call, lower, working);
    Array *upper = cast(call, slice(call, middle, dim, 1, 1, 1), working);
    // The sum of two values may overflow, and their halves may underflow.
    Array *both = add(call, lower, upper);
    Array *halves = add(call, scale(call, lower, 0.5), scale(call, upper, 0.5));
    return cast(call, choose(call, is_finite(call, both), scale(call, both, 0.5), halves), type);
}

double median_of_all(Call *call, Array *a) {
    Array *middle = sort_middle(call, flatten(call, a), 0);
    const char *host = download_scratch(call, middle);
    if (call->error) return 0;
    long double lower = scalar_at(middle->type, host, 0).real;
    return (double)((lower + scalar_at(middle->type, host, array_elements(middle) - 1).real) / 2);
}
