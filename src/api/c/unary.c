// Element-wise functions of one array.
#include "api/c/results.h"
#include "ops/core/complex_maths.h"
#include "ops/linalg/sparse.h"

typedef Array *Formula(Call *call, Array *x);

static af_err apply(const char *name, af_array *out, af_array in, Kinds kinds, Formula *formula) {
    Call call = call_begin(name);
    return call_return(&call, out, formula(&call, arg_typed(&call, in, "in", kinds)));
}

// Integers give f32. The function is `op`, or else the formula, which sees f16 as f32.
static af_err apply_floating(const char *name, af_array *out, af_array in, Kinds kinds,
                             Operation op, Formula *formula) {
    Call call = call_begin(name);
    Array *x = arg_typed(&call, in, "in", kinds);
    af_dtype type = type_floating(x->type);
    x = cast(&call, x, type_computed(type));
    Array *y = formula                       ? formula(&call, x)
               : type_is(type, KIND_COMPLEX) ? complex_function(&call, op, x)
                                             : unary(&call, op, x);
    return call_return(&call, out, type_is_storage_only(type) ? cast(&call, y, type) : y);
}

static Array *reciprocal_root(Call *call, Array *x) {
    return divide(call, number(call, x, 1), unary(call, OP_SQRT, x));
}

static Array *sigmoid(Call *call, Array *x) {
    Array *one = number(call, x, 1);
    return divide(call, one, add(call, one, unary(call, OP_EXP, scale(call, x, -1))));
}

static Array *factorial(Call *call, Array *x) {
    return unary(call, OP_TGAMMA, add(call, x, number(call, x, 1)));
}

static Array *is_negative(Call *call, Array *x) {
    return cast(call, binary(call, OP_LESS, x, number(call, x, 0)), x->type);
}

static Array *phase(Call *call, Array *x) {
    if (!type_is(x->type, KIND_COMPLEX)) return constant(call, x->type, x->dims, 0);
    return binary(call, OP_ATAN2, imaginary_part(call, x), real_part(call, x));
}

static Array *to_complex(Call *call, Array *x) { return cast(call, x, type_complex(x->type)); }

static Array *complement(Call *call, Array *x) {
    return x->type == b8 ? is_zero(call, x) : unary(call, OP_BIT_NOT, x);
}

static Array *doubled(Call *call, Array *x) { return add(call, x, x); }

#define FUNCTION(name, kinds, formula)                                                             \
    af_err name(af_array *out, af_array in) { return apply(#name, out, in, kinds, formula); }
#define FLOATING(name, kinds, op, formula)                                                         \
    af_err name(af_array *out, af_array in) {                                                      \
        return apply_floating(#name, out, in, kinds, op, formula);                                 \
    }
#define INSTRUCTION(name, kinds, op) FLOATING(name, kinds, op, NULL)
#define FORMULA(name, kinds, formula) FLOATING(name, kinds, OP_COUNT, formula)

INSTRUCTION(af_sin, KIND_ANY, OP_SIN)
INSTRUCTION(af_cos, KIND_ANY, OP_COS)
INSTRUCTION(af_tan, KIND_ANY, OP_TAN)
INSTRUCTION(af_asin, KIND_ANY, OP_ASIN)
INSTRUCTION(af_acos, KIND_ANY, OP_ACOS)
INSTRUCTION(af_atan, KIND_ANY, OP_ATAN)
INSTRUCTION(af_sinh, KIND_ANY, OP_SINH)
INSTRUCTION(af_cosh, KIND_ANY, OP_COSH)
INSTRUCTION(af_tanh, KIND_ANY, OP_TANH)
INSTRUCTION(af_asinh, KIND_ANY, OP_ASINH)
INSTRUCTION(af_acosh, KIND_ANY, OP_ACOSH)
INSTRUCTION(af_atanh, KIND_ANY, OP_ATANH)
INSTRUCTION(af_exp, KIND_ANY, OP_EXP)
INSTRUCTION(af_pow2, KIND_ANY, OP_EXP2)
INSTRUCTION(af_log, KIND_ANY, OP_LOG)
INSTRUCTION(af_sqrt, KIND_ANY, OP_SQRT)
INSTRUCTION(af_expm1, KIND_REAL, OP_EXPM1)
INSTRUCTION(af_log1p, KIND_REAL, OP_LOG1P)
INSTRUCTION(af_log2, KIND_REAL, OP_LOG2)
INSTRUCTION(af_log10, KIND_REAL, OP_LOG10)
INSTRUCTION(af_cbrt, KIND_REAL, OP_CBRT)
INSTRUCTION(af_erf, KIND_REAL, OP_ERF)
INSTRUCTION(af_erfc, KIND_REAL, OP_ERFC)
INSTRUCTION(af_tgamma, KIND_REAL, OP_TGAMMA)
INSTRUCTION(af_lgamma, KIND_REAL, OP_LGAMMA)
INSTRUCTION(af_floor, KIND_REAL, OP_FLOOR)
INSTRUCTION(af_ceil, KIND_REAL, OP_CEIL)
INSTRUCTION(af_trunc, KIND_REAL, OP_TRUNC)
INSTRUCTION(af_round, KIND_REAL, OP_ROUND)
FORMULA(af_abs, KIND_ANY, magnitude)
FORMULA(af_rsqrt, KIND_REAL, reciprocal_root)
FORMULA(af_sigmoid, KIND_REAL, sigmoid)
FORMULA(af_factorial, KIND_REAL, factorial)
FORMULA(af_sign, KIND_REAL, is_negative)
FUNCTION(af_real, KIND_ANY, real_part)
FUNCTION(af_imag, KIND_ANY, imaginary_part)
FUNCTION(af_conjg, KIND_ANY, conjugate)
FUNCTION(af_arg, KIND_ANY, phase)
FUNCTION(af_cplx, KIND_ANY, to_complex)
FUNCTION(af_not, KIND_ANY, is_zero)
FUNCTION(af_iszero, KIND_ANY, is_zero)
FUNCTION(af_isnan, KIND_ANY, is_nan)
FUNCTION(af_isinf, KIND_ANY, is_infinite)
FUNCTION(af_bitnot, KIND_INTEGER | KIND_BOOLEAN, complement)

af_err af_cast(af_array *out, af_array in, af_dtype type) {
    Call call = call_begin(__func__);
    Array *x = arg_either(&call, in, "in");
    return call_return(&call, out, cast_either(&call, x, arg_type(&call, type, "type")));
}

af_err af_example_function(af_array *out, af_array in, af_someenum_t param) {
    return apply(__func__, out, in, KIND_ANY, doubled);
}
