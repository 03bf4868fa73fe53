// Allocating and freeing buffers, within the budget.
#include "backend/common/memory/ledger.h"

#include <stdlib.h>

#include "backend/common/array/regrouped.h"
#include "backend/common/expression/deferred.h"
#include "backend/common/memory/custom_manager.h"
#include "backend/common/memory/pointers.h"
#include "backend/common/runtime/fft_plans.h"
#include "backend/common/runtime/session.h"
#include "backend/interface/services.h"

static const size_t LARGEST_REQUEST = (size_t)1 << 60;

Ledger ledger = {
    .lock = LOCK_INITIALIZER,
    .live = {RING_INITIALIZER(ledger.live[0]), RING_INITIALIZER(ledger.live[1])},
    .spare_records = RING_INITIALIZER(ledger.spare_records),
    .step = 1024,
    .default_limit = {.share = 1},
    .caching = true,
};

void memory_configure(Call *call) {
    static bool configured;
    lock_acquire(&ledger.lock);
    if (!configured) {
        int most = 0;
        call->error = environment_amount(call->name, "AF_MEM_LIMIT", &ledger.default_limit);
        if (!call->error) call->error = environment_integer(call->name, "AF_MAX_BUFFERS", 1, &most);
        ledger.most_buffers = (size_t)most;
        ledger.caching = !environment_flag("AF_MEM_DEBUG");
        if (!ledger.caching) ledger.step = 1;
        ledger.tracing = !call->error && trace_start(call);
        configured = !call->error;
    }
    lock_release(&ledger.lock);
}

// Figures

size_t ledger_rounded(size_t bytes) { return rounded_to_step(bytes, ledger.step); }

size_t ledger_charged(int device) {
    const Account *account = &ledger.accounts[device];
    return account->bytes[COLUMN_COUNTED] + account->bytes[COLUMN_WORKSPACE] - account->withheld;
}

size_t ledger_live(int device) {
    thread_caches_close();
    return ledger_charged(device);
}

size_t ledger_reserved(int device) {
    const Account *account = &ledger.accounts[device];
    const Placement *pool = account->pools[0];
    return (pool ? placement_figures(pool)->reserved : 0) + account->native_bytes;
}

size_t ledger_limit(int device) {
    size_t whole = backend_device(device)->memory, limit = ledger.accounts[device].limit;
    if (!limit) limit = ledger.default_limit.bytes;
    if (!limit) limit = (size_t)(ledger.default_limit.share * (double)whole);
    return MINIMUM(limit, whole);
}

void ledger_note_growth(int device) {
    Account *account = &ledger.accounts[device];
    account->driver_allocations++;
    account->peak_reserved = MAXIMUM(account->peak_reserved, ledger_reserved(device));
}

// Regions are aligned runs of addresses, known by their last. A cl_mem is one by itself.

enum { REGION = 2 << 20 };

static void count_in_regions(const void *memory, size_t size, bool pinned, intptr_t sign) {
    bool is_address = pinned || backend_placement(false).splits;
    for (uintptr_t at = (uintptr_t)memory, end = at + (is_address ? size : 1); at < end;) {
        uintptr_t last = is_address ? at | (REGION - 1) : at, next = MINIMUM(last + 1, end);
        intptr_t bytes = (intptr_t)pointer_map_remove(&ledger.regions, (void *)last);
        bytes += sign * (intptr_t)(next - at);
        if (bytes) pointer_map_exchange(&ledger.regions, (void *)last, (void *)bytes);
        at = next;
    }
}

bool ledger_may_pool(const void *pointer) {
    return pointer_map_get(&ledger.regions, pointer) ||
           pointer_map_get(&ledger.regions, (void *)((uintptr_t)pointer | (REGION - 1)));
}

// Records

static Column column_of(Use use) {
    static const uint8_t columns[] = {[USE_WORKSPACE] = COLUMN_WORKSPACE,
                                      [USE_PINNED] = COLUMN_PINNED,
                                      [USE_ADOPTED] = COLUMN_ADOPTED};
    return columns[use];
}

bool ledger_prepare(void) {
    if (ring_is_empty(&ledger.spare_records)) {
        // Records that different threads use must not share a cache line.
        Buffer *record = aligned_alloc(64, ROUND_UP(sizeof(Record), 64));
        if (!record) return false;
        ring_append(&ledger.spare_records, &record->ring);
    }
    return pointer_map_reserve(&ledger.pointers, 2);
}

static inline void strike_off(Buffer *buffer) {
    Account *account = &ledger.accounts[buffer->device];
    account->bytes[column_of(buffer->use)] -= buffer->bytes;
    account->buffers[column_of(buffer->use)]--;
    if (buffer->known) {
        pointer_map_remove(&ledger.pointers, buffer->memory);
        freed_add(&ledger.freed, user_pointer(buffer));
    }
    if (buffer->use == USE_DEVICE_V1) pointer_map_remove(&ledger.pointers, &buffer->memory);
    if (UNLIKELY(ledger.tracing)) trace_buffer(buffer, false);
    ring_remove(&buffer->ring);
    ring_append(&ledger.spare_records, &buffer->ring);
}

// Memory that the user kept locked may have been freed behind our back, and its address reused.
static void supersede(Buffer *stale) {
    stale->known = false;
    if (stale->use == USE_ADOPTED && !stale->array_locks && !stale->visits) strike_off(stale);
}

Buffer *ledger_find(const void *pointer) {
    Buffer *buffer = pointer_map_get(&ledger.pointers, pointer);
    return buffer && thread_cache_recall(buffer) ? buffer : NULL;
}

void ledger_publish(Buffer *buffer) {
    if (buffer->known) return;
    thread_cache_recall(buffer);
    Buffer *stale = pointer_map_exchange(&ledger.pointers, buffer->memory, buffer);
    if (UNLIKELY(stale)) supersede(stale);
    if (buffer->use == USE_DEVICE_V1) pointer_map_put(&ledger.pointers, &buffer->memory, buffer);
    buffer->known = true;
}

static Buffer *enter(const Call *call, const Request *request, void *memory, size_t bytes,
                     Ring *ring) {
    Buffer *buffer = (Buffer *)ledger.spare_records.previous;
    bool internal = request->use == USE_ARRAY || request->use == USE_WORKSPACE;
    bool users = !internal && request->use != USE_ADOPTED;
    ring_remove(&buffer->ring);
    record_start(record_of(buffer));
    *buffer = (Buffer){.memory = memory,
                       .bytes = bytes,
                       .device = call->device,
                       .references = internal,
                       .exposed = !internal,
                       .user_locked = users,
                       .array_locks = internal,
                       .use = request->use,
                       .requested = request->count * request->element_size,
                       .origin = call->name,
                       .scope = request->scope};
    ring_append(ring, &buffer->ring);
    if (!internal && !request->unlisted) ledger_publish(buffer);
    Account *account = &ledger.accounts[call->device];
    account->bytes[column_of(request->use)] += bytes;
    account->buffers[column_of(request->use)]++;
    if (ledger_charged(call->device) > account->peak_live) thread_caches_update_peak(call->device);
    if (UNLIKELY(ledger.tracing)) trace_buffer(buffer, true);
    return buffer;
}

Buffer *ledger_enter(const Call *call, const Request *request, void *memory, size_t bytes) {
    return enter(call, request, memory, bytes, &ledger.live[1]);
}

static Buffer *enter_block(const Call *call, const Request *request, Block *block) {
    Buffer *buffer = enter(call, request, block->memory, block->asked, &ledger.live[0]);
    buffer->block = block;
    SANITIZE(UNPOISON, buffer->memory, buffer->bytes);
    thread_cache_admit(buffer, request->kind);
    return buffer;
}

// Freeing

void ledger_free_block(Buffer *buffer) {
    SANITIZE(POISON, buffer->memory, buffer->bytes);
    placement_give(ledger.accounts[buffer->device].pools[buffer->use == USE_PINNED], buffer->block);
    strike_off(buffer);
}

// Frees what a placement has shed. Releases the lock.
static bool free_shed(int device, bool pinned, Ring *shed) {
    bool any = !ring_is_empty(shed);
    RING_EACH(Block, block, shed) {
        ledger.accounts[device].driver_frees++;
        count_in_regions(block->memory, block->size, pinned, -1);
    }
    if (any && ledger.tracing) trace_totals(device);
    lock_release(&ledger.lock);
    RING_EACH(Block, block, shed) {
        SANITIZE(UNPOISON, block->memory, block->size);
        backend_free(device, block->memory, block->size, pinned);
        free(block);
    }
    return any;
}

bool memory_collect_built_in(int device) {
    bool any = false;
    for (int pinned = 0; pinned <= 1; pinned++) {
        Ring shed = RING_INITIALIZER(shed);
        lock_acquire(&ledger.lock);
        thread_caches_close();
        Placement *pool = ledger.accounts[device].pools[pinned];
        if (pool) placement_collect(pool, &shed);
        RING_EACH(Buffer, record, &ledger.spare_records) free(record);
        ring_start(&ledger.spare_records);
        any |= free_shed(device, pinned, &shed);
    }
    return any;
}

bool memory_collect(int device) {
    Call call = call_begin_passive("af_device_gc");
    call.device = device;
    bool any = regrouped_collect(call.name, device);
    any |= manager_clean_up(&call);
    call_end(&call);
    return memory_collect_built_in(device) || any;
}

bool memory_vacate(int device) {
    memory_collect_built_in(device);
    lock_acquire(&ledger.lock);
    thread_caches_close();
    Account *account = &ledger.accounts[device];
    bool empty = !ledger_reserved(device) && !account->buffers[COLUMN_COUNTED] &&
                 !account->buffers[COLUMN_PINNED] && !account->buffers[COLUMN_ADOPTED];
    if (empty) *account = (Account){.pools = {account->pools[0], account->pools[1]}};
    lock_release(&ledger.lock);
    return empty;
}

// For memory that is not from a placement. Releases the lock.
__attribute__((noinline)) static void let_go_elsewhere(Buffer *buffer, Holder holder, bool last) {
    Manager *manager = buffer->manager;
    void *memory = buffer->memory;
    int device = buffer->device;
    bool owned = last && !buffer->borrowed;
    bool unlocked = holder == HOLDER_USER || (holder == HOLDER_ARRAY && !buffer->array_locks);
    void (*give_back)(void *) = last ? buffer->give_back : NULL;
    void *owner = buffer->owner;
    if (last) strike_off(buffer);
    else if (manager) counted_retain(manager);
    lock_release(&ledger.lock);
    if (manager) {
        if (unlocked) manager_unlock(manager, device, memory, holder == HOLDER_USER);
        counted_release(manager);
    } else if (give_back) {
        give_back(owner);
    } else if (owned && free_anywhere(memory, FREE_HOST, NULL) != POINTER_FREED) {
        backend_free_adopted(device, memory);
    }
}

void ledger_let_go(Buffer *buffer, Holder holder) {
    if (holder == HOLDER_ARRAY) buffer->array_locks--;
    else if (holder == HOLDER_VISIT) buffer->visits--;
    else buffer->user_locked = false;
    bool last = !buffer->array_locks && !buffer->user_locked && !buffer->visits;
    if (UNLIKELY(!buffer->block)) {
        let_go_elsewhere(buffer, holder, last);
        return;
    }
    int device = buffer->device;
    bool collect = false;
    if (last) {
        const Account *account = &ledger.accounts[device];
        Placement *pool = account->pools[buffer->use == USE_PINNED];
        ledger_free_block(buffer);
        collect = !ledger.caching || (ledger.most_buffers &&
                                      placement_figures(pool)->idle_blocks > ledger.most_buffers);
    }
    lock_release(&ledger.lock);
    if (UNLIKELY(collect)) memory_collect_built_in(device);
}

void buffer_release(Buffer *buffer) {
    // No one can add a reference to a plain buffer but those who have one.
    bool is_sole =
        atomic_load_explicit(&buffer->references, memory_order_acquire) == 1 && is_plain(buffer);
    if (!is_sole && atomic_fetch_sub_explicit(&buffer->references, 1, memory_order_acq_rel) != 1)
        return;
    if (thread_cache_park(buffer)) return;
    lock_acquire(&ledger.lock);
    ledger_let_go(buffer, HOLDER_ARRAY);
}

// Running out

// Gives whether there was a hook to call. What the hook itself allocates does not come back to it.
static bool call_hook(int device, size_t bytes) {
    lock_acquire(&ledger.lock);
    afx_out_of_memory_fn hook = thread_session.in_hook || thread_session.quiet ? NULL : ledger.hook;
    void *context = ledger.hook_context;
    lock_release(&ledger.lock);
    if (!hook) return false;
    thread_session.in_hook = true;
    hook(device, bytes, context);
    thread_session.in_hook = false;
    return true;
}

bool memory_relieve(int device) {
    bool any = fft_plans_collect(device);
    any |= memory_collect(device);
    if (!call_hook(device, 0)) return any;
    memory_collect(device);
    return true;
}

// `refusal` is the driver's error, where it was the driver that refused.
static void fail_for_memory(Call *call, const Request *request, const char *refusal) {
    size_t bytes = request->count * request->element_size;
    lock_acquire(&ledger.lock);
    thread_caches_close();
    const size_t *buffers = ledger.accounts[call->device].buffers;
    size_t count = buffers[COLUMN_COUNTED] + buffers[COLUMN_WORKSPACE];
    size_t live = ledger_live(call->device), reserved = ledger_reserved(call->device);
    size_t limit = ledger_limit(call->device);
    size_t pinned = ledger.accounts[call->device].bytes[COLUMN_PINNED];
    lock_release(&ledger.lock);
    CHECK(call, request->use != USE_PINNED, AF_ERR_NO_MEM,
          "cannot allocate %s of pinned memory for %s device %d, which has %s of it live%s%s",
          bytes_phrase(bytes).text, backend_title(), call->device, bytes_phrase(pinned).text,
          refusal ? "; the driver gave " : "", refusal ? refusal : "");
    call_fail(
        call, AF_ERR_NO_MEM,
        "cannot allocate %s on %s device %d: %s live in %zu buffer%s, %s cached, limit %s%s%s",
        bytes_phrase(bytes).text, backend_title(), call->device, bytes_phrase(live).text, count,
        count == 1 ? "" : "s", reserved > live ? bytes_phrase(reserved - live).text : "none",
        bytes_phrase(limit).text, refusal ? "; the driver gave " : "", refusal ? refusal : "");
}

// Allocating

static inline Buffer *take(const Call *call, const Request *request, size_t bytes) {
    Placement *pool = ledger.accounts[call->device].pools[request->use == USE_PINNED];
    if (!pool || !ledger_prepare()) return NULL;
    Block *block = placement_take(pool, bytes, request->kind);
    // The pool never grows, or refuses, on account of what threads have parked.
    if (!block && thread_caches_close()) block = placement_take(pool, bytes, request->kind);
    return block ? enter_block(call, request, block) : NULL;
}

// Fetches a segment. Null, with the call still good, if the limit or the driver forbids it. Needs
// the lock, and releases it.
static Buffer *grow(Call *call, const Request *request, size_t bytes, bool tight,
                    const char **refusal) {
    bool pinned = request->use == USE_PINNED;
    Placement **pool = &ledger.accounts[call->device].pools[pinned];
    if (!*pool) {
        *pool = placement_create(ledger.caching ? backend_placement(pinned) : (PlacementRules){0});
    }
    size_t limit = pinned ? 2 * LARGEST_REQUEST : ledger_limit(call->device);
    Ring shed = RING_INITIALIZER(shed);
    bool has_records = *pool && ledger_prepare();
    size_t size =
        has_records ? placement_plan(*pool, bytes, request->kind, tight, limit, &shed) : 0;
    free_shed(call->device, pinned, &shed);
    if (!has_records) return call_allocated(call, NULL);
    if (!size) return NULL;

    MemoryKind kind = request->kind == MEMORY_WORKSPACE ? MEMORY_READ_WRITE : request->kind;
    void *memory = backend_allocate(call, size, kind, refusal);
    if (memory) SANITIZE(POISON, memory, size);
    lock_acquire(&ledger.lock);
    has_records =
        memory && ledger_prepare() && pointer_map_reserve(&ledger.regions, size / REGION + 2);
    Block *block = placement_grow(*pool, has_records ? memory : NULL, size, bytes, request->kind);
    if (block) {
        ledger_note_growth(call->device);
        count_in_regions(memory, size, pinned, 1);
    }
    Buffer *buffer = block ? enter_block(call, request, block) : NULL;
    lock_release(&ledger.lock);
    if (buffer || !memory) return buffer;
    SANITIZE(UNPOISON, memory, size);
    backend_free(call->device, memory, size, pinned);
    return call_allocated(call, NULL);
}

// Tries again, with all that can be spared freed first.
static Buffer *retry(Call *call, const Request *request, size_t bytes, const char **refusal) {
    *refusal = NULL;
    memory_collect_built_in(call->device);
    // Drivers hold on to freed memory until the queued work that uses it is done.
    backend_synchronize(call, call->device);
    if (call->error) return NULL;
    lock_acquire(&ledger.lock);
    Buffer *buffer = take(call, request, bytes);
    if (!buffer) return grow(call, request, bytes, true, refusal);
    lock_release(&ledger.lock);
    return buffer;
}

// Where only the device's size stood in the way, its driver has not been asked. This gives its word
// for the request. What it grants is returned, since OpenCL's grant more than they have.
static const char *drivers_refusal(Call *call, size_t bytes) {
    lock_acquire(&ledger.lock);
    bool budgeted = ledger_limit(call->device) < backend_device(call->device)->memory;
    lock_release(&ledger.lock);
    const char *refusal = NULL;
    if (budgeted || backend_id == AF_BACKEND_CPU) return NULL;
    void *memory = backend_allocate(call, bytes, MEMORY_READ_WRITE, &refusal);
    if (memory) backend_free(call->device, memory, bytes, false);
    return refusal;
}

// Needs the lock, and releases it.
__attribute__((noinline)) static Buffer *allocate_slowly(Call *call, const Request *request,
                                                         size_t bytes) {
    const char *refusal = NULL;
    Buffer *buffer = grow(call, request, bytes, false, &refusal);
    if (!buffer && !call->error) buffer = retry(call, request, bytes, &refusal);
    if (!buffer && !call->error && deferred_free_all_hoards(call))
        buffer = retry(call, request, bytes, &refusal);
    // Plans hold memory that only the driver counts.
    if (refusal && fft_plans_collect(call->device)) buffer = retry(call, request, bytes, &refusal);
    if (!buffer && !call->error &&
        call_hook(call->device, request->count * request->element_size)) {
        buffer = retry(call, request, bytes, &refusal);
    }
    if (buffer || call->error) return buffer;
    fail_for_memory(call, request, refusal ? refusal : drivers_refusal(call, bytes));
    return NULL;
}

__attribute__((noinline)) static Buffer *allocate_custom(Call *call, const Request *request,
                                                         Manager *manager) {
    bool users = request->use != USE_ARRAY && request->use != USE_WORKSPACE;
    size_t bytes = request->count * request->element_size;
    void *memory = manager_allocate(call, manager, users, request->count, request->element_size);
    if (call->error == AF_ERR_NO_MEM && call_hook(call->device, bytes)) {
        call->error = AF_SUCCESS;
        memory = manager_allocate(call, manager, users, request->count, request->element_size);
    }
    lock_acquire(&ledger.lock);
    if (memory)
        ledger_find(memory); // the manager may deal in a buffer of ours, which no cache may keep
    Buffer *buffer = memory && ledger_prepare() ? ledger_enter(call, request, memory, bytes) : NULL;
    if (buffer) buffer->manager = manager;
    lock_release(&ledger.lock);
    if (buffer) return buffer;
    if (memory) manager_unlock(manager, call->device, memory, users);
    counted_release(manager);
    return call_allocated(call, NULL);
}

Buffer *ledger_allocate(Call *call, const Request *request) {
    size_t bytes = request->count * request->element_size;
    if (UNLIKELY(bytes > LARGEST_REQUEST)) fail_for_memory(call, request, NULL);
    if (call->error) return NULL;
    Manager *manager = manager_installed(request->use == USE_PINNED);
    if (UNLIKELY(manager)) return allocate_custom(call, request, manager);
    bool is_usual = request->kind == MEMORY_READ_WRITE || request->kind == MEMORY_WORKSPACE;
    Buffer *buffer =
        is_usual ? thread_cache_take(call->name, call->device, bytes, request->use) : NULL;
    if (buffer) return buffer;
    lock_acquire(&ledger.lock);
    bytes = ledger_rounded(bytes);
    thread_cache_make_way(call->device, bytes, request->use);
    buffer = take(call, request, bytes);
    if (UNLIKELY(!buffer)) return allocate_slowly(call, request, bytes);
    lock_release(&ledger.lock);
    return buffer;
}

Buffer *buffer_allocate_elements(Call *call, size_t count, size_t element_size) {
    return ledger_allocate(call, &(Request){count, element_size, USE_ARRAY, MEMORY_READ_WRITE});
}

static void release_temporary(void *buffer) { buffer_release(buffer); }

Buffer *buffer_workspace(Call *call, size_t bytes) {
    Request request = {MAXIMUM(bytes, 1), 1, USE_WORKSPACE, MEMORY_WORKSPACE};
    Buffer *buffer = ledger_allocate(call, &request);
    return buffer && call_own(call, buffer, release_temporary) ? buffer : NULL;
}
