// Guessing which parts of a reduction's graph will be needed again.
#include "backend/common/expression/graph.h"
#include "backend/common/expression/walk.h"

// Storing an array takes a write and a read. Beside so many reads, a wrong guess costs little.
enum { MANY_READS = 4 };

// Sets each array's note to the number of edges that lead to it.
static void count_edges(Array *array) {
    for (int i = 0; i < MAX_OPERANDS && array->inputs[i]; i++) {
        Array *input = array->inputs[i];
        if (!input->inputs[0]) continue;
        if (input->visit != graph_walk) {
            input->visit = graph_walk;
            input->note = 0;
            count_edges(input);
        }
        input->note++;
    }
}

static bool is_cheap_to_store(Array *array) {
    Survey own;
    survey_start(&own, ++graph_survey, true);
    survey_add(&own, array);
    for (int i = 0; i < own.stored_count; i++) {
        const Array *input = own.stored[i];
        if (!input->is_view && array_bytes(input) == array_bytes(array) &&
            atomic_load(&input->layout.buffer->references) == 1) {
            return true;
        }
    }
    return own.widest_read >= array_bytes(array) &&
           own.read_bytes / MANY_READS >= array_bytes(array);
}

static bool call_owns(const Call *call, const Array *array) {
    for (int i = 0; i < call->count; i++) {
        int spilt = i - CALL_INLINE_TEMPORARIES;
        if ((spilt < 0 ? call->temporaries[i] : call->spill[spilt]).object == array) return true;
    }
    return false;
}

// Looks among the array's inputs of its own shape, and below them.
static Array *find_below(const Call *call, const Array *array) {
    for (int i = 0; i < MAX_OPERANDS && array->inputs[i]; i++) {
        Array *input = array->inputs[i], *found;
        if (!input->inputs[0] || input->visit == graph_walk || input->op == OP_REDUCE ||
            !shape_equal(input->dims, array->dims)) {
            continue;
        }
        input->visit = graph_walk;
        if (atomic_load(&input->references) > input->note && !call_owns(call, input) &&
            is_cheap_to_store(input)) {
            return input;
        }
        if ((found = find_below(call, input))) return found;
    }
    return NULL;
}

Array *graph_find_reused(Call *call, Array *const *reductions, int count) {
    Array *found = NULL;
    graph_acquire();
    graph_cover_all(reductions, count);
    graph_walk++;
    for (int i = 0; i < count; i++) count_edges(reductions[i]);
    graph_walk++;
    for (int i = 0; i < count && !found; i++) {
        if (reductions[i]->inputs[0]) found = find_below(call, reductions[i]->inputs[0]);
    }
    if (found) found = array_hold(call, found);
    graph_release();
    return call->error ? NULL : found;
}
