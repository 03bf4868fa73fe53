// Evaluating pending arrays.
#include <string.h>

#include "backend/common/array/handles.h"
#include "backend/common/diagnostics/profile.h"
#include "backend/common/expression/compile.h"
#include "backend/common/expression/deferred.h"
#include "backend/common/expression/expression.h"
#include "backend/common/expression/graph.h"
#include "backend/common/memory/budget.h"
#include "backend/common/runtime/session.h"

static void store_all(Call *call, Pass *pass, Array *const *arrays, int count);

static Cause cause_of_need(const Pass *pass) {
    const Array *first = pass->needed[0];
    if (array_is_stored(first)) return CAUSE_NONE;
    if (array_operation(first) == OP_REDUCE) return CUT_REDUCTION;
    return pass->is_too_large ? CUT_SIZE : CUT_REPEATED;
}

// Stores what a pass that did not compile has asked for. One Pass serves the whole recursion, to
// spare the stack.
static void store_needed(Call *call, Pass *pass) {
    size_t bytes = (size_t)pass->needed_count * sizeof(Array *);
    Array **needed = call_scratch(call, bytes);
    if (!needed) return;
    PROFILE_COST(cause_of_need(pass), pass->needed[0]);
    store_all(call, pass, memcpy(needed, pass->needed, bytes), pass->needed_count);
}

static void run(Call *call, Program *program) {
    if (shape_elements(program->dims) > program->dims.n[0]) program_follow_output(program);
    program_collapse(program, program->result_count);
    backend_evaluate(call, program);
}

// Runs a reduction along `dim` whose results have been set, in the order in which the inputs lie.
static void run_reduction(Call *call, Program *program, Reduction *reduction, int dim) {
    PROFILE_KERNEL(program, reduction, dim);
    Shape dims = dim == EVERY_DIM ? shape_column(1) : shape_with(program->dims, dim, 1);
    int order[AF_MAX_DIMS], count = program->result_count;
    Shape strides = shape_strides(dims);
    if (!reduction->results[0].positions && program_reading_order(program, order)) {
        program_permute(program, 0, order);
        int reduced = dim;
        for (dim_t d = 0, stride = 1; d < AF_MAX_DIMS; stride *= dims.n[order[d++]]) {
            strides.n[order[d]] = stride;
            if (order[d] == reduced) dim = (int)d;
        }
    }
    reduction->inner = dim == EVERY_DIM ? 1 : shape_below(program->dims, dim);
    reduction->length = dim == EVERY_DIM ? shape_elements(program->dims) : program->dims.n[dim];
    reduction->outer = dim == EVERY_DIM ? 1 : shape_above(program->dims, dim);
    program_collapse(program, 0);
    if (shape_is_contiguous(dims, strides)) {
        backend_reduce(call, program, reduction);
        return;
    }
    // The results come in that order too, and are then turned.
    Reduction turned = *reduction;
    for (int r = 0; r < count; r++) {
        size_t size = (size_t)type_size(program_result_type(program, r));
        turned.results[r].values = buffer_workspace(call, (size_t)shape_elements(dims) * size);
    }
    if (!call->error) backend_reduce(call, program, &turned);
    for (int r = 0; r < count; r++) {
        Array *from = array_over(call, program_result_type(program, r), dims,
                                 (Layout){turned.results[r].values, 0, strides});
        evaluate_into(call, (Layout){reduction->results[r].values, 0, shape_strides(dims)}, dims,
                      from);
    }
}

// Stores the roots of a compiled pass.
static void store(Call *call, Pass *pass) {
    Program *program = &pass->program;
    Buffer *buffers[MAX_OUTPUTS];
    Shape dims = pass->roots[0]->dims;
    // The user's hook might wait for a claimed root. So a pass that overwrites fails quietly, which
    // is before it has written anything, and is then tried the plain way.
    bool may_retry = false;
    for (int r = 0; r < pass->root_count; r++)
        may_retry = may_retry || (program->outputs[r].buffer && !thread_session.quiet);
    if (may_retry) thread_session.quiet = true;
    for (int r = 0; r < pass->root_count; r++) {
        buffers[r] = program->outputs[r].buffer;
        if (!buffers[r] && !call->error) {
            buffers[r] = buffer_allocate_elements(call, (size_t)shape_elements(dims),
                                                  (size_t)type_size(pass->roots[r]->type));
        }
        program->outputs[r] = (Layout){buffers[r], 0, shape_strides(dims)};
    }
    if (!call->error && pass->purpose == TO_STORE) {
        PROFILE_KERNEL(program, NULL, 0);
        run(call, program);
    } else if (!call->error) {
        Reduction reduction;
        for (int r = 0; r < pass->root_count; r++)
            reduction.results[r] = (Reduced){pass->roots[r]->reduction.reducer, buffers[r], NULL};
        run_reduction(call, program, &reduction, pass->roots[0]->reduction.dim);
    }
    if (may_retry) thread_session.quiet = false;
    compile_finish(pass, buffers, call->error);
    if (may_retry && call->error) {
        call->error = AF_SUCCESS;
        pass->may_overwrite = false;
    }
}

static bool lists(Array *const *arrays, int count, const Array *array) {
    while (count > 0 && arrays[count - 1] != array) count--;
    return count > 0;
}

// Takes the first array, and those after it that can share its pass. Gives the pass's shape.
static Shape gather(Call *call, Pass *pass, Array *const *arrays, int count) {
    enum { LOOK_AHEAD = 64 }; // keeps a long list of different shapes linear
    bool reduces = array_operation(arrays[0]) == OP_REDUCE;
    int size = 1, most = reduces ? MAX_SIBLINGS : MAX_OUTPUTS;
    pass->roots[0] = arrays[0];
    for (int i = 1; i < MINIMUM(count, LOOK_AHEAD) && size < most; i++) {
        if (array_shares_pass(arrays[0], arrays[i]) && !lists(pass->roots, size, arrays[i]))
            pass->roots[size++] = arrays[i];
    }
    pass->purpose = reduces ? TO_STORE_REDUCED : TO_STORE;
    pass->root_count = reduces ? deferred_siblings(call, pass->roots, size, most) : size;
    return reduces ? arrays[0]->reduction.domain : arrays[0]->dims;
}

// Whether the pass would reduce an array that is likely to be stored next, which it then needs.
static bool needs_reused(Call *call, Pass *pass, Shape dims) {
    enum { FEWEST_ELEMENTS = 1 << 16 };
    if (pass->purpose != TO_STORE_REDUCED || shape_elements(dims) < FEWEST_ELEMENTS ||
        thread_session.quiet || thread_session.manual_evaluation) {
        return false;
    }
    Array *reused = graph_find_reused(call, pass->roots, pass->root_count);
    if (!reused || memory_would_be_tight(call->device, array_bytes(reused))) return false;
    pass->is_too_large = false;
    pass->needed[0] = reused;
    pass->needed_count = 1;
    return true;
}

static void store_all(Call *call, Pass *pass, Array *const *arrays, int count) {
    int device = call->device, mark = call_mark(call);
    for (int i = 0; i < count; i++) {
        while (!call->error && !array_is_stored(arrays[i])) {
            call->device = arrays[i]->device;
            Shape dims = gather(call, pass, arrays + i, count - i);
            if (!needs_reused(call, pass, dims) && compile(call, pass, dims)) store(call, pass);
            else store_needed(call, pass);
            call_unwind(call, mark);
            if (UNLIKELY(deferred_count)) deferred_sweep();
        }
    }
    call->device = device;
}

static void store_together(Call *call, Array *const *arrays, int count) {
    Pass pass;
    pass.may_overwrite = true;
    store_all(call, &pass, arrays, count);
}

void evaluate_together(Call *call, Array *const *arrays, int count) {
    size_t bytes = 0;
    for (int i = 0; i < count; i++)
        bytes += array_is_stored(arrays[i]) ? 0 : array_bytes(arrays[i]);
    deferred_before_allocating(call, bytes, arrays, count);
    store_together(call, arrays, count);
}

// A step's other results will be needed next, and would redo the work that they share with this.
static bool may_have_peers(Array *array) {
    enum { FEWEST_ELEMENTS = 1 << 13, LEAST_DEPTH = 4 };
    return array_depth(array) >= LEAST_DEPTH && array_elements(array) >= FEWEST_ELEMENTS &&
           !thread_session.manual_evaluation && graph_is_shared(array) &&
           !memory_is_tight(array->device);
}

// Nobody has asked for the peers, so a failure here is none of the call's.
static void store_with_peers(Call *call, Array *array) {
    bool was_quiet = thread_session.quiet;
    thread_session.quiet = true;
    int mark = call_mark(call);
    Array **held;
    int count = arrays_near(call, array, &held);
    if ((count = graph_find_peers(array, held, count))) {
        held[count] = held[0];
        held[0] = array;
        store_together(call, held, count + 1);
    }
    call_unwind(call, mark);
    call->error = AF_SUCCESS;
    thread_session.quiet = was_quiet;
}

Array *evaluate(Call *call, Array *array) {
    if (!call->error && !array_is_stored(array)) {
        PROFILE_COST(profile_cause_of_storing(array), array);
        deferred_before_allocating(call, array_bytes(array), &array, 1);
        if (UNLIKELY(may_have_peers(array))) store_with_peers(call, array);
        store_together(call, &array, 1);
    }
    return call->error ? array_failed() : array;
}

// Compiles one array for a consumer that does not store it.
static bool compile_consumed(Call *call, Pass *pass, Purpose purpose, Array *array, Shape dims) {
    for (int mark = call_mark(call); !call->error; call_unwind(call, mark)) {
        pass->purpose = purpose;
        pass->may_overwrite = true;
        pass->roots[0] = array;
        pass->root_count = 1;
        if (compile(call, pass, dims)) return true;
        store_needed(call, pass);
    }
    return false;
}

// Copies stored data with the transpose primitive, if the layouts call for it.
static bool copy_transposed(Call *call, Layout to, Shape dims, const Array *source) {
    enum { SHORTEST_SIDE = 2 };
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
    Pass pass;
    Program *program = &pass.program;
    if (compile_consumed(call, &pass, TO_WRITE, source, dims)) {
        PROFILE_KERNEL(program, NULL, 0);
        // A plain copy needs only one variant for each size of element.
        if (program->length == 1 && program->code[0].op != OP_POSITION)
            program->code[0].type = (uint8_t)type_mover(source->type);
        program->outputs[0] = to;
        run(call, program);
    }
    call_unwind(call, mark);
}

void evaluate_reduction(Call *call, Array *array, int dim, Reduced result) {
    int mark = call_mark(call);
    Pass pass;
    Reduction reduction;
    reduction.results[0] = result;
    if (compile_consumed(call, &pass, TO_REDUCE, array, array->dims))
        run_reduction(call, &pass.program, &reduction, dim);
    call_unwind(call, mark);
}
