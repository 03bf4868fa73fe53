// Building pending arrays, and deciding when a graph has grown enough.
#include "backend/common/expression/expression.h"

#include "backend/common/expression/graph.h"
#include "backend/common/memory/budget.h"
#include "backend/common/runtime/session.h"

enum {
    // Bounds the recursion of every walk, and the host memory that a graph takes.
    MAX_NODES = 256,
    // A graph may keep alive this many times the size of its widest array, or HOARD_FLOOR bytes.
    // Where memory is tight, it may keep one such array, but not two.
    HOARD_FACTOR = 3,
    HOARD_FLOOR = 1 << 20,
};

static atomic_int depth_limit = 100;

int expression_depth_limit(void) {
    return atomic_load_explicit(&depth_limit, memory_order_relaxed);
}

void expression_set_depth_limit(int depth) { atomic_store(&depth_limit, depth); }

Array *expression_constant(Call *call, af_dtype type, Shape dims, Scalar value) {
    Array *array = array_make(call, type, dims, OP_CONSTANT);
    if (!call->error) array->value = value;
    return array;
}

Array *expression_position(Call *call, Shape dims, Shape factors) {
    Array *array = array_make(call, s64, dims, OP_POSITION);
    if (!call->error) array->factors = factors;
    return array;
}

// The bounds add up the inputs' own, so they count shared parts twice. Only when one of them passes
// its limit is the graph measured.
static bool has_outgrown(const Call *call, Array *array) {
    bool automatic = !thread_session.manual_evaluation;
    if (automatic && array->depth >= expression_depth_limit()) return true;
    if (automatic && memory_under_pressure(array->input_bytes)) return true;
    size_t widest = (size_t)array_elements(array) * (size_t)MAXIMUM(type_size(array->type), 4);
    bool tight = array->input_bytes > HOARD_FLOOR && memory_is_tight(call->device);
    size_t allowance = MAXIMUM(tight ? widest + widest / 2 : HOARD_FACTOR * widest, HOARD_FLOOR);
    if (array->nodes <= MAX_NODES && array->input_bytes <= allowance) return false;
    GraphSize size = graph_measure(array);
    array->nodes = size.nodes;
    return size.nodes > MAX_NODES / 2 || (automatic && size.hoarded_bytes > allowance);
}

Array *expression_operation(Call *call, Operation op, af_dtype type, Shape dims, Array *a, Array *b,
                            Array *c) {
    Array *array = array_make(call, type, dims, op);
    if (array_is_stored(array)) return array;
    Array *const inputs[MAX_OPERANDS] = {a, b, c};
    bool exposed = false;
    for (int i = 0; i < MAX_OPERANDS && inputs[i]; i++) {
        Array *input = array->inputs[i] = inputs[i];
        array_retain(input);
        bool stored = array_is_stored(input);
        size_t bytes = stored ? input->layout.buffer->bytes : input->input_bytes;
        array->depth = MAXIMUM(array->depth, array_depth(input) + 1);
        array->nodes += stored ? 1 : input->nodes;
        array->input_bytes = MINIMUM(array->input_bytes + bytes, SIZE_MAX / 4);
        exposed = exposed || array_is_exposed(input);
    }
    return exposed || has_outgrown(call, array) ? evaluate(call, array) : array;
}
