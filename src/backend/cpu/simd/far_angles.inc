// Payne and Hanek's reduction, for f32 angles of at least 2^22.
#include "backend/cpu/simd/loops.h"
#include "backend/cpu/simd/vector.h"

// x modulo a whole turn, which is 2^64. Of the bits of 1 / (4 pi), those before a window of 96 only
// add whole turns, and those after it nothing.
INLINE uint64_t turn_of(uint32_t x) {
    static const uint32_t bits[] = {0x145F306D, 0xC9C882A5, 0x3F84EAFA, 0x3EA69BB8, 0x1B6C52B3, 0x27887208, 0x3FCA2C75};
    uint32_t significand = (x & 0x7FFFFF) | 0x800000, place = (x >> 23 & 0xFF) - (127 + 22);
    uint32_t shift = place % 32, pairs[5], words[4];
    UNROLLED for (int k = 0; k < 5; k++) pairs[k] = place & 64 ? bits[k + 2] : bits[k];
    UNROLLED for (int k = 0; k < 4; k++) words[k] = place & 32 ? pairs[k + 1] : pairs[k];
    UNROLLED for (int k = 0; k < 3; k++) words[k] = words[k] << shift | words[k + 1] >> 1 >> (31 - shift);
    return ((uint64_t)(significand * words[0]) << 32) + (uint64_t)significand * words[1] +
           ((uint64_t)significand * words[2] >> 32);
}

// The angle less the nearest multiple of a turn over 2^halvings, and whether that is an odd one.
INLINE uint32_t angle_left(uint64_t turn, int halvings) {
    uint64_t left = turn << halvings;
    double whole = (double)(int32_t)(left >> 32) * 0x1p31 + (int32_t)((uint32_t)left >> 1);
    union { float value; uint32_t bits; } angle = {(float)(whole * (M_PI * 0x1p-62 / (1 << halvings)))};
    return angle.bits;
}

INLINE uint32_t is_odd(uint64_t turn, int halvings) {
    return ((uint32_t)(turn >> 32) + (1U << (31 - halvings))) >> (32 - halvings) & 1;
}

INLINE uint32_t sine_angle(uint64_t turn) { return angle_left(turn, 1) ^ is_odd(turn, 1) << 31; }

typedef uint32_t __attribute__((may_alias)) AngleBits;

#define FAR_ANGLE(name, value) \
    static void far_##name(const void *restrict from, void *restrict to, unsigned lanes) { \
        enum { LANES = VECTOR_BYTES / sizeof(float) }; \
        const AngleBits *x = from; \
        AngleBits *y = to; \
        VECTOR_LOOP for (unsigned i = 0; i < LANES; i++) { \
            uint64_t turn = turn_of(x[i]); \
            uint32_t sign __attribute__((unused)) = x[i] & 1U << 31, kept = (lanes >> i & 1) - 1; \
            y[i] = ((value) & ~kept) | (y[i] & kept); \
        } \
    }

FAR_ANGLE(sine, sine_angle(turn) ^ sign)
FAR_ANGLE(cosine, sine_angle(turn + ((uint64_t)1 << 62)))
FAR_ANGLE(tangent, angle_left(turn, 2) ^ sign)
FAR_ANGLE(quadrant, is_odd(turn, 2))

#define FAR(name) far_##name
