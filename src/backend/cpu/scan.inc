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

INLINE void NAME(advance)(int reducer, const Run *run, dim_t k, W *total) {
    W before = run->heads && run->heads[k] ? START : *total;
    *total = STEP(before, NAME(widen)(((const T *)run->in)[k]));
    ((T *)run->out)[k] = NAME(narrow)(run->inclusive ? *total : before);
}

INLINE void NAME(scan_with)(int reducer, const Run *shared, const Scalar *before, Scalar *after) {
    const Run run = *shared; // a copy, so that the compiler knows that no store changes it
    W total = before ? before->WIDE : START;
    if (after) {
        after->WIDE = NAME(total)(reducer, run.in, run.length, total);
    } else if (run.stride == 1) {
        for (dim_t k = 0; k < run.length; k++) NAME(advance)(reducer, &run, k, &total);
    } else {
        W totals[STRIP];
        for (dim_t x = 0; x < run.width; x++) totals[x] = total;
        for (dim_t k = 0; k < run.length * run.stride; k += run.stride) {
            INDEPENDENT for (dim_t x = 0; x < run.width; x++) {
                NAME(advance)(reducer, &run, k + x, &totals[x]);
            }
        }
    }
}

static void NAME(scan)(Reducer reducer, const Run *run, const Scalar *before, Scalar *after) {
#if IS_COMPLEX
    if (reducer == REDUCE_SUM) NAME(scan_with)(REDUCE_SUM, run, before, after);
    else NAME(scan_with)(reducer, run, before, after);
#else
    if (reducer == REDUCE_MIN) NAME(scan_with)(REDUCE_MIN, run, before, after);
    else if (reducer == REDUCE_MAX) NAME(scan_with)(REDUCE_MAX, run, before, after);
#if !IS_SIGNED
    else if (reducer == REDUCE_SUM) NAME(scan_with)(REDUCE_SUM, run, before, after);
    else NAME(scan_with)(REDUCE_PRODUCT, run, before, after);
#endif
#endif
}

static void NAME(combine)(Reducer reducer, const Scalar *before, Scalar *total) {
    total->WIDE = STEP(before->WIDE, total->WIDE);
}

#undef W
#undef START
#undef STEP
#undef TYPE
#undef WIDE
