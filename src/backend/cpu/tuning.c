// The CPU's tuning figures.
#include "backend/interface/tuning.h"

const Tuning backend_tuning = {
    .argument_bytes = 1 << 20,
    .overwrite_bytes = 128 << 10,
    .table_elements = 1 << 15,
};
