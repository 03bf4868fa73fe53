// Segments that split and merge, or whole blocks, under one allowance for idle memory.
//
// A freed small block waits in a list of its exact size. Every other free block is in a bin, by the
// top six bits of its size, and a bitmap finds the next bin that has one.
#include "backend/common/memory/placement.h"

#include <stdlib.h>
#include <string.h>

#include "backend/common/memory/recurrence.h"
#include "base/macros.h"

enum {
    SMALL_GRAIN = 256, // which is also the alignment of every block
    LARGE_GRAIN = 4096,
    SMALL_SPLIT = 1 << 20, // the largest small block, where segments split
    SMALL_WHOLE = 64 << 10,
    // Small blocks have segments of their own, so that one of them cannot pin a large segment. They
    // are in three classes, since a result that is kept is often far smaller than its inputs.
    // Where the page is what a block pins, tiny ones are in three more, by powers of two.
    TINIEST_BLOCK = 1 << 10,
    TINY_BLOCK = 4 << 10,
    LITTLE_BLOCK = 64 << 10,
    FIRST_TINY_SEGMENT = 256 << 10,
    FIRST_SEGMENT = 2 << 20,
    LATER_SEGMENT = 8 << 20,
    LITTLE_SEGMENTS = 256 << 20, // until so much is reserved, theirs are of the first size
    // Where a hole cannot be freed, so have medium ones. These divide the most that has been in
    // use.
    MEDIUM_BLOCK = 48,
    MEDIUM_SEGMENT = 32,
    MOST_WAITING = 16 << 20, // more than this in the exact lists is merged before growing
    LARGE_HOLE = 64 << 10,   // smaller ones are the last to be shed
    // Each segment costs the system a mapping, unless it touches another. Once there are many,
    // those after a collection start small, so that a loop that collects and keeps a result packs
    // its results together.
    MANY_SEGMENTS = 8192,
    ALWAYS_KEPT = 64 << 20,
    // Allowances, in hundredths of the most that has been in use.
    KEEP_RIGID_SEGMENTS = 115, // a hole in these cannot be freed
    KEEP_SEGMENTS = 122,
    HEADROOM = 120,
    KEEP_HOLES = 125,
    KEEP_PINNED = 105, // of the most that has been in pages with anything in use
    KEEP_WHOLE = 150,
    MOST_SLACK = 55,
    HEADROOM_FOR_LOOP = 128,
    KEEP_SEGMENTS_FOR_LOOP = 129,
    KEEP_WHOLE_FOR_LOOP = 159,
    // A loop of up to so many requests has fixed shapes, and nothing should send it to a GPU's
    // driver. A longer one may be an epoch of varying sizes, which must keep to the footprint.
    SHORT_LOOP = 32,
    KEEP_FOR_SHORT_LOOP = 250,
    BIN_BITS = 5,
    BINS = 56 << BIN_BITS,
    SHORT_SEARCH = 12,
};

enum { IN_USE, WAITING, FREE };

// Free blocks serve only their own zone. Large whole blocks have one for each kind of access.
enum {
    ZONE_LARGE = MEMORY_READ_WRITE,
    ZONE_MEDIUM = MEMORY_WORKSPACE,
    ZONE_SMALL,
    ZONE_LITTLE,
    ZONE_TINY,
    ZONE_TINIER,
    ZONE_TINIEST,
    ZONES
};

static bool is_small(int zone) { return zone >= ZONE_SMALL; }

// Free blocks, in the order that they are shed.
enum { EMPTY_SEGMENTS, LARGE_HOLES, SMALL_HOLES, SLIVERS, FREE_RINGS };

typedef struct {
    uint64_t occupied[BINS / 64];
    Block *first[BINS];
} Bins;

// A block, with what only this file needs of it.
typedef struct {
    Block block;
    uint64_t birth; // the request for which it was last cut
} Record;

static Block *new_block(void) { return (Block *)(Record *)malloc(sizeof(Record)); }

static uint64_t birth_of(const Block *block) { return block ? ((const Record *)block)->birth : 0; }

struct Placement {
    PlacementFigures figures;
    PlacementRules rules;
    size_t largest_small, waiting_bytes;
    size_t slack;          // what the large blocks in use have beyond what was asked
    size_t high_water;     // of figures.used, since the last collection
    size_t loop_needs;     // what a loop has shown that it keeps coming back for
    size_t loose;          // the whole pages of the free blocks
    size_t promised;       // in segments that are being fetched
    size_t most_pinned;    // in the other pages, as far as growing has seen, and with its request
    Ring waiting;          // small blocks that are not merged yet
    Ring free[FREE_RINGS]; // the oldest first
    size_t segments;       // a trim makes two of one
    bool cornered;         // the last attempt to grow failed
    uint64_t shuffles;     // times that a loop has not fitted in all that it may have
    Recurrence recurrence;
    Block *exact[MEMORY_PINNED][SMALL_SPLIT / SMALL_GRAIN + 1];
    Bins bins[ZONES];
    size_t fetched[ZONES]; // since the last collection
};

Placement *placement_create(PlacementRules rules) {
    Placement *self = calloc(1, sizeof *self);
    if (!self) return NULL;
    self->rules = rules;
    self->largest_small = rules.splits ? SMALL_SPLIT : SMALL_WHOLE;
    ring_start(&self->waiting);
    for (int i = 0; i < FREE_RINGS; i++) ring_start(&self->free[i]);
    return self;
}

void placement_destroy(Placement *self) {
    RING_EACH(Block, block, &self->waiting) free(block);
    for (int i = 0; i < FREE_RINGS; i++) RING_EACH(Block, block, &self->free[i]) free(block);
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
    if (self->rules.page && size <= TINY_BLOCK / 2)
        return size <= TINIEST_BLOCK ? ZONE_TINIEST : ZONE_TINIER;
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

static bool is_segment(const Block *block) { return !block->before && !block->after; }

// The bytes in a block's whole pages, if there are pages.
static size_t whole_pages(const Placement *self, const Block *block) {
    size_t page = self->rules.page, head = -(uintptr_t)block->memory & (page - 1);
    return page && block->size > head ? (block->size - head) & -page : 0;
}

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
    self->loose -= whole_pages(self, block);
    Bins *bins = &self->bins[block->zone];
    int bin = bin_of(block->size);
    if (!bins->first[bin]) bins->occupied[bin / 64] &= ~(1ULL << bin % 64);
}

static Ring *ring_for(Placement *self, const Block *block) {
    if (is_segment(block)) return &self->free[EMPTY_SEGMENTS];
    size_t pages = whole_pages(self, block);
    return &self->free[!pages ? SLIVERS : pages < LARGE_HOLE ? SMALL_HOLES : LARGE_HOLES];
}

static void put_in_bin(Placement *self, Block *block) {
    Bins *bins = &self->bins[block->zone];
    int bin = bin_of(block->size);
    block->state = FREE;
    self->loose += whole_pages(self, block);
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

// Older blocks tend to outlive newer ones, so a block that lies against the older of a hole's
// neighbours leaves the rest to merge sooner. A loop that does not fit so tries other choices.
static bool goes_at_end(const Placement *self, const Block *hole, size_t bytes) {
    if (!self->rules.page || hole->zone != ZONE_LARGE) return false;
    bool older = birth_of(hole->after) < birth_of(hole->before);
    uint64_t draw = scrambled(scrambled(bytes + self->shuffles) + self->figures.used) >> 40;
    return older != (self->shuffles && draw % 2);
}

// Uses one end of a free block. Null, with nothing changed, if host memory runs out.
static Block *cut(Placement *self, Block *block, size_t bytes, MemoryKind kind) {
    size_t size = size_for(self, bytes);
    if (self->rules.page && block->zone == ZONE_LARGE) size = ROUND_UP(size, LARGE_GRAIN);
    bool splits = self->rules.splits && block->size > size;
    Block *rest = splits ? new_block() : NULL;
    if (splits && !rest) return NULL;
    unlist(self, block);
    if (splits) {
        bool at_end = goes_at_end(self, block, bytes);
        split(block, at_end ? block->size - size : size, rest);
        put_in_bin(self, at_end ? block : rest);
        if (at_end) block = rest;
    }
    if (!is_small(block->zone)) self->slack += block->size - bytes;
    ((Record *)block)->birth = self->recurrence.requests.count;
    return use(self, block, bytes, kind);
}

static size_t allowance(const Placement *self, size_t bytes, int hundredths) {
    size_t share = peak_with(self, bytes) / 100 * (size_t)hundredths;
    share = MAXIMUM(share, self->most_pinned / 100 * KEEP_PINNED);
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
    // Pages can be freed from around such a block, so it need not make the pool shed and grow.
    if (!block && self->rules.page && zone == ZONE_SMALL &&
        self->figures.reserved + FIRST_SEGMENT > allowance(self, bytes, KEEP_HOLES)) {
        block = best_fit(self, size, ZONE_LARGE);
    }
    if (!block && is_rigid(self)) block = fit_in_other_zone(self, size, zone);
    if (!block || !(self->rules.splits || is_worth_its_slack(self, block, bytes))) return NULL;
    return cut(self, block, bytes, kind);
}

Block *placement_take(Placement *self, size_t bytes, MemoryKind kind) {
    kind = kind_for(self, kind);
    recurrence_note_request(&self->recurrence, bytes);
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
           self->rules.splits ? &self->waiting : &self->free[EMPTY_SEGMENTS],
           block->kind == MEMORY_WORKSPACE ? 0 : block->asked);
}

// Growing and shedding

static void shed_block(Placement *self, Block *block, Ring *shed) {
    self->figures.reserved -= block->size;
    self->segments += (block->before != NULL) + (block->after != NULL);
    self->segments--;
    ring_append(shed, &block->age);
}

// Sheds the last whole pages of a free block, up to `wanted` bytes, which may part its segment.
static void trim(Placement *self, Block *block, size_t wanted, Ring *shed) {
    size_t page = self->rules.page, tail = (uintptr_t)(block->memory + block->size) & (page - 1);
    size_t middle = MINIMUM(whole_pages(self, block), ROUND_UP(wanted, page));
    size_t head = block->size - middle - tail;
    Block *second = head ? new_block() : NULL;
    Block *third = tail ? new_block() : NULL;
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

// Sheds from the rings up to `last`, until `room` more bytes would leave the pool within `most`.
static void shed_for(Placement *self, size_t room, size_t most, int last, Ring *shed) {
    if (self->figures.reserved + room <= most) return;
    merge_waiting(self);
    for (int ring = 0; ring <= (self->rules.page ? last : EMPTY_SEGMENTS); ring++) {
        RING_EACH(Block, block, &self->free[ring]) {
            if (self->figures.reserved + room <= most) return;
            size_t excess = self->figures.reserved + room - most;
            if (self->rules.page && last != EMPTY_SEGMENTS) {
                trim(self, block, MAXIMUM(excess, LARGE_HOLE), shed);
            } else {
                unlist(self, block);
                shed_block(self, block, shed);
            }
        }
    }
}

static size_t usual_segment(const Placement *self, int zone, size_t peak) {
    if (zone == ZONE_MEDIUM) return ROUND_UP(peak / MEDIUM_SEGMENT, LARGE_GRAIN);
    if (!is_small(zone)) return 0;
    size_t later = zone == ZONE_SMALL ? LATER_SEGMENT : LITTLE_SEGMENTS;
    size_t size =
        zone < ZONE_TINY && self->figures.reserved >= later ? LATER_SEGMENT : FIRST_SEGMENT;
    if (!self->rules.page) return size;
    if (self->segments >= MANY_SEGMENTS) return MINIMUM(size, self->fetched[zone]);
    return zone >= ZONE_TINY && !self->fetched[zone] ? FIRST_TINY_SEGMENT : size;
}

static void allow_for_loop(Placement *self, size_t size, size_t peak) {
    size_t hundredths = self->rules.splits ? KEEP_SEGMENTS_FOR_LOOP : KEEP_WHOLE_FOR_LOOP;
    if (!self->rules.page && self->recurrence.loop.count <= SHORT_LOOP)
        hundredths = KEEP_FOR_SHORT_LOOP;
    self->shuffles += self->loop_needs >= peak / 100 * hundredths;
    self->loop_needs = MINIMUM(self->figures.reserved + size, peak / 100 * hundredths);
}

// Sheds pages to make room for a segment, and gives its size: less if there is no such room.
static size_t make_room(Placement *self, size_t bytes, size_t least, size_t size, size_t limit,
                        Ring *shed) {
    const size_t *reserved = &self->figures.reserved;
    if (*reserved + size <= MINIMUM(allowance(self, bytes, KEEP_HOLES), limit)) return size;
    merge_waiting(self);
    self->most_pinned =
        MAXIMUM(self->most_pinned, *reserved - self->promised - self->loose + least);
    size_t most = MINIMUM(allowance(self, bytes, KEEP_HOLES), limit);
    shed_for(self, MAXIMUM(least, size / 4), most, SMALL_HOLES, shed);
    size_t room = (most - MINIMUM(*reserved, most)) & -self->rules.page;
    return MAXIMUM(least, MINIMUM(size, room));
}

size_t placement_plan(Placement *self, size_t bytes, MemoryKind kind, bool tight, size_t limit,
                      Ring *shed) {
    const size_t *reserved = &self->figures.reserved;
    size_t page = MAXIMUM(self->rules.page, 1), least = ROUND_UP(size_for(self, bytes), page);
    bool roomy = self->rules.splits && !tight;
    int zone = zone_for(self, size_for(self, bytes), kind_for(self, kind));
    size_t peak = peak_with(self, bytes), before = *reserved;
    size_t size = roomy ? MAXIMUM(least, usual_segment(self, zone, peak)) : least;
    self->cornered = true; // until placement_grow
    if (!tight && recurrence_note_growth(&self->recurrence, bytes, self->figures.used))
        allow_for_loop(self, size, peak);

    // A small segment is not worth the whole of a large one, where part of that will do.
    if (!self->rules.page || !is_small(zone))
        shed_for(self, size, MINIMUM(usual_allowance(self, bytes), limit), EMPTY_SEGMENTS, shed);
    if (self->rules.page) size = make_room(self, bytes, least, size, limit, shed);
    // One segment in place of several can serve all that they did, and larger requests too.
    size_t aim = MINIMUM(before, peak);
    // Where any part of it can be freed again, headroom is safe, and a loop settles sooner with it.
    if (self->rules.page) {
        size_t headroom = self->loop_needs > peak / 100 * KEEP_HOLES ? HEADROOM_FOR_LOOP : HEADROOM;
        aim = MINIMUM(peak / 100 * headroom, peak > self->high_water ? before : SIZE_MAX);
    }
    if (roomy && zone == ZONE_LARGE && aim > *reserved) {
        size = MAXIMUM(size, aim - *reserved);
        size = ROUND_UP(size, MAXIMUM(page, LARGE_GRAIN));
    }
    if (*reserved + size > limit) size = least;
    if (*reserved + size > limit) return 0;
    self->figures.reserved += size;
    self->promised += size;
    return size;
}

Block *placement_grow(Placement *self, void *memory, size_t size, size_t bytes, MemoryKind kind) {
    kind = kind_for(self, kind);
    self->promised -= size;
    Block *block = memory ? new_block() : NULL;
    if (block) {
        int zone = zone_for(self, size_for(self, bytes), kind);
        *block = (Block){.memory = memory, .size = size, .zone = (uint8_t)zone};
        put_in_bin(self, block);
        self->cornered = false;
        Block *part = cut(self, block, bytes, kind);
        if (part) {
            self->segments++;
            self->fetched[zone] += size;
            return part;
        }
        unlist(self, block);
        free(block);
    }
    self->figures.reserved -= size;
    return NULL;
}

void placement_collect(Placement *self, Ring *shed) {
    shed_for(self, 0, 0, SMALL_HOLES, shed);
    self->high_water = self->figures.used;
    self->most_pinned = self->loop_needs = self->shuffles = self->recurrence.growth_count = 0;
    memset(self->fetched, 0, sizeof self->fetched);
}

bool placement_is_idle(const Placement *self, const void *address) {
    for (int i = 0; i <= FREE_RINGS; i++) {
        RING_EACH(const Block, block, i < FREE_RINGS ? &self->free[i] : &self->waiting) {
            uintptr_t offset = (uintptr_t)address - (uintptr_t)block->memory;
            if (offset < (self->rules.splits ? block->size : 1)) return true;
        }
    }
    return false;
}
