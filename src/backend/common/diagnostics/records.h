// Lists that grow, and sets of records that are found by their first bytes. The caller does the
// locking.
#pragma once

#include <stddef.h>

// Adds an element to a list from malloc, which starts null, and gives its address. Null, with the
// list unchanged, when memory ran out.
#define APPENDED(list, count) ((__typeof__(list))list_extend(&(list), &(count), sizeof *(list)))
void *list_extend(void *list, size_t *count, size_t element_bytes);

// Starts zeroed.
typedef struct {
    void *tree;
    void **all; // in the order of their making, until the owner sorts them
    size_t count;
} Records;

// The record that starts with the key, whose padding must be zero; or null.
void *records_find(const Records *records, const void *key, size_t key_bytes);

// The same, or else a new one whose rest is zero. Null when memory ran out.
void *intern(Records *records, const void *key, size_t key_bytes, size_t record_bytes);

void records_free(Records *records);
