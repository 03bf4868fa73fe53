// A hash table from non-null pointers to non-null pointers. It never looks behind a key.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const void *key; // null in a free entry
    void *value;
} PointerEntry;

// Starts zeroed. The caller does the locking.
typedef struct {
    PointerEntry *entries;
    size_t capacity, count;
} PointerMap;

// Adds or replaces. False when memory ran out, with the map unchanged.
bool pointer_map_put(PointerMap *map, const void *key, void *value);

// Both return the value, or null when the key is absent.
void *pointer_map_get(const PointerMap *map, const void *key);
void *pointer_map_remove(PointerMap *map, const void *key);
