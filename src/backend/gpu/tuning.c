// The GPU backends' tuning figures.
#include "backend/interface/tuning.h"

const Tuning backend_tuning = {
    // PoCL takes 1,024 bytes of arguments, of which a reduction needs 96 for itself and the
    // extents.
    .argument_bytes = 1024 - 96 - 32,
};
