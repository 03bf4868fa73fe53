// Template: the Fold for REDUCER on TYPE, with totals of the type TOTAL.

#define FOLD(name) JOIN(NAME(name), REDUCER)
#define A ELEMENT_OF(TOTAL)

#if defined(__AVX2__) && IS_SINGLE && REDUCER_IS(SUM)
#define WIDENS_BY_HAND 1
#else
#define WIDENS_BY_HAND 0
#endif
#define LANES (int)(CACHE_LINE / sizeof(A))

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

// Folds LANES elements into as many totals.
INLINE void FOLD(step)(A *lanes, const T *in) {
#if WIDENS_BY_HAND
    NAME(add_widened)(lanes, in);
#elif IS_COMPLEX && REDUCER_IS(SUM)
    VECTOR_LOOP for (int i = 0; i < 2 * LANES; i++)((double *)lanes)[i] += ((const PART *)in)[i];
#else
    VECTOR_LOOP for (int i = 0; i < LANES; i++) lanes[i] = COMBINE(TOTAL, lanes[i], WIDEN(in[i]));
#endif
}

INLINE void FOLD(combine)(A *to, const A *a, const A *b, int count) {
    VECTOR_LOOP for (int i = 0; i < count; i++) to[i] = COMBINE(TOTAL, a[i], b[i]);
}

INLINE A FOLD(tree)(A *lanes, int count) {
#pragma GCC unroll 8
    for (int half = count / 2; half > 0; half /= 2) FOLD(combine)(lanes, lanes, lanes + half, half);
    return lanes[0];
}

// Starts a set of lanes for each of STREAMS streams that are `apart`, and folds into it a step of
// every `stride` elements up to `end`. That hides latency, and memory serves several streams faster
// than one.
INLINE void FOLD(sweep)(A (*lanes)[LANES], const T *in, dim_t apart, dim_t stride, dim_t end) {
    UNROLLED for (int s = 0; s < STREAMS; s++) {
        VECTOR_LOOP for (int i = 0; i < LANES; i++) lanes[s][i] = START;
    }
    for (dim_t x = 0; x < end; x += stride) {
        UNROLLED for (int s = 0; s < STREAMS; s++) FOLD(step)(lanes[s], in + s * apart + x);
    }
}

// The total of a row of at least LANES elements, whose whole steps are in the lanes.
INLINE A FOLD(close)(A *lanes, const T *in, dim_t width) {
#if REDUCER_IS(SUM) || REDUCER_IS(PRODUCT)
    A total = FOLD(tree)(lanes, LANES);
    const T *rest = in + (width & -LANES);
    UNROLLED for (int i = 0; i < LANES - 1; i++) {
        if (i < (width & (LANES - 1))) total = COMBINE(TOTAL, total, WIDEN(rest[i]));
    }
    return total;
#else
    FOLD(step)(lanes, in + width - LANES); // an extreme may meet an element twice
    return FOLD(tree)(lanes, LANES);
#endif
}

// The totals of STREAMS rows of at least LANES elements.
static void FOLD(rows)(A *totals, const T *in, dim_t apart, dim_t width) {
    A lanes[STREAMS][LANES];
    FOLD(sweep)(lanes, in, apart, LANES, width & -LANES);
    UNROLLED for (int s = 0; s < STREAMS; s++) {
        totals[s] = FOLD(close)(lanes[s], in + s * apart, width);
    }
}

// Up to LONGEST_GROUPED_ROW, the terms have the order that they have in `rows`.
static A FOLD(row)(const T *in, dim_t width) {
    if (width < LANES) {
        A total = START;
        for (dim_t x = 0; x < width; x++) total = COMBINE(TOTAL, total, WIDEN(in[x]));
        return total;
    }
    A lanes[STREAMS][LANES];
    dim_t part = width > LONGEST_GROUPED_ROW ? width / STREAMS & -LANES : 0;
    if (part * (dim_t)sizeof(T) >= STREAM_LEAST_BYTES) FOLD(sweep)(lanes, in, part, LANES, part);
    else FOLD(sweep)(lanes, in, LANES, (dim_t)STREAMS * LANES, STREAMS * part);
    UNROLLED for (int s = 1; s < STREAMS; s++) {
        if (part) FOLD(combine)(lanes[0], lanes[0], lanes[s], LANES);
    }
    for (dim_t x = STREAMS * part; x + LANES <= width; x += LANES) FOLD(step)(lanes[0], in + x);
    return FOLD(close)(lanes[0], in, width);
}

#if REDUCER_HAS_POSITIONS

INLINE bool FOLD(holds)(const T *in, int count, T value) {
    uint8_t found = 0;
    VECTOR_LOOP for (int i = 0; i < count; i++) found |= in[i] == value;
    return found;
}

// Offers the total that element of a chunk which equals `extreme` and wins a tie, if there is one.
static void FOLD(search)(Totals total, const T *in, dim_t count, T extreme, dim_t first) {
    // Narrow elements are passed over faster than they are ranked.
    enum { SPAN = 64 };
    while (sizeof(T) < 4 && count > SPAN) {
        dim_t start = REDUCER_IS(ARGMIN) ? count - SPAN : 0;
        bool holds = FOLD(holds)(in + start, SPAN, extreme);
        dim_t skipped = holds ? start : REDUCER_IS(ARGMIN) ? 0 : SPAN;
        in += skipped, first += skipped;
        count = holds ? SPAN : count - SPAN;
    }
    int most = 0;
    for (int x = 0; x < (int)count; x++) {
        int merit = (REDUCER_IS(ARGMIN) ? x + 1 : (int)count - x) & -(in[x] == extreme);
        most = MAXIMUM(most, merit);
    }
    dim_t x = REDUCER_IS(ARGMIN) ? most - 1 : count - most;
    if (!most || !WINS(*(A *)total.values, *total.positions, extreme, first + x)) return;
    *(A *)total.values = in[x];
    *total.positions = (uint32_t)(first + x);
}

// Finds the extreme of each chunk at full speed, and searches only the chunk that won.
static void FOLD(along)(Totals totals, const void *elements, dim_t width, dim_t rows, dim_t pitch,
                        dim_t first) {
    dim_t part = width / STREAMS & -CHUNK;
    for (dim_t y = 0; y < rows; y++) {
        const T *in = (const T *)elements + y * pitch;
        A best = START, extremes[STREAMS];
        dim_t winner = 0;
        for (dim_t x = 0; x < part; x += CHUNK) {
            FOLD(rows)(extremes, in + x, part, CHUNK);
            for (int s = 0; s < STREAMS; s++) {
                if (WINS(best, winner, extremes[s], x + s * part))
                    best = extremes[s], winner = x + s * part;
            }
        }
        for (dim_t x = STREAMS * part; x < width; x += CHUNK) {
            A extreme = FOLD(row)(in + x, MINIMUM(CHUNK, width - x));
            if (WINS(best, winner, extreme, x)) best = extreme, winner = x;
        }
        // Where nothing beat the starting value, any chunk may be the one that holds it.
        dim_t end = best == START ? width : winner + 1;
        Totals total = {(A *)totals.values + y, totals.positions + y};
        for (dim_t x = best == START ? 0 : winner; x < end; x += CHUNK)
            FOLD(search)(total, in + x, MINIMUM(CHUNK, width - x), best, first + x);
    }
}

INLINE void FOLD(offer)(A *value, uint32_t *position, A other, uint32_t other_position) {
    bool wins = WINS(*value, *position, other, other_position);
    if (sizeof(T) == 1) { // GCC would branch round the stores, and leave the loop scalar
        *value = COMBINE(TOTAL, *value, other);
        *position ^= (*position ^ other_position) & -(uint32_t)wins;
        return;
    }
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

static void FOLD(along)(Totals totals, const void *elements, dim_t width, dim_t rows, dim_t pitch,
                        dim_t first) {
    A *values = totals.values, found[STREAMS];
    const T *in = elements;
    dim_t share = width >= LANES ? rows / STREAMS : 0;
    for (dim_t y = 0; y < share; y++) {
        FOLD(rows)(found, in + y * pitch, share * pitch, width);
        for (int s = 0; s < STREAMS; s++)
            values[y + s * share] = COMBINE(TOTAL, values[y + s * share], found[s]);
    }
    for (dim_t y = share * STREAMS; y < rows; y++) {
        A total = FOLD(row)(in + y * pitch, width);
        values[y] = COMBINE(TOTAL, values[y], total);
    }
}

static void FOLD(broadcast)(void *block, const void *in, dim_t width, bool finished) {
    A total = FOLD(row)(in, width);
    if (finished)
        for (int i = 0; i < BLOCK; i++) ((T *)block)[i] = NARROW(total);
    else
        for (int i = 0; i < BLOCK; i++) ((A *)block)[i] = total;
}

// Folds so many rows in their order, and loads and stores the totals once.
INLINE void FOLD(band)(A *values, const T *in, dim_t width, int rows, dim_t pitch) {
    dim_t x = 0;
#if WIDENS_BY_HAND
    for (; x + LANES <= width; x += LANES) {
        A lanes[LANES];
        copy_vectors(lanes, values + x, sizeof lanes);
        UNROLLED for (int y = 0; y < rows; y++) FOLD(step)(lanes, in + x + y * pitch);
        copy_vectors(values + x, lanes, sizeof lanes);
    }
#else
    INDEPENDENT
#endif
    for (; x < width; x++) {
        A total = values[x];
        UNROLLED for (int y = 0; y < rows; y++) {
            total = COMBINE(TOTAL, total, WIDEN(in[x + y * pitch]));
        }
        values[x] = total;
    }
}

// A block of totals stays in registers throughout.
static void FOLD(across_block)(A *values, const T *in, dim_t rows, dim_t pitch) {
    A lanes[BLOCK];
    copy_vectors(lanes, values, sizeof lanes);
    for (; rows > 0; rows--, in += pitch) {
        UNROLLED for (int x = 0; x < BLOCK; x += LANES) FOLD(step)(lanes + x, in + x);
    }
    copy_vectors(values, lanes, sizeof lanes);
}

static void FOLD(across)(Totals totals, const void *elements, dim_t width, dim_t rows, dim_t pitch,
                         dim_t first) {
    const T *in = elements;
    if (width == BLOCK && BLOCK >= LANES) {
        FOLD(across_block)(totals.values, in, rows, pitch);
        return;
    }
    enum { ROWS = WIDENS_BY_HAND ? BAND : BAND / 2 };
    for (; rows >= ROWS; rows -= ROWS, in += ROWS * pitch)
        FOLD(band)(totals.values, in, width, ROWS, pitch);
    for (; rows > 0; rows--, in += pitch) FOLD(band)(totals.values, in, width, 1, pitch);
}

static void FOLD(merge)(Totals totals, Totals others, dim_t count) {
    A *values = totals.values;
    INDEPENDENT for (dim_t i = 0; i < count; i++) {
        values[i] = COMBINE(TOTAL, values[i], ((A *)others.values)[i]);
    }
}

static void FOLD(merge_block)(void *total, const void *block) {
    A lanes[BLOCK / 2];
    FOLD(combine)(lanes, block, (const A *)block + BLOCK / 2, BLOCK / 2);
    A merged = FOLD(tree)(lanes, BLOCK / 2);
    *(A *)total = COMBINE(TOTAL, *(A *)total, merged);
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
    REDUCER_HAS_POSITIONS ? (sizeof(T) == 1 ? 4 : 2) * BLOCK : LANES,
    FOLD(start),
    FOLD(along),
    FOLD(across),
    FOLD(merge),
#if !REDUCER_HAS_POSITIONS
    FOLD(merge_block),
    .broadcast = FOLD(broadcast),
#endif
    .finish = FOLD(finish),
};

#undef WIDEN
#undef NARROW
#undef WIDENS_BY_HAND
#undef LANES
#undef START
#undef REDUCER
