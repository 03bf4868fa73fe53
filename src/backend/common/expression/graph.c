// Measuring and searching graphs of pending arrays.
#include "backend/common/expression/graph.h"

#include "backend/common/expression/walk.h"

uint64_t graph_walk, graph_survey;

// Only its holder takes several shards' locks, so their order is free.
static Lock graph_lock = LOCK_INITIALIZER;
static Shards covered;
static Lock *covers[SHARDS];

void graph_acquire(void) { lock_acquire(&graph_lock); }

void graph_cover(const Array *root) {
    if (array_is_stored(root)) return;
    EACH_SHARD (shard, root->shards & ~covered) covers[shard] = shard_acquire(shard, SHARD_GRAPHS);
    covered |= root->shards;
}

void graph_cover_all(Array *const *roots, int count) {
    for (int i = 0; i < count; i++) graph_cover(roots[i]);
}

void graph_release(void) {
    EACH_SHARD (shard, covered) lock_release(covers[shard]);
    covered = 0;
    lock_release(&graph_lock);
}

void survey_start(Survey *survey, uint64_t number, bool finds_stored) {
    survey->number = number;
    survey->finds_stored = finds_stored;
    survey->shared = survey->stored_count = 0;
    survey->read_bytes = survey->widest_read = 0;
}

void survey_add(Survey *survey, Array *root) {
    for (int i = 0; i < MAX_OPERANDS && root->inputs[i]; i++) {
        Array *input = root->inputs[i];
        if (!input->inputs[0] && !survey->finds_stored) continue;
        int counts = !is_free(input);
        if (array_is_stored(input) && (input->survey != survey->number || root->op == OP_REMAP)) {
            survey->read_bytes += array_bytes(input);
            survey->widest_read = MAXIMUM(survey->widest_read, array_bytes(input));
        }
        if (input->survey != survey->number) {
            input->survey = survey->number;
            input->edges = input->deferred;
            survey->shared += counts;
        }
        if (++input->edges != atomic_load(&input->references)) continue;
        survey->shared -= counts;
        input->computed = false;
        if (!array_is_stored(input)) survey_add(survey, input);
        else if (survey->stored_count < MAX_INPUTS) survey->stored[survey->stored_count++] = input;
    }
}

bool survey_finds_shared(Array *root, uint64_t number) {
    Survey survey;
    survey_start(&survey, number, false);
    survey_add(&survey, root);
    return survey.shared;
}

// The bytes of the buffers that nothing but these distinct stored arrays keeps alive.
static size_t bytes_held_only_by(Array *const *stored, int count) {
    size_t bytes = 0;
    for (int i = 0; i < count; i++) {
        const Buffer *buffer = stored[i]->layout.buffer;
        int others = atomic_load(&buffer->references) - 1;
        for (int j = i + 1; j < count && others; j++) others -= stored[j]->layout.buffer == buffer;
        if (!others) bytes += buffer->bytes;
    }
    return bytes;
}

typedef struct {
    int nodes, orphan_count;
    size_t bytes;
    Array *orphans[MAX_INPUTS]; // stored arrays that only the graph holds
} Census;

// Gives the depth. That is a pending input's note, and a stored one's counts the edges to it.
static int measure(Census *census, Array *array, uint64_t walk) {
    int depth = 0;
    for (int i = 0; i < MAX_OPERANDS && array->inputs[i]; i++) {
        Array *input = array->inputs[i];
        bool stored = array_is_stored(input);
        if (input->visit != walk) {
            input->visit = walk;
            input->note = input->inputs[0] ? measure(census, input, walk) : 0;
            census->nodes++;
            if (stored)
                census->bytes = MINIMUM(census->bytes + input->layout.buffer->bytes, SIZE_MAX / 4);
        }
        depth = MAXIMUM(depth, stored ? 1 : input->note + 1);
        if (stored && ++input->note == atomic_load(&input->references) &&
            census->orphan_count < MAX_INPUTS) {
            census->orphans[census->orphan_count++] = input;
        }
    }
    return depth;
}

GraphSize graph_measure(Array *root) {
    Census census;
    census.nodes = 1, census.orphan_count = 0, census.bytes = 0;
    graph_acquire();
    graph_cover(root);
    int depth = measure(&census, root, ++graph_walk);
    GraphSize size = {census.nodes, depth, census.bytes,
                      bytes_held_only_by(census.orphans, census.orphan_count)};
    graph_release();
    return size;
}

// An input of the array, or of one below it, that lies in the buffer; or null.
static Array **edge_into(Array *array, const Buffer *buffer) {
    if (array->visit == graph_walk || array_is_stored(array)) return NULL;
    array->visit = graph_walk;
    for (int i = 0; i < MAX_OPERANDS && array->inputs[i]; i++) {
        Array **edge = &array->inputs[i];
        bool lies_in = array_is_stored(*edge) && (*edge)->layout.buffer == buffer;
        if (lies_in || (edge = edge_into(*edge, buffer))) return edge;
    }
    return NULL;
}

Array **walk_to_buffer(Array *root, const Buffer *buffer) {
    graph_cover(root);
    graph_walk++;
    return edge_into(root, buffer);
}

Array *graph_input_in(Call *call, Array *root, const Buffer *buffer) {
    graph_acquire();
    Array **edge = walk_to_buffer(root, buffer), *input = edge ? array_hold(call, *edge) : NULL;
    graph_release();
    return call->error ? NULL : input;
}

bool graph_reads(Array *root, const Buffer *buffer) {
    if (!array_depth(root)) return false;
    graph_acquire();
    bool reads = walk_to_buffer(root, buffer);
    graph_release();
    return reads;
}

void graph_replace_input(Array *root, Array *input, Array *equal) {
    graph_acquire();
    Array **edge = walk_to_buffer(root, input->layout.buffer);
    if (edge && *edge == input) {
        array_retain(*edge = equal);
        array_release(input); // the caller still holds it
    }
    graph_release();
}

static void forget_computing(Array *array) {
    if (array->visit == graph_walk) return;
    array->visit = graph_walk;
    array->computed = false;
    for (int i = 0; i < MAX_OPERANDS && array->inputs[i]; i++) forget_computing(array->inputs[i]);
}

void walk_forget_computing(Array *const *roots, int count) {
    graph_cover_all(roots, count);
    graph_walk++;
    for (int i = 0; i < count; i++) forget_computing(roots[i]);
}

enum { IS_STATE = -1 };

// Gives the depth above stored arrays and state, which is the array's note unless it is state
// itself. The walk before this one has visited the candidates.
static int mark_state(Array *array, int least_depth) {
    if (array->visit != graph_walk) {
        int depth = 0;
        for (int i = 0; i < MAX_OPERANDS && array->inputs[i]; i++) {
            int below = mark_state(array->inputs[i], least_depth);
            depth = MAXIMUM(depth, below + 1);
        }
        array->note = array->visit == graph_walk - 1 && depth >= least_depth ? IS_STATE : depth;
        array->visit = graph_walk;
    }
    return MAXIMUM(array->note, 0);
}

int graph_find_state(Array *root, int depth, Array **held, int count) {
    int candidates = 0, found = 0;
    graph_acquire();
    graph_cover_all(held, count);
    graph_walk++;
    for (int i = 0; i < count; i++) {
        Array *array = held[i];
        if (array_depth(array) >= depth && array->visit != graph_walk &&
            array->device == root->device && shape_equal(array->dims, root->dims)) {
            array->visit = graph_walk;
            held[candidates++] = array;
        }
    }
    graph_walk++;
    for (int i = 0; i < candidates; i++) {
        mark_state(held[i], depth);
        if (held[i]->note == IS_STATE) held[found++] = held[i];
    }
    graph_release();
    return found;
}

enum { SHARES = 1, WAITS = 2 }; // an array's note, by bit

static void mark_shared(Array *array, int depth) {
    if (array->visit == graph_walk) return;
    array->visit = graph_walk;
    array->note = array->op != OP_CONSTANT && array_depth(array) >= depth ? SHARES : 0;
    for (int i = 0; i < MAX_OPERANDS && array->inputs[i]; i++) mark_shared(array->inputs[i], depth);
}

void walk_mark_shared(Array *const *roots, int count, int depth) {
    graph_cover_all(roots, count);
    graph_walk++;
    for (int i = 0; i < count; i++) mark_shared(roots[i], depth);
    for (int i = 0; i < count; i++) roots[i]->note = WAITS;
}

// Gives what the array's inputs have to do with the roots.
static int relate(Array *array) {
    int relation = 0;
    for (int i = 0; i < MAX_OPERANDS && array->inputs[i]; i++) {
        Array *input = array->inputs[i];
        if (input->visit != graph_walk) relate(input);
        relation |= input->note;
    }
    array->visit = graph_walk;
    array->note = array->op == OP_REDUCE ? WAITS : relation;
    return relation;
}

bool walk_is_peer(Array *array) {
    graph_cover(array);
    return array->visit != graph_walk && relate(array) == SHARES;
}

bool graph_is_shared(Array *root) {
    graph_acquire();
    graph_cover(root);
    bool shared = survey_finds_shared(root, ++graph_survey);
    graph_release();
    return shared;
}

int graph_find_peers(Array *root, Array **held, int count) {
    enum { REAL_WORK = 3 };
    int found = 0;
    graph_acquire();
    walk_mark_shared(&root, 1, REAL_WORK);
    for (int i = 0; i < count; i++) {
        if (atomic_load(&held[i]->references) == 2 && array_shares_pass(root, held[i]) &&
            walk_is_peer(held[i])) {
            held[found++] = held[i];
        }
    }
    graph_release();
    return found;
}

static void visit_below(const Array *array, Visitor *visit, void *context) {
    if (!visit(array, context) || (array_is_stored(array) && !array_is_sparse(array))) return;
    for (int i = 0; i < MAX_OPERANDS && array->inputs[i]; i++)
        visit_below(array->inputs[i], visit, context);
}

void graph_visit(Array *root, Visitor *visit, void *context) {
    graph_acquire();
    graph_cover(root);
    visit_below(root, visit, context);
    graph_release();
}
