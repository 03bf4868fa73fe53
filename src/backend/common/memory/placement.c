// Segments that split and merge, or whole blocks, under one allowance for idle memory.
//
// A freed small block waits in a list of its exact size. Every other free block is in a bin, by the
// top six bits of its size, and a bitmap finds the next bin that has one.
#include "backend/common/memory/placement.h"

#include <stdlib.h>

#include "base/macros.h"

enum {
    SMALL_GRAIN = 256, // which is also the alignment of every block
    LARGE_GRAIN = 4096,
    SMALL_SPLIT = 1 << 20, // the largest small block, where segments split
    SMALL_WHOLE = 64 << 10,
    // Small blocks have segments of their own, so that one of them cannot pin a large segment. They
    // are in three classes, since a result that is kept is often far smaller than its inputs.
    TINY_BLOCK = 4 << 10,
    LITTLE_BLOCK = 64 << 10,
    FIRST_SEGMENT = 2 << 20,
    LATER_SEGMENT = 8 << 20,
    LITTLE_SEGMENTS = 256 << 20, // until so much is reserved, theirs are of the first size
    // Where a hole cannot be freed, so have medium ones. These divide the most that has been in
    // use.
    MEDIUM_BLOCK = 48,
    MEDIUM_SEGMENT = 32,
    MOST_WAITING = 16 << 20,  // more than this in the exact lists is merged before growing
    SMALLEST_TRIM = 64 << 10, // but for a collection, which takes every whole page
    // Each segment costs the system a mapping. Once there are many, a collection leaves the room in
    // the newest, or else a loop that collects and keeps a result would add one each time round.
    MANY_SEGMENTS = 8192,
    ALWAYS_KEPT = 64 << 20,
    // Allowances, in hundredths of the most that has been in use.
    KEEP_RIGID_SEGMENTS = 115, // a hole in these cannot be freed
    KEEP_SEGMENTS = 122,
    HEADROOM = 120,
    KEEP_HOLES = 125,
    KEEP_WHOLE = 150,
    MOST_SLACK = 55,
    KEEP_SEGMENTS_FOR_LOOP = 129,
    KEEP_WHOLE_FOR_LOOP = 159,
    // A loop of up to so many requests has fixed shapes, and nothing should send it to the driver.
    // A longer one may be an epoch of varying sizes, which must keep to the footprint.
    SHORT_LOOP = 32,
    KEEP_FOR_SHORT_LOOP = 250,
    BIN_BITS = 5,
    BINS = 56 << BIN_BITS,
    SHORT_SEARCH = 12,
    REMEMBERED_GROWTHS = 64,
};

enum { IN_USE, WAITING, FREE };

// Free blocks serve only their own zone. Large whole blocks have one for each kind of access.
enum {
    ZONE_LARGE = MEMORY_READ_WRITE,
    ZONE_MEDIUM = MEMORY_WORKSPACE,
    ZONE_SMALL,
    ZONE_LITTLE,
    ZONE_TINY,
    ZONES
};

static bool is_small(int zone) { return zone >= ZONE_SMALL; }

// What may be shed: each of these takes in those before it.
typedef enum { SHED_SEGMENTS, SHED_LARGE_HOLES, SHED_PAGES } Shedding;

typedef struct {
    uint64_t occupied[BINS / 64];
    Block *first[BINS];
} Bins;

// A run of requests: how many, and the sum of their scrambled sizes.
typedef struct {
    uint64_t count, sum;
} Checksum;

typedef struct {
    uint64_t point;   // stands for the request and what was in use
    Checksum at, lap; // the requests up to its last time, and between its last two
} Growth;

struct Placement {
    PlacementFigures figures;
    PlacementRules rules;
    size_t largest_small, waiting_bytes;
    size_t slack;            // what the large blocks in use have beyond what was asked
    size_t high_water;       // of figures.used, since the last collection
    size_t loop_needs;       // what a loop has shown that it keeps coming back for
    Checksum requests, loop; // all so far, and one time round the loop
    Ring waiting;            // small blocks that are not merged yet
    Ring spare;              // blocks that could go back to the driver, in whole or part
    Ring holes;              // other free blocks with a whole page in them
    Ring slivers;            // and the rest
    size_t segments;         // a trim makes two of one
    bool cornered;           // the last attempt to grow failed
    unsigned growth_count;
    Growth growths[REMEMBERED_GROWTHS];
    Block *exact[MEMORY_PINNED][SMALL_SPLIT / SMALL_GRAIN + 1];
    Bins bins[ZONES];
    const char *last_end[ZONES]; // of the newest segment
};

Placement *placement_create(PlacementRules rules) {
    Placement *self = calloc(1, sizeof *self);
    if (!self) return NULL;
    self->rules = rules;
    self->largest_small = rules.splits ? SMALL_SPLIT : SMALL_WHOLE;
    ring_start(&self->waiting);
    ring_start(&self->spare);
    ring_start(&self->holes);
    ring_start(&self->slivers);
    return self;
}

void placement_destroy(Placement *self) {
    RING_EACH(Block, block, &self->waiting) free(block);
    RING_EACH(Block, block, &self->spare) free(block);
    RING_EACH(Block, block, &self->holes) free(block);
    RING_EACH(Block, block, &self->slivers) free(block);
    free(self);
}

const PlacementFigures *placement_figures(const Placement *self) { return &self->figures; }

// Sizes and lists

static size_t size_for(const Placement *self, size_t bytes) {
    return bytes <= self->largest_small ? ROUND_UP(bytes, SMALL_GRAIN)
                                        : ROUND_UP(bytes, LARGE_GRAIN);
}

static MemoryKind kind_for(const Placement *self, MemoryKind kind) {
    bool matters = kind == MEMORY_WORKSPACE || (!self->rules.splits && kind != MEMORY_PINNED);
    return matters ? kind : MEMORY_READ_WRITE;
}

static size_t peak_with(const Placement *self, size_t bytes) {
    return MAXIMUM(self->high_water, self->figures.used + bytes);
}

static bool is_rigid(const Placement *self) { return self->rules.splits && !self->rules.page; }

static int zone_for(const Placement *self, size_t size, MemoryKind kind) {
    if (self->rules.splits && size <= LITTLE_BLOCK)
        return size <= TINY_BLOCK ? ZONE_TINY : ZONE_LITTLE;
    if (size <= self->largest_small) return ZONE_SMALL;
    if (is_rigid(self) && size <= peak_with(self, size) / MEDIUM_BLOCK) return ZONE_MEDIUM;
    return kind == MEMORY_WORKSPACE ? ZONE_LARGE : (int)kind;
}

static int bin_of(size_t size) {
    int top = 63 - __builtin_clzl(size); // at least 8
    return (top - 8) << BIN_BITS | (int)(size >> (top - BIN_BITS) & ((1 << BIN_BITS) - 1));
}

static uint64_t scrambled(size_t bytes) {
    uint64_t product = bytes * 0x9E3779B97F4A7C15U;
    return product ^ product >> 29;
}

static bool is_segment(const Block *block) { return !block->before && !block->after; }

static inline void enlist(Placement *self, Block *block, Block **list, Ring *ring, size_t counted) {
    block->next = *list;
    block->link = list;
    if (*list) (*list)->link = &block->next;
    *list = block;
    ring_append(ring, &block->age);
    block->counted = counted;
    self->figures.idle_bytes += counted;
    self->figures.idle_blocks += counted != 0;
}

static inline void unlist(Placement *self, Block *block) {
    *block->link = block->next;
    if (block->next) block->next->link = block->link;
    ring_remove(&block->age);
    self->figures.idle_bytes -= block->counted;
    self->figures.idle_blocks -= block->counted != 0;
    if (block->state == WAITING) {
        self->waiting_bytes -= block->size;
        return;
    }
    Bins *bins = &self->bins[block->zone];
    int bin = bin_of(block->size);
    if (!bins->first[bin]) bins->occupied[bin / 64] &= ~(1ULL << bin % 64);
}

// The bytes before the block's first whole page. Only where there are pages.
static size_t head_of(const Placement *self, const Block *block) {
    return -(uintptr_t)block->memory & (self->rules.page - 1);
}

static Ring *ring_for(Placement *self, const Block *block) {
    size_t page = self->rules.page;
    if (is_segment(block)) return &self->spare;
    if (!page || block->size < head_of(self, block) + page) return &self->slivers;
    return block->size >= SMALLEST_TRIM ? &self->spare : &self->holes;
}

static void put_in_bin(Placement *self, Block *block) {
    Bins *bins = &self->bins[block->zone];
    int bin = bin_of(block->size);
    block->state = FREE;
    bins->occupied[bin / 64] |= 1ULL << bin % 64;
    // A whole block counts as it did in use, so that a free leaves af_device_mem_info's total
    // alone.
    size_t counted = self->rules.splits ? block->size : block->asked;
    enlist(self, block, &bins->first[bin], ring_for(self, block),
           is_small(block->zone) ? 0 : counted);
}

// Splitting and merging

// Moves all but the first `size` bytes into `rest`, an unused record.
static void split(Block *block, size_t size, Block *rest) {
    *rest = (Block){.memory = block->memory + size,
                    .size = block->size - size,
                    .before = block,
                    .after = block->after,
                    .zone = block->zone};
    if (rest->after) rest->after->before = rest;
    block->after = rest;
    block->size = size;
}

static void absorb_next(Block *block) {
    Block *next = block->after;
    block->size += next->size;
    block->after = next->after;
    if (block->after) block->after->before = block;
    free(next);
}

static void merge(Placement *self, Block *block) {
    if (block->after && block->after->state == FREE) {
        unlist(self, block->after);
        absorb_next(block);
    }
    if (block->before && block->before->state == FREE) {
        block = block->before;
        unlist(self, block);
        absorb_next(block);
    }
    put_in_bin(self, block);
}

static void merge_waiting(Placement *self) {
    RING_EACH(Block, block, &self->waiting) {
        unlist(self, block);
        merge(self, block);
    }
}

// Taking and giving

static Block *best_of(Block *block, size_t size, size_t tries) {
    Block *best = NULL;
    for (; block && tries; block = block->next, tries--) {
        if (block->size == size) return block;
        if (block->size > size && (!best || block->size < best->size)) best = block;
    }
    return best;
}

static Block *best_fit(const Placement *self, size_t size, int zone) {
    const Bins *bins = &self->bins[zone];
    int bin = bin_of(size), word = (bin + 1) / 64;
    Block *best = best_of(bins->first[bin], size, SHORT_SEARCH);
    if (best) return best;
    uint64_t bits = bins->occupied[word] & ~0ULL << (bin + 1) % 64;
    while (!bits && ++word < BINS / 64) bits = bins->occupied[word];
    if (bits) best = best_of(bins->first[64 * word + __builtin_ctzll(bits)], size, SHORT_SEARCH);
    // A long search still costs less than the driver would.
    return best ? best : best_of(bins->first[bin], size, SIZE_MAX);
}

static inline Block *use(Placement *self, Block *block, size_t bytes, MemoryKind kind) {
    block->state = IN_USE;
    block->kind = (uint8_t)kind;
    block->asked = bytes;
    self->figures.used += bytes;
    self->high_water = MAXIMUM(self->high_water, self->figures.used);
    return block;
}

// Uses the start of a free block. Null, with nothing changed, if host memory runs out.
static Block *cut(Placement *self, Block *block, size_t bytes, MemoryKind kind) {
    size_t size = size_for(self, bytes);
    bool splits = self->rules.splits && block->size > size;
    Block *rest = splits ? malloc(sizeof *rest) : NULL;
    if (splits && !rest) return NULL;
    unlist(self, block);
    if (splits) {
        split(block, size, rest);
        put_in_bin(self, rest);
    }
    if (!is_small(block->zone)) self->slack += block->size - bytes;
    return use(self, block, bytes, kind);
}

static size_t allowance(const Placement *self, size_t bytes, int hundredths) {
    size_t share = peak_with(self, bytes) / 100 * (size_t)hundredths;
    return MAXIMUM(MAXIMUM(share, ALWAYS_KEPT), self->loop_needs);
}

static size_t usual_allowance(const Placement *self, size_t bytes) {
    int segments = self->rules.page ? KEEP_SEGMENTS : KEEP_RIGID_SEGMENTS;
    return allowance(self, bytes, self->rules.splits ? segments : KEEP_WHOLE);
}

// Whether a whole block should serve a smaller request. One that is far too large does so only to
// save an eviction, and the slack of them all is bounded, so the footprint is too.
static bool is_worth_its_slack(const Placement *self, const Block *block, size_t bytes) {
    size_t slack = block->size - bytes;
    if (block->size == size_for(self, bytes)) return true;
    if (self->slack + slack > peak_with(self, bytes) / 100 * MOST_SLACK) return false;
    return slack <= bytes / 2 || self->figures.reserved + bytes > usual_allowance(self, bytes);
}

// A block goes among larger ones only into a hole of its very size, or where the alternative is to
// fail.
static Block *fit_in_other_zone(const Placement *self, size_t size, int zone) {
    Block *block = zone == ZONE_LARGE || self->cornered ? best_fit(self, size, ZONE_MEDIUM) : NULL;
    if (block || zone == ZONE_LARGE) return block;
    block = best_fit(self, size, ZONE_LARGE);
    return block && (self->cornered || (zone == ZONE_MEDIUM && block->size == size)) ? block : NULL;
}

__attribute__((noinline)) static Block *take_free(Placement *self, size_t bytes, MemoryKind kind) {
    size_t size = size_for(self, bytes);
    int zone = zone_for(self, size, kind);
    Block *block = best_fit(self, size, zone);
    if (!block && is_small(zone) && !ring_is_empty(&self->waiting) &&
        (self->waiting_bytes > MOST_WAITING ||
         self->figures.reserved + LATER_SEGMENT > usual_allowance(self, bytes))) {
        merge_waiting(self);
        block = best_fit(self, size, zone);
    }
    for (int other = ZONE_SMALL; !block && self->cornered && is_small(zone) && other < ZONES;
         other++)
        block = best_fit(self, size, other);
    if (!block && is_rigid(self)) block = fit_in_other_zone(self, size, zone);
    if (!block || !(self->rules.splits || is_worth_its_slack(self, block, bytes))) return NULL;
    return cut(self, block, bytes, kind);
}

Block *placement_take(Placement *self, size_t bytes, MemoryKind kind) {
    kind = kind_for(self, kind);
    self->requests.count++;
    self->requests.sum += scrambled(bytes);
    Block *block =
        bytes <= self->largest_small ? self->exact[kind][DIVIDE_UP(bytes, SMALL_GRAIN)] : NULL;
    if (!block) return take_free(self, bytes, kind);
    unlist(self, block);
    return use(self, block, bytes, kind);
}

void placement_give(Placement *self, Block *block) {
    self->figures.used -= block->asked;
    if (!is_small(block->zone)) {
        self->slack -= block->size - block->asked;
        merge(self, block);
        return;
    }
    block->state = WAITING;
    self->waiting_bytes += block->size;
    enlist(self, block, &self->exact[block->kind][block->size / SMALL_GRAIN],
           self->rules.splits ? &self->waiting : &self->spare,
           block->kind == MEMORY_WORKSPACE ? 0 : block->asked);
}

// Growing and shedding

static void shed_block(Placement *self, Block *block, Ring *shed) {
    self->figures.reserved -= block->size;
    self->segments += (block->before != NULL) + (block->after != NULL);
    self->segments--;
    ring_append(shed, &block->age);
}

// Sheds the whole pages of a free block, which parts its segment in two.
static void trim(Placement *self, Block *block, Ring *shed) {
    size_t page = self->rules.page, head = head_of(self, block);
    size_t middle = (block->size - head) / page * page, tail = block->size - head - middle;
    Block *second = head ? malloc(sizeof *second) : NULL;
    Block *third = tail ? malloc(sizeof *third) : NULL;
    if ((head && !second) || (tail && !third)) {
        free(second);
        free(third);
        return;
    }
    unlist(self, block);
    Block *pages = head ? second : block;
    if (head) split(block, head, pages);
    if (tail) split(pages, middle, third);
    if (pages->before) pages->before->after = NULL;
    if (pages->after) pages->after->before = NULL;
    if (head) put_in_bin(self, block);
    if (tail) put_in_bin(self, third);
    shed_block(self, pages, shed);
}

// Whether this is the unused end of the segment that was fetched last for its zone.
static bool is_last_room(const Placement *self, const Block *block) {
    return is_small(block->zone) && block->memory + block->size == self->last_end[block->zone];
}

// Sheds empty segments, and then as much more as it may, oldest first, until `room` more bytes
// would leave the pool within `most`.
static void shed_for(Placement *self, size_t room, size_t most, Shedding shedding, Ring *shed) {
    if (self->figures.reserved + room <= most) return;
    merge_waiting(self);
    for (Shedding pass = SHED_SEGMENTS; pass <= shedding; pass++) {
        Ring *ring = pass == SHED_PAGES ? &self->holes : &self->spare;
        RING_EACH(Block, block, ring) {
            if (self->figures.reserved + room <= most) return;
            if (is_segment(block)) {
                unlist(self, block);
                shed_block(self, block, shed);
            } else if (pass != SHED_SEGMENTS &&
                       (self->segments < MANY_SEGMENTS || most || !is_last_room(self, block))) {
                trim(self, block, shed);
            }
        }
    }
}

static bool same_mix(Checksum a, Checksum b) {
    return b.count && a.sum * b.count == b.sum * a.count;
}

// Whether the program is in a loop that makes the pool grow each time round, where shedding would
// only make it grow again. It is if the pool has grown at this very request before, and the
// requests since then are the same mix as between two earlier growths: varying sizes recur, but
// never so.
static bool growth_recurs(Placement *self, size_t bytes) {
    uint64_t point = scrambled(bytes) + self->figures.used;
    unsigned known = MINIMUM(self->growth_count, REMEMBERED_GROWTHS), found = 0;
    while (found < known && self->growths[found].point != point) found++;
    if (found == known) {
        self->growths[self->growth_count++ % REMEMBERED_GROWTHS] = (Growth){point, self->requests};
        return false;
    }
    Growth *growth = &self->growths[found];
    Checksum lap = {self->requests.count - growth->at.count, self->requests.sum - growth->at.sum};
    bool recurs = lap.count && (same_mix(lap, growth->lap) || same_mix(lap, self->loop));
    // Growth may skip a lap.
    if (recurs && (!same_mix(lap, self->loop) || lap.count < self->loop.count)) self->loop = lap;
    *growth = (Growth){point, self->requests, lap};
    return recurs;
}

size_t placement_plan(Placement *self, size_t bytes, MemoryKind kind, bool tight, size_t limit,
                      Ring *shed) {
    const size_t *reserved = &self->figures.reserved;
    size_t page = MAXIMUM(self->rules.page, 1), least = ROUND_UP(size_for(self, bytes), page);
    bool roomy = self->rules.splits && !tight;
    int zone = zone_for(self, size_for(self, bytes), kind_for(self, kind));
    size_t size = least, peak = peak_with(self, bytes), before = *reserved;
    if (roomy && is_small(zone)) {
        bool is_later =
            zone != ZONE_TINY && before >= (zone == ZONE_SMALL ? LATER_SEGMENT : LITTLE_SEGMENTS);
        size = is_later ? LATER_SEGMENT : FIRST_SEGMENT;
    }
    if (roomy && zone == ZONE_MEDIUM) size = ROUND_UP(peak / MEDIUM_SEGMENT, LARGE_GRAIN);
    self->cornered = true; // until placement_grow
    if (!tight && growth_recurs(self, bytes)) {
        size_t hundredths = self->loop.count <= SHORT_LOOP ? KEEP_FOR_SHORT_LOOP
                            : self->rules.splits           ? KEEP_SEGMENTS_FOR_LOOP
                                                           : KEEP_WHOLE_FOR_LOOP;
        self->loop_needs = MINIMUM(before + size, peak / 100 * hundredths);
    }

    shed_for(self, size, MINIMUM(usual_allowance(self, bytes), limit), SHED_SEGMENTS, shed);
    if (self->rules.page) {
        shed_for(self, size, MINIMUM(allowance(self, bytes, KEEP_HOLES), limit), SHED_LARGE_HOLES,
                 shed);
    }
    // One segment in place of several can serve all that they did, and larger requests too.
    size_t aim = MINIMUM(before, peak);
    // Where any part of it can be freed again, headroom is safe, and a loop settles sooner with it.
    if (self->rules.page) {
        aim = MINIMUM(peak / 100 * HEADROOM, peak > self->high_water ? before : SIZE_MAX);
    }
    if (roomy && zone == ZONE_LARGE && aim > *reserved) {
        size = MAXIMUM(size, aim - *reserved);
        size = ROUND_UP(size, MAXIMUM(page, LARGE_GRAIN));
    }
    if (*reserved + size > limit) size = least;
    if (*reserved + size > limit) return 0;
    self->figures.reserved += size;
    return size;
}

Block *placement_grow(Placement *self, void *memory, size_t size, size_t bytes, MemoryKind kind) {
    kind = kind_for(self, kind);
    Block *block = memory ? malloc(sizeof *block) : NULL;
    if (block) {
        int zone = zone_for(self, size_for(self, bytes), kind);
        *block = (Block){.memory = memory, .size = size, .zone = (uint8_t)zone};
        put_in_bin(self, block);
        self->cornered = false;
        if (cut(self, block, bytes, kind)) {
            self->segments++;
            self->last_end[zone] = (char *)memory + size;
            return block;
        }
        unlist(self, block);
        free(block);
    }
    self->figures.reserved -= size;
    return NULL;
}

void placement_collect(Placement *self, Ring *shed) {
    shed_for(self, 0, 0, self->rules.page ? SHED_PAGES : SHED_SEGMENTS, shed);
    self->high_water = self->figures.used;
    self->loop_needs = self->growth_count = 0;
}

bool placement_is_idle(const Placement *self, const void *address) {
    const Ring *const rings[] = {&self->waiting, &self->spare, &self->holes, &self->slivers};
    for (int i = 0; i < COUNT_OF(rings); i++) {
        RING_EACH(const Block, block, rings[i]) {
            uintptr_t offset = (uintptr_t)address - (uintptr_t)block->memory;
            if (offset < (self->rules.splits ? block->size : 1)) return true;
        }
    }
    return false;
}
