// Looks up a strip at each point.
// Types: u8 u16
#include "backend/cpu/kernels/strip.h"

#ifndef TYPE

OVERRIDE_LAUNCH { return in_strips(launch, LONG_STRIP); }

#else

OVERRIDE_ELEMENT {
    dim_t first = x * STRIP_OF(LONG_STRIP);
    int count = strip_count(STRIP_OF(LONG_STRIP), first, p->pixels);
    FETCH(T, out + first, table, in + first, 0, count);
}

#endif
