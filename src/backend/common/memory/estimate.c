// Estimating the use of memory, by running a real placement on imaginary addresses.
#include "backend/common/memory/estimate.h"

#include <stdlib.h>

#include "backend/common/memory/ledger.h"
#include "backend/interface/services.h"

// Stands for a buffer of no bytes.
static Block nothing;

static Block *imagine(Call *call, Estimate *estimate, size_t bytes) {
    Block *block = placement_take(estimate->pool, bytes, MEMORY_READ_WRITE);
    if (!block) {
        Ring shed = RING_INITIALIZER(shed);
        size_t size =
            placement_plan(estimate->pool, bytes, MEMORY_READ_WRITE, false, SIZE_MAX, &shed);
        RING_EACH(Block, segment, &shed) free(segment);
        // Segments may all have one address, since only neighbours within one are ever merged.
        block = placement_grow(estimate->pool, (void *)(1 << 30), size, bytes, MEMORY_READ_WRITE);
    }
    const PlacementFigures *figures = placement_figures(estimate->pool);
    estimate->peak_live = MAXIMUM(estimate->peak_live, figures->used);
    estimate->peak_reserved = MAXIMUM(estimate->peak_reserved, figures->reserved);
    return call_allocated(call, block);
}

static const void *key_of(int buffer) { return (void *)((uintptr_t)(unsigned)buffer + 1); }

static void give_back(Estimate *estimate, Block *block) {
    if (block && block != &nothing) placement_give(estimate->pool, block);
}

Estimate estimate_begin(Call *call) {
    return (Estimate){call_allocated(call, placement_create(backend_placement(false)))};
}

void estimate_end(Estimate *estimate) {
    for (size_t i = 0; i < estimate->blocks.capacity; i++)
        give_back(estimate, estimate->blocks.entries[i].value);
    free(estimate->blocks.entries);
    if (estimate->pool) placement_destroy(estimate->pool);
}

bool estimate_is_live(const Estimate *estimate, int buffer) {
    return pointer_map_get(&estimate->blocks, key_of(buffer));
}

void estimate_allocate(Call *call, Estimate *estimate, int buffer, size_t bytes) {
    if (!pointer_map_reserve(&estimate->blocks, 1)) {
        call_allocated(call, NULL);
        return;
    }
    lock_acquire(&ledger.lock);
    size_t rounded = ledger_rounded(bytes);
    lock_release(&ledger.lock);
    Block *block = bytes ? imagine(call, estimate, rounded) : &nothing;
    if (block) pointer_map_put(&estimate->blocks, key_of(buffer), block);
}

void estimate_free(Estimate *estimate, int buffer) {
    give_back(estimate, pointer_map_remove(&estimate->blocks, key_of(buffer)));
}
