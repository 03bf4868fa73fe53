// Counting references.
#include "backend/common/runtime/counted.h"

#include <stdlib.h>

void *counted_make(Call *call, size_t bytes, void (*finish)(void *object)) {
    Counted *counted = call->error ? NULL : call_allocated(call, calloc(1, bytes));
    if (!counted) return NULL;
    *counted = (Counted){1, finish};
    return call_own(call, counted, counted_release) ? counted : NULL;
}

void counted_retain(void *object) { atomic_fetch_add(&((Counted *)object)->references, 1); }

void counted_release(void *object) {
    Counted *counted = object;
    if (atomic_fetch_sub(&counted->references, 1) != 1) return;
    if (counted->finish) counted->finish(object);
    free(object);
}
