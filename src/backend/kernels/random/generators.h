// The random generators: Philox 4x32-10 and Threefry 2x32-16 (Salmon, Moraes, Dror and Shaw, 2011),
// and MTGP32 (Saito and Matsumoto, 2013) with its first parameter set for the exponent 11213.
#ifndef KERNELS_GENERATORS_H
#define KERNELS_GENERATORS_H

#include "backend/kernels/support/element.h"

// ArrayFire's GPU kernels write the values from one draw of 128 bits this far apart, and its CPU
// backend imitates that for uniform Philox numbers alone. The streams here follow suit.
#define GPU_LANES 256
#define NATIVE_LANES (IS_DEVICE ? GPU_LANES : 1)

#define PHILOX_ROUNDS 10
#define PHILOX_FACTOR_0 0xD2511F53U
#define PHILOX_FACTOR_1 0xCD9E8D57U
#define PHILOX_STEP_0 0x9E3779B9U
#define PHILOX_STEP_1 0xBB67AE85U

// Turns a counter of four words into random ones.
INLINE void philox(uint32_t *words, uint32_t key0, uint32_t key1) {
    for (int round = 0; round < PHILOX_ROUNDS; round++) {
        uint64_t low = (uint64_t)words[0] * PHILOX_FACTOR_0;
        uint64_t high = (uint64_t)words[2] * PHILOX_FACTOR_1;
        words[0] = (uint32_t)(high >> 32) ^ (words[1] ^ key0);
        words[1] = (uint32_t)high;
        words[2] = (uint32_t)(low >> 32) ^ (words[3] ^ key1);
        words[3] = (uint32_t)low;
        key0 += PHILOX_STEP_0;
        key1 += PHILOX_STEP_1;
    }
}

#if HAS_DOUBLE
// The nearest double to a 64-bit number. Unlike a cast, this vectorises: each half becomes the
// fraction of a power of two, which is then taken away.
INLINE double double_of_word(uint64_t word) {
    union {
        uint64_t bits;
        double value;
    } high = {word >> 32 | (uint64_t)0x453 << 52},
      low = {(word & 0xFFFFFFFFU) | (uint64_t)0x433 << 52};
    return high.value - (0x1p84 + 0x1p52) + low.value;
}
#endif

// Gives two words.
INLINE void threefry(uint32_t *words, uint64_t counter, uint64_t seed) {
    const int turns[8] = {13, 15, 26, 6, 17, 29, 16, 24};
    uint32_t keys[3] = {(uint32_t)seed, (uint32_t)(seed >> 32), 0x1BD11BDAU};
    keys[2] ^= keys[0] ^ keys[1];
    uint32_t a = (uint32_t)counter + keys[0], b = (uint32_t)(counter >> 32) + keys[1];
    for (int round = 1; round <= 16; round++) {
        int turn = turns[(round - 1) % 8];
        a += b;
        b = ROTATE_LEFT(b, turn) ^ a;
        if (round % 4) continue;
        a += keys[round / 4 % 3];
        b += keys[(round / 4 + 1) % 3] + (uint32_t)(round / 4);
    }
    words[0] = a;
    words[1] = b;
}

// The twister's state is the last TWISTER_WORDS of a sequence x. With x[0] the oldest, the next is
// twist(x[0], x[1], x[TWISTER_PICK]), and its output is that xor temper(x[TWISTER_PICK - 1]).
#define TWISTER_WORDS 351
#define TWISTER_PICK 88

// The sum, without carries, of the rows that the low four bits choose.
INLINE uint32_t rows_chosen(uint32_t bits, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    return (-(bits & 1) & a) ^ (-(bits >> 1 & 1) & b) ^ (-(bits >> 2 & 1) & c) ^
           (-(bits >> 3 & 1) & d);
}

INLINE uint32_t twister_matrix(uint32_t bits) {
    return rows_chosen(bits, 2879706668U, 3137826695U, 570425344U, 38330U);
}

INLINE uint32_t twist(uint32_t oldest, uint32_t second, uint32_t picked) {
    uint32_t x = (oldest & 0xFFF80000U) ^ second, y = x ^ x << 19 ^ picked >> 5;
    return y ^ twister_matrix(y);
}

INLINE uint32_t temper(uint32_t word) {
    word ^= word >> 16;
    return rows_chosen(word ^ word >> 8, 101711872U, 634912768U, 673972224U, 855825920U);
}

#endif
