// Estimating the use of memory, by running a real placement on imaginary addresses.
#pragma once

#include "backend/common/memory/memory.h"
#include "base/pointer_map.h"

typedef struct {
    Placement *pool;
    PointerMap blocks; // by the buffers' numbers
    size_t peak_live, peak_reserved;
} Estimate;

// estimate_end must follow, even if this fails the call. The peaks outlast it.
Estimate estimate_begin(Call *call);
void estimate_end(Estimate *estimate);

// The caller numbers the buffers as it likes. Only one that is not live may be allocated, and only
// a live one freed.
bool estimate_is_live(const Estimate *estimate, int buffer);
void estimate_allocate(Call *call, Estimate *estimate, int buffer, size_t bytes);
void estimate_free(Estimate *estimate, int buffer);
