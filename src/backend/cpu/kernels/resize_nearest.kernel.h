// Gathers a strip at each point.
// Types: u8 u16 u32 u64 c64
#include "backend/cpu/kernels/strip.h"

#ifndef TYPE

OVERRIDE_LAUNCH { return in_strips(launch, LONG_STRIP); }

#else

OVERRIDE_ELEMENT {
    dim_t first = x * STRIP_OF(LONG_STRIP), rows = p->out_dims.n[0];
    int count = strip_count(STRIP_OF(LONG_STRIP), first, rows);
    in += OFFSET(p->in.strides, 0, places[rows + y], z, w);
    out += packed_offset(p->out_dims, first, y, z, w);
    FETCH(T, out, in, places + first, 0, count);
}

#endif
