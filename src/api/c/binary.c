// Element-wise functions of two or three arrays.
#include "api/c/results.h"
#include "ops/core/power.h"
#include "ops/linalg/sparse.h"

typedef Array *Formula(Call *call, Operation op, Array *a, Array *b);

// An empty operand makes no instruction, so its type does not matter.
static Array *arg_operand(Call *call, af_array handle, const char *name, Kinds kinds) {
    Array *array = arg_array(call, handle, name);
    return type_is(array->type, kinds) || !array_elements(array)
               ? array
               : arg_typed(call, handle, name, kinds);
}

static af_err apply(const char *name, af_array *out, af_array lhs, af_array rhs, Kinds kinds,
                    Formula *formula, Operation op) {
    Call call = call_begin(name);
    Array *a = arg_operand(&call, lhs, "lhs", kinds);
    Array *b = arg_operand(&call, rhs, "rhs", kinds);
    return call_return(&call, out, formula(&call, op, a, b));
}

// The four operations that also take sparse arrays.
static af_err arithmetic(const char *name, af_array *out, af_array lhs, af_array rhs,
                         Operation op) {
    Call call = call_begin(name);
    Array *a = arg_either(&call, lhs, "lhs");
    Array *b = arg_either(&call, rhs, "rhs");
    bool sparse = array_is_sparse(a) || array_is_sparse(b);
    return call_return(&call, out, (sparse ? sparse_arithmetic : binary)(&call, op, a, b));
}

static bool either_is_complex(const Array *a, const Array *b) {
    return type_is(type_common(a->type, b->type), KIND_COMPLEX);
}

static Array *floating(Call *call, Operation op, Array *a, Array *b) {
    af_dtype type = type_floating(type_common(a->type, b->type));
    return binary(call, op, cast(call, a, type), cast(call, b, type));
}

// Complex numbers are ordered by magnitude.
static Array *compare(Call *call, Operation op, Array *a, Array *b) {
    if (!either_is_complex(a, b)) return binary(call, op, a, b);
    af_dtype type = type_common(a->type, b->type);
    return binary(call, op, magnitude(call, cast(call, a, type)),
                  magnitude(call, cast(call, b, type)));
}

static Array *compare_reversed(Call *call, Operation op, Array *a, Array *b) {
    common_shape(call, a, b); // so that an error names the operands in the caller's order
    return compare(call, op, b, a);
}

static Array *extreme(Call *call, Operation op, Array *a, Array *b) {
    if (!either_is_complex(a, b)) return binary(call, op, a, b);
    Array *b_wins = (op == OP_LESSER ? compare_reversed : compare)(call, OP_LESS, a, b);
    return choose(call, binary(call, OP_OR, b_wins, is_nan(call, a)), b, a);
}

static Array *remainder_of(Call *call, Operation op, Array *a, Array *b) {
    return binary(call, type_is(type_common(a->type, b->type), KIND_FLOAT) ? op : OP_MODULO, a, b);
}

static Array *power_of(Call *call, Operation op, Array *a, Array *b) { return power(call, a, b); }

static Array *root_of(Call *call, Operation op, Array *a, Array *b) { return root(call, a, b); }

// Shapes always broadcast, so `batch` has nothing to say.
#define FUNCTION(name, kinds, formula, op)                                                         \
    af_err name(af_array *out, af_array lhs, af_array rhs, bool batch) {                           \
        return apply(#name, out, lhs, rhs, kinds, formula, op);                                    \
    }
#define ARITHMETIC(name, op)                                                                       \
    af_err name(af_array *out, af_array lhs, af_array rhs, bool batch) {                           \
        return arithmetic(#name, out, lhs, rhs, op);                                               \
    }

ARITHMETIC(af_add, OP_ADD)
ARITHMETIC(af_sub, OP_SUBTRACT)
ARITHMETIC(af_mul, OP_MULTIPLY)
ARITHMETIC(af_div, OP_DIVIDE)
FUNCTION(af_mod, KIND_REAL, binary, OP_MODULO)
FUNCTION(af_rem, KIND_REAL, remainder_of, OP_REMAINDER)
FUNCTION(af_pow, KIND_ANY, power_of, OP_POWER)
FUNCTION(af_root, KIND_ANY, root_of, OP_POWER)
FUNCTION(af_minof, KIND_ANY, extreme, OP_LESSER)
FUNCTION(af_maxof, KIND_ANY, extreme, OP_GREATER)
FUNCTION(af_atan2, KIND_REAL, floating, OP_ATAN2)
FUNCTION(af_hypot, KIND_REAL, floating, OP_HYPOT)
FUNCTION(af_cplx2, KIND_REAL, floating, OP_COMPLEX)
FUNCTION(af_eq, KIND_ANY, binary, OP_EQUAL)
FUNCTION(af_neq, KIND_ANY, binary, OP_UNEQUAL)
FUNCTION(af_lt, KIND_ANY, compare, OP_LESS)
FUNCTION(af_le, KIND_ANY, compare, OP_LESS_EQUAL)
FUNCTION(af_gt, KIND_ANY, compare_reversed, OP_LESS)
FUNCTION(af_ge, KIND_ANY, compare_reversed, OP_LESS_EQUAL)
FUNCTION(af_and, KIND_ANY, binary, OP_AND)
FUNCTION(af_or, KIND_ANY, binary, OP_OR)
FUNCTION(af_bitand, KIND_INTEGER | KIND_BOOLEAN, binary, OP_BIT_AND)
FUNCTION(af_bitor, KIND_INTEGER | KIND_BOOLEAN, binary, OP_BIT_OR)
FUNCTION(af_bitxor, KIND_INTEGER | KIND_BOOLEAN, binary, OP_BIT_XOR)
FUNCTION(af_bitshiftl, KIND_INTEGER | KIND_BOOLEAN, binary, OP_SHIFT_LEFT)
FUNCTION(af_bitshiftr, KIND_INTEGER | KIND_BOOLEAN, binary, OP_SHIFT_RIGHT)

af_err af_clamp(af_array *out, af_array in, af_array lo, af_array hi, bool batch) {
    Call call = call_begin(__func__);
    Array *x = arg_array(&call, in, "in");
    Array *low = arg_array(&call, lo, "lo");
    Array *high = arg_array(&call, hi, "hi");
    return call_return(&call, out,
                       extreme(&call, OP_LESSER, extreme(&call, OP_GREATER, x, low), high));
}
