// Evaluating pending arrays.
#include "backend/common/expression/expression.h"
#include "backend/common/expression/graph.h"

static bool store(Call *call, Program *program, Array *const *roots, int count);

// Compiles, first storing whatever the compiler asks for. Gives false if that was one of the roots,
// which the caller may then no longer need, or if the call has failed. One Program serves the whole
// recursion, to spare the stack.
static bool try_compile(Call *call, Program *program, Array *const *roots, int count, Shape dims,
                        bool storing) {
    while (!call->error) {
        int mark = call_mark(call);
        Array *first = graph_compile(call, program, roots, count, dims, storing);
        if (!first) return !call->error;
        bool is_root = false;
        for (int i = 0; i < count; i++) is_root = is_root || roots[i] == first;
        while (!call->error && !array_is_stored(first)) store(call, program, &first, 1);
        call_unwind(call, mark);
        if (is_root) break;
    }
    return false;
}

// Stores roots of one shape in one pass, or only some of them, and then gives false.
static bool store(Call *call, Program *program, Array *const *roots, int count) {
    int mark = call_mark(call), allocated = 0;
    Shape dims = roots[0]->dims;
    bool compiled = try_compile(call, program, roots, count, dims, true);
    while (compiled && allocated < count) {
        size_t element_size = (size_t)type_size(roots[allocated]->type);
        Buffer *buffer = allocated ? NULL : program->outputs[0].buffer;
        if (!buffer)
            buffer = buffer_allocate_elements(call, (size_t)shape_elements(dims), element_size);
        if (!buffer) break;
        program->outputs[allocated++] = (Layout){buffer, 0, shape_strides(dims)};
    }
    if (allocated == count) {
        program_collapse(program, count);
        backend_evaluate(call, program);
    }
    for (int i = 0; i < allocated; i++) {
        if (call->error) buffer_release(program->outputs[i].buffer);
        else graph_store(roots[i], program->outputs[i].buffer);
    }
    call_unwind(call, mark);
    return compiled;
}

static bool lists(Array *const *arrays, int count, const Array *array) {
    while (count > 0 && arrays[count - 1] != array) count--;
    return count > 0;
}

void evaluate_together(Call *call, Array *const *arrays, int count) {
    enum { LOOK_AHEAD = 64 }; // keeps a long list of different shapes linear
    Program program;
    int device = call->device;
    for (int i = 0; i < count; i++) {
        while (!call->error && !array_is_stored(arrays[i])) {
            Array *group[MAX_OUTPUTS] = {arrays[i]};
            int size = 1;
            for (int j = i + 1; j < MINIMUM(count, i + LOOK_AHEAD) && size < 8; j++) {
                Array *other = arrays[j];
                if (!array_is_stored(other) && other->device == group[0]->device &&
                    shape_equal(other->dims, group[0]->dims) && !lists(group, size, other)) {
                    group[size++] = other;
                }
            }
            call->device = group[0]->device;
            store(call, &program, group, size);
        }
    }
    call->device = device;
}

Array *evaluate(Call *call, Array *array) {
    if (!array_is_stored(array)) evaluate_together(call, &array, 1);
    return call->error ? array_failed() : array;
}

// Compiles one array for a consumer that does not store it.
static bool compile_consumed(Call *call, Program *program, Array *array, Shape dims) {
    while (!call->error && !try_compile(call, program, &array, 1, dims, false)) {}
    return !call->error;
}

// Copies stored data with the transpose primitive, if the layouts call for it.
static bool copy_transposed(Call *call, Layout to, Shape dims, const Array *source) {
    enum { SHORTEST_SIDE = 4 };
    if (!array_is_stored(source) || !shape_equal(source->dims, dims)) return false;
    Layout from = source->layout;
    if (to.strides.n[0] != 1 || from.strides.n[0] == 1 || dims.n[0] < SHORTEST_SIDE) return false;
    for (int d = 1; d < AF_MAX_DIMS; d++) {
        if (from.strides.n[d] != 1 || dims.n[d] < SHORTEST_SIDE) continue;
        to.strides = shape_swapped(to.strides, 1, d);
        from.strides = shape_swapped(from.strides, 1, d);
        backend_transpose(call, type_mover(source->type), shape_swapped(dims, 1, d), to, from);
        return true;
    }
    return false;
}

void evaluate_into(Call *call, Layout to, Shape dims, Array *source) {
    if (call->error || !shape_elements(dims) || copy_transposed(call, to, dims, source)) return;
    int mark = call_mark(call);
    Program program;
    if (compile_consumed(call, &program, source, dims)) {
        // A plain copy needs only one variant for each size of element.
        if (program.length == 1 && program.code[0].op != OP_POSITION) {
            program.code[0].type = (uint8_t)type_mover(source->type);
        }
        program.outputs[0] = to;
        program_collapse(&program, 1);
        backend_evaluate(call, &program);
    }
    call_unwind(call, mark);
}

void evaluate_reduction(Call *call, Array *array, const Reduction *reduction) {
    int mark = call_mark(call);
    Program program;
    if (compile_consumed(call, &program, array, array->dims)) {
        program_collapse(&program, 0);
        backend_reduce(call, &program, reduction);
    }
    call_unwind(call, mark);
}
