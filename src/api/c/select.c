// Choosing between two arrays, element by element.
#include "api/c/results.h"
#include "ops/core/elementwise.h"

// One side of a choice: an array, or a number that takes the other side's type.
typedef struct {
    enum { SIDE_ARRAY, SIDE_DOUBLE, SIDE_SIGNED, SIDE_UNSIGNED } form;
    union {
        af_array handle;
        double real;
        long long whole;
        unsigned long long natural;
    };
} Side;

#define ARRAY(value)                                                                               \
    (Side) { SIDE_ARRAY, .handle = (value) }
#define DOUBLE(value)                                                                              \
    (Side) { SIDE_DOUBLE, .real = (value) }
#define SIGNED(value)                                                                              \
    (Side) { SIDE_SIGNED, .whole = (value) }
#define UNSIGNED(value)                                                                            \
    (Side) { SIDE_UNSIGNED, .natural = (value) }

static Array *side_array(Call *call, Side side, const char *name, af_dtype type) {
    if (side.form == SIDE_ARRAY) return arg_array(call, side.handle, name);
    Scalar value = side.form == SIDE_DOUBLE   ? scalar_from_double(type, side.real)
                   : side.form == SIDE_SIGNED ? scalar_from_signed(type, side.whole)
                                              : scalar_from_unsigned(type, side.natural);
    return expression_constant(call, type, shape_column(1), value);
}

static Array *chosen(Call *call, af_array cond, Side a, Side b) {
    Array *condition = arg_array(call, cond, "cond"), *x, *y;
    CHECK(call, condition->type == b8 || !array_elements(condition), AF_ERR_ARG,
          "cond is %s; it must be b8", type_name(condition->type));
    if (a.form == SIDE_ARRAY) {
        x = arg_array(call, a.handle, "a");
        y = side_array(call, b, "b", x->type);
    } else {
        y = arg_array(call, b.handle, "b");
        x = side_array(call, a, "a", y->type);
    }
    check_same_type(call, AF_ERR_ARG, x, "a", y, "b");
    return choose(call, condition, x, y);
}

static af_err select_sides(const char *name, af_array *out, af_array cond, Side a, Side b) {
    Call call = call_begin(name);
    return call_return(&call, out, chosen(&call, cond, a, b));
}

static af_err replace(const char *name, af_array a, af_array cond, Side b) {
    Call call = call_begin(name);
    Array *result = chosen(&call, cond, ARRAY(a), b);
    Shape dims = arg_array(&call, a, "a")->dims;
    CHECK(&call, shape_equal(result->dims, dims), AF_ERR_SIZE,
          "a is %s, but cond and b broadcast it to %s", shape_phrase(dims).text,
          shape_phrase(result->dims).text);
    return call_return_replacing(&call, a, result);
}

af_err af_select(af_array *out, af_array cond, af_array a, af_array b) {
    return select_sides(__func__, out, cond, ARRAY(a), ARRAY(b));
}

af_err af_replace(af_array a, af_array cond, af_array b) {
    return replace(__func__, a, cond, ARRAY(b));
}

// The three functions that take a number of one C type.
#define WITH_NUMBER(suffix, type, SIDE)                                                            \
    af_err af_select_scalar_l##suffix(af_array *out, af_array cond, type a, af_array b) {          \
        return select_sides(__func__, out, cond, SIDE(a), ARRAY(b));                               \
    }                                                                                              \
    af_err af_select_scalar_r##suffix(af_array *out, af_array cond, af_array a, type b) {          \
        return select_sides(__func__, out, cond, ARRAY(a), SIDE(b));                               \
    }                                                                                              \
    af_err af_replace_scalar##suffix(af_array a, af_array cond, type b) {                          \
        return replace(__func__, a, cond, SIDE(b));                                                \
    }

WITH_NUMBER(, double, DOUBLE)
WITH_NUMBER(_long, long long, SIGNED)
WITH_NUMBER(_ulong, unsigned long long, UNSIGNED)
