// Seeing, limiting and estimating the use of memory.
#include "api/c/interoperation.h"
#include "backend/common/diagnostics/holdings.h"
#include "backend/common/memory/budget.h"
#include "backend/common/memory/custom_manager.h"
#include "backend/common/memory/estimate.h"
#include "backend/common/memory/report.h"
#include "backend/interface/services.h"

af_err af_device_mem_info(size_t *alloc_bytes, size_t *alloc_buffers, size_t *lock_bytes,
                          size_t *lock_buffers) {
    Call call = call_begin_settled(__func__);
    if (call.error) return call_end(&call);
    MemoryFigures now = memory_figures(call.device);
    if (alloc_bytes) *alloc_bytes = now.counted_bytes + now.idle_bytes;
    if (alloc_buffers) *alloc_buffers = now.counted_buffers + now.idle_blocks;
    if (lock_bytes) *lock_bytes = now.counted_bytes;
    if (lock_buffers) *lock_buffers = now.counted_buffers;
    return call_end(&call);
}

static size_t statistic_of(Call *call, afx_statistic statistic) {
    MemoryFigures now = memory_figures(call->device);
    switch (statistic) {
    case AFX_MEM_LIVE: return now.live;
    case AFX_MEM_RESERVED: return now.reserved;
    case AFX_MEM_PEAK_LIVE: return now.peak_live;
    case AFX_MEM_PEAK_RESERVED: return now.peak_reserved;
    case AFX_MEM_LIMIT: return now.limit;
    case AFX_MEM_TOTAL: return backend_device(call->device)->memory;
    case AFX_MEM_FREE: return backend_available_memory(call, now.reserved);
    case AFX_MEM_DRIVER_ALLOCATIONS: return now.driver_allocations;
    case AFX_MEM_DRIVER_FREES: return now.driver_frees;
    case AFX_MEM_LIVE_BUFFERS: return now.live_buffers;
    case AFX_MEM_PINNED: return now.pinned;
    case AFX_MEM_LIVE_HANDLES: return handle_count();
    }
    call_fail(call, AF_ERR_ARG, "statistic is %d, which is not an afx_statistic", statistic);
    return 0;
}

af_err afx_mem_statistic(size_t *value, int device, afx_statistic statistic) {
    Call call = call_begin_settled(__func__);
    arg_device(&call, device);
    size_t figure = call.error ? 0 : statistic_of(&call, statistic);
    return CALL_RETURN_VALUE(&call, value, figure);
}

af_err afx_mem_reset_peaks(int device) {
    Call call = call_begin_settled(__func__);
    device = arg_device(&call, device);
    if (!call.error) memory_reset_peaks(device);
    return call_end(&call);
}

af_err afx_mem_snapshot(char **json) {
    Call call = call_begin_settled(__func__);
    Text text = holdings_snapshot(&call);
    return call_return_text(&call, json, &text);
}

af_err af_print_mem_info(const char *msg, int device_id) {
    Call call = call_begin_settled(__func__);
    int device = arg_device(&call, device_id);
    if (call.error || manager_print(&call, msg ? msg : "", device)) return call_end(&call);
    Text text = {0};
    if (msg && *msg) text_append(&text, "%s\n", msg);
    memory_describe(&text, device);
    if (origins_are_recorded) holdings_describe(&call, &text, "Held");
    return call_return_printed(&call, &text);
}

af_err afx_mem_set_limit(int device, size_t bytes) {
    Call call = call_begin_settled(__func__);
    device = arg_device(&call, device);
    if (!call.error) memory_set_limit(device, bytes);
    return call_end(&call);
}

af_err afx_mem_set_out_of_memory_hook(afx_out_of_memory_fn hook, void *context) {
    Call call = call_begin(__func__);
    if (!call.error) memory_set_hook(hook, context);
    return call_end(&call);
}

static void take_step(Call *call, Estimate *estimate, const afx_step *step, size_t position) {
    bool live = estimate_is_live(estimate, step->buffer);
    if (step->action == AFX_STEP_FREE) {
        if (REQUIRE(call, live, AF_ERR_ARG, "steps[%zu] frees buffer %d, which is not live",
                    position, step->buffer)) {
            estimate_free(estimate, step->buffer);
        }
        return;
    }
    CHECK(call, step->action == AFX_STEP_ALLOCATE, AF_ERR_ARG,
          "the action of steps[%zu] is %d, which is not an afx_step_action", position,
          step->action);
    CHECK(call, !live, AF_ERR_ARG, "steps[%zu] allocates buffer %d, which is already live",
          position, step->buffer);
    af_dtype type = arg_type(call, step->type, "the type of a step");
    if (REQUIRE(call, shape_fits(shape_column(step->count)) && estimate->peak_reserved >> 60 == 0,
                AF_ERR_SIZE, "the count of steps[%zu] is %lld, which is negative or too large",
                position, step->count)) {
        estimate_allocate(call, estimate, step->buffer,
                          (size_t)step->count * (size_t)type_size(type));
    }
}

af_err afx_mem_estimate(size_t *peak_live, size_t *peak_reserved, size_t count,
                        const afx_step *steps) {
    Call call = call_begin(__func__);
    if (count) arg_pointer(&call, steps, "steps");
    if (call.error) return call_end(&call);
    Estimate estimate = estimate_begin(&call);
    for (size_t i = 0; i < count && !call.error; i++) take_step(&call, &estimate, &steps[i], i);
    estimate_end(&estimate);
    if (!call.error && peak_live) *peak_live = estimate.peak_live;
    if (!call.error && peak_reserved) *peak_reserved = estimate.peak_reserved;
    return call_end(&call);
}
