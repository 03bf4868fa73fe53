// What several pending arrays hold between them, and nothing else does.
#include <stdlib.h>

#include "backend/common/expression/deferred.h"
#include "backend/common/expression/graph.h"
#include "backend/common/expression/walk.h"
#include "base/pointer_map.h"

enum { OPENED = 1, SEARCHED = 2, HOARDS = 4 }; // an array's note, by bit

typedef struct {
    PointerMap arrays; // for each buffer, how many of the arrays over it are the roots' own
    bool failed;
    bool maps_own_inputs;
} Holdings;

// Notes the bit, and gives whether it is new.
static bool is_newly(Array *array, int bit) {
    if (array->visit != graph_walk) array->note = 0;
    array->visit = graph_walk;
    bool is_new = !(array->note & bit);
    array->note |= bit;
    return is_new;
}

static int own_arrays(const Holdings *holdings, const Buffer *buffer) {
    return (int)(intptr_t)pointer_map_get(&holdings->arrays, buffer);
}

// Counts the edges from the array, and from whatever has no others.
static void open_up(Holdings *holdings, Array *array) {
    if (!is_newly(array, OPENED)) return;
    for (int i = 0; i < MAX_OPERANDS && array->inputs[i]; i++) {
        Array *input = array->inputs[i];
        if (input->survey != graph_survey) input->edges = input->deferred;
        input->survey = graph_survey;
        bool is_own = ++input->edges == atomic_load(&input->references);
        if (!array_is_stored(input)) {
            if (is_own || (holdings->maps_own_inputs && array->op == OP_REMAP))
                open_up(holdings, input);
        } else if (is_own) {
            intptr_t count = own_arrays(holdings, input->layout.buffer) + 1;
            holdings->failed |=
                !pointer_map_put(&holdings->arrays, input->layout.buffer, (void *)count);
        }
    }
}

// Gives whether the array reads a buffer that is all the roots' own, and adds up such buffers.
static bool find_hoard(Holdings *holdings, Array *array, size_t *bytes) {
    if (!is_newly(array, SEARCHED)) return array->note & HOARDS;
    Buffer *buffer = array_is_stored(array) ? array->layout.buffer : NULL;
    int own = buffer ? own_arrays(holdings, buffer) : 0;
    if (own < 0 || (own && own == atomic_load(&buffer->references))) array->note |= HOARDS;
    if (own > 0 && array->note & HOARDS) {
        *bytes += buffer->bytes;
        pointer_map_exchange(&holdings->arrays, buffer, (void *)(intptr_t)-1); // counted
    }
    for (int i = 0; i < MAX_OPERANDS && array->inputs[i]; i++) {
        if (find_hoard(holdings, array->inputs[i], bytes)) array->note |= HOARDS;
    }
    return array->note & HOARDS;
}

int graph_find_hoarders(Array **roots, int count, Array *const *spared, int spared_count) {
    int distinct = 0, found = 0;
    size_t hoard = 0, results = 0;
    Holdings holdings = {0};
    graph_acquire();
    graph_cover_all(roots, count);
    walk_mark_shared(spared, spared_count, 0);
    for (int i = 0; i < count; i++) {
        if (roots[i]->visit == graph_walk || array_is_stored(roots[i])) continue;
        roots[i]->visit = graph_walk;
        roots[distinct++] = roots[i];
    }
    graph_walk++, graph_survey++;
    for (int i = 0; i < distinct; i++) open_up(&holdings, roots[i]);
    for (int i = 0; i < distinct && holdings.arrays.count; i++) {
        if (!find_hoard(&holdings, roots[i], &hoard)) continue;
        // A stepped slice is a copy to the user, so it may keep nothing else alive.
        if (!is_stepped(roots[i])) results += array_bytes(roots[i]);
        roots[found++] = roots[i];
    }
    graph_release();
    free(holdings.arrays.entries);
    return hoard > LEAST_HOARD && hoard > HOARD_FACTOR * results ? found : 0;
}

static void open_maps(Holdings *holdings, Array *array) {
    if (!array->remaps || array_is_stored(array) || !is_newly(array, SEARCHED)) return;
    if (array->op == OP_REMAP) open_up(holdings, array);
    for (int i = 0; i < MAX_OPERANDS && array->inputs[i]; i++)
        open_maps(holdings, array->inputs[i]);
}

bool graph_maps_alone_hold(Call *call, Array *const *roots, int count, Array *array, int holders) {
    Holdings holdings = {.maps_own_inputs = true};
    graph_acquire();
    graph_cover_all(roots, count);
    graph_cover(array);
    graph_walk++, graph_survey++;
    for (int i = 0; i < count; i++) open_maps(&holdings, roots[i]);
    const Buffer *buffer = array->layout.buffer;
    int edges = array->survey == graph_survey ? array->edges : 0;
    int others = buffer ? own_arrays(&holdings, buffer) : 0;
    bool alone = atomic_load(&array->references) == holders + edges &&
                 (!buffer || atomic_load(&buffer->references) == 1 + others);
    graph_release();
    free(holdings.arrays.entries);
    if (holdings.failed) call_allocated(call, NULL);
    return alone && !holdings.failed;
}
