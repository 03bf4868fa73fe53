// Measuring graphs of pending arrays, and compiling them into programs.
#include "backend/common/expression/graph.h"

#include <string.h>

#include "backend/interface/backend.h"
#include "base/lock.h"

static Lock lock = LOCK_INITIALIZER;
static uint64_t walk;

// Measuring

enum { MEASURED_BUFFERS = 64 };

typedef struct {
    int nodes, buffer_count;
    struct {
        Buffer *buffer;
        int orphans; // arrays over it that only the graph holds
    } buffers[MEASURED_BUFFERS];
} Census;

static void count_orphan(Census *census, Buffer *buffer) {
    int i = 0;
    while (i < census->buffer_count && census->buffers[i].buffer != buffer) i++;
    if (i == MEASURED_BUFFERS) return;
    if (i == census->buffer_count) {
        census->buffers[census->buffer_count++].buffer = buffer;
        census->buffers[i].orphans = 0;
    }
    census->buffers[i].orphans++;
}

// An array's note counts the edges that lead to it.
static void measure(Census *census, Array *array) {
    bool stored = array_is_stored(array);
    if (array->visit != walk) {
        array->visit = walk;
        array->note = 0;
        census->nodes++;
        for (int i = 0; i < MAX_OPERANDS && array->inputs[i]; i++)
            measure(census, array->inputs[i]);
    }
    if (stored && ++array->note == atomic_load(&array->references)) {
        count_orphan(census, array->layout.buffer);
    }
}

GraphSize graph_measure(Array *root) {
    Census census;
    census.nodes = census.buffer_count = 0;
    lock_acquire(&lock);
    walk++;
    measure(&census, root);
    GraphSize size = {census.nodes, 0};
    for (int i = 0; i < census.buffer_count; i++) {
        const Buffer *buffer = census.buffers[i].buffer;
        if (census.buffers[i].orphans == atomic_load(&buffer->references)) {
            size.hoarded_bytes += buffer->bytes;
        }
    }
    lock_release(&lock);
    return size;
}

// An input of the array, or of one below it, that lies in the buffer; or null.
static Array **edge_into(Array *array, const Buffer *buffer) {
    if (array->visit == walk || array_is_stored(array)) return NULL;
    array->visit = walk;
    for (int i = 0; i < MAX_OPERANDS && array->inputs[i]; i++) {
        Array **edge = &array->inputs[i];
        if ((*edge)->layout.buffer == buffer || (edge = edge_into(*edge, buffer))) return edge;
    }
    return NULL;
}

Array *graph_input_in(Call *call, Array *root, const Buffer *buffer) {
    lock_acquire(&lock);
    walk++;
    Array **edge = edge_into(root, buffer), *input = edge ? array_hold(call, *edge) : NULL;
    lock_release(&lock);
    return call->error ? NULL : input;
}

void graph_replace_input(Array *root, Array *input, Array *equal) {
    lock_acquire(&lock);
    walk++;
    Array **edge = edge_into(root, input->layout.buffer);
    if (edge && *edge == input) {
        array_retain(*edge = equal);
        array_release(input); // the caller still holds it
    }
    lock_release(&lock);
}

// Parts that only one root holds

// The root that is being computed over its own input. Whoever set it holds `overwriting` until the
// root is stored, and other threads that need the root wait there.
static const Array *claimed;
static Lock overwriting = LOCK_INITIALIZER;

static bool wants_a_donor(const Array *root) {
    return backend_tuning.overwrite_bytes && array_bytes(root) >= backend_tuning.overwrite_bytes;
}

static bool can_donate(const Array *stored, const Array *root) {
    const Buffer *buffer = stored->layout.buffer;
    return !stored->is_view && shape_equal(stored->dims, root->dims) && !stored->layout.offset &&
           shape_is_contiguous(stored->dims, stored->layout.strides) &&
           type_size(stored->type) == type_size(root->type) && buffer->use == USE_ARRAY &&
           !buffer->manager && atomic_load(&buffer->references) == 1 && !array_is_exposed(stored);
}

// What only the root holds ends when the root is stored. So a pending part need not be stored for
// having been computed before, and a stored one can give its buffer: *donor receives one. An
// array's note counts the edges to it from the root and such parts.
static void survey_private_parts(Array *array, const Array *root, Buffer **donor) {
    for (int i = 0; i < MAX_OPERANDS && array->inputs[i]; i++) {
        Array *input = array->inputs[i];
        if (input->visit != walk) input->visit = walk, input->note = 0;
        if (++input->note != atomic_load(&input->references)) continue;
        input->computed = false;
        if (!array_is_stored(input)) survey_private_parts(input, root, donor);
        else if (can_donate(input, root)) *donor = input->layout.buffer;
    }
}

// Compiling

enum { MAX_VISITS = 2 * MAX_INSTRUCTIONS, MERGE_SLOTS = 64, STOPPED = -1 };

typedef struct {
    Program *program;
    dim_t elements;
    int argument_bytes, computed_count, loaded_count;
    Array *first;   // to be stored before the program can be made
    Array *largest; // the pending array, compiled in full, that took the most instructions
    int largest_length;
    uint8_t recent[MERGE_SLOTS]; // by hash, the last instruction's position plus one
    Array *computed[MAX_VISITS];
    Array *loaded[MAX_INPUTS];
} Compiler;

static inline Instruction instruction_for(const Array *array, int arity, int a, int b, int c) {
    return (Instruction){(uint8_t)array_operation(array),
                         (uint8_t)(array->type == b8 ? u8 : array->type),
                         (uint8_t)arity,
                         {(uint16_t)a, (uint16_t)b, (uint16_t)c}};
}

static inline int append(Program *program, Instruction instruction) {
    if (program->length == 128) return STOPPED;
    program->code[program->length] = instruction;
    return program->length++;
}

// Merges with an equal instruction that came before, where the small table still remembers it.
static int append_once(Compiler *compiler, const Array *array, int arity, const int *operands) {
    Instruction instruction = instruction_for(array, arity, operands[0], operands[1], operands[2]);
    int hash = instruction.op * 29 + operands[0] * 7 + operands[1] * 3 + operands[2];
    uint8_t *recent = &compiler->recent[hash % MERGE_SLOTS];
    if (*recent &&
        memcmp(&compiler->program->code[*recent - 1], &instruction, sizeof instruction) == 0) {
        return *recent - 1;
    }
    int value = append(compiler->program,
                       instruction_for(array, arity, operands[0], operands[1], operands[2]));
    *recent = (uint8_t)(value + 1);
    return value;
}

// Constants are never merged by value: a kernel's source must not depend on their values.
static int compile_leaf(Compiler *compiler, Array *array, Operation op) {
    Program *program = compiler->program;
    bool constant = op == OP_CONSTANT;
    int *count = constant ? &program->constant_count : &program->input_count, number = *count;
    compiler->argument_bytes += constant ? CONSTANT_ARGUMENT_BYTES : LAYOUT_ARGUMENT_BYTES;
    if (compiler->argument_bytes > backend_tuning.argument_bytes ||
        number == (constant ? 64 : 32)) {
        return STOPPED;
    }
    ++*count;
    if (constant) {
        program->constants[number] = array->value;
    } else {
        const Shape *strides = op == OP_LOAD ? &array->layout.strides : &array->factors;
        Layout *input = &program->inputs[number];
        input->buffer = array->layout.buffer;
        input->offset = array->layout.offset;
        for (int d = 0; d < AF_MAX_DIMS; d++)
            input->strides.n[d] = array->dims.n[d] == 1 ? 0 : strides->n[d];
    }
    if (op == OP_LOAD) compiler->loaded[compiler->loaded_count++] = array;
    return append(program, instruction_for(array, 0, number, 0, 0));
}

static int compile(Compiler *compiler, Array *array, bool storing);

// The deepest input goes first, which keeps few values alive at once.
static int compile_operation(Compiler *compiler, Array *array, Operation op) {
    int arity = 1, input = 0, operands[MAX_OPERANDS] = {0};
    for (; arity < MAX_OPERANDS && array->inputs[arity]; arity++) {
        if (array_depth(array->inputs[arity]) > array_depth(array->inputs[input])) input = arity;
    }
    for (int i = 0; i < arity; i++, input = input + 1 < arity ? input + 1 : 0) {
        operands[input] = compile(compiler, array->inputs[input], false);
        if (operands[input] == STOPPED) return STOPPED;
    }
    if (op == OP_BROADCAST) return operands[0];
    if (compiler->computed_count == MAX_VISITS) return STOPPED;
    compiler->computed[compiler->computed_count++] = array;
    return append_once(compiler, array, arity, operands);
}

// Whether a part of the graph is better stored than computed once more, or over and over.
static bool is_worth_storing(const Compiler *compiler, const Array *array) {
    enum { MANY_TIMES = 16 };
    dim_t elements = array_elements(array);
    if (array->input_bytes || array->nodes > 4)
        return array->computed || elements < compiler->elements;
    // A step from constants and positions costs less than a load, except on the CPU from its cache.
    return backend_tuning.table_elements && compiler->elements >= backend_tuning.table_elements &&
           elements <= compiler->elements / MANY_TIMES;
}

// An array's note is the position of its value in the code.
static int compile(Compiler *compiler, Array *array, bool storing) {
    if (array->visit == walk) return array->note;
    Operation op = array_operation(array);
    int start = compiler->program->length, value;
    if (!array->inputs[0]) {
        value = compile_leaf(compiler, array, op);
    } else if (array == claimed ||
               (!storing && op != OP_BROADCAST && is_worth_storing(compiler, array))) {
        compiler->first = array;
        return STOPPED;
    } else {
        value = compile_operation(compiler, array, op);
        if (value != STOPPED && compiler->program->length - start >= compiler->largest_length) {
            compiler->largest = array;
            compiler->largest_length = compiler->program->length - start;
        }
    }
    array->visit = walk;
    array->note = value;
    return value;
}

Array *graph_compile(Call *call, Program *program, Array *const *roots, int count, Shape dims,
                     bool storing) {
    Compiler compiler;
    compiler.program = program;
    compiler.elements = shape_elements(dims);
    compiler.argument_bytes = count * LAYOUT_ARGUMENT_BYTES;
    compiler.computed_count = compiler.loaded_count = compiler.largest_length = 0;
    compiler.first = compiler.largest = NULL;
    memset(compiler.recent, 0, sizeof compiler.recent);
    program->dims = dims;
    program->length = program->input_count = program->constant_count = 0;
    program->result_count = count;
    program->folds_lines = false;
    program->wrapped_inputs = program->wrapped_outputs = 0;

    lock_acquire(&lock);
    Buffer *donor = NULL;
    for (int i = 0; i < count && storing; i++) {
        if (roots[i]->depth == 1 && !wants_a_donor(roots[i])) continue;
        walk++;
        survey_private_parts(roots[i], roots[i], &donor);
    }
    walk++;
    int value = 0;
    for (int i = 0; i < count && value != STOPPED; i++) {
        value = compile(&compiler, roots[i], storing);
        program->results[i] = (uint8_t)value;
    }
    Array *first = NULL;
    program->outputs[0].buffer = NULL;
    if (value == STOPPED) {
        first = compiler.first ? compiler.first : compiler.largest ? compiler.largest : roots[0];
        first = array_hold(call, first);
    } else {
        for (int i = 0; i < compiler.computed_count; i++) compiler.computed[i]->computed = true;
        // Another thread may store a part of the graph, and so let go of its inputs, while this
        // program is still reading them.
        for (int i = 0; i < compiler.loaded_count; i++) array_hold(call, compiler.loaded[i]);
        if (donor && count == 1 && wants_a_donor(roots[0]) && !call->error &&
            lock_acquire_if_free(&overwriting)) {
            claimed = roots[0];
            program->outputs[0].buffer = buffer_retain(donor);
        }
    }
    bool waits = first && first == claimed;
    lock_release(&lock);
    if (waits) {
        lock_acquire(&overwriting);
        lock_release(&overwriting);
    }
    return first;
}

void program_collapse(Program *program, int outputs) {
    Shape *strides[MAX_INPUTS + MAX_OUTPUTS];
    int count = 0, rank = 0;
    for (int i = 0; i < program->input_count; i++) strides[count++] = &program->inputs[i].strides;
    for (int i = 0; i < outputs; i++) strides[count++] = &program->outputs[i].strides;

    dim_t *dims = program->dims.n;
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        dim_t extent = dims[d];
        if (extent == 1) continue;
        dims[d] = 1;
        bool merges = rank > 0;
        for (int i = 0; i < count && merges; i++) {
            merges = strides[i]->n[d] == strides[i]->n[rank - 1] * dims[rank - 1];
        }
        if (!merges) {
            for (int i = 0; i < count; i++) strides[i]->n[rank] = strides[i]->n[d];
            rank++;
        }
        dims[rank - 1] *= extent;
    }
    for (int i = 0; i < count && !rank; i++) strides[i]->n[0] = 1;
    program->rank = MAXIMUM(rank, 1);
}

void graph_store(Array *array, Buffer *buffer) {
    Array *inputs[MAX_OPERANDS] = {NULL};
    lock_acquire(&lock);
    bool pending = !array_is_stored(array);
    if (pending) {
        memcpy(inputs, array->inputs, sizeof inputs);
        memset(array->inputs, 0, sizeof inputs);
        array->layout.buffer = buffer;
        atomic_store_explicit(&array->op, OP_LOAD, memory_order_release);
    }
    if (array == claimed) {
        claimed = NULL;
        lock_release(&overwriting);
    }
    lock_release(&lock);
    if (!pending) buffer_release(buffer);
    for (int i = 0; i < MAX_OPERANDS && inputs[i]; i++) array_release(inputs[i]);
}
