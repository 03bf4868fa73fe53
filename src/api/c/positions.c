// Checking arrays of positions.
#include "api/c/positions.h"

#include "base/environment.h"
#include "ops/core/elementwise.h"
#include "ops/core/layout.h"
#include "ops/core/reduce.h"

bool indices_are_checked(void) { return environment_flag("AF_CHECK_INDICES"); }

static void fail_at(Call *call, Array *list, dim_t element, int dim, dim_t extent) {
    Scalar value = first_element(call, slice(call, flatten(call, list), 0, element, 1, 1));
    static const char *const places[] = {"the flattened array", "dimension 0", "dimension 1",
                                         "dimension 2", "dimension 3"};
#define FAIL(format, index)                                                                        \
    call_fail(call, AF_ERR_SIZE,                                                                   \
              "index " format " is outside %s, whose extent is %lld; it is element %lld of its "   \
              "index array",                                                                       \
              index, places[dim - EVERY_DIM], extent, element)
    if (list->type == s64) FAIL("%lld", (long long)value.s64);
    else if (list->type == u64) FAIL("%llu", (unsigned long long)value.u64);
    else FAIL("%.15g", scalar_to_complex(list->type, value).real);
}

void check_positions(Call *call, Array *list, int dim, dim_t extent) {
    if (call->error || !array_elements(list) || !indices_are_checked()) return;
    int mark = call_mark(call);
    Array *at = cast(call, list, s64), *first;
    Array *exact = type_is(list->type, KIND_FLOAT) ? list : at; // -0.5 converts to 0
    Array *beyond = either(call, binary(call, OP_LESS, exact, number(call, exact, 0)),
                           binary(call, OP_LESS_EQUAL, integer(call, extent), at));
    Array *any = maximum(call, either(call, beyond, is_nan(call, list)), EVERY_DIM, &first);
    if (first_element(call, any).u8)
        fail_at(call, list, first_element(call, first).u32, dim, extent);
    call_unwind(call, mark);
}

Array *arg_positions(Call *call, af_array handle, const char *name, const Array *a, int dim) {
    Array *list = arg_array(call, handle, name);
    CHECK(call,
          !array_elements(list) ||
              (shape_is_line(list->dims) && type_is(list->type, KIND_INTEGER | KIND_FLOAT)),
          AF_ERR_ARG, "%s is %s; it must be a vector of positions", name, array_phrase(list).text);
    check_positions(call, list, dim, a->dims.n[dim]);
    return call->error ? array_failed() : list;
}
