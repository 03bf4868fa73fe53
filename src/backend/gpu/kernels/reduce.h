// The kernel around an emitted program that is reduced, as inner x length x outer, to
// inner x parts x outer.
//
// A group's threads form a block of `across` by `along` by whatever is left, so that any shape
// fills it. A thread's lanes lie along the inner dimension if ACROSS, and along the length if not.
#include "backend/kernels/support/reducers.h"

#define TOTALS (ACROSS ? WIDTH : 1)
#define STEP (ACROSS ? 1 : WIDTH)

typedef struct {
    T value;
#if REDUCER_HAS_POSITIONS
    uint32_t position;
#endif
} Total;

INLINE Total merge(Total a, Total b) {
#if REDUCER_HAS_POSITIONS
    return WINS(a.value, a.position, b.value, b.position) ? b : a;
#else
    a.value = COMBINE(TYPE, a.value, b.value);
    return a;
#endif
}

// Merges in `count` elements from the linear position `i`, which is `k` along the length. `earlier`
// holds the positions of the elements where they are themselves partial results.
INLINE void take(Total *totals, GLOBAL const uint32_t *earlier, INDEX i, INDEX k, int count,
                 PARAMETERS) {
    T lanes[WIDTH];
    compute(i, count, lanes, ARGUMENTS);
    EACH_LANE
        if (lane < count) {
            Total next;
            next.value = lanes[lane];
#if REDUCER_HAS_POSITIONS
            next.position = earlier ? earlier[i + lane] : (uint32_t)(ACROSS ? k : k + lane);
#endif
            totals[ACROSS ? lane : 0] = merge(totals[ACROSS ? lane : 0], next);
        }
}

ENTRY void run(GLOBAL T *values, GLOBAL uint32_t *positions, GLOBAL const uint32_t *earlier,
               INDEX inner, INDEX length, INDEX outer, INDEX part, INDEX parts, int across,
               int along, PARAMETERS) {
    SHARED Total shared[TOTALS][GROUP_SIZE];
    int thread = (int)LOCAL_ID, row = thread / across % along;
    INDEX group = (INDEX)GROUP_ID, strips = (inner + across * TOTALS - 1) / (across * TOTALS);
    INDEX x = (group % strips * across + thread % across) * TOTALS, piece = group / strips % parts;
    INDEX z = group / strips / parts * (GROUP_SIZE / across / along) + thread / across / along;
    bool active = x < inner && z < outer;
    INDEX end = !active ? 0 : piece + 1 < parts ? (piece + 1) * part : length;

    Total totals[TOTALS];
    UNROLL for (int t = 0; t < TOTALS; t++) {
#if IS_COMPLEX
        totals[t].value = MAKE_COMPLEX(IDENTITY, 0);
#else
        totals[t].value = IDENTITY;
#endif
#if REDUCER_HAS_POSITIONS
        totals[t].position = NO_POSITION;
#endif
    }
    INDEX k = piece * part + row * STEP, first = active ? x + inner * length * z : 0;
#if IS_SHORT_PROGRAM
    UNROLL_BY_FOUR // with one load in flight for each thread, a GPU's memory is mostly idle
#endif
        for (; k <= end - STEP; k += along * STEP) {
        take(totals, earlier, first + inner * k, k, WIDTH, ARGUMENTS);
    }
#if HAS_REMAINDER && !ACROSS
    ROLLED for (; k < end; k++) take(totals, earlier, first + k, k, 1, ARGUMENTS);
#endif

    UNROLL for (int t = 0; t < TOTALS; t++) shared[t][thread] = totals[t];
    for (int rows = along / 2; rows > 0; rows /= 2) {
        BARRIER;
        UNROLL for (int t = 0; t < TOTALS; t++) {
            if (row < rows)
                shared[t][thread] = merge(shared[t][thread], shared[t][thread + rows * across]);
        }
    }
    UNROLL for (int t = 0; t < TOTALS; t++) {
        if (!active || row) continue;
        Total total = shared[t][thread];
        INDEX place = x + t + inner * (piece + parts * z);
        values[place] = total.value;
#if REDUCER_HAS_POSITIONS
        positions[place] = parts == 1 && total.position == NO_POSITION ? 0 : total.position;
#endif
    }
}
