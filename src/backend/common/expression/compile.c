// Compiling graphs of pending arrays into programs.
#include "backend/common/expression/compile.h"

#include <string.h>

#include "backend/common/expression/overwrite.h"
#include "backend/common/expression/walk.h"
#include "backend/interface/backend.h"

enum { MAX_VISITS = 2 * MAX_INSTRUCTIONS, MERGE_SLOTS = 128, FEWEST_LINES = 16, STOPPED = -1 };

// The numbers of the walks and surveys that are made under one shard's lock alone.
static struct { alignas(CACHE_DISTANCE) uint64_t last; } shard_walks[SHARDS];

typedef struct {
    const Array *array;
    int value;
} Leaf;

typedef struct {
    Pass *pass;
    int shard;     // whose lock alone is held, or -1 under the graph's
    uint64_t walk; // the number of this one
    Program *program;
    dim_t elements;
    int argument_bytes, value_bytes, computed_count, loaded_count, leaf_count;
    Array *largest; // the pending array, compiled in full, that took the most instructions
    int largest_length;
    uint16_t recent[MERGE_SLOTS]; // by hash, the last instruction's position plus one
    Array *computed[MAX_VISITS];
    Array *loaded[MAX_INPUTS];
    Leaf leaves[MAX_INPUTS + MAX_CONSTANTS]; // in place of their notes
} Compiler;

// `shared` counts those that are made under the graph's lock.
static uint64_t next_number(const Compiler *compiler, uint64_t *shared) {
    int shard = compiler->shard;
    return shard < 0 ? ++*shared : (uint64_t)(shard + 1) << 56 | ++shard_walks[shard].last;
}

static inline Instruction instruction_of(Operation op, af_dtype type, int arity, const int *from) {
    return (Instruction){(uint8_t)op,
                         (uint8_t)(type == b8 ? u8 : type),
                         (uint8_t)arity,
                         {(uint16_t)from[0], (uint16_t)from[1], (uint16_t)from[2]}};
}

static inline int append(Compiler *compiler, Instruction instruction) {
    Program *program = compiler->program;
    compiler->value_bytes += type_size(instruction.type);
    if (program->length == MAX_INSTRUCTIONS || compiler->value_bytes > MAX_VALUE_BYTES)
        return STOPPED;
    program->code[program->length] = instruction;
    return program->length++;
}

// Merges with an equal instruction that came before, where the small table still remembers it.
static int append_once(Compiler *compiler, Instruction instruction) {
    const uint16_t *operands = instruction.operands;
    int hash = instruction.op * 29 + operands[0] * 7 + operands[1] * 3 + operands[2];
    uint16_t *recent = &compiler->recent[hash % MERGE_SLOTS];
    if (*recent &&
        memcmp(&compiler->program->code[*recent - 1], &instruction, sizeof instruction) == 0) {
        return *recent - 1;
    }
    int value = append(compiler, instruction);
    *recent = (uint16_t)(value + 1);
    return value;
}

static bool takes_arguments(Compiler *compiler, int bytes) {
    return (compiler->argument_bytes += bytes) <= backend_tuning.argument_bytes;
}

// Constants are never merged by value: a kernel's source must not depend on their values.
static int compile_constant(Compiler *compiler, const Array *array) {
    Program *program = compiler->program;
    int number = program->constant_count;
    if (number == MAX_CONSTANTS || !takes_arguments(compiler, CONSTANT_ARGUMENT_BYTES))
        return STOPPED;
    program->constants[program->constant_count++] = array->value;
    return append(compiler, instruction_of(OP_CONSTANT, array->type, 0, (int[]){number, 0, 0}));
}

// Turns the layout of an array of `dims` into that of its image under the map.
static bool map_layout(Layout *layout, Wrap *wrap, Shape dims, const IndexMap *map, Shape range) {
    Shape strides = layout->strides;
    layout->strides = wrap->starts = wrap->periods = (Shape){{0}};
    bool wraps = false;
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        int source = map->sources[d];
        if (!strides.n[d]) continue;
        if (map->reversed[d]) layout->offset += (dims.n[d] - 1) * strides.n[d];
        layout->strides.n[source] = map->reversed[d] ? -strides.n[d] : strides.n[d];
        if (!map->starts.n[d] && dims.n[d] == range.n[source]) continue;
        wrap->starts.n[source] = map->starts.n[d];
        wrap->periods.n[source] = dims.n[d];
        wraps = true;
    }
    return wraps;
}

// The load that reads just what the input `number` would, or STOPPED.
static int find_load(const Program *program, int number, Instruction like, bool wraps) {
    for (int i = 0; i < program->length; i++) {
        Instruction other = program->code[i];
        if (other.op != like.op || other.type != like.type) continue;
        const Wrap *wrap = program_input_wrap(program, other.operands[0]);
        if (wraps == (wrap != NULL) &&
            !memcmp(&program->inputs[other.operands[0]], &program->inputs[number],
                    sizeof(Layout)) &&
            (!wraps || !memcmp(wrap, &program->input_wraps[number], sizeof *wrap))) {
            return i;
        }
    }
    return STOPPED;
}

static int compile_input(Compiler *compiler, Array *array, Operation op, const IndexMap *map) {
    Program *program = compiler->program;
    int number = program->input_count;
    if (number == MAX_INPUTS) return STOPPED;
    const Shape *strides = op == OP_LOAD ? &array->layout.strides : &array->factors;
    Layout *input = &program->inputs[number];
    input->buffer = op == OP_LOAD ? array->layout.buffer : NULL;
    input->offset = array->layout.offset;
    for (int d = 0; d < AF_MAX_DIMS; d++)
        input->strides.n[d] = array->dims.n[d] == 1 ? 0 : strides->n[d];
    Instruction instruction = instruction_of(op, array->type, 0, (int[]){number, 0, 0});
    bool wraps = false;
    if (map) {
        wraps = map_layout(input, &program->input_wraps[number], array->dims, map, program->dims);
        int twin = find_load(program, number, instruction, wraps);
        if (twin != STOPPED) return twin;
    }
    if (!takes_arguments(compiler, LAYOUT_ARGUMENT_BYTES + wraps * WRAP_ARGUMENT_BYTES))
        return STOPPED;
    program->wrapped_inputs |= (uint64_t)wraps << program->input_count++;
    if (op == OP_LOAD) compiler->loaded[compiler->loaded_count++] = array;
    return append(compiler, instruction);
}

// Lists the array to be stored first. The walk goes on with a false value, to find its peers.
static int need(Compiler *compiler, Array *array) {
    Pass *pass = compiler->pass;
    for (int i = 0; i < pass->needed_count; i++) {
        if (pass->needed[i] == array) return 0;
    }
    if (pass->needed_count == MAX_OUTPUTS) return STOPPED;
    pass->needed[pass->needed_count++] = array;
    return 0;
}

// `map`, unless it is null, leads from the program's coordinates to the array's.
static int compile_array(Compiler *compiler, Array *array, const IndexMap *map, bool is_root);

// The map that leads through `outer`, if any, and then the remap's own.
static IndexMap map_through(const IndexMap *outer, const Array *remap) {
    IndexMap map = remap->map;
    for (int d = 0; d < AF_MAX_DIMS && outer; d++) {
        int between = map.sources[d];
        dim_t extent = remap->inputs[0]->dims.n[d], start = map.starts.n[d];
        map.starts.n[d] =
            (outer->starts.n[between] + (outer->reversed[between] ? extent - start : start)) %
            extent;
        map.sources[d] = outer->sources[between];
        map.reversed[d] ^= outer->reversed[between];
    }
    return map;
}

static bool note_computed(Compiler *compiler, Array *array) {
    if (compiler->computed_count == MAX_VISITS) return false;
    compiler->computed[compiler->computed_count++] = array;
    return true;
}

// A map is pushed down to the loads only through what nothing else needs, or what is free. So no
// other array is computed under two maps, and one note serves it.
static int compile_remap(Compiler *compiler, Array *array, const IndexMap *outer) {
    Array *input = array->inputs[0];
    if (!is_free(input) && survey_finds_shared(array, next_number(compiler, &graph_survey))) {
        while (input->op == OP_REMAP) input = input->inputs[0];
        return need(compiler, input);
    }
    if (is_stepped(array) && !note_computed(compiler, array)) return STOPPED;
    IndexMap map = map_through(outer, array);
    return compile_array(compiler, input, &map, false);
}

// Whether the array has one element for each line of the program, and those can be folded.
static bool spans_lines(const Compiler *compiler, const Array *array) {
    Shape dims = compiler->program->dims;
    Purpose purpose = compiler->pass->purpose;
    return (purpose == TO_STORE || purpose == TO_WRITE) && dims.n[0] > 1 &&
           dims.n[0] <= backend_tuning.line_elements &&
           compiler->elements >= FEWEST_LINES * dims.n[0] &&
           shape_equal(array->dims, shape_with(dims, 0, 1));
}

// The instruction that does a reduction within the program, or OP_REDUCE if none can.
static Operation line_fold(const Compiler *compiler, const Array *array) {
    if (array->reduction.dim != 0 || array->computed || !spans_lines(compiler, array) ||
        !shape_equal(array->reduction.domain, compiler->program->dims) ||
        type_is(array->type, KIND_COMPLEX)) {
        return OP_REDUCE;
    }
    switch (array->reduction.reducer) {
    case REDUCE_SUM: return OP_LINE_SUM;
    case REDUCE_MIN: return OP_LINE_MIN;
    case REDUCE_MAX: return OP_LINE_MAX;
    default: return OP_REDUCE;
    }
}

// Where f32 is summed in f64 anyway, a line's sum in f64 takes it as it is.
static Array *terms_of(Array *input) {
    bool widens = backend_tuning.fast_double && array_operation(input) == OP_TO_F64 &&
                  !input->claimed && input->inputs[0]->type == f32;
    return widens ? input->inputs[0] : input;
}

// The deepest input goes first, which keeps few values alive at once.
static int compile_operation(Compiler *compiler, Array *array, Operation op, const IndexMap *map) {
    if (op == OP_REDUCE) {
        if (map || (op = line_fold(compiler, array)) == OP_REDUCE) return need(compiler, array);
        compiler->program->folds_lines = true;
    }
    int arity = 1, input = 0, operands[MAX_OPERANDS] = {0};
    for (; arity < MAX_OPERANDS && array->inputs[arity]; arity++) {
        if (array_depth(array->inputs[arity]) > array_depth(array->inputs[input])) input = arity;
    }
    for (int i = 0; i < arity; i++, input = input + 1 < arity ? input + 1 : 0) {
        Array *operand = op == OP_LINE_SUM ? terms_of(array->inputs[0]) : array->inputs[input];
        operands[input] = compile_array(compiler, operand, map, false);
        if (operands[input] == STOPPED) return STOPPED;
    }
    if (op == OP_BROADCAST) return operands[0];
    if (!note_computed(compiler, array)) return STOPPED;
    return append_once(compiler, instruction_of(op, array->type, arity, operands));
}

// Whether a part of the graph is better stored than computed once more, or over and over.
static bool is_worth_storing(const Compiler *compiler, const Array *array, const IndexMap *map) {
    enum { MANY_TIMES = 16 };
    dim_t elements = array_elements(array);
    if (is_stepped(array)) return array->computed || map || elements < compiler->elements;
    if (array->op == OP_BROADCAST || array->op == OP_REMAP) return false;
    // A step from constants and positions costs less than a load, except on the CPU from its cache.
    if (is_free(array)) {
        return backend_tuning.table_elements &&
               compiler->elements >= backend_tuning.table_elements &&
               elements <= compiler->elements / MANY_TIMES;
    }
    if (elements < compiler->elements)
        return array->computed || map || !array->reduces || !spans_lines(compiler, array);
    const Pass *pass = compiler->pass;
    for (int i = 0; array->computed && pass->purpose == TO_STORE && i < pass->root_count; i++) {
        if (pass->roots[i] == array) return false;
    }
    return array->computed;
}

// Another thread may be storing it, so its operation is read only once.
static int compile_leaf(Compiler *compiler, Array *array, const IndexMap *map) {
    Operation op = array_operation(array);
    if (map && op != OP_CONSTANT) return compile_input(compiler, array, op, map);
    for (int i = compiler->leaf_count - 1; i >= 0; i--) {
        if (compiler->leaves[i].array == array) return compiler->leaves[i].value;
    }
    int value = op == OP_CONSTANT ? compile_constant(compiler, array)
                                  : compile_input(compiler, array, op, NULL);
    if (value != STOPPED) compiler->leaves[compiler->leaf_count++] = (Leaf){array, value};
    return value;
}

// An array's note is twice the position of its value in the code, and one more under a map. The
// input of a shifted output may be met both ways.
static int compile_array(Compiler *compiler, Array *array, const IndexMap *map, bool is_root) {
    if (!array->inputs[0]) return compile_leaf(compiler, array, map);
    Operation op = array_operation(array);
    bool has_note = !map || !is_free(array);
    if (has_note && array->visit == compiler->walk)
        return array->note % 2 == (map != NULL) ? array->note / 2 : need(compiler, array);
    int start = compiler->program->length, value;
    if (array->claimed || (!is_root && is_worth_storing(compiler, array, map))) {
        value = need(compiler, array);
    } else {
        value = op == OP_REMAP ? compile_remap(compiler, array, map)
                               : compile_operation(compiler, array, op, map);
        if (value != STOPPED && compiler->program->length - start >= compiler->largest_length) {
            compiler->largest = array;
            compiler->largest_length = compiler->program->length - start;
        }
    }
    if (has_note) array->visit = compiler->walk, array->note = 2 * value + (map != NULL);
    return value;
}

static bool is_shift(const Array *array) {
    if (array->op != OP_REMAP || array->claimed) return false;
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        if (array->map.sources[d] != d || array->map.reversed[d]) return false;
    }
    return shape_equal(array->dims, array->inputs[0]->dims);
}

// A root that is a shift is computed where it was, and written where it goes. Roots that are
// shifted differently can then share their work.
static Array *shift_output(Compiler *compiler, Array *root, int output) {
    Program *program = compiler->program;
    Wrap *wrap = &program->output_wraps[output];
    *wrap = (Wrap){{{0}}, {{0}}};
    for (; is_shift(root); root = root->inputs[0]) {
        for (int d = 0; d < AF_MAX_DIMS; d++) {
            dim_t extent = root->dims.n[d];
            wrap->starts.n[d] = (wrap->starts.n[d] + extent - root->map.starts.n[d]) % extent;
            wrap->periods.n[d] = wrap->starts.n[d] ? extent : 0;
        }
    }
    program->wrapped_outputs |= 1ULL << output;
    compiler->argument_bytes += WRAP_ARGUMENT_BYTES;
    return root;
}

static int compile_root(Compiler *compiler, int number) {
    Purpose purpose = compiler->pass->purpose;
    Array *root = compiler->pass->roots[number], *result = root;
    if (purpose == TO_STORE_REDUCED) {
        if (array_is_stored(root)) return need(compiler, root); // by another thread
        result = root->inputs[0];
    } else if (purpose == TO_STORE && is_shift(root) && !is_free(root)) {
        result = shift_output(compiler, root, number);
    }
    if (!takes_arguments(compiler, LAYOUT_ARGUMENT_BYTES)) return STOPPED;
    return compile_array(compiler, result, NULL, purpose == TO_STORE && result == root);
}

// Gives how many of the roots fit.
static int compile_roots(Compiler *compiler, Pass *pass, Shape dims) {
    Program *program = compiler->program = &pass->program;
    compiler->pass = pass;
    compiler->elements = shape_elements(dims);
    compiler->argument_bytes = compiler->value_bytes = 0;
    compiler->computed_count = compiler->loaded_count = compiler->largest_length = 0;
    compiler->leaf_count = 0;
    compiler->largest = NULL;
    // GCC clears more than a cache line with a string instruction, which is slow to start.
#pragma GCC unroll 4
    for (int i = 0; i < MERGE_SLOTS; i += MERGE_SLOTS / 4)
        memset(&compiler->recent[i], 0, sizeof compiler->recent / 4);
    program->dims = dims;
    program->length = program->input_count = program->constant_count = 0;
    program->result_count = pass->root_count;
    program->folds_lines = false;
    program->wrapped_inputs = program->wrapped_outputs = 0;
    pass->needed_count = 0;
    pass->is_too_large = false;
    compiler->walk = next_number(compiler, &graph_walk);
    for (int i = 0; i < pass->root_count; i++) {
        int value = compile_root(compiler, i);
        if (value == STOPPED) return i;
        program->results[i] = (uint16_t)value;
        program->outputs[i].buffer = NULL;
    }
    return pass->root_count;
}

// Takes the locks for a pass. Where the thread's own shard is enough it gives that shard's lock,
// and otherwise null: deferred reductions and overwriting are everybody's business.
static inline Lock *acquire_for(const Pass *pass, int mine, bool needs_graph_lock) {
    for (int i = 0; i < pass->root_count; i++) {
        const Array *root = pass->roots[i];
        needs_graph_lock |= pass->purpose == TO_STORE && overwrite_would_pay(root);
        if (!array_is_stored(root))
            needs_graph_lock |= root->shards != shard_bit(mine) || root->reduces;
    }
    if (!needs_graph_lock) return shard_acquire_mine(mine, SHARD_GRAPHS);
    graph_acquire();
    graph_cover_all(pass->roots, pass->root_count);
    return NULL;
}

static inline void release(Lock *shard_lock) {
    if (shard_lock) lock_release(shard_lock);
    else graph_release();
}

bool compile(Call *call, Pass *pass, Shape dims) {
    Compiler compiler;
    Survey own;
    int mine = shard_mine();
    Lock *shard_lock = acquire_for(pass, mine, false);
    compiler.shard = shard_lock ? mine : -1;
    for (;;) {
        survey_start(&own, next_number(&compiler, &graph_survey), !shard_lock);
        for (int i = 0; i < pass->root_count; i++) {
            Array *root = pass->roots[i];
            bool ends = pass->purpose == TO_STORE || pass->purpose == TO_STORE_REDUCED;
            if (ends && (root->depth > 1 || overwrite_would_pay(root))) survey_add(&own, root);
        }
        int fitted = compile_roots(&compiler, pass, dims);
        if (fitted == pass->root_count || pass->needed_count) break;
        if (!fitted) {
            pass->is_too_large = true;
            need(&compiler, compiler.largest ? compiler.largest : pass->roots[0]);
            break;
        }
        pass->root_count = fitted;
    }
    bool waits = false;
    for (int i = 0; i < pass->needed_count; i++) {
        waits = waits || pass->needed[i]->claimed;
        pass->needed[i] = array_hold(call, pass->needed[i]);
    }
    if (!pass->needed_count) {
        for (int i = 0; i < compiler.computed_count; i++) compiler.computed[i]->computed = true;
        // Another thread may store a part of the graph, and so let go of its inputs, while this
        // program is still reading them.
        for (int i = 0; i < compiler.loaded_count; i++) array_hold(call, compiler.loaded[i]);
        if (pass->purpose == TO_STORE && pass->may_overwrite && own.stored_count && !call->error)
            overwrite_claim(pass, &own);
    }
    release(shard_lock);
    if (waits) overwrite_wait();
    return !pass->needed_count && !call->error;
}

void compile_finish(const Pass *pass, Buffer *const *buffers, bool failed) {
    Array *inputs[MAX_OUTPUTS][MAX_OPERANDS];
    bool taken[MAX_OUTPUTS];
    Lock *shard_lock = acquire_for(pass, shard_mine(), failed);
    for (int i = 0; i < pass->root_count; i++) {
        Array *root = pass->roots[i];
        taken[i] = !failed && !array_is_stored(root);
        if (!taken[i]) continue;
        memcpy(inputs[i], root->inputs, sizeof root->inputs);
        if (root->inputs[0]) memset(root->inputs, 0, sizeof root->inputs);
        root->layout.buffer = buffers[i];
        atomic_store_explicit(&root->op, OP_LOAD, memory_order_release);
    }
    if (failed) walk_forget_computing(pass->roots, pass->root_count);
    if (!shard_lock) overwrite_end(pass);
    release(shard_lock);
    for (int i = 0; i < pass->root_count; i++) {
        if (!taken[i] && buffers[i]) buffer_release(buffers[i]);
        for (int k = 0; taken[i] && k < MAX_OPERANDS && inputs[i][k]; k++)
            array_release(inputs[i][k]);
    }
}
