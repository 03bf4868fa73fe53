// Template: the Fold for REDUCER on TYPE, with totals of the type TOTAL.

#define FOLD(name) JOIN(NAME(name), REDUCER)
#define A ELEMENT_OF(TOTAL)

#if IS_COMPLEX
#define WIDEN(x) make_c64((x).real, (x).imag)
#define NARROW(x) MAKE_COMPLEX((PART)(x).real, (PART)(x).imag)
#define START make_c64(IDENTITY, 0)
#else
#define WIDEN(x) (A)(x)
#define NARROW(x) (T)(x)
#define START ((A)IDENTITY)
#endif

static void FOLD(start)(Totals totals, dim_t count) {
    for (dim_t i = 0; i < count; i++) ((A *)totals.values)[i] = START;
#if REDUCER_HAS_POSITIONS
    for (dim_t i = 0; i < count; i++) totals.positions[i] = NO_POSITION;
#endif
}

// Keeps several totals side by side, which lets the compiler use vectors and hides their latency.
INLINE A FOLD(row)(const T *in, dim_t width) {
    enum { LANES = 128 / sizeof(A) };
    A total = START;
    dim_t x = 0;
    if (width >= LANES) {
        A lanes[LANES];
        for (int i = 0; i < LANES; i++) lanes[i] = START;
        for (; x + LANES <= width; x += LANES) {
            __builtin_prefetch(in + x + PREFETCH_BYTES / sizeof(T));
            VECTOR_LOOP for (int i = 0; i < LANES; i++) {
                lanes[i] = COMBINE(TOTAL, lanes[i], WIDEN(in[x + i]));
            }
        }
#pragma GCC unroll 8
        for (int half = LANES / 2; half > 0; half /= 2) {
            VECTOR_LOOP for (int i = 0; i < half; i++) {
                lanes[i] = COMBINE(TOTAL, lanes[i], lanes[i + half]);
            }
        }
        total = lanes[0];
    }
    for (; x < width; x++) total = COMBINE(TOTAL, total, WIDEN(in[x]));
    return total;
}

#if REDUCER_HAS_POSITIONS

// Finds the extreme of each chunk at full speed, and searches only the chunk that won.
static void FOLD(along)(Totals totals, const void *elements, dim_t width, dim_t rows, dim_t pitch,
                        dim_t first) {
    enum { CHUNK = 1024 };
    A *values = totals.values;
    for (dim_t y = 0; y < rows; y++) {
        const T *in = (const T *)elements + y * pitch;
        A best = START;
        dim_t winner = 0;
        for (dim_t x = 0; x < width; x += CHUNK) {
            A extreme = FOLD(row)(in + x, MINIMUM(CHUNK, width - x));
            if (WINS(best, winner, extreme, x)) best = extreme, winner = x;
        }
        // Where nothing beat the starting value, any chunk may be the one that holds it.
        dim_t begin = best == START ? 0 : winner;
        dim_t end = best == START ? width : MINIMUM(winner + CHUNK, width);
#if REDUCER_IS(ARGMIN)
        dim_t x = end - 1;
        while (x >= begin && in[x] != best) x--;
#else
        dim_t x = begin;
        while (x < end && in[x] != best) x++;
#endif
        if (x >= begin && x < end && WINS(values[y], totals.positions[y], best, first + x)) {
            values[y] = in[x];
            totals.positions[y] = (uint32_t)(first + x);
        }
    }
}

INLINE void FOLD(offer)(A *value, uint32_t *position, A other, uint32_t other_position) {
    bool wins = WINS(*value, *position, other, other_position);
    *value = wins ? other : *value;
    *position = wins ? other_position : *position;
}

static void FOLD(across)(Totals totals, const void *elements, dim_t width, dim_t rows, dim_t pitch,
                         dim_t first) {
    const T *in = elements;
    for (dim_t y = 0; y < rows; y++, in += pitch) {
        INDEPENDENT for (dim_t x = 0; x < width; x++) {
            FOLD(offer)((A *)totals.values + x, totals.positions + x, in[x], (uint32_t)(first + y));
        }
    }
}

static void FOLD(merge)(Totals totals, Totals others, dim_t count) {
    for (dim_t i = 0; i < count; i++) {
        FOLD(offer)
        ((A *)totals.values + i, totals.positions + i, ((A *)others.values)[i],
         others.positions[i]);
    }
}

#else

// Folds STREAMS rows side by side, each into a total: memory serves several streams faster than
// one.
static void FOLD(streams)(A *totals, dim_t total_step, const T *in, dim_t apart, dim_t width) {
    enum { LANES = 64 / sizeof(A) };
    A lanes[STREAMS][LANES];
    for (int s = 0; s < STREAMS; s++) {
        for (int i = 0; i < LANES; i++) lanes[s][i] = START;
    }
    dim_t whole = width - width % LANES;
    for (dim_t x = 0; x < whole; x += LANES) {
#pragma GCC unroll 4
        for (int s = 0; s < STREAMS; s++) {
            VECTOR_LOOP for (int i = 0; i < LANES; i++) {
                lanes[s][i] = COMBINE(TOTAL, lanes[s][i], WIDEN(in[s * apart + x + i]));
            }
        }
    }
    for (int s = 0; s < STREAMS; s++, in += apart, totals += total_step) {
        A total = *totals;
        for (int i = 0; i < LANES; i++) total = COMBINE(TOTAL, total, lanes[s][i]);
        for (dim_t x = whole; x < width; x++) total = COMBINE(TOTAL, total, WIDEN(in[x]));
        *totals = total;
    }
}

static void FOLD(along)(Totals totals, const void *elements, dim_t width, dim_t rows, dim_t pitch,
                        dim_t first) {
    A *values = totals.values;
    const T *in = elements;
    dim_t bytes = width * (dim_t)sizeof(T), share = bytes >= LONG_ROW_BYTES ? rows / STREAMS : 0;
    for (dim_t y = 0; y < share; y++)
        FOLD(streams)(values + y, share, in + y * pitch, share * pitch, width);
    for (dim_t y = share * STREAMS; y < rows; y++) {
        dim_t part = bytes >= STREAMS * LONG_ROW_BYTES ? width / STREAMS : 0, done = STREAMS * part;
        if (part) FOLD(streams)(values + y, 0, in + y * pitch, part, part);
        A total = FOLD(row)(in + y * pitch + done, width - done);
        values[y] = COMBINE(TOTAL, values[y], total);
    }
}

// Four rows at a time, in their order, to load and store the totals less often.
static void FOLD(across)(Totals totals, const void *elements, dim_t width, dim_t rows, dim_t pitch,
                         dim_t first) {
    A *values = totals.values;
    const T *in = elements;
    for (; rows >= 4; rows -= 4, in += 4 * pitch) {
        INDEPENDENT for (dim_t x = 0; x < width; x++) {
            A total = values[x];
            for (int y = 0; y < 4; y++) total = COMBINE(TOTAL, total, WIDEN(in[x + y * pitch]));
            values[x] = total;
        }
    }
    for (; rows > 0; rows--, in += pitch) {
        INDEPENDENT for (dim_t x = 0; x < width; x++) {
            values[x] = COMBINE(TOTAL, values[x], WIDEN(in[x]));
        }
    }
}

static void FOLD(merge)(Totals totals, Totals others, dim_t count) {
    A *values = totals.values;
    INDEPENDENT for (dim_t i = 0; i < count; i++) {
        values[i] = COMBINE(TOTAL, values[i], ((A *)others.values)[i]);
    }
}

static void FOLD(merge_block)(void *total, const void *block) {
    A lanes[BLOCK];
    memcpy(lanes, block, sizeof lanes);
#pragma GCC unroll 8
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        VECTOR_LOOP for (int i = 0; i < half; i++) lanes[i] =
            COMBINE(TOTAL, lanes[i], lanes[i + half]);
    }
    *(A *)total = COMBINE(TOTAL, *(A *)total, lanes[0]);
}

#endif

static void FOLD(finish)(void *values, uint32_t *positions, Totals totals, dim_t count) {
    INDEPENDENT for (dim_t i = 0; i < count; i++)((T *)values)[i] = NARROW(((A *)totals.values)[i]);
#if REDUCER_HAS_POSITIONS
    for (dim_t i = 0; i < count; i++) {
        positions[i] = totals.positions[i] == NO_POSITION ? 0 : totals.positions[i];
    }
#endif
}

static const Fold FOLD(fold) = {
    sizeof(A),
    FOLD(start),
    FOLD(along),
    FOLD(across),
    FOLD(merge),
#if !REDUCER_HAS_POSITIONS
    FOLD(merge_block),
#endif
    .finish = FOLD(finish),
};

#undef WIDEN
#undef NARROW
#undef START
#undef REDUCER
