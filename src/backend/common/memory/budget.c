// Reading the memory manager's figures, and changing its settings.
#include "backend/common/memory/budget.h"

#include "backend/common/memory/ledger.h"

MemoryFigures memory_figures(int device) {
    lock_acquire(&ledger.lock);
    thread_caches_close();
    const Account *account = &ledger.accounts[device];
    PlacementFigures pool = {0};
    if (account->pools[0]) pool = *placement_figures(account->pools[0]);
    MemoryFigures figures = {
        .live = ledger_live(device),
        .reserved = ledger_reserved(device),
        .peak_live = account->peak_live,
        .peak_reserved = account->peak_reserved,
        .limit = ledger_limit(device),
        .pinned = account->bytes[COLUMN_PINNED],
        .live_buffers = account->buffers[COLUMN_COUNTED] + account->buffers[COLUMN_WORKSPACE],
        .driver_allocations = account->driver_allocations,
        .driver_frees = account->driver_frees,
        .counted_bytes = account->bytes[COLUMN_COUNTED],
        .counted_buffers = account->buffers[COLUMN_COUNTED],
        .idle_bytes = pool.idle_bytes,
        .idle_blocks = pool.idle_blocks,
    };
    lock_release(&ledger.lock);
    return figures;
}

bool memory_would_be_tight(int device, size_t bytes) {
    lock_acquire(&ledger.lock);
    size_t half = ledger_limit(device) / 2;
    bool tight = ledger_charged(device) + bytes > half && ledger_live(device) + bytes > half;
    lock_release(&ledger.lock);
    return tight;
}

void memory_reset_peaks(int device) {
    lock_acquire(&ledger.lock);
    ledger.accounts[device].peak_live = ledger_live(device);
    ledger.accounts[device].peak_reserved = ledger_reserved(device);
    lock_release(&ledger.lock);
}

void memory_set_limit(int device, size_t bytes) {
    lock_acquire(&ledger.lock);
    ledger.accounts[device].limit = bytes;
    bool exceeded = ledger_reserved(device) > ledger_limit(device);
    lock_release(&ledger.lock);
    if (exceeded) memory_collect(device);
}

void memory_set_hook(afx_out_of_memory_fn hook, void *context) {
    lock_acquire(&ledger.lock);
    ledger.hook = hook;
    ledger.hook_context = context;
    lock_release(&ledger.lock);
}

size_t memory_step(void) {
    lock_acquire(&ledger.lock);
    size_t step = ledger.step;
    lock_release(&ledger.lock);
    return step;
}

void memory_set_step(size_t bytes) {
    lock_acquire(&ledger.lock);
    thread_caches_close();
    ledger.step = bytes;
    lock_release(&ledger.lock);
}
