// Reductions. Each comes in three forms: along a dimension, over everything as an array, and over
// everything as a number.
#include "ops/core/reduce.h"

#include "api/c/results.h"
#include "ops/core/layout.h"
#include "ops/core/partial_reduce.h"
#include "ops/core/totals.h"

typedef Array *Reduce(Call *call, Array *a, int dim);

// With `nanval`, NaN is replaced by it.
static Array *arg_input(Call *call, af_array in, const double *nanval) {
    Array *a = arg_array(call, in, "in");
    return nanval ? replace_nan(call, a, *nanval) : a;
}

static af_err along(const char *name, Reduce *reduce, af_array *out, af_array in, int dim,
                    const double *nanval) {
    Call call = call_begin(name);
    Array *a = arg_input(&call, in, nanval);
    return call_return(&call, out, reduce(&call, a, arg_dim(&call, dim, "dim")));
}

static af_err to_array(const char *name, Reduce *reduce, af_array *out, af_array in,
                       const double *nanval) {
    Call call = call_begin(name);
    return call_return(&call, out, reduce(&call, arg_input(&call, in, nanval), EVERY_DIM));
}

static Array *count_narrow(Call *call, Array *a, int dim) { return count(call, a, dim, u32); }

static af_err to_number(const char *name, Reduce *reduce, double *real, double *imag, af_array in,
                        const double *nanval) {
    Call call = call_begin(name);
    Array *a = arg_input(&call, in, nanval);
    // A double has room for totals that the array's type has not.
    if (reduce == sum || reduce == product) {
        af_cdouble value = call.error      ? (af_cdouble){0, 0}
                           : reduce == sum ? sum_of_all(&call, a)
                                           : product_of_all(&call, a);
        return call_return_complex(&call, real, imag, a->type, value);
    }
    bool wide = reduce == count_narrow && array_elements(a) > UINT32_MAX;
    return call_return_number(&call, real, imag,
                              wide ? count(&call, a, EVERY_DIM, u64) : reduce(&call, a, EVERY_DIM));
}

static Array *least(Call *call, Array *a, int dim) { return minimum(call, a, dim, NULL); }

static Array *greatest(Call *call, Array *a, int dim) { return maximum(call, a, dim, NULL); }

#define FORMS(name, reduce, nanval, ...)                                                           \
    af_err name(af_array *out, af_array in, int dim __VA_ARGS__) {                                 \
        return along(__func__, reduce, out, in, dim, nanval);                                      \
    }                                                                                              \
    af_err name##_all_array(af_array *out, af_array in __VA_ARGS__) {                              \
        return to_array(__func__, reduce, out, in, nanval);                                        \
    }                                                                                              \
    af_err name##_all(double *real, double *imag, af_array in __VA_ARGS__) {                       \
        return to_number(__func__, reduce, real, imag, in, nanval);                                \
    }
#define REDUCTION(name, reduce) FORMS(name, reduce, NULL, )
#define REDUCTION_REPLACING_NAN(name, reduce) FORMS(name, reduce, &nanval, , double nanval)

REDUCTION(af_sum, sum)
REDUCTION(af_product, product)
REDUCTION(af_min, least)
REDUCTION(af_max, greatest)
REDUCTION(af_count, count_narrow)
REDUCTION(af_all_true, all_true)
REDUCTION(af_any_true, any_true)
REDUCTION_REPLACING_NAN(af_sum_nan, sum)
REDUCTION_REPLACING_NAN(af_product_nan, product)

typedef Array *Locate(Call *call, Array *a, int dim, Array **positions);

static af_err locate_along(const char *name, Locate *locate, af_array *out, af_array *idx,
                           af_array in, int dim) {
    Call call = call_begin(name);
    Array *a = arg_array(&call, in, "in"), *positions;
    Array *values = locate(&call, a, arg_dim(&call, dim, "dim"), &positions);
    return CALL_RETURN_TWO(&call, out, values, idx, positions);
}

static af_err locate_number(const char *name, Locate *locate, double *real, double *imag,
                            unsigned *idx, af_array in) {
    Call call = call_begin(name);
    arg_pointer(&call, idx, "idx");
    Array *positions, *value = locate(&call, arg_array(&call, in, "in"), EVERY_DIM, &positions);
    unsigned position = first_element(&call, positions).u32;
    af_err error = call_return_number(&call, real, imag, value);
    if (!error) *idx = position;
    return error;
}

af_err af_imin(af_array *out, af_array *idx, af_array in, int dim) {
    return locate_along(__func__, minimum, out, idx, in, dim);
}

af_err af_imax(af_array *out, af_array *idx, af_array in, int dim) {
    return locate_along(__func__, maximum, out, idx, in, dim);
}

af_err af_imin_all(double *real, double *imag, unsigned int *idx, af_array in) {
    return locate_number(__func__, minimum, real, imag, idx, in);
}

af_err af_imax_all(double *real, double *imag, unsigned int *idx, af_array in) {
    return locate_number(__func__, maximum, real, imag, idx, in);
}
