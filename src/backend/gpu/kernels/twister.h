// The Mersenne twister. A group makes one part of the sequence, each thread one word of a run, in a
// shared ring. The parts' states come from jumps: see twister_jump.h.
#include "backend/gpu/kernels/group.h"
#include "backend/kernels/random/generators.h"

#ifndef TYPE

typedef struct {
    dim_t count, part, parts;
} TwisterParameters;

#define TWISTER_DRAW 0
#define TWISTER_JUMP 1
#define JUMP_PIECES 44 // of a polynomial, each of FULL_GROUP terms

#else

#define RING 1024

// Adds the word that follows a state, which starts at the k-th, and gives its output.
INLINE uint32_t extend(IN_SHARED uint32_t *ring, uint32_t k) {
    uint32_t word = twist(ring[k % RING], ring[(k + 1) % RING], ring[(k + TWISTER_PICK) % RING]);
    ring[(k + TWISTER_WORDS) % RING] = word;
    return word ^ temper(ring[(k + TWISTER_PICK - 1) % RING]);
}

#define EACH_WORD(k) for (uint32_t k = thread; k < TWISTER_WORDS; k += GROUP_SIZE)

#if VARIANT == TWISTER_DRAW

// The last group leaves its state after all the others'. A group of any size will do.
#define OPERANDS(X) X(uint32_t, states) X(uint32_t, words)

RUN(TwisterParameters) {
    FIND_OPERANDS;
    SHARED uint32_t ring[RING];
    const dim_t group = (dim_t)GROUP_ID, count = within(p.count - group * p.part, 0, p.part);
    states += group * TWISTER_WORDS;
    words += group * p.part;
    EACH_WORD (k) ring[k] = states[k];
    dim_t done = 0;
    do {
        BARRIER;
        const uint32_t word = extend(ring, (uint32_t)done + thread);
        if (done + thread < count) words[done + thread] = word;
        done += GROUP_SIZE;
    } while (done < count);
    BARRIER;
    if (group + 1 < p.parts) return;
    EACH_WORD (k) states[TWISTER_WORDS + k] = ring[((uint32_t)count + k) % RING];
}

#else

// A group adds one piece's terms of one state's jump to the state that is `parts` further on.
#define OPERANDS(X) X(uint32_t, states) X(const uint32_t, polynomial)

RUN(TwisterParameters) {
    FIND_OPERANDS;
    SHARED uint32_t ring[RING];
    const uint32_t first = (uint32_t)GROUP_ID % JUMP_PIECES * GROUP_SIZE;
    states += (uint32_t)GROUP_ID / JUMP_PIECES * TWISTER_WORDS;
    EACH_WORD (k) ring[k] = states[k];
    uint32_t done = 0;
    do {
        BARRIER;
        extend(ring, done + thread);
        done += GROUP_SIZE;
    } while (done <= first);
    BARRIER;
    EACH_WORD (k) {
        uint32_t sum = 0;
        for (uint32_t term = first; term < first + GROUP_SIZE; term += 32) {
            for (uint32_t bits = polynomial[term / 32]; bits; bits &= bits - 1)
                sum ^= ring[(term + k + COUNT_BITS(~bits & (bits - 1))) % RING];
        }
        ATOMIC_XOR(states + p.parts * TWISTER_WORDS + k, sum);
    }
}

#endif
#endif
