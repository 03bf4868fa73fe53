// Checking the arguments of the dense and sparse linear algebra.
#include "api/c/matrix_arguments.h"

#include <limits.h>

void check_matrix_type(Call *call, af_dtype type, const char *name) {
    CHECK(call, type_is(type, KIND_FLOATING) && !type_is_storage_only(type), AF_ERR_TYPE,
          "%s is %s; it must be f32, f64, c32 or c64", name, type_name(type));
}

Array *arg_matrices(Call *call, af_array handle, const char *name) {
    Array *a = arg_array(call, handle, name);
    check_matrix_type(call, a->type, name);
    if (call->error || !array_elements(a))
        return array_allocate(call, a->type, shape_of(0, 0, 1, 1));
    return REQUIRE(call, MAXIMUM(a->dims.n[0], a->dims.n[1]) <= INT_MAX, AF_ERR_SIZE,
                   "%s is %s; LAPACK takes sides of at most %d", name, shape_phrase(a->dims).text,
                   INT_MAX)
               ? a
               : array_failed();
}

Array *arg_square_matrices(Call *call, af_array handle, const char *name) {
    Array *a = arg_matrices(call, handle, name);
    return REQUIRE(call, a->dims.n[0] == a->dims.n[1], AF_ERR_SIZE, "%s is %s; it must be square",
                   name, shape_phrase(a->dims).text)
               ? a
               : array_failed();
}

void check_no_options(Call *call, af_mat_prop options) {
    CHECK(call, options == AF_MAT_NONE, AF_ERR_NOT_SUPPORTED,
          "options is %d; it must be AF_MAT_NONE", options);
}
