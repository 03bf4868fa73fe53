// Sets, as ascending columns of distinct real values.
#include "ops/core/sets.h"

#include "ops/core/elementwise.h"
#include "ops/core/index.h"
#include "ops/core/rearrange.h"
#include "ops/core/scan.h"
#include "ops/core/sort.h"

Array *set_of(Call *call, Array *a) { return distinct(call, sort(call, a, 0, true, NULL)); }

Array *set_union(Call *call, Array *a, Array *b) { return set_of(call, join_two(call, 0, a, b)); }

// A value that both sets hold appears twice among them.
Array *set_intersection(Call *call, Array *a, Array *b) {
    Array *both = sort(call, join_two(call, 0, a, b), 0, true, NULL);
    Array *repeats = where(call, is_zero(call, run_heads(call, both, 0)));
    return take_along(call, both, 0, repeats);
}
