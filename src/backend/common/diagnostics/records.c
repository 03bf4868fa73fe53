// Growing lists, and interning.
#include "backend/common/diagnostics/records.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/macros.h"

// A list has room up to the next power of two.
void *list_extend(void *list, size_t *count, size_t element_bytes) {
    enum { FIRST_ROOM = 4 };
    char *elements;
    memcpy(&elements, list, sizeof elements);
    if (!elements || (*count >= FIRST_ROOM && !(*count & (*count - 1)))) {
        elements = realloc(elements, MAXIMUM(2 * *count, FIRST_ROOM) * element_bytes);
        if (!elements) return NULL;
        memcpy(list, &elements, sizeof elements);
    }
    return elements + (*count)++ * element_bytes;
}

typedef struct {
    const void *key;
    size_t key_bytes;
    max_align_t record[];
} Node;

static int compare_keys(const void *first, const void *second) {
    const Node *a = first, *b = second;
    if (a->key_bytes != b->key_bytes) return a->key_bytes < b->key_bytes ? -1 : 1;
    return memcmp(a->key, b->key, a->key_bytes);
}

void *records_find(const Records *records, const void *key, size_t key_bytes) {
    Node **found = tfind(&(Node){key, key_bytes}, &records->tree, compare_keys);
    return found ? (*found)->record : NULL;
}

void *intern(Records *records, const void *key, size_t key_bytes, size_t record_bytes) {
    void *found = records_find(records, key, key_bytes);
    if (found) return found;
    Node *node = calloc(1, sizeof *node + record_bytes);
    void **place = node ? APPENDED(records->all, records->count) : NULL;
    if (place) {
        node->key = *place = memcpy(node->record, key, key_bytes);
        node->key_bytes = key_bytes;
        if (tsearch(node, &records->tree, compare_keys)) return node->record;
        records->count--;
    }
    free(node);
    return NULL;
}

void records_free(Records *records) {
    tdestroy(records->tree, free);
    free(records->all);
    *records = (Records){0};
}
