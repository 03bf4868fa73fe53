// Building pending arrays, and deciding when a graph has grown enough.
#include "backend/common/expression/expression.h"

#include "backend/common/array/handles.h"
#include "backend/common/diagnostics/profile.h"
#include "backend/common/expression/deferred.h"
#include "backend/common/expression/graph.h"
#include "backend/common/memory/budget.h"
#include "backend/common/memory/custom_manager.h"
#include "backend/common/runtime/session.h"

enum {
    // These bound the recursion of every walk, and the host memory that a graph takes.
    MAX_DEPTH = 128,
    MAX_NODES = 2 * MAX_INSTRUCTIONS,
    // A reduction of fewer elements is done at once.
    FEWEST_DEFERRED = 1 << 15,
    // A loop's state is looked for only among arrays of so many elements.
    FEWEST_CARRIED = 1 << 10,
    // A new graph may keep alive HOARD_FACTOR times the size of its widest array, or this much.
    // Where memory is tight, it may keep one such array, but not two.
    HOARD_FLOOR = 1 << 20,
    // Measuring at every operation would take quadratic time. So where a graph of many nodes keeps
    // nothing alive, its inputs are looked at again only once in so many levels.
    MANY_NODES = 16,
    RECHECK_DEPTH = 8,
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

// The bounds add up the inputs' own, so they count shared parts twice, and parts that have been
// stored since. Only when one of them passes its limit is the graph measured. It may keep `spare`
// more arrays of its own size alive. Gives the limit that it has passed, if any.
static inline Cause outgrowth(const Call *call, Array *array, int spare) {
    bool automatic = !thread_session.manual_evaluation;
    int most_depth = automatic ? MINIMUM(expression_depth_limit(), MAX_DEPTH) : MAX_DEPTH;
    size_t widest = (size_t)array_elements(array) * (size_t)MAXIMUM(type_size(array->type), 4);
    bool tight = array->input_bytes > HOARD_FLOOR && memory_is_tight(call->device);
    size_t allowance = tight ? widest + widest / 2 : (size_t)(HOARD_FACTOR + spare) * widest;
    allowance = MAXIMUM(allowance, HOARD_FLOOR);
    size_t suspect = array->depth % RECHECK_DEPTH ? array->unchecked_bytes : array->input_bytes;
    if (array->depth < most_depth && array->nodes <= MAX_NODES && suspect <= allowance)
        return CAUSE_NONE;
    GraphSize size = graph_measure(array);
    if (size.nodes <= MAX_NODES / 2) array->nodes = size.nodes;
    array->depth = size.depth;
    array->input_bytes = MINIMUM(array->input_bytes, size.input_bytes);
    array->unchecked_bytes = size.hoarded_bytes || size.nodes < MANY_NODES ? array->input_bytes : 0;
    if (size.depth >= most_depth) return CUT_DEPTH;
    if (size.nodes > MAX_NODES / 2) return CUT_SIZE;
    return automatic && size.hoarded_bytes > allowance ? CUT_MEMORY : CAUSE_NONE;
}

static Array *cut(Call *call, Array *array, Cause cause) {
    PROFILE_COST(cause, array);
    return evaluate(call, array);
}

// Evaluates as much as keeps a new array's graph within bounds. Where a loop carries several
// arrays that depend on each other, storing one would leave the others to redo their history, so
// they are stored together.
static Array *bounded(Call *call, Array *array) {
    if (!thread_session.manual_evaluation && memory_under_pressure(array->input_bytes))
        return cut(call, array, CUT_MEMORY);
    Cause cause = outgrowth(call, array, 0);
    if (!cause) return array;
    int mark = call_mark(call);
    Array **state = NULL;
    int count = array_elements(array) < FEWEST_CARRIED ? 0 : arrays_near(call, array, &state);
    if (count) count = graph_find_state(array, MAXIMUM(array->depth / 2, 2), state, count);
    bool cuts = count < 2 || outgrowth(call, array, count - 1);
    if (cuts && count > 1) {
        PROFILE_COST(cause, array);
        evaluate_together(call, state, count);
        cuts = outgrowth(call, array, 0);
    }
    call_unwind(call, mark);
    return cuts || call->error ? cut(call, array, cause) : array;
}

// Gives whether the array must not stay pending.
static bool connect(Array *array, Array *a, Array *b, Array *c) {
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
        size_t unchecked = stored ? bytes : input->unchecked_bytes;
        array->unchecked_bytes = MINIMUM(array->unchecked_bytes + unchecked, SIZE_MAX / 4);
        array->reduces |= !stored && input->reduces;
        array->remaps |= !stored && input->remaps;
        if (!stored && input->depth) array->shards |= input->shards;
        exposed = exposed || array_is_exposed(input);
    }
    return exposed;
}

Array *expression_operation(Call *call, Operation op, af_dtype type, Shape dims, Array *a, Array *b,
                            Array *c) {
    Array *array = array_make(call, type, dims, op);
    if (array_is_stored(array)) return array;
    return connect(array, a, b, c) ? cut(call, array, CUT_EXPOSED) : bounded(call, array);
}

Array *expression_remap(Call *call, Shape dims, Array *a, IndexMap map) {
    Array *array = array_make(call, a->type, dims, OP_REMAP);
    if (array_is_stored(array)) return array;
    array->map = map;
    array->remaps = true;
    return connect(array, a, NULL, NULL) ? cut(call, array, CUT_EXPOSED) : bounded(call, array);
}

Array *expression_reduction(Call *call, Reducer reducer, af_dtype type, Array *a, int dim) {
    Shape dims = dim == EVERY_DIM ? shape_column(1) : shape_with(a->dims, dim, 1);
    // A custom manager's callbacks may hold its locks while they call us.
    if (array_elements(a) < FEWEST_DEFERRED || array_is_exposed(a) || installed_managers[0]) {
        Array *result = array_allocate(call, type, dims);
        evaluate_reduction(call, a, dim, (Reduced){reducer, result->layout.buffer, NULL});
        return call->error ? array_failed() : result;
    }
    Array *array = array_make(call, type, dims, OP_REDUCE);
    if (call->error) return array;
    array->reduction.domain = a->dims;
    array->reduction.reducer = reducer;
    array->reduction.dim = dim;
    array->reduces = true;
    (void)connect(array, a, NULL, NULL); // `a` is not exposed
    deferred_add(call, array);
    return call->error ? array_failed() : array;
}
