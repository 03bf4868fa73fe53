// The handles by which the user holds arrays.
#include "backend/common/array/handles.h"

#include "backend/common/expression/deferred.h"

// A reduction that is never read must not keep its inputs.
static void release_array(void *object) {
    const Array *array = object;
    bool reduces = UNLIKELY(array->reduces) && !array_is_stored(array);
    array_release(object);
    if (reduces) deferred_sweep();
}

static SlotList lists[SHARDS];

HandleTable array_handles = {
    .kind = HANDLE_ARRAY,
    .noun = "an array",
    .invalid = AF_ERR_INVALID_ARRAY,
    .slot_bits = 28,
    .generation_bits = 28,
    .retain = array_retain,
    .release = release_array,
    .lists = lists,
    .lock = LOCK_INITIALIZER,
};

bool array_handle_is_live(const void *handle) {
    Array *array = handle_find(&array_handles, handle);
    if (array) array_release(array);
    return array;
}

Array **arrays_of(Call *call, Bindings bindings) {
    Array **arrays = call_scratch(call, (bindings.count + 1) * sizeof(Array *));
    for (size_t i = 0; arrays && i < bindings.count; i++) arrays[i] = bindings.at[i].object;
    return arrays;
}

static bool is_alike(void *object, const void *context) {
    const Array *array = object, *other = context;
    return array_depth(array) && array->device == other->device &&
           shape_equal(array->dims, other->dims);
}

int arrays_near(Call *call, const Array *array, Array ***held) {
    enum { ELEMENTS_PER_HANDLE = 64, MOST_HANDLES = 1024 };
    size_t most = (size_t)MINIMUM(array_elements(array) / ELEMENTS_PER_HANDLE, MOST_HANDLES);
    Bindings newest = handle_own_newest(call, &array_handles, most, is_alike, array);
    *held = arrays_of(call, newest);
    return call->error ? 0 : (int)newest.count;
}
