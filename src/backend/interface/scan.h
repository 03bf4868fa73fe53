// The scan primitive. See backend.h for the rules of primitives.
#pragma once

#include "backend/common/array/array.h"
#include "backend/interface/backend.h"

// The arrays are stored and contiguous, and hold inner x length x outer elements.
typedef struct {
    Reducer reducer; // not ARGMIN or ARGMAX
    bool inclusive;
    dim_t inner, length, outer; // the totals run along the middle one
    Array *out, *in;            // of one type, of 32 bits or more
    Array *heads;               // null, or bytes: 1 where the total starts afresh, else 0
} Scan;

void backend_scan(Call *call, const Scan *scan);
