// Element-wise operations, with the rules for types and shapes.
#include "ops/core/elementwise.h"

Array *constant(Call *call, af_dtype type, Shape dims, double value) {
    return expression_constant(call, type, dims, scalar_from_double(type, value));
}

Array *number(Call *call, const Array *like, double value) {
    return constant(call, like->type, shape_column(1), value);
}

Array *integer(Call *call, dim_t value) {
    return expression_constant(call, s64, shape_column(1), scalar_from_signed(s64, value));
}

Array *coordinate(Call *call, Shape dims, int dim) {
    return expression_position(call, dims, shape_with(shape_of(0, 0, 0, 0), dim, 1));
}

// One instruction, with no conversions, whose result has the shape of `a`.
static Array *instruction(Call *call, Operation op, af_dtype type, Array *a, Array *b) {
    return expression_operation(call, op, type, a->dims, a, b, NULL);
}

// Whether the array is a real constant that a double holds exactly, and then its value.
static bool is_plain_constant(const Array *a, double *value) {
    if (array_operation(a) != OP_CONSTANT || !type_is(a->type, KIND_INTEGER | KIND_FLOAT))
        return false;
    *value = scalar_to_complex(a->type, a->value).real;
    return *value > -0x1p53 && *value < 0x1p53;
}

Array *cast(Call *call, Array *a, af_dtype type) {
    static const Operation conversions[TYPE_COUNT] = {
        [f16] = OP_TO_F16, [f32] = OP_TO_F32, [f64] = OP_TO_F64, [s8] = OP_TO_S8,
        [u8] = OP_TO_U8,   [s16] = OP_TO_S16, [u16] = OP_TO_U16, [s32] = OP_TO_S32,
        [u32] = OP_TO_U32, [s64] = OP_TO_S64, [u64] = OP_TO_U64,
    };
    if (a->type == type || call->error) return a;
    double value;
    if (type_is(type, KIND_FLOAT) && is_plain_constant(a, &value))
        return constant(call, type, a->dims, value);
    if (type_is(type, KIND_COMPLEX)) {
        af_dtype part = type_real(type);
        return instruction(call, OP_COMPLEX, type, cast(call, real_part(call, a), part),
                           cast(call, imaginary_part(call, a), part));
    }
    CHECK(call, !type_is(a->type, KIND_COMPLEX), AF_ERR_TYPE,
          "%s does not convert to %s; take its real part or its magnitude first",
          type_name(a->type), type_name(type));
    if (type_is_storage_only(a->type))
        return cast(call, instruction(call, OP_TO_F32, f32, a, NULL), type);
    if (type == b8) return instruction(call, OP_UNEQUAL, b8, a, number(call, a, 0));
    // A b8 from the user may hold any byte, and stands for 0 or 1.
    if (a->type == b8 && !gives_truth(array_operation(a)))
        return cast(call, instruction(call, OP_UNEQUAL, u8, a, number(call, a, 0)), type);
    if (type_is_storage_only(type)) {
        if (a->type == f64) a = instruction(call, OP_ROUND_TO_ODD, f64, a, NULL);
        a = cast(call, a, type_computed(type));
    }
    return instruction(call, conversions[type], type, a, NULL);
}

Array *boolean_bytes(Call *call, Array *a, af_dtype type) {
    if (a->type != b8) return a;
    return array_is_stored(a) ? array_over(call, type, a->dims, a->layout) : cast(call, a, type);
}

Array *cast_keeping_bytes(Call *call, Array *a, af_dtype type) {
    if (type != b8 || a->type == b8) return cast(call, a, type);
    a = evaluate(call, cast(call, a, u8));
    return array_over(call, b8, a->dims, a->layout);
}

Shape common_shape(Call *call, const Array *a, const Array *b) {
    Shape dims = a->dims;
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        if (dims.n[d] == 1) dims.n[d] = b->dims.n[d];
        if (b->dims.n[d] == dims.n[d] || b->dims.n[d] == 1) continue;
        if (!array_elements(a) && !array_elements(b)) return a->dims;
        call_fail(
            call, AF_ERR_SIZE,
            "the operands are %s and %s; along dimension %d they must be equal, or one must be 1",
            shape_phrase(a->dims).text, shape_phrase(b->dims).text, d);
    }
    CHECK(call, shape_equal(dims, a->dims) || shape_fits(dims), AF_ERR_SIZE,
          "a result of %s is too large", shape_phrase(dims).text);
    return call->error ? a->dims : dims;
}

Array *broadcast(Call *call, Array *a, Shape dims) {
    if (shape_equal(a->dims, dims)) return a;
    return expression_operation(call, OP_BROADCAST, a->type, dims, a, NULL, NULL);
}

static af_dtype working_type(af_dtype type) { return type == b8 ? u8 : type_computed(type); }

static af_dtype result_type(Operation op, af_dtype type) {
    if (gives_truth(op)) return b8;
    switch (op) {
    case OP_COMPLEX: return type_complex(type);
    case OP_REAL:
    case OP_IMAGINARY: return type_real(type);
    default: return type;
    }
}

// Every f16 operation rounds to f16, so that a result does not depend on what was fused with it.
Array *unary(Call *call, Operation op, Array *a) {
    af_dtype working = working_type(a->type);
    Array *result = instruction(call, op, result_type(op, working), cast(call, a, working), NULL);
    return cast(call, result, result_type(op, a->type));
}

// A real factor or divisor has no imaginary 0 to turn an infinity into NaN.
static Array *on_each_part(Call *call, Operation op, Array *z, Array *real, af_dtype type) {
    real = cast(call, real, type_real(type));
    return binary(call, OP_COMPLEX, binary(call, op, real_part(call, z), real),
                  binary(call, op, imaginary_part(call, z), real));
}

Array *binary(Call *call, Operation op, Array *a, Array *b) {
    if (a->type == b->type && working_type(a->type) == a->type && op != OP_AND && op != OP_OR &&
        shape_equal(a->dims, b->dims)) {
        return instruction(call, op, result_type(op, a->type), a, b);
    }
    Shape dims = common_shape(call, a, b);
    bool logical = op == OP_AND || op == OP_OR;
    af_dtype type = logical ? b8 : type_common(a->type, b->type);
    if ((op == OP_MULTIPLY || op == OP_DIVIDE) && type_is(type, KIND_COMPLEX)) {
        if (!type_is(b->type, KIND_COMPLEX)) return on_each_part(call, op, a, b, type);
        if (!type_is(a->type, KIND_COMPLEX) && op == OP_MULTIPLY)
            return on_each_part(call, op, b, a, type);
    }
    af_dtype working = logical ? b8 : working_type(type);
    a = logical ? truth(call, a) : cast(call, cast(call, a, type), working);
    b = logical ? truth(call, b) : cast(call, cast(call, b, type), working);
    Array *result = expression_operation(call, op, result_type(op, working), dims, a, b, NULL);
    return cast(call, result, result_type(op, type));
}

Array *choose(Call *call, Array *condition, Array *a, Array *b) {
    af_dtype type = type_common(a->type, b->type);
    Array both = {.dims = common_shape(call, a, b)};
    return expression_operation(call, OP_SELECT, type, common_shape(call, condition, &both),
                                cast(call, a, type), cast(call, b, type), truth(call, condition));
}

Array *real_part(Call *call, Array *a) {
    return type_is(a->type, KIND_COMPLEX) ? unary(call, OP_REAL, a) : a;
}

Array *imaginary_part(Call *call, Array *a) {
    return type_is(a->type, KIND_COMPLEX) ? unary(call, OP_IMAGINARY, a)
                                          : constant(call, a->type, a->dims, 0);
}

Array *conjugate(Call *call, Array *a) {
    return type_is(a->type, KIND_COMPLEX) ? unary(call, OP_CONJUGATE, a) : a;
}

Array *magnitude(Call *call, Array *a) {
    if (!type_is(a->type, KIND_COMPLEX)) return unary(call, OP_ABS, a);
    return binary(call, OP_HYPOT, real_part(call, a), imaginary_part(call, a));
}

Array *is_zero(Call *call, Array *a) { return binary(call, OP_EQUAL, a, number(call, a, 0)); }

static Array *either_part(Call *call, Operation test, Array *a) {
    if (!type_is(a->type, KIND_FLOATING)) return constant(call, b8, a->dims, 0);
    if (!type_is(a->type, KIND_COMPLEX)) return unary(call, test, a);
    return binary(call, OP_OR, unary(call, test, real_part(call, a)),
                  unary(call, test, imaginary_part(call, a)));
}

Array *is_nan(Call *call, Array *a) { return either_part(call, OP_IS_NAN, a); }

Array *is_infinite(Call *call, Array *a) { return either_part(call, OP_IS_INFINITE, a); }

Array *truth(Call *call, Array *a) {
    return a->type == b8 ? a : binary(call, OP_UNEQUAL, a, number(call, a, 0));
}
