// The placement on seeded random traces, against a model: a plain list of what has been handed out.
#include "backend/common/memory/placement.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

enum { MIB = 1 << 20, SLOTS = 200, MOST_RANGES = 4096, SEEDS = 8 };

static const PlacementRules cpu = {true, 4096}, cuda = {true, 0}, opencl = {false, 0};

typedef struct {
    uintptr_t start, end;
    MemoryKind kind;
} Range;

static struct {
    Placement *pool;
    PlacementRules rules;
    Block *blocks[SLOTS];
    size_t asked[SLOTS];
    Range held[MOST_RANGES]; // what the imaginary driver has given and not got back
    int range_count, driver_calls;
    uintptr_t next_address;
    size_t limit, used, reserved, peak_used, peak_reserved;
    uint64_t random;
} model;

static void require(bool condition, const char *what) {
    if (!condition) cr_assert_fail("%s", what);
}

static double uniform(void) {
    model.random = model.random * 6364136223846793005U + 1442695040888963407U;
    return (double)(model.random >> 11) / 0x1p53;
}

static void start(PlacementRules rules, int seed) {
    model = (__typeof__(model)){.pool = placement_create(rules),
                                .rules = rules,
                                .next_address = MIB,
                                .limit = SIZE_MAX,
                                .random = 7919 * (uint64_t)seed};
}

static Range *range_around(const Block *block) {
    uintptr_t start = (uintptr_t)block->memory;
    for (Range *range = model.held; range < model.held + model.range_count; range++) {
        if (range->start <= start && start + block->size <= range->end) return range;
    }
    cr_assert_fail("a block lies outside what the driver gave");
    return NULL;
}

static void check_apart_from_live(const Block *block) {
    for (int i = 0; i < SLOTS; i++) {
        const Block *live = model.blocks[i];
        require(!live || live->memory + model.asked[i] <= block->memory ||
                    block->memory + block->size <= live->memory,
                "a block overlaps a live one");
    }
}

static void free_shed(Ring *shed) {
    RING_EACH(Block, block, shed) {
        check_apart_from_live(block);
        Range *range = range_around(block), whole = *range;
        uintptr_t start = (uintptr_t)block->memory, end = start + block->size;
        size_t page = model.rules.page;
        require(page ? start % page == 0 && end % page == 0
                     : start == whole.start && end == whole.end,
                "the driver cannot free such a part");
        *range = model.held[--model.range_count];
        if (whole.start < start) model.held[model.range_count++] = (Range){whole.start, start};
        if (end < whole.end) model.held[model.range_count++] = (Range){end, whole.end};
        model.reserved -= block->size;
        free(block);
    }
}

static void give(int slot) {
    if (!model.blocks[slot]) return;
    placement_give(model.pool, model.blocks[slot]);
    model.used -= model.asked[slot];
    model.blocks[slot] = NULL;
}

static void take(int slot, double amount, MemoryKind kind) {
    size_t bytes = (size_t)amount + 1;
    give(slot);
    Block *block = placement_take(model.pool, bytes, kind);
    if (!block) {
        Ring shed = RING_INITIALIZER(shed);
        size_t size = placement_plan(model.pool, bytes, kind, false, model.limit, &shed);
        free_shed(&shed);
        if (!size) return;
        require(model.range_count < MOST_RANGES / 2, "there are too many segments");
        model.held[model.range_count++] =
            (Range){model.next_address, model.next_address + size, kind};
        block = placement_grow(model.pool, (void *)model.next_address, size, bytes, kind);
        model.next_address += (size / MIB + 1) * MIB;
        model.reserved += size;
        model.driver_calls++;
    }
    const Range *range = range_around(block);
    check_apart_from_live(block);
    require(block->size >= bytes && (uintptr_t)block->memory % 256 == 0, "a block is unfit");
    require(model.rules.splits || (range->end - range->start == block->size && range->kind == kind),
            "a whole block was split, or used for another kind of access");
    model.blocks[slot] = block;
    model.used += model.asked[slot] = bytes;
    const PlacementFigures *figures = placement_figures(model.pool);
    require(figures->used == model.used && figures->reserved == model.reserved &&
                model.reserved <= model.limit && figures->idle_bytes <= model.reserved - model.used,
            "the figures are wrong");
    if (model.used > model.peak_used) model.peak_used = model.used;
    if (model.reserved > model.peak_reserved) model.peak_reserved = model.reserved;
}

// Checks that everything merges again and goes back. Gives the ratio of the peaks.
static double finish(void) {
    for (int i = 0; i < SLOTS; i++) give(i);
    Ring shed = RING_INITIALIZER(shed);
    placement_collect(model.pool, &shed);
    free_shed(&shed);
    const PlacementFigures *figures = placement_figures(model.pool);
    cr_assert(!model.range_count && !figures->reserved && !figures->used && !figures->idle_bytes &&
              !figures->idle_blocks);
    placement_destroy(model.pool);
    return (double)model.peak_reserved / (double)model.peak_used;
}

#define EACH_RULES_AND_SEED(seed)                                                                  \
    for (int run = 0, seed;                                                                        \
         run < 3 * SEEDS &&                                                                        \
         (start((PlacementRules[]){cpu, cuda, opencl}[run % 3], seed = run + 1), true);            \
         run++)

static int random_slot(int count) { return (int)(uniform() * count); }

Test(placement, blocks_never_overlap_and_all_come_back) {
    EACH_RULES_AND_SEED(seed) {
        if (seed % 2) model.limit = (size_t)100 * MIB;
        for (int i = 0; i < 4000; i++) {
            take(random_slot(SLOTS), exp2(25 * uniform()), (MemoryKind)random_slot(3));
            if (uniform() < 0.3) give(random_slot(SLOTS));
            if (uniform() > 0.002) continue;
            Ring shed = RING_INITIALIZER(shed);
            placement_collect(model.pool, &shed);
            free_shed(&shed);
        }
        finish();
    }
}

static void expect_small_footprint(const char *trace) {
    double ratio = finish(), bound = model.rules.splits ? 1.3 : 1.6;
    cr_expect_leq(ratio, bound, "%s: %.2f, with pages of %zu", trace, ratio, model.rules.page);
}

Test(placement, random_sizes_keep_a_small_footprint) {
    EACH_RULES_AND_SEED(seed) {
        for (int i = 0; i < 5000; i++) take(random_slot(SLOTS), exp2(10 + 16 * uniform()), 0);
        expect_small_footprint("random sizes");
    }
}

// A network's forward and backward passes, on batches that recur after `period` steps.
static void train(int steps, int period) {
    const int widths[] = {1024, 4096, 2048, 512, 3072, 1000}, layers = 6;
    uint64_t first = model.random;
    for (int i = 0; i < layers; i++) take(10 + i, 4096.0 * widths[i], 0);
    for (int step = 0; step < steps; step++) {
        if (step % period == 0) model.random = first;
        double rows = 128 * (8 + random_slot(25));
        for (int i = 0; i < layers; i++) take(i, 4 * rows * widths[i], 0);
        for (int i = layers - 1; i >= 0; i--) {
            take(20 + i % 2, 4 * rows * widths[i], 0);
            give(i);
        }
        give(20);
        give(21);
    }
}

Test(placement, varying_batches_keep_a_small_footprint_and_seldom_call_the_driver) {
    EACH_RULES_AND_SEED(seed) {
        train(300, (int[]){300, 7, 40, 3}[seed % 4]);
        cr_expect_lt(model.driver_calls, 300, "of 3,600 requests");
        expect_small_footprint("varying batches");
    }
}

// Were they cut from the large segments, each would keep one that later batches have outgrown.
Test(placement, results_that_are_kept_do_not_pin_the_memory_of_their_batches) {
    EACH_RULES_AND_SEED(seed) {
        for (int step = 10; step < SLOTS; step++) {
            double rows = 1 + random_slot(512);
            for (int i = 0; i < 3; i++) take(i, rows * (MIB >> i), 0);
            take(step, rows * 10000, 0);
            for (int i = 0; i < 3; i++) give(i);
        }
        expect_small_footprint("kept results");
    }
}

Test(placement, a_loop_that_collects_and_keeps_a_result_soon_leaves_no_gaps) {
    enum { ROUNDS = 12000, RESULT = 8 << 10 };
    Placement *pool = placement_create(cpu);
    Block **kept = calloc(ROUNDS, sizeof(Block *));
    uintptr_t gaps = 0;
    Ring shed = RING_INITIALIZER(shed);
    for (uintptr_t i = 0; i < ROUNDS; i++) {
        size_t size = placement_plan(pool, RESULT, 0, false, SIZE_MAX, &shed);
        kept[i] = placement_grow(pool, (void *)((i + 1) << 24), size, RESULT, 0);
        gaps += size > RESULT;
        placement_collect(pool, &shed);
    }
    cr_expect(gaps < 8300 && placement_figures(pool)->reserved == (size_t)ROUNDS * RESULT);
    for (int i = 0; i < ROUNDS; i++) placement_give(pool, kept[i]);
    placement_collect(pool, &shed);
    cr_expect_eq(placement_figures(pool)->reserved, 0);
    RING_EACH(Block, block, &shed) free(block);
    placement_destroy(pool);
    free(kept);
}

Test(placement, a_loop_of_small_and_large_phases_stops_calling_the_driver) {
    start(cpu, 1);
    int calls = 0;
    for (int round = 0; round < 12; round++) {
        for (int i = 0; i < SLOTS; i++) take(i, 700 << 10, 0);
        for (int i = 0; i < SLOTS; i++) give(i);
        for (int i = 0; i < 4; i++) take(i, 35 * MIB, 0);
        for (int i = 0; i < 4; i++) give(i);
        if (round == 5) calls = model.driver_calls;
    }
    cr_expect_eq(model.driver_calls, calls);
    expect_small_footprint("small and large phases");
}

Test(placement, any_hole_serves_once_the_pool_cannot_grow) {
    start(cuda, 1);
    model.limit = (size_t)400 * MIB;
    take(0, 400.0 * MIB - 1, 0);
    take(0, 300 * MIB, 0);
    for (int attempt = 0; attempt < 2; attempt++) take(1, 2 * MIB, 0);
    take(2, 100, 0);
    cr_expect(model.blocks[1] && model.blocks[2] && model.driver_calls == 1);
    finish();
}

Test(placement, fixed_shapes_stop_calling_the_driver) {
    EACH_RULES_AND_SEED(seed) {
        uint64_t first = model.random;
        train(3, 1);
        int calls = model.driver_calls;
        model.random = first;
        train(20, 1);
        cr_expect_eq(model.driver_calls, calls, "seed %d", seed);
        finish();
    }
}

Test(placement, any_short_loop_stops_calling_the_driver) {
    EACH_RULES_AND_SEED(seed) {
        uint64_t first = model.random;
        int calls = 0;
        for (int round = 0; round < 20; round++) {
            model.random = first;
            for (int i = 0; i < 30; i++) take(random_slot(10), 64.0 * MIB * uniform(), 0);
            for (int i = 0; i < 10; i++) give(i);
            if (round == 5) calls = model.driver_calls;
        }
        cr_expect_eq(model.driver_calls, calls, "seed %d", seed);
        finish();
    }
}
