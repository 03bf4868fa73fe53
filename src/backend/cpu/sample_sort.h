// Sorting one long line on many threads, with no pass that one of them makes alone.
#pragma once

#include "backend/cpu/simd/sorter.h"

// The ordinal at `i` among keys of `size` bytes.
static inline int64_t key_at(const void *keys, dim_t i, int size) {
    return size == 4 ? ((const int32_t *)keys)[i] : ((const int64_t *)keys)[i];
}

// As sorter->finish, for a piece that starts at rank 0. Gives false, with nothing done, where the
// keys or the threads are too few to gain by it.
bool sample_sort(const Sorter *sorter, Piece whole);
