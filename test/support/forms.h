// Checks that a function gives the same answer whatever form its array arguments take.
//
// Each argument in turn is given as a block view, a stepped view and an unevaluated expression, and
// the results must match those for plain arrays. Then each argument in turn is empty, and then all
// are: the function may succeed or explain why not, but must not crash or leak.
#pragma once

#include "support/support.h"

enum { FORM_ARGUMENTS = 5, FORM_RESULTS = 4 };

typedef struct {
    af_dtype type;
    Dims dims;            // all zero ends the list
    double low, high;     // the range of its random values
    const Number *values; // or else, if not null, the values themselves
} FormArgument;

typedef struct {
    const char *name;
    // Calls the function on `in`, and puts new handles to its results in `out`.
    af_err (*run)(af_array *out, const af_array *in);
    FormArgument arguments[FORM_ARGUMENTS];
    double tolerance; // as in EXPECT_ARRAY; at least a few roundings are always allowed
} FormCase;

// Defines form_<name> for a FormCase, from an expression in `out` and `in` that gives an af_err.
#define FORM(name, ...)                                                                            \
    static af_err form_##name(af_array *out, const af_array *in) { return __VA_ARGS__; }

// The start of a FormCase.
#define FORM_OF(name) #name, form_##name

// Random values from 1 to 9, in an array of the given extents.
#define SOME(type, ...)                                                                            \
    { type, DIMS(__VA_ARGS__), 1, 9 }

// For a function that gives a number: passes on `error`, or else makes an array of *real and *imag.
// `imag` may be null. For example: number_result(out, af_sum_all(&x, &y, in[0]), &x, &y).
af_err number_result(af_array *out, af_err error, const double *real, const double *imag);

// For a function that works in place: passes on `error`, or else retains the array.
af_err changed_result(af_array *out, af_err error, af_array array);

// Off the CPU, where each form may cost a kernel, a case tries one form in one argument and the
// cases take turns, unless AF_TEST_ALL_TYPES is set.
void check_forms(const FormCase *cases, int count);
