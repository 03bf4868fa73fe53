// The memory manager from 16 threads, under ThreadSanitizer, with too little memory for them all.
#include <pthread.h>

#include "backend/common/memory/ledger.h"
#include "backend/common/memory/pointers.h"
#include "backend/common/memory/report.h"
#include "backend/common/runtime/session.h"
#include "expect.h"

enum { THREADS = 16, STEPS = 2000, SHELVES = 24 };

// Buffers pass between threads here, so most are released by another than their maker.
static _Atomic(Buffer *) shelves[SHELVES];
static atomic_int hook_calls;

// Any two users of one block would race on these bytes, or find them changed.
static void stamp(Buffer *buffer) {
    char *memory = buffer->memory;
    memory[0] = memory[buffer->bytes - 1] = (char)((uintptr_t)buffer >> 4);
}

static void check_stamp(const Buffer *buffer) {
    const char *memory = buffer->memory;
    EXPECT(memory[0] == (char)((uintptr_t)buffer >> 4) && memory[buffer->bytes - 1] == memory[0]);
}

static void shelve(int shelf, Buffer *buffer) {
    Buffer *old = atomic_exchange(&shelves[shelf], buffer);
    if (!old) return;
    check_stamp(old);
    buffer_release(old);
}

static void clear_shelves(int device, size_t bytes, void *context) {
    hook_calls++;
    for (int i = 0; i < SHELVES; i++) shelve(i, NULL);
}

// The user's lock and an array's end on different threads, while this one adopts the pointer anew.
static void share_with_user(Call *call, Buffer *buffer, int shelf) {
    void *pointer = buffer->memory;
    size_t offset;
    pointer_grant(call, buffer, GRANT_WRITING);
    shelve(shelf, buffer);
    int mark = call_mark(call);
    EXPECT(pointer_adopt(call, pointer, 1, &offset) == buffer && pointer_is_locked(call, buffer));
    call_unwind(call, mark);
    EXPECT(pointer_visit(call, pointer, "pointer") == buffer);
    EXPECT(free_or_explain("free", pointer, FREE_DEVICE_V2) == AF_SUCCESS);
    check_stamp(buffer);
}

static void step(Call *call, unsigned *seed) {
    size_t bytes = 1 + (size_t)rand_r(seed) % ((size_t)1 << rand_r(seed) % 24);
    int shelf = rand_r(seed) % SHELVES, choice = rand_r(seed) % 100;
    call->device = rand_r(seed) % 2;
    Buffer *buffer = choice < 60 ? buffer_allocate_elements(call, bytes, 1)
                     : choice < 80
                         ? buffer_workspace(call, bytes)
                         : pointer_allocate(call, (dim_t)bytes, USE_PINNED, MEMORY_PINNED, NULL);
    if (!buffer) return;
    stamp(buffer);
    if (choice < 40) {
        shelve(shelf, buffer);
    } else if (choice < 60) {
        share_with_user(call, buffer, shelf);
    } else if (choice >= 80) {
        EXPECT(free_or_explain("free", buffer->memory, FREE_DEVICE_V2) == AF_ERR_ARG);
        EXPECT(free_or_explain("free", buffer->memory, FREE_PINNED) == AF_SUCCESS);
    }
    if (choice == 0) memory_collect(call->device);
    if (choice == 1) memory_census(call);
}

static void *work(void *number) {
    unsigned seed = (unsigned)(uintptr_t)number;
    for (int i = 0; i < STEPS; i++) {
        Call call = call_begin("work");
        step(&call, &seed);
        af_err error = call_end(&call);
        EXPECT(error == AF_SUCCESS || error == AF_ERR_NO_MEM);
    }
    return NULL;
}

int main(void) {
    ledger.hook = clear_shelves;
    pthread_t threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++) {
        EXPECT(pthread_create(&threads[i], NULL, work, (void *)i) == 0);
    }
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    EXPECT(hook_calls > 0);
    clear_shelves(0, 0, NULL);
    thread_caches_close();
    EXPECT(ring_is_empty(&ledger.live[0]) && ring_is_empty(&ledger.live[1]) &&
           ledger.pointers.count == 0);
    for (int device = 0; device < 2; device++) {
        const Account *account = &ledger.accounts[device];
        memory_collect(device);
        EXPECT(ledger_live(device) == 0 && ledger_reserved(device) == 0);
        EXPECT(account->driver_allocations == account->driver_frees);
        EXPECT(account->peak_reserved <= ledger_limit(device));
    }
    EXPECT(ledger.regions.count == 0);
}
