// The kernel around an emitted program that is reduced, as inner x length x outer, to
// inner x parts x outer.
//
// A group's threads form a block of `across` by `along` by whatever is left, so that any shape
// fills it. A thread's lanes lie along the inner dimension if ACROSS, and along the length if not.

#define TOTALS (ACROSS ? WIDTH : 1)
#define STEP (ACROSS ? 1 : WIDTH)

// A thread's totals go through shared memory together where they fit 16 KiB, and otherwise in
// turns. One turn takes at most the 32 KiB that every device has.
#define AT_ONCE (sizeof(Total_0) * TOTALS * GROUP_SIZE <= 16384 ? TOTALS : 1)

#define VALUES_PARAMETER(field, type, reducer) GLOBAL ELEMENT_OF(type) * field,
#define STORE_FOLD(field, type, reducer) field[place] = total.field;

// Merges in `count` elements from the linear position `i`, which is `k` along the length. `earlier`
// holds the positions of the elements where they are themselves partial results.
INLINE void take(Total_0 *totals, GLOBAL const uint32_t *earlier, INDEX i, INDEX k, int count,
                 PARAMETERS) {
    Total_0 lanes[WIDTH];
    compute_0(i, count, lanes, ARGUMENTS);
    EACH_LANE
        if (lane < count) {
            Total_0 next = lanes[lane];
#if REDUCER_HAS_POSITIONS
            next.position = earlier ? earlier[i + lane] : (uint32_t)(ACROSS ? k : k + lane);
#endif
            totals[ACROSS ? lane : 0] = merge_0(totals[ACROSS ? lane : 0], next);
        }
}

ENTRY void run(FOLDS(VALUES_PARAMETER) GLOBAL uint32_t *positions, GLOBAL const uint32_t *earlier,
               INDEX inner, INDEX length, INDEX outer, INDEX part, INDEX parts, int across,
               int along, PARAMETERS) {
    SHARED Total_0 shared[AT_ONCE * GROUP_SIZE];
    int thread = (int)LOCAL_ID, row = thread / across % along;
    INDEX group = (INDEX)GROUP_ID, strips = (inner + across * TOTALS - 1) / (across * TOTALS);
    INDEX x = (group % strips * across + thread % across) * TOTALS, piece = group / strips % parts;
    INDEX z = group / strips / parts * (GROUP_SIZE / across / along) + thread / across / along;
    bool active = x < inner && z < outer;
    INDEX end = !active ? 0 : piece + 1 < parts ? (piece + 1) * part : length;

    Total_0 totals[TOTALS];
    UNROLL for (int t = 0; t < TOTALS; t++) totals[t] = identity_0();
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

    UNROLL for (int turn = 0; turn < TOTALS; turn += AT_ONCE) {
        if (turn) BARRIER;
        merge_rows_0(shared, totals + turn, AT_ONCE, row, across, along);
        UNROLL for (int t = 0; t < AT_ONCE; t++) {
            if (!active || row) continue;
            Total_0 total = shared[t * GROUP_SIZE + thread];
            INDEX place = x + turn + t + inner * (piece + parts * z);
            FOLDS(STORE_FOLD)
#if REDUCER_HAS_POSITIONS
            positions[place] = parts == 1 && total.position == NO_POSITION ? 0 : total.position;
#endif
        }
    }
}
