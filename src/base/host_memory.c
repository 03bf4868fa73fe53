// Host memory that users free with af_free_host.
#include "base/host_memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "base/lock.h"
#include "base/output.h"
#include "base/pointer_map.h"

typedef struct {
    size_t bytes;
    const char *origin;
} Record;

static Lock lock = LOCK_INITIALIZER;
static PointerMap ledger;
static Freed freed;

void *host_memory_allocate_for(size_t bytes, const char *origin) {
    void *pointer = malloc(bytes);
    Record *record = malloc(sizeof *record);
    bool recorded = false;
    if (pointer && record) {
        *record = (Record){bytes, origin};
        lock_acquire(&lock);
        // There is a record already if the user gave the address's last block to free().
        free(pointer_map_remove(&ledger, pointer));
        recorded = pointer_map_put(&ledger, pointer, record);
        lock_release(&lock);
    }
    if (recorded) return pointer;
    free(pointer);
    free(record);
    return NULL;
}

char *host_memory_string(const char *text) {
    size_t bytes = strlen(text) + 1;
    char *copy = host_memory_allocate_for(bytes, "a function that returns a string");
    return copy ? memcpy(copy, text, bytes) : NULL;
}

static Verdict explain(const void *pointer, Text *reason) {
    for (size_t i = 0; i < ledger.capacity; i++) {
        const Record *record = ledger.entries[i].value;
        size_t offset = (uintptr_t)pointer - (uintptr_t)ledger.entries[i].key;
        if (!record || offset >= record->bytes) continue;
        if (offset) {
            text_append(reason, "is an interior pointer, %zu bytes inside %p, which ", offset,
                        ledger.entries[i].key);
        }
        text_append(reason, "came from %s and must be freed with af_free_host", record->origin);
        return POINTER_MISUSED;
    }
    if (!freed_lists(&freed, pointer)) return POINTER_UNKNOWN;
    text_append(reason, "is already freed (a double free)");
    return POINTER_STALE;
}

Verdict host_memory_freer(void *pointer, FreeFunction function, Text *reason) {
    lock_acquire(&lock);
    Record *record = function == FREE_HOST ? pointer_map_remove(&ledger, pointer) : NULL;
    Verdict verdict = record ? POINTER_FREED : reason ? explain(pointer, reason) : POINTER_UNKNOWN;
    if (record) freed_add(&freed, pointer);
    lock_release(&lock);
    if (record) free(pointer);
    free(record);
    return verdict;
}

__attribute__((destructor)) static void report_leaks(void) {
    if (!environment_flag("AF_LEAK_REPORT")) return;
    enum { MOST_ORIGINS = 8 }; // more than there are
    Record totals[MOST_ORIGINS] = {{0}};
    size_t counts[MOST_ORIGINS] = {0};
    lock_acquire(&lock);
    for (size_t i = 0; i < ledger.capacity; i++) {
        const Record *record = ledger.entries[i].value;
        if (!record) continue;
        int k = 0;
        while (k + 1 < MOST_ORIGINS && counts[k] && totals[k].origin != record->origin) k++;
        totals[k] = (Record){totals[k].bytes + record->bytes, record->origin};
        counts[k]++;
    }
    lock_release(&lock);
    for (int k = 0; k < MOST_ORIGINS && counts[k]; k++) {
        print_fully(stderr,
                    "libaf: still held at exit: %s of host memory from %s, in %zu block%s\n",
                    bytes_phrase(totals[k].bytes).text, totals[k].origin, counts[k],
                    counts[k] == 1 ? "" : "s");
    }
}
