// Computing results over inputs that end with them, which spares fetching the outputs' memory.
#pragma once

#include "backend/common/expression/compile.h"
#include "backend/common/expression/walk.h"
#include "backend/interface/tuning.h"

static inline bool overwrite_would_pay(const Array *root) {
    return backend_tuning.overwrite_bytes && array_bytes(root) >= backend_tuning.overwrite_bytes;
}

// Gives outputs of a compiled pass the buffers of inputs that only its roots hold. If any gets one,
// all roots are claimed until overwrite_end. Both need the graph's lock.
void overwrite_claim(Pass *pass, const Survey *own);
void overwrite_end(const Pass *pass);

// Whether the claimed pass has reductions in it. The list of deferred ones still leads to those,
// while their inputs are overwritten. It needs the graph's lock.
bool overwrite_has_reductions(void);

// For a thread that needs an array which another has claimed.
void overwrite_wait(void);
