// The Mersenne twister in one group: each thread makes one word of a run, in a shared ring.
#include "backend/kernels/random/generators.h"

#define RING 1024

ENTRY void run(GLOBAL uint32_t *state, GLOBAL uint32_t *words, dim_t count) {
    SHARED uint32_t ring[RING];
    int thread = (int)LOCAL_ID;
    for (int k = thread; k < TWISTER_WORDS; k += GROUP_SIZE) ring[k] = state[k];
    for (dim_t done = 0; done < count; done += GROUP_SIZE) {
        BARRIER;
        int k = (int)(done % RING) + thread;
        uint32_t word =
            twist(ring[k % RING], ring[(k + 1) % RING], ring[(k + TWISTER_PICK) % RING]);
        ring[(k + TWISTER_WORDS) % RING] = word;
        word ^= temper(ring[(k + TWISTER_PICK - 1) % RING]);
        if (done + thread < count) words[done + thread] = word;
    }
    BARRIER;
    for (int k = thread; k < TWISTER_WORDS; k += GROUP_SIZE) state[k] = ring[(count + k) % RING];
}
