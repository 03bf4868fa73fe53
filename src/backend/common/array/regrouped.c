// Keeping and dropping the regrouped copies of sparse arrays.
#include "backend/common/array/regrouped.h"

#include "backend/common/array/handles.h"
#include "backend/interface/backend.h"
#include "base/lock.h"

// Held from reading a copy's address until it has been retained, and to take it away.
static Lock lock = LOCK_INITIALIZER;
static atomic_bool may_have_any[MAX_DEVICES];

Array *regrouped_find(Call *call, Array *sparse, bool transposed) {
    lock_acquire(&lock);
    Array *copy = sparse->by_rows[transposed];
    if (copy) array_retain(copy);
    lock_release(&lock);
    return copy && call_own(call, copy, array_release) ? copy : NULL;
}

void regrouped_keep(Array *sparse, bool transposed, Array *copy) {
    array_retain(copy);
    if (!atomic_compare_exchange_strong(&sparse->by_rows[transposed], &(Array *){NULL}, copy))
        array_release(copy);
    may_have_any[sparse->device] = true;
}

static bool has_copy(void *object, const void *device) {
    const Array *array = object;
    return array_is_sparse(array) && array->device == *(const int *)device &&
           (array->by_rows[0] || array->by_rows[1]);
}

bool regrouped_collect(const char *name, int device) {
    if (!atomic_exchange(&may_have_any[device], false)) return false;
    Call call = call_begin_passive(name);
    Bindings holders = handle_newest(&call, &array_handles, SIZE_MAX, has_copy, &device);
    if (call.error) may_have_any[device] = true;
    for (size_t i = 0; i < 2 * holders.count; i++) {
        Array *sparse = holders.at[i / 2].object;
        lock_acquire(&lock);
        Array *copy = atomic_exchange(&sparse->by_rows[i % 2], NULL);
        lock_release(&lock);
        if (copy) array_release(copy);
    }
    call_end(&call);
    return holders.count;
}
