// Mapping pages, and giving them back without using up the process's mappings.
//
// Unmapping a hole makes two mappings of one, and a process may have only some 65,000. So a hole
// that is small beside all that is mapped gives up its memory, but keeps its addresses until it has
// merged into a larger one.
#include "backend/cpu/pages.h"

#include <stdint.h>
#include <sys/mman.h>

#include "base/lock.h"
#include "base/macros.h"
#include "base/pointer_map.h"

enum { HUGE_PAGE = 2 << 20, MOST_HOLES = 4096 };

static Lock lock = LOCK_INITIALIZER;
static PointerMap ends, starts; // of the holes that are kept, by their starts and by their ends
static size_t kept, mapped;     // their bytes, and all that are mapped, with them
static size_t review_at;        // what is mapped when they are next looked at
static PointerMap huge;         // the huge pages that are whole and were asked for, by their starts

// They are aligned for huge pages, as high as can be, where the system joins them to the last ones.
void *pages_map(size_t bytes) {
    size_t slack = bytes < HUGE_PAGE ? 0 : HUGE_PAGE;
    char *start =
        mmap(NULL, bytes + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) return NULL;
    if (slack) {
        size_t after = (uintptr_t)start % HUGE_PAGE;
        munmap(start, slack - after);
        start += slack - after;
        if (after) munmap(start + bytes, after);
        madvise(start, bytes, MADV_HUGEPAGE);
    }
    lock_acquire(&lock);
    mapped += bytes;
    for (char *page = start; page + HUGE_PAGE <= start + bytes; page += HUGE_PAGE)
        pointer_map_put(&huge, page, page);
    lock_release(&lock);
    return start;
}

static void forget(const char *start, const char *end) {
    pointer_map_remove(&ends, start);
    pointer_map_remove(&starts, end);
    kept -= (size_t)(end - start);
}

static bool is_worth_a_mapping(const char *start, const char *end) {
    return (size_t)(end - start) >= mapped / MOST_HOLES || kept == mapped;
}

// In time, the system would fill a hole that is kept, to make its huge page whole again.
static void end_huge_pages(char *start, const char *end, bool is_kept) {
    for (char *page = start - (uintptr_t)start % HUGE_PAGE; page < end; page += HUGE_PAGE) {
        if (pointer_map_remove(&huge, page) && is_kept) madvise(page, HUGE_PAGE, MADV_NOHUGEPAGE);
    }
}

// This fails once the process has as many mappings as it may.
static bool unmap(char *start, const char *end) {
    bool done = munmap(start, (size_t)(end - start)) == 0;
    if (done) mapped -= (size_t)(end - start);
    return done;
}

// Holes that were small may be so no longer.
static void review(void) {
    for (size_t i = 0; i < ends.capacity;) {
        char *start = (char *)ends.entries[i].key, *end = ends.entries[i].value;
        if (start && is_worth_a_mapping(start, end) && unmap(start, end)) forget(start, end);
        else i++;
    }
    review_at = mapped / 2;
}

void pages_free(void *first, size_t bytes) {
    lock_acquire(&lock);
    char *start = first, *end = start + bytes;
    char *before = pointer_map_get(&starts, start), *after = pointer_map_get(&ends, end);
    if (before) forget(before, start), start = before;
    if (after) forget(end, after), end = after;
    bool can_keep = pointer_map_reserve(&ends, 1) && pointer_map_reserve(&starts, 1);
    bool is_kept = (can_keep && !is_worth_a_mapping(start, end)) || !unmap(start, end);
    end_huge_pages(first, (char *)first + bytes, is_kept);
    if (is_kept) {
        madvise(first, bytes, MADV_DONTNEED);
        if (can_keep) {
            pointer_map_exchange(&ends, start, end);
            pointer_map_exchange(&starts, end, start);
            kept += (size_t)(end - start);
            review_at = MAXIMUM(review_at, mapped / 2);
        }
    }
    if (kept && (mapped < review_at || kept == mapped)) review();
    lock_release(&lock);
}
