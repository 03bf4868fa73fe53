// Payne and Hanek's reduction, for f32 angles of at least 2^22.
#include "backend/cpu/simd/loops.h"
#include "backend/cpu/simd/vector.h"

// Word k + place / 32 of the bits of 1 / (4 pi), by selects, which are faster than a gather.
INLINE uint32_t word_of_turns(uint32_t place, int k) {
    static const uint32_t bits[] = {0x145F306D, 0xC9C882A5, 0x3F84EAFA, 0x3EA69BB8,
                                    0x1B6C52B3, 0x27887208, 0x3FCA2C75};
    uint32_t low = place & 64 ? bits[k + 2] : bits[k],
             high = place & 64 ? bits[k + 3] : bits[k + 1];
    return place & 32 ? high : low;
}

// The 32 of those bits that start at place + 32 k.
INLINE uint32_t window_of_turns(uint32_t place, int k) {
    return word_of_turns(place, k) << place % 32 |
           word_of_turns(place, k + 1) >> 1 >> (31 - place % 32);
}

// x modulo a whole turn, which is 2^64. The bits before a window of 96 only add whole turns, and
// those after it nothing.
INLINE uint64_t turn_of(uint32_t x) {
    uint32_t significand = (x & 0x7FFFFF) | 0x800000, place = (x >> 23 & 0xFF) - (127 + 22);
    return ((uint64_t)(significand * window_of_turns(place, 0)) << 32) +
           (uint64_t)significand * window_of_turns(place, 1) +
           ((uint64_t)significand * window_of_turns(place, 2) >> 32);
}

// The angle less the nearest multiple of a turn over 2^halvings, and whether that is an odd one.
INLINE uint32_t angle_left(uint64_t turn, int halvings) {
    uint64_t left = turn << halvings;
    double whole = (double)(int32_t)(left >> 32) * 0x1p31 + (int32_t)((uint32_t)left >> 1);
    union {
        float value;
        uint32_t bits;
    } angle = {(float)(whole * (M_PI * 0x1p-62 / (1 << halvings)))};
    return angle.bits;
}

INLINE uint32_t is_odd(uint64_t turn, int halvings) {
    return ((uint32_t)(turn >> 32) + (1U << (31 - halvings))) >> (32 - halvings) & 1;
}

INLINE uint32_t sine_angle(uint64_t turn) { return angle_left(turn, 1) ^ is_odd(turn, 1) << 31; }

typedef uint32_t __attribute__((may_alias)) AngleBits;

#define FAR_ANGLE(name, value)                                                                     \
    static void far_##name(const void *restrict from, void *restrict to, unsigned lanes) {         \
        enum { LANES = VECTOR_BYTES / sizeof(float) };                                             \
        const AngleBits *x = from;                                                                 \
        AngleBits *y = to;                                                                         \
        VECTOR_LOOP for (unsigned i = 0; i < LANES; i++) {                                         \
            uint64_t turn = turn_of(x[i]);                                                         \
            uint32_t sign __attribute__((unused)) = x[i] & 1U << 31, kept = (lanes >> i & 1) - 1;  \
            y[i] = ((value) & ~kept) | (y[i] & kept);                                              \
        }                                                                                          \
    }

FAR_ANGLE(sine, sine_angle(turn) ^ sign)
FAR_ANGLE(cosine, sine_angle(turn + ((uint64_t)1 << 62)))
FAR_ANGLE(tangent, angle_left(turn, 2) ^ sign)
FAR_ANGLE(quadrant, is_odd(turn, 2))

#define FAR(name) far_##name
