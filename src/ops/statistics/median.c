// Medians of real arrays that are not empty.
#include "ops/statistics/median.h"

#include "ops/core/elementwise.h"
#include "ops/core/layout.h"
#include "ops/core/sort.h"

// Two values are halved before they are added, so that their sum cannot overflow.
Array *median_along(Call *call, Array *a, int dim) {
    Array *middle = sort_middle(call, a, dim);
    if (a->dims.n[dim] == 1) return middle;
    af_dtype type = type_size(a->type) == 8 ? f64 : type_floating(a->type);
    Array *lower = cast(call, slice(call, middle, dim, 0, 1, 1), type);
    if (middle->dims.n[dim] != 2) return lower;
    Array *upper = cast(call, slice(call, middle, dim, 1, 1, 1), type);
    return add(call, scale(call, lower, 0.5), scale(call, upper, 0.5));
}

double median_of_all(Call *call, Array *a) {
    Array *middle = sort_middle(call, flatten(call, a), 0);
    const char *host = download_scratch(call, middle);
    af_dtype type = middle->type;
    double median = 0, count = (double)array_elements(middle);
    for (dim_t i = 0; host && i < array_elements(middle); i++) {
        median +=
            scalar_to_complex(type, scalar_load(type, host + i * type_size(type))).real / count;
    }
    return median;
}
