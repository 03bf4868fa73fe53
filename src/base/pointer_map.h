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

// Makes sure that the next `more` puts succeed, or gives false.
bool pointer_map_reserve(PointerMap *map, size_t more);

// Adds or replaces. False when memory ran out, with the map unchanged.
bool pointer_map_put(PointerMap *map, const void *key, void *value);

// Adds or replaces where room has been reserved, and returns the old value or null.
void *pointer_map_exchange(PointerMap *map, const void *key, void *value);

// Both return the value, or null when the key is absent.
void *pointer_map_get(const PointerMap *map, const void *key);
void *pointer_map_remove(PointerMap *map, const void *key);
