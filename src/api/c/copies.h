// Copies that the user has not asked for, which the profiler points out.
#pragma once

#include "backend/common/diagnostics/profile.h"
#include "ops/core/layout.h"

static inline Array *copy_because(Call *call, Array *array, Cause cause) {
    PROFILE_COST(cause, array);
    return copy(call, array);
}
