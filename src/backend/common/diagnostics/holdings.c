// Finding what the user holds, and which handle keeps each buffer alive.
#include "backend/common/diagnostics/holdings.h"

#include <stdlib.h>
#include <string.h>

#include "backend/common/array/handles.h"
#include "backend/common/expression/graph.h"
#include "base/pointer_map.h"

enum { HANDLE_BYTES = 64 }; // the size of a slot

// A buffer counts for an array that fills it, or else for a view, or else for an expression.
typedef enum { RANK_OWNER, RANK_VIEW, RANK_PENDING, RANKS } Rank;

typedef struct {
    Call *call;
    Holdings *holdings;
    PointerMap unclaimed; // from buffers to their facts
    PointerMap seen;      // arrays
    Group *group;         // whose arrays are being visited
} Survey;

static void add(Group *group, Total more) {
    Total *totals[] = {&group->total, &group->place->total};
    for (int i = 0; i < COUNT_OF(totals); i++) {
        totals[i]->count += more.count;
        totals[i]->bytes += more.bytes;
        totals[i]->host_bytes += more.host_bytes;
    }
}

// Null on failure.
static Group *group_like(Survey *survey, const Origin *origin, Group key) {
    Holdings *holdings = survey->holdings;
    key.place = intern(&holdings->places, &origin, sizeof(const Origin *), sizeof(Place));
    return call_allocated(
        survey->call,
        key.place ? intern(&holdings->groups, &key, offsetof(Group, total), sizeof key) : NULL);
}

static void claim(Survey *survey, const Buffer *buffer, Group *group) {
    const BufferFacts *facts = pointer_map_remove(&survey->unclaimed, buffer);
    if (!facts) return;
    survey->holdings->holders[facts - survey->holdings->memory.buffers] = group;
    group->is_locked |= facts->is_locked;
    add(group, (Total){.bytes = facts->bytes});
}

static bool visit_array(const Array *array, void *context) {
    Survey *survey = context;
    if (pointer_map_get(&survey->seen, array) ||
        !REQUIRE(survey->call, pointer_map_put(&survey->seen, array, survey), AF_ERR_NO_MEM,
                 "out of host memory")) {
        return false;
    }
    add(survey->group, (Total){.host_bytes = sizeof *array});
    if (array_is_stored(array) && array->layout.buffer)
        claim(survey, array->layout.buffer, survey->group);
    return true;
}

// Gives whether the handle has been dealt with, and need not come again at a later rank.
static bool count_handle(Survey *survey, MadeHandle made, Rank most) {
    bool is_array = made.origin->table == &array_handles;
    Array *array = is_array ? handle_find(&array_handles, made.handle) : NULL;
    const SharedKind *shared = made.origin->table->retain ? NULL : (void *)made.origin->table;
    if ((is_array && !array) || (shared && !shared->is_live(made.handle))) return true;
    Group key = {0};
    Rank rank = RANK_OWNER;
    if (array) {
        static const char *const states[RANKS] = {"stored", "view", "pending"};
        const Buffer *buffer = array_is_stored(array) ? array->layout.buffer : NULL;
        rank = !array_is_stored(array)                                               ? RANK_PENDING
               : buffer && array->is_view && array_bytes(array) != buffer->requested ? RANK_VIEW
                                                                                     : RANK_OWNER;
        key.dims = array->dims;
        key.type = type_name(array->type);
        key.state = array_is_sparse(array) ? "sparse" : states[rank];
    }
    if (rank <= most && (survey->group = group_like(survey, made.origin, key))) {
        add(survey->group, (Total){.count = 1, .host_bytes = HANDLE_BYTES});
        if (array) graph_visit(array, visit_array, survey);
    }
    if (array) array_release(array);
    return rank <= most;
}

static bool is_any(void *object, const void *context) { return true; }

static MadeHandle *list_handles(Call *call, size_t *count) {
    static const Origin unknown = {.table = &array_handles};
    if (origins_are_recorded) return origins_of_handles(call, count);
    Bindings all = handle_newest(call, &array_handles, SIZE_MAX, is_any, NULL);
    MadeHandle *list = call_scratch(call, all.count * sizeof *list);
    *count = list ? all.count : 0;
    for (size_t i = 0; i < *count; i++) list[i] = (MadeHandle){all.at[i].handle, &unknown};
    return list;
}

static void count_handles(Survey *survey) {
    size_t count;
    int mark = call_mark(survey->call);
    MadeHandle *list = list_handles(survey->call, &count);
    for (Rank most = 0; most < RANKS; most++) {
        size_t left = 0;
        for (size_t i = 0; i < count && !survey->call->error; i++) {
            if (!count_handle(survey, list[i], most)) list[left++] = list[i];
        }
        count = left;
    }
    call_unwind(survey->call, mark);
}

// Those that no array's handle leads to.
static void count_buffers(Survey *survey) {
    static const Origin unknown = {0};
    const MemoryCensus *memory = &survey->holdings->memory;
    for (size_t i = 0; i < memory->count && !survey->call->error; i++) {
        const BufferFacts *facts = &memory->buffers[i];
        if (!pointer_map_get(&survey->unclaimed, facts->buffer)) continue;
        const Origin *origin = origin_of(facts->buffer);
        Group key = {.state = facts->kind};
        if (facts->scope) strncpy(key.scope.text, facts->scope, sizeof key.scope.text - 1);
        Group *group = group_like(survey, origin ? origin : &unknown, key);
        if (!group) return;
        add(group, (Total){.count = 1});
        claim(survey, facts->buffer, group);
    }
}

static int larger_first(size_t a, size_t b) { return (a < b) - (a > b); }

static int compare_totals(Total a, Total b) {
    return larger_first(total_weight(a), total_weight(b));
}

static int compare_groups(const void *first, const void *second) {
    const Group *a = *(Group *const *)first, *b = *(Group *const *)second;
    if (a->place == b->place) return compare_totals(a->total, b->total);
    int order = compare_totals(a->place->total, b->place->total);
    if (!order) order = larger_first(b->place->origin->number, a->place->origin->number);
    return order ? order : larger_first((uintptr_t)a->place, (uintptr_t)b->place);
}

static void free_holdings(void *object) {
    Holdings *holdings = object;
    records_free(&holdings->groups);
    records_free(&holdings->places);
    free(holdings->holders);
    free(holdings);
}

const Holdings *holdings_survey(Call *call) {
    Holdings *holdings = call->error ? NULL : call_allocated(call, calloc(1, sizeof *holdings));
    if (!holdings || !call_own(call, holdings, free_holdings)) return NULL;
    const MemoryCensus memory = holdings->memory = memory_census(call);
    holdings->holders = call_allocated(call, calloc(memory.count + 1, sizeof(Group *)));
    Survey survey = {call, holdings};
    if (REQUIRE(call, pointer_map_reserve(&survey.unclaimed, memory.count), AF_ERR_NO_MEM,
                "out of host memory")) {
        for (BufferFacts *facts = memory.buffers; facts < memory.buffers + memory.count; facts++) {
            if (facts->use != USE_WORKSPACE)
                pointer_map_exchange(&survey.unclaimed, facts->buffer, facts);
        }
        count_handles(&survey);
        count_buffers(&survey);
    }
    free(survey.unclaimed.entries);
    free(survey.seen.entries);
    if (call->error) return NULL;
    if (holdings->groups.count)
        qsort(holdings->groups.all, holdings->groups.count, sizeof(void *), compare_groups);
    return holdings;
}
