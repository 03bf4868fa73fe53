// A stable merge sort of a tile in shared memory. With TYPE, this is a template, for keys of the
// type KEY that each carry a tag.
#include "backend/gpu/kernels/group.h"

#ifndef TYPE

#define SORT_SHARE 8
#define SORT_TILE 2048 // a share for each thread

// Where the k-th item lies. The gaps spread the threads' shares over the banks.
#define SPREAD(k) ((k) + ((k) >> 5))
#define SORT_ROOM (SPREAD(SORT_TILE) + 1)

#else

// Sorts each run of `span` items, a power of two, as far as its first `kept`. All threads call it.
INLINE void sort_tile(IN_SHARED KEY *keys, IN_SHARED uint16_t *tags, int span, int kept) {
    const int thread = (int)LOCAL_ID;
    int own = thread * SORT_SHARE;
    KEY key[SORT_SHARE];
    uint16_t tag[SORT_SHARE];
    BARRIER;
    EACH (k, SORT_SHARE) key[k] = keys[SPREAD(own) + k], tag[k] = tags[SPREAD(own) + k];
    // Odd-even transposition, which is stable.
    EACH (round, SORT_SHARE) {
        UNROLL for (int k = 1 + round % 2; k < SORT_SHARE; k += 2) {
            const KEY a = key[k - 1], b = key[k];
            const uint16_t a_tag = tag[k - 1], b_tag = tag[k];
            const bool swaps = (k & (span - 1)) && b < a;
            key[k - 1] = swaps ? b : a, tag[k - 1] = swaps ? b_tag : a_tag;
            key[k] = swaps ? a : b, tag[k] = swaps ? a_tag : b_tag;
        }
    }
    EACH (k, SORT_SHARE) keys[SPREAD(own) + k] = key[k], tags[SPREAD(own) + k] = tag[k];

    // Each thread finds its place on the merge path of two runs (Odeh and others, 2012). Those that
    // have work are neighbours, so the warps fall idle as the runs are cut short.
    kept = (kept + SORT_SHARE - 1) / SORT_SHARE * SORT_SHARE;
    int run = SORT_SHARE;
    do {
        BARRIER;
        const int held = at_most(run, kept), threads = at_most(2 * run, kept) / SORT_SHARE;
        const int first = thread / threads * 2 * run, rank = thread % threads * SORT_SHARE;
        const bool active = run < span && first < SORT_TILE;
        if (active) {
            int low = rank < held ? 0 : rank - held, high = at_most(rank, held);
            while (low < high) {
                const int middle = (low + high) >> 1;
                if (keys[SPREAD(first + middle)] <= keys[SPREAD(first + run + rank - 1 - middle)])
                    low = middle + 1;
                else high = middle;
            }
            int a = first + low, b = first + run + rank - low;
            KEY a_key = keys[SPREAD(a)], b_key = keys[SPREAD(b)];
            EACH (k, SORT_SHARE) {
                const bool takes_a =
                    b == first + run + held || (a < first + held && a_key <= b_key);
                const int taken = takes_a ? a : b;
                const KEY next = keys[SPREAD(taken + 1)];
                key[k] = takes_a ? a_key : b_key, tag[k] = tags[SPREAD(taken)];
                a += takes_a, a_key = takes_a ? next : a_key;
                b += !takes_a, b_key = takes_a ? b_key : next;
            }
        }
        BARRIER;
        own = first + rank;
        if (active) {
            EACH (k, SORT_SHARE) keys[SPREAD(own) + k] = key[k], tags[SPREAD(own) + k] = tag[k];
        }
        run *= 2;
    } while (run < span);
    BARRIER;
}

#endif
