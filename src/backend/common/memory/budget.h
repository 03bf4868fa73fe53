// Reading the memory manager's figures, and changing its settings.
#pragma once

#include <af/usage.h>
#include <stdbool.h>
#include <stddef.h>

// One device, at one moment. af/usage.h defines those that have an afx_statistic.
typedef struct {
    size_t live, reserved, peak_live, peak_reserved, limit, pinned;
    size_t live_buffers, driver_allocations, driver_frees;
    size_t counted_bytes, counted_buffers; // what is live, without the workspaces
    size_t idle_bytes, idle_blocks;        // what users would call cached
} MemoryFigures;

MemoryFigures memory_figures(int device);

// Whether more than half of the limit is live, with so many more bytes or with none.
bool memory_would_be_tight(int device, size_t bytes);
static inline bool memory_is_tight(int device) { return memory_would_be_tight(device, 0); }

void memory_reset_peaks(int device);

// 0 restores the default. Collects if more than the limit is reserved.
void memory_set_limit(int device, size_t bytes);

void memory_set_hook(afx_out_of_memory_fn hook, void *context);

// The multiple to which the built-in manager rounds requests up.
size_t memory_step(void);
void memory_set_step(size_t bytes);
