// Arrays as text.
#include "ops/core/print.h"
#include "api/c/results.h"

enum { DEFAULT_PRECISION = 4, MAX_PRECISION = 1074 }; // a double has no more decimals than that

static Text describe(Call *call, const char *title, af_array arr, int precision, bool by_rows) {
    Array *a = arg_either_inspected(call, arr, "arr");
    CHECK(call, precision >= 0 && precision <= MAX_PRECISION, AF_ERR_ARG,
          "precision is %d; it must be 0 to %d", precision, MAX_PRECISION);
    if (!title) title = array_is_sparse(a) ? "No Name Sparse Array" : "No Name Array";
    return array_text(call, title, a, precision, by_rows);
}

af_err af_array_to_string(char **output, const char *exp, af_array arr, int precision,
                          bool transpose) {
    Call call = call_begin(__func__);
    Text text = describe(&call, exp, arr, precision, transpose);
    return call_return_text(&call, output, &text);
}

af_err af_print_array_gen(const char *exp, af_array arr, int precision) {
    Call call = call_begin(__func__);
    Text text = describe(&call, exp, arr, precision, true);
    return call_return_printed(&call, &text);
}

af_err af_print_array(af_array arr) {
    Call call = call_begin(__func__);
    Text text = describe(&call, NULL, arr, DEFAULT_PRECISION, true);
    return call_return_printed(&call, &text);
}
