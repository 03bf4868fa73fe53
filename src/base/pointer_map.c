// Open addressing with linear probing, at most half full.
#include "base/pointer_map.h"

#include <stdint.h>
#include <stdlib.h>

static size_t home(const PointerMap *map, const void *key) {
    return (size_t)(((uintptr_t)key * 0x9E3779B97F4A7C15U) >> 32) & (map->capacity - 1);
}

// The key's entry, or the free one where it belongs.
static PointerEntry *find(const PointerMap *map, const void *key) {
    size_t i = home(map, key);
    while (map->entries[i].key && map->entries[i].key != key) i = (i + 1) & (map->capacity - 1);
    return &map->entries[i];
}

static bool grow(PointerMap *map) {
    PointerMap larger = {.capacity = map->capacity ? 2 * map->capacity : 64, .count = map->count};
    larger.entries = calloc(larger.capacity, sizeof *larger.entries);
    if (!larger.entries) return false;
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].key) *find(&larger, map->entries[i].key) = map->entries[i];
    }
    free(map->entries);
    *map = larger;
    return true;
}

bool pointer_map_reserve(PointerMap *map, size_t more) {
    while (2 * (map->count + more) > map->capacity) {
        if (!grow(map)) return false;
    }
    return true;
}

void *pointer_map_exchange(PointerMap *map, const void *key, void *value) {
    PointerEntry *entry = find(map, key);
    void *old = entry->value;
    map->count += !old;
    *entry = (PointerEntry){key, value};
    return old;
}

bool pointer_map_put(PointerMap *map, const void *key, void *value) {
    if (!pointer_map_reserve(map, 1)) return false;
    pointer_map_exchange(map, key, value);
    return true;
}

void *pointer_map_get(const PointerMap *map, const void *key) {
    return map->count ? find(map, key)->value : NULL;
}

void *pointer_map_remove(PointerMap *map, const void *key) {
    PointerEntry *entry = map->count ? find(map, key) : NULL;
    if (!entry || !entry->key) return NULL;
    void *value = entry->value;
    // Pulls back each later entry of the run that the hole would cut off from its home.
    size_t mask = map->capacity - 1, hole = (size_t)(entry - map->entries);
    for (size_t i = (hole + 1) & mask; map->entries[i].key; i = (i + 1) & mask) {
        if (((i - home(map, map->entries[i].key)) & mask) >= ((i - hole) & mask)) {
            map->entries[hole] = map->entries[i];
            hole = i;
        }
    }
    map->entries[hole] = (PointerEntry){0};
    map->count--;
    return value;
}
