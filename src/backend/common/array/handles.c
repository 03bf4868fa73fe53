// The handles by which the user holds arrays.
#include "backend/common/array/handles.h"

HandleTable array_handles = {
    .kind = HANDLE_ARRAY,
    .noun = "an array",
    .invalid = AF_ERR_INVALID_ARRAY,
    .slot_bits = 28,
    .generation_bits = 28,
    .retain = array_retain,
    .release = array_release,
    .lock = LOCK_INITIALIZER,
};

int arrays_near(Call *call, const Array *array, Array ***held) {
    enum { ELEMENTS_PER_HANDLE = 64, MOST_HANDLES = 1024 };
    size_t most = (size_t)MINIMUM(array_elements(array) / ELEMENTS_PER_HANDLE, MOST_HANDLES), count;
    const Binding *newest = handle_newest(call, &array_handles, most, &count);
    *held = call_scratch(call, (count + 1) * sizeof(Array *));
    if (call->error) return 0;
    for (size_t i = 0; i < count; i++) (*held)[i] = newest[i].object;
    return (int)count;
}
