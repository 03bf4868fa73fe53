// The CPU's footprint on seeded traces, on imaginary addresses: memory_footprint [SEEDS].
//
// With an argument it searches so many seeds of each kind, and prints each that is the worst so
// far.
#include <stdint.h>

#include "backend/common/memory/placement.h"
#include "base/macros.h"
#include "base/pointer_map.h"
#include "expect.h"
#include "traces.h"

enum { MIB = 1 << 20, PAGE = 4096, FLOOR = 64 * MIB, LAPS = 24 };

static struct {
    Placement *pool;
    uintptr_t next_address;
    PointerMap sharers;           // how many buffers begin or end in each page
    size_t live, pages, reserved; // in bytes; the pages are those in use
    size_t peak_live, peak_pages, peak_reserved;
    int lap, last_busy_lap;
    bool collects;
} model;

static void count_edge(uintptr_t page, intptr_t sign) {
    intptr_t before = (intptr_t)pointer_map_remove(&model.sharers, (void *)page);
    if (before + sign)
        EXPECT(pointer_map_put(&model.sharers, (void *)page, (void *)(before + sign)));
    if (!before || !(before + sign)) model.pages += (size_t)(sign * PAGE);
}

static void count(const Block *block, intptr_t sign) {
    uintptr_t start = (uintptr_t)block->memory;
    uintptr_t first = start / PAGE, last = (start + block->asked - 1) / PAGE;
    count_edge(first * PAGE, sign);
    if (last > first) count_edge(last * PAGE, sign);
    if (last > first) model.pages += (size_t)sign * (last - first - 1) * PAGE;
    model.live += (size_t)sign * block->asked;
}

static void free_shed(Ring *shed) {
    RING_EACH(Block, block, shed) {
        EXPECT(((uintptr_t)block->memory | block->size) % PAGE == 0);
        model.reserved -= block->size;
        free(block);
    }
}

static void *take(size_t bytes) {
    Block *block = placement_take(model.pool, bytes, MEMORY_READ_WRITE);
    if (!block) {
        Ring shed = RING_INITIALIZER(shed);
        size_t size = placement_plan(model.pool, bytes, MEMORY_READ_WRITE, false, SIZE_MAX, &shed);
        free_shed(&shed);
        block =
            placement_grow(model.pool, (void *)model.next_address, size, bytes, MEMORY_READ_WRITE);
        model.next_address += size;
        model.reserved += size;
        model.last_busy_lap = model.lap;
    }
    count(block, 1);
    model.peak_live = MAXIMUM(model.peak_live, model.live);
    model.peak_pages = MAXIMUM(model.peak_pages, model.pages);
    model.peak_reserved = MAXIMUM(model.peak_reserved, model.reserved);
    return block;
}

static void give(void *block) {
    count(block, -1);
    placement_give(model.pool, block);
}

static void collect(void) {
    Ring shed = RING_INITIALIZER(shed);
    placement_collect(model.pool, &shed);
    free_shed(&shed);
    EXPECT(model.reserved == model.pages && placement_figures(model.pool)->reserved == model.pages);
}

static void end_lap(void) {
    model.lap++;
    if (model.collects) collect();
}

static const Allocator allocator = {take, give, end_lap};

typedef enum { PHASES, LOOP } Kind;

// Gives the peak that was reserved over the peak that was live, or over what the floor stands for.
static double run(Kind kind, int seed) {
    model = (__typeof__(model)){placement_create((PlacementRules){true, PAGE}), MIB,
                                .collects = kind == PHASES && seed % 4 == 0};
    if (kind == LOOP) trace_loop(&allocator, seed, LAPS);
    else trace_phases(&allocator, seed);
    collect();
    placement_destroy(model.pool);
    free(model.sharers.entries);
    double live = MAXIMUM((double)model.peak_live, FLOOR / 1.3);
    double bound = MAXIMUM(1.3 * live, 1.06 * (double)model.peak_pages);
    if ((double)model.peak_reserved > bound + 1) {
        fprintf(stderr, "seed %d reserves %zu bytes, over %.0f\n", seed, model.peak_reserved,
                bound);
        exit(1);
    }
    return (double)model.peak_reserved / live;
}

static bool has_settled(void) { return model.last_busy_lap < LAPS / 2; }

static void search(Kind kind, int seeds) {
    int over = 0, restless = 0;
    double worst = 0;
    for (int seed = 1; seed <= seeds; seed++) {
        double ratio = run(kind, seed);
        over += ratio > 1.3001;
        restless += !has_settled();
        if (ratio <= worst) continue;
        worst = ratio;
        printf("%s %d: %zu MiB live; %.2f times that in use, %.2f reserved\n",
               kind == LOOP ? "loop" : "phases", seed, model.peak_live / MIB,
               (double)model.peak_pages / (double)model.peak_live,
               (double)model.peak_reserved / (double)model.peak_live);
    }
    printf("%d of %d over 1.3; %d still grow after %d laps\n", over, seeds, restless, LAPS / 2);
}

int main(int argc, char **argv) {
    if (argc > 1) {
        for (Kind kind = PHASES; kind <= LOOP; kind++) search(kind, (int)strtol(argv[1], NULL, 10));
        return 0;
    }
    // Small survivors among passing buffers of other sizes.
    const int hard[] = {37, 43, 47, 83, 135};
    for (int i = 0; i < COUNT_OF(hard); i++) EXPECT(run(PHASES, hard[i]) <= 1.3001);
    // Survivors that share pages with buffers of their own size.
    const int pinning[] = {204, 269, 355, 577, 733};
    for (int i = 0; i < COUNT_OF(pinning); i++) run(PHASES, pinning[i]);

    int restless[2] = {0};
    for (int seed = 1; seed <= 1000; seed++) {
        EXPECT(run(LOOP, seed) <= 1.3001);
        restless[seed % 2] += !has_settled();
    }
    EXPECT(restless[0] <= 2 && restless[1] <= 25);
}
