// Takes eight flags at a time: they choose a vector of places, and a count.
// Types: u8
#include "backend/cpu/launch.h"

#ifndef TYPE

// The places of the set bits of a byte, in four bits each.
#define PLACE(m, bit) (((m) >> (bit)&1U) * (bit) << 4 * __builtin_popcount((m) % (1 << (bit))))
#define PLACES(m)                                                                                  \
    PLACE(m, 1) | PLACE(m, 2) | PLACE(m, 3) | PLACE(m, 4) | PLACE(m, 5) | PLACE(m, 6) | PLACE(m, 7)
#define PLACES_4(m) PLACES(m), PLACES((m) + 1), PLACES((m) + 2), PLACES((m) + 3)
#define PLACES_16(m) PLACES_4(m), PLACES_4((m) + 4), PLACES_4((m) + 8), PLACES_4((m) + 12)
#define PLACES_64(m) PLACES_16(m), PLACES_16((m) + 16), PLACES_16((m) + 32), PLACES_16((m) + 48)

OVERRIDE_LAUNCH { return true; }

#else

OVERRIDE_ELEMENT {
    dim_t next = i ? ends[i - 1] : 0, end = ends[i];
    dim_t k = i * p->block;
    typedef uint32_t Octet __attribute__((vector_size(32), aligned(4)));
    static const uint32_t places[256] = {PLACES_64(0), PLACES_64(64), PLACES_64(128),
                                         PLACES_64(192)};
    const uint64_t ones = 0x0101010101010101;
    for (uint64_t eight; next < end && k + 8 <= p->length; k += 8) {
        __builtin_memcpy(&eight, flags + k, sizeof eight);
        if (next + 8 > end && !eight) continue;
        eight = (eight | ((eight & 0x7F * ones) + 0x7F * ones)) >> 7 & ones;
        uint32_t chosen = places[eight * 0x0102040810204080 >> 56], count = eight * ones >> 56;
        if (next + 8 <= end) {
            Octet spread = chosen >> (Octet){0, 4, 8, 12, 16, 20, 24, 28} & 7;
            *(Octet *)(positions + next) = spread + (uint32_t)k;
        } else {
            for (; count; count--, chosen >>= 4) positions[next++] = (uint32_t)k + (chosen & 7);
        }
        next += count;
    }
    NAME(list)(positions, flags, k, next, end);
}

#endif
