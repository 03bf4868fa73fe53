// The polynomials that jump ahead in the twister's sequence.
#include "backend/gpu/twister_jump.h"

#include <pthread.h>
#include <string.h>

enum { DEGREE = 11213, WORDS = JUMP_WORDS };

static JumpPolynomial jumps[JUMP_LEVELS];

static uint32_t term(const uint32_t *words, int power) {
    return words[power / 32] >> power % 32 & 1;
}

static void add_term(uint32_t *words, int power) { words[power / 32] ^= 1U << power % 32; }

// to += from * x^power, where `from` has WORDS words and `to` has room.
static void add_shifted(uint32_t *restrict to, const uint32_t *restrict from, int power) {
    int bits = power % 32;
    to += power / 32;
    to[0] ^= from[0] << bits;
    for (int i = 1; i < WORDS; i++) to[i] ^= from[i] << bits | from[i - 1] >> 1 >> (31 - bits);
    to[WORDS] ^= from[WORDS - 1] >> 1 >> (31 - bits);
}

// By the Berlekamp-Massey algorithm, from one bit of each word. The polynomial is irreducible, so
// any sequence but zeros has it.
static JumpPolynomial characteristic_polynomial(void) {
    uint32_t state[TWISTER_WORDS], newest[WORDS] = {0};
    uint32_t connection[2 * WORDS + 1] = {1}, previous[WORDS] = {1}, kept[WORDS];
    for (uint32_t i = 0; i < TWISTER_WORDS; i++) state[i] = (i + 1) * PHILOX_STEP_0;
    for (int n = 0, length = 0, gap = 1; n < 2 * DEGREE; n++, gap++) {
        uint32_t *oldest = state + n % TWISTER_WORDS, sum = 0;
        *oldest = twist(*oldest, state[(n + 1) % TWISTER_WORDS],
                        state[(n + TWISTER_PICK) % TWISTER_WORDS]);
        for (int i = WORDS - 1; i > 0; i--) newest[i] = newest[i] << 1 | newest[i - 1] >> 31;
        newest[0] = newest[0] << 1 | (*oldest & 1);
        for (int i = 0; i < WORDS; i++) sum ^= connection[i] & newest[i];
        if (!__builtin_parity(sum)) continue;
        memcpy(kept, connection, sizeof kept);
        add_shifted(connection, previous, gap);
        if (2 * length > n) continue;
        memcpy(previous, kept, sizeof kept);
        length = n + 1 - length;
        gap = 0;
    }
    JumpPolynomial reversed = {0};
    for (int i = 0; i <= DEGREE; i++) {
        if (term(connection, i)) add_term(reversed.words, DEGREE - i);
    }
    return reversed;
}

static void square_repeatedly(void) {
    JumpPolynomial modulus = characteristic_polynomial();
    add_term(jumps[0].words, 1);
    for (int level = 1; level < JUMP_LEVELS; level++) {
        uint32_t square[2 * WORDS + 1] = {0};
        for (int i = 0; i < DEGREE; i++) {
            if (term(jumps[level - 1].words, i)) add_term(square, 2 * i);
        }
        for (int i = 2 * DEGREE - 2; i >= DEGREE; i--) {
            if (term(square, i)) add_shifted(square, modulus.words, i - DEGREE);
        }
        memcpy(jumps[level].words, square, sizeof jumps[level]);
    }
}

const JumpPolynomial *jump_polynomials(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, square_repeatedly);
    return jumps;
}
