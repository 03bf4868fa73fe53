// The handles by which the user holds arrays.
#include "backend/common/array/handles.h"

#include "backend/common/array/array.h"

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
