// Searching a sorted vector.
#include "ops/core/search.h"

#include "backend/kernels/index/search_sorted.kernel.h"
#include "ops/core/elementwise.h"
#include "ops/core/launch.h"
#include "ops/core/layout.h"

static bool holds(af_dtype type, af_dtype other) {
    if (type_is(type, KIND_FLOAT)) return type_digits(type) >= type_digits(other);
    if (type_is(other, KIND_FLOAT)) return false;
    if (type_is(type, KIND_SIGNED) == type_is(other, KIND_SIGNED))
        return type_size(type) >= type_size(other);
    return type_is(type, KIND_SIGNED) && type_size(type) > type_size(other);
}

// The narrowest type that holds every value of both, or else the widest floating-point one.
// Arithmetic's rule would round s32 to f32, and make a negative s32 a large u32.
static af_dtype comparing_type(const Call *call, af_dtype a, af_dtype b) {
    static const af_dtype candidates[] = {s32, u32, f32, s64, u64};
    for (int i = 0; i < COUNT_OF(candidates); i++) {
        if (holds(candidates[i], a) && holds(candidates[i], b)) return candidates[i];
    }
    return backend_device(call->device)->has_double ? f64 : f32;
}

Array *search_sorted(Call *call, Array *sorted, Array *values, bool right) {
    SearchSortedParameters parameters = {array_elements(sorted), array_elements(values), right};
    CHECK(call, parameters.length <= UINT32_MAX, AF_ERR_SIZE,
          "an array of %s has more positions than a u32 can hold", shape_phrase(sorted->dims).text);
    if (call->error || !parameters.length) return constant(call, u32, values->dims, 0);
    af_dtype type = comparing_type(call, sorted->type, values->type);
    Array *result = array_allocate(call, u32, values->dims);
    LAUNCH(call, launch_of(&kernel_search_sorted, type, shape_column(parameters.count), 32),
           parameters, result, contiguous(call, cast(call, sorted, type)),
           contiguous(call, cast(call, values, type)));
    return result;
}
