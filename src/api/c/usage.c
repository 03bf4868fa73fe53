// Seeing, limiting and estimating the use of memory.
#include <stdlib.h>

#include "api/c/interoperation.h"
#include "backend/common/memory/custom_manager.h"
#include "backend/common/memory/ledger.h"
#include "backend/common/memory/report.h"
#include "backend/interface/services.h"

af_err af_device_mem_info(size_t *alloc_bytes, size_t *alloc_buffers, size_t *lock_bytes,
                          size_t *lock_buffers) {
    Call call = call_begin(__func__);
    if (call.error) return call_end(&call);
    lock_acquire(&ledger.lock);
    const Account *account = &ledger.accounts[call.device];
    size_t bytes = account->bytes[COLUMN_COUNTED], buffers = account->buffers[COLUMN_COUNTED];
    PlacementFigures pool = {0};
    if (account->pools[0]) pool = *placement_figures(account->pools[0]);
    lock_release(&ledger.lock);
    if (alloc_bytes) *alloc_bytes = bytes + pool.idle_bytes;
    if (alloc_buffers) *alloc_buffers = buffers + pool.idle_blocks;
    if (lock_bytes) *lock_bytes = bytes;
    if (lock_buffers) *lock_buffers = buffers;
    return call_end(&call);
}

static size_t statistic_of(Call *call, afx_statistic statistic) {
    int device = call->device;
    lock_acquire(&ledger.lock);
    const Account *account = &ledger.accounts[device];
    const size_t figures[] = {
        [AFX_MEM_LIVE] = ledger_live(device),
        [AFX_MEM_RESERVED] = ledger_reserved(device),
        [AFX_MEM_PEAK_LIVE] = account->peak_live,
        [AFX_MEM_PEAK_RESERVED] = account->peak_reserved,
        [AFX_MEM_LIMIT] = ledger_limit(device),
        [AFX_MEM_TOTAL] = backend_device(device)->memory,
        [AFX_MEM_DRIVER_ALLOCATIONS] = account->driver_allocations,
        [AFX_MEM_DRIVER_FREES] = account->driver_frees,
        [AFX_MEM_LIVE_BUFFERS] =
            account->buffers[COLUMN_COUNTED] + account->buffers[COLUMN_WORKSPACE],
        [AFX_MEM_PINNED] = account->bytes[COLUMN_PINNED],
    };
    lock_release(&ledger.lock);
    if (!REQUIRE(call, (unsigned)statistic < COUNT_OF(figures), AF_ERR_ARG,
                 "statistic is %d, which is not an afx_statistic", statistic)) {
        return 0;
    }
    return statistic == AFX_MEM_FREE ? backend_available_memory(call, figures[AFX_MEM_RESERVED])
                                     : figures[statistic];
}

af_err afx_mem_statistic(size_t *value, int device, afx_statistic statistic) {
    Call call = call_begin(__func__);
    arg_device(&call, device);
    size_t figure = statistic_of(&call, statistic);
    return CALL_RETURN_VALUE(&call, value, figure);
}

af_err afx_mem_reset_peaks(int device) {
    Call call = call_begin(__func__);
    device = arg_device(&call, device);
    if (call.error) return call_end(&call);
    lock_acquire(&ledger.lock);
    ledger.accounts[device].peak_live = ledger_live(device);
    ledger.accounts[device].peak_reserved = ledger_reserved(device);
    lock_release(&ledger.lock);
    return call_end(&call);
}

af_err afx_mem_snapshot(char **json) {
    Call call = call_begin(__func__);
    Text text = call.error ? (Text){0} : memory_snapshot();
    return call_return_text(&call, json, &text);
}

af_err af_print_mem_info(const char *msg, int device_id) {
    Call call = call_begin(__func__);
    int device = arg_device(&call, device_id);
    if (call.error || manager_print(&call, msg ? msg : "", device)) return call_end(&call);
    Text text = {0};
    if (msg && *msg) text_append(&text, "%s\n", msg);
    memory_describe(&text, device);
    return call_return_printed(&call, &text);
}

af_err afx_mem_set_limit(int device, size_t bytes) {
    Call call = call_begin(__func__);
    device = arg_device(&call, device);
    if (call.error) return call_end(&call);
    lock_acquire(&ledger.lock);
    ledger.accounts[device].limit = bytes;
    bool exceeded = ledger_reserved(device) > ledger_limit(device);
    lock_release(&ledger.lock);
    if (exceeded) memory_collect(device);
    return call_end(&call);
}

af_err afx_mem_set_out_of_memory_hook(afx_out_of_memory_fn hook, void *context) {
    Call call = call_begin(__func__);
    if (call.error) return call_end(&call);
    lock_acquire(&ledger.lock);
    ledger.hook = hook;
    ledger.hook_context = context;
    lock_release(&ledger.lock);
    return call_end(&call);
}

// An estimate runs a real placement on imaginary memory.
typedef struct {
    Placement *pool;
    PointerMap blocks; // by the steps' numbers
    size_t peak_live, peak_reserved;
} Estimate;

// Stands for a buffer of no bytes.
static Block nothing;

static Block *imagine(Call *call, Estimate *estimate, size_t bytes) {
    Block *block = placement_take(estimate->pool, bytes, MEMORY_READ_WRITE);
    if (!block) {
        Ring shed = RING_INITIALIZER(shed);
        size_t size =
            placement_plan(estimate->pool, bytes, MEMORY_READ_WRITE, false, SIZE_MAX, &shed);
        RING_EACH(Block, segment, &shed) free(segment);
        // Segments may all have one address, since only neighbours within one are ever merged.
        block = placement_grow(estimate->pool, (void *)(1 << 30), size, bytes, MEMORY_READ_WRITE);
    }
    const PlacementFigures *figures = placement_figures(estimate->pool);
    estimate->peak_live = MAXIMUM(estimate->peak_live, figures->used);
    estimate->peak_reserved = MAXIMUM(estimate->peak_reserved, figures->reserved);
    return call_allocated(call, block);
}

static void take_step(Call *call, Estimate *estimate, const afx_step *step, size_t position) {
    const void *key = (void *)((uintptr_t)(unsigned)step->buffer + 1);
    Block *block = pointer_map_get(&estimate->blocks, key);
    if (step->action == AFX_STEP_FREE) {
        CHECK(call, block, AF_ERR_ARG, "steps[%zu] frees buffer %d, which is not live", position,
              step->buffer);
        if (block && block != &nothing) placement_give(estimate->pool, block);
        pointer_map_remove(&estimate->blocks, key);
        return;
    }
    CHECK(call, step->action == AFX_STEP_ALLOCATE, AF_ERR_ARG,
          "the action of steps[%zu] is %d, which is not an afx_step_action", position,
          step->action);
    CHECK(call, !block, AF_ERR_ARG, "steps[%zu] allocates buffer %d, which is already live",
          position, step->buffer);
    af_dtype type = arg_type(call, step->type, "the type of a step");
    CHECK(call, shape_fits(shape_column(step->count)) && estimate->peak_reserved >> 60 == 0,
          AF_ERR_SIZE, "the count of steps[%zu] is %lld, which is negative or too large", position,
          step->count);
    if (!call->error && !pointer_map_reserve(&estimate->blocks, 1)) call_allocated(call, NULL);
    if (call->error) return;
    lock_acquire(&ledger.lock);
    size_t bytes = ledger_rounded((size_t)step->count * (size_t)type_size(type));
    lock_release(&ledger.lock);
    block = step->count ? imagine(call, estimate, bytes) : &nothing;
    if (block) pointer_map_put(&estimate->blocks, key, block);
}

af_err afx_mem_estimate(size_t *peak_live, size_t *peak_reserved, size_t count,
                        const afx_step *steps) {
    Call call = call_begin(__func__);
    if (count) arg_pointer(&call, steps, "steps");
    if (call.error) return call_end(&call);
    Estimate estimate = {call_allocated(&call, placement_create(backend_placement(false)))};
    for (size_t i = 0; i < count && !call.error; i++) take_step(&call, &estimate, &steps[i], i);
    for (size_t i = 0; i < estimate.blocks.capacity; i++) {
        Block *block = estimate.blocks.entries[i].value;
        if (block && block != &nothing) placement_give(estimate.pool, block);
    }
    free(estimate.blocks.entries);
    if (estimate.pool) placement_destroy(estimate.pool);
    if (!call.error && peak_live) *peak_live = estimate.peak_live;
    if (!call.error && peak_reserved) *peak_reserved = estimate.peak_reserved;
    return call_end(&call);
}
