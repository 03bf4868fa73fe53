// Template: the loops of a scan over TYPE, whose running totals are of the type WIDE.
#define W ELEMENT_OF(WIDE)
#define START JOIN(scan_start_, WIDE)(reducer)
#define STEP(a, b) JOIN(scan_step_, WIDE)(reducer, a, b)

#if IS_COMPLEX
INLINE W NAME(widen)(T a) { return (W){a.real, a.imag}; }
INLINE T NAME(narrow)(W a) { return (T){(PART)a.real, (PART)a.imag}; }
#else
INLINE W NAME(widen)(T a) { return a; }
INLINE T NAME(narrow)(W a) { return (T)a; }
#endif

// Several totals at once, since each step waits for the one before.
INLINE W NAME(total)(int reducer, const T *in, dim_t length, W total) {
    enum { WAYS = IS_COMPLEX ? 1 : 8 };
    W totals[WAYS];
    for (int way = 0; way < WAYS; way++) totals[way] = START;
    dim_t k = 0;
    for (; k + WAYS <= length; k += WAYS) {
        for (int way = 0; way < WAYS; way++) {
            totals[way] = STEP(totals[way], NAME(widen)(in[k + way]));
        }
    }
    for (int way = 0; way < WAYS; way++) total = STEP(total, totals[way]);
    for (; k < length; k++) total = STEP(total, NAME(widen)(in[k]));
    return total;
}

// Moves a total past element k, and gives that element's result.
INLINE T NAME(advance)(int reducer, const Run *run, dim_t k, W *total) {
    W before = run->heads && run->heads[k] ? START : *total;
    *total = STEP(before, NAME(widen)(((const T *)run->in)[k]));
    return NAME(narrow)(run->inclusive ? *total : before);
}

// `first` is where a layer starts. Tiles count from there, so that no rounding depends on where the
// line lies. Only whole cache lines stream well, so the rest of one is held over to the next tile.
INLINE void NAME(scan_line)(int reducer, const Run *run, dim_t first, W total) {
    enum { TILE = 1024 / sizeof(T), MOST_HELD = CACHE_LINE / sizeof(T) };
    T tile[TILE + 2 * MOST_HELD];
    for (dim_t start = first, end = first + run->length, held = 0; start < end; start += TILE) {
        T *out = (T *)run->out + start, *to = run->streaming ? tile + held : out;
        dim_t count = MINIMUM(TILE, end - start), k = 0;
#if defined(__AVX2__) && IS_FLOAT
        if (reducer == REDUCE_SUM && run->inclusive && !run->heads) {
            W sum = total;
            k = sum_floats(to, (const T *)run->in + start, count, &sum, IS_SINGLE);
            total = sum;
        }
#endif
        for (; k < count; k++) to[k] = NAME(advance)(reducer, run, start + k, &total);
        if (!run->streaming) continue;
        dim_t rest = start + count < end ? (dim_t)((uintptr_t)out % CACHE_LINE / sizeof(T)) : 0;
        dim_t ready = held + count - rest;
        ISA_NAME(moves).stream(out - held, tile, (size_t)ready * sizeof(T));
        if (rest) memcpy(tile, tile + ready, CACHE_LINE);
        held = rest;
    }
}

// Too few lines to fill a vector take turns, so that a total stays in a register for some rows.
INLINE void NAME(scan_narrow)(int reducer, const Run *run, dim_t first, const Scalar *before) {
    W totals[NARROW];
    dim_t end = first + run->length * run->stride, step = 16 * run->stride;
    for (dim_t start = first; start < end; start += step) {
        for (dim_t x = 0; x < run->width; x++) {
            W total = start > first ? totals[x] : before ? before[x].WIDE : START;
            for (dim_t k = start + x; k < MINIMUM(start + step, end); k += run->stride) {
                ((T *)run->out)[k] = NAME(advance)(reducer, run, k, &total);
            }
            totals[x] = total;
        }
    }
}

INLINE void NAME(scan_strip)(int reducer, const Run *run, dim_t first, const Scalar *before) {
    W totals[STRIP];
    for (dim_t x = 0; x < run->width; x++) totals[x] = START;
    for (dim_t x = 0; before && x < run->width; x++) totals[x] = before[x].WIDE;
    for (dim_t k = first; k < first + run->length * run->stride; k += run->stride) {
        T row[STRIP], *out = (T *)run->out + k, *to = run->streaming ? row : out;
        INDEPENDENT for (dim_t x = 0; x < run->width; x++) {
            to[x] = NAME(advance)(reducer, run, k + x, &totals[x]);
        }
        if (run->streaming) ISA_NAME(moves).stream(out, row, (size_t)run->width * sizeof(T));
    }
}

// The rows follow one another, so several of them count as one that is long enough for vectors.
// Factors stay in order, since some of them may overflow where all do not.
INLINE void NAME(total_rows)(int reducer, const Run *run, Scalar *after) {
    W totals[2 * LEAST_STRIP];
    dim_t rows = reducer == REDUCE_PRODUCT ? 1 : 2 * LEAST_STRIP / run->width;
    dim_t width = rows * run->width, end = run->length * run->width;
    for (dim_t x = 0; x < width; x++) totals[x] = START;
    for (dim_t k = 0; k < end; k += width) {
        const T *in = (const T *)run->in + k;
        for (dim_t x = 0; x < MINIMUM(width, end - k); x++)
            totals[x] = STEP(totals[x], NAME(widen)(in[x]));
    }
    for (dim_t x = 0; x < width; x++) {
        W *total = &after[x % run->width].WIDE;
        *total = x < run->width ? totals[x] : STEP(*total, totals[x]);
    }
}

INLINE void NAME(scan_with)(int reducer, const Run *shared, const Scalar *before, Scalar *after) {
    const Run run = *shared; // a copy, so that the compiler knows that no store changes it
    W total = before ? before->WIDE : START;
    dim_t layer = run.length * run.stride, end = run.layers * layer;
    if (after && run.width > 1) NAME(total_rows)(reducer, &run, after);
    else if (after) after->WIDE = NAME(total)(reducer, run.in, run.length, total);
    else if (run.stride == 1 && (before || run.length > 2 * NARROW)) {
        for (dim_t k = 0; k < end; k += layer) NAME(scan_line)(reducer, &run, k, total);
    } else if (run.width < NARROW) {
        for (dim_t k = 0; k < end; k += layer) NAME(scan_narrow)(reducer, &run, k, before);
    } else {
        for (dim_t k = 0; k < end; k += layer) NAME(scan_strip)(reducer, &run, k, before);
    }
}

// Calls an inline function with `reducer` as a constant, where that repays a copy of its loops.
#if IS_COMPLEX
#define FOR_THE_REDUCER(function, ...)                                                             \
    (reducer == REDUCE_SUM ? function(REDUCE_SUM, __VA_ARGS__) : function(reducer, __VA_ARGS__))
#elif IS_SIGNED
#define FOR_THE_REDUCER(function, ...)                                                             \
    (reducer == REDUCE_MIN ? function(REDUCE_MIN, __VA_ARGS__) : function(REDUCE_MAX, __VA_ARGS__))
#else
#define FOR_THE_REDUCER(function, ...)                                                             \
    (reducer == REDUCE_MIN   ? function(REDUCE_MIN, __VA_ARGS__)                                   \
     : reducer == REDUCE_MAX ? function(REDUCE_MAX, __VA_ARGS__)                                   \
     : reducer == REDUCE_SUM ? function(REDUCE_SUM, __VA_ARGS__)                                   \
                             : function(REDUCE_PRODUCT, __VA_ARGS__))
#endif

static void NAME(scan)(Reducer reducer, const Run *run, const Scalar *before, Scalar *after) {
    FOR_THE_REDUCER(NAME(scan_with), run, before, after);
}

static void NAME(combine)(Reducer reducer, const Scalar *before, Scalar *total) {
    total->WIDE = STEP(before->WIDE, total->WIDE);
}

INLINE W NAME(run_total)(int reducer, const T *in, dim_t length, dim_t stride) {
    // Factors stay in order, since some of them may overflow where all do not.
    if (stride == 1 && length >= 32 && reducer != REDUCE_PRODUCT)
        return NAME(total)(reducer, in, length, START);
    W total = START;
    for (dim_t k = 0; k < length; k++) total = STEP(total, NAME(widen)(in[k * stride]));
    return total;
}

// What follows the last run goes as one more, which has only an edge.
INLINE void NAME(reduce_lines)(int reducer, Runs runs, const uint16_t *ends, dim_t stride) {
    for (dim_t x = 0; x < runs.width; x++) {
        const T *in = (const T *)runs.in + x;
        for (dim_t r = 0, begin = 0, end; r <= runs.count; r++, begin = end) {
            end = r < runs.count ? ends[r] : runs.length;
            W total = NAME(run_total)(reducer, in + begin * stride, end - begin, stride);
            if (r < runs.count) ((T *)runs.out)[x + r * stride] = NAME(narrow)(total);
            if (runs.edges && (!r || r == runs.count))
                runs.edges[2 * x + (r == runs.count)].WIDE = total;
        }
    }
}

INLINE void NAME(reduce_strip)(int reducer, Runs runs, const uint16_t *ends) {
    W totals[RUN_STRIP];
    for (dim_t r = 0, k = 0; r <= runs.count; r++) {
        for (dim_t x = 0; x < runs.width; x++) totals[x] = START;
        for (; k < (r < runs.count ? ends[r] : runs.length); k++) {
            const T *in = (const T *)runs.in + k * runs.stride;
            for (dim_t x = 0; x < runs.width; x++) totals[x] = STEP(totals[x], NAME(widen)(in[x]));
        }
        for (dim_t x = 0; r < runs.count && x < runs.width; x++)
            ((T *)runs.out)[x + r * runs.stride] = NAME(narrow)(totals[x]);
        for (dim_t x = 0; runs.edges && (!r || r == runs.count) && x < runs.width; x++)
            runs.edges[2 * x + (r == runs.count)].WIDE = totals[x];
    }
}

INLINE void NAME(reduce_with)(int reducer, const Runs *runs, const uint16_t *ends) {
    if (runs->width < NARROW) NAME(reduce_lines)(reducer, *runs, ends, runs->stride);
    else NAME(reduce_strip)(reducer, *runs, ends);
}

static void NAME(reduce)(Reducer reducer, const Runs *runs, const uint16_t *ends) {
    FOR_THE_REDUCER(NAME(reduce_with), runs, ends);
}

static void NAME(join)(Reducer reducer, const Runs *runs, const Scalar *before) {
    for (dim_t x = 0; x < runs->width; x++) {
        Scalar *edge = &runs->edges[2 * x + !runs->count];
        NAME(combine)(reducer, &before[2 * x + 1], edge);
        if (runs->count) ((T *)runs->out)[x] = NAME(narrow)(edge->WIDE);
    }
}

#undef FOR_THE_REDUCER
#undef W
#undef START
#undef STEP
#undef TYPE
#undef WIDE
