// Host memory that users free with af_free_host.
#include "base/host_memory.h"

#include <stdlib.h>
#include <string.h>

#include "base/lock.h"
#include "base/pointer_map.h"

static Lock lock = LOCK_INITIALIZER;
static PointerMap ledger;

void *host_memory_allocate(size_t bytes) {
    void *pointer = malloc(bytes);
    if (!pointer) return NULL;
    lock_acquire(&lock);
    bool recorded = pointer_map_put(&ledger, pointer, pointer);
    lock_release(&lock);
    if (recorded) return pointer;
    free(pointer);
    return NULL;
}

char *host_memory_string(const char *text) {
    size_t bytes = strlen(text) + 1;
    char *copy = host_memory_allocate(bytes);
    return copy ? memcpy(copy, text, bytes) : NULL;
}

bool host_memory_free(void *pointer) {
    lock_acquire(&lock);
    void *recorded = pointer_map_remove(&ledger, pointer);
    lock_release(&lock);
    bool known = recorded != NULL;
    free(recorded);
    return known;
}
