// Template: the exponential function for TYPE, from AVX2 on. Each step waits for the one before, so
// several vectors take each step together, which libmvec cannot do. It is within 3 ULP, and as fast
// where the result overflows or underflows.

#if IS_SINGLE
#define V JOIN(__m, VECTOR_BITS)
#define BITS uint32_t
#else
#define V JOIN(JOIN(__m, VECTOR_BITS), d)
#define BITS uint64_t
#endif
#define ALL INTRINSIC(set1)
#define FMA INTRINSIC(fmadd)
#define EACH_VECTOR _Pragma("GCC unroll 4") for (int v = 0; v < VECTORS; v++)

// e^x is 2^n e^r, where r = x - n ln 2 is small enough for a series.
static void NAME(quick_EXP)(void *result, const Value *first, const Value *second,
                            const Value *third, int blocks, const char *ahead) {
    typedef BITS Bits __attribute__((vector_size(sizeof(V))));
    enum { LANES = sizeof(V) / sizeof(T), VECTORS = MINIMUM(4, BLOCK / LANES) };
    enum { GROUP = VECTORS * LANES, LINES = VECTORS * sizeof(V) / CACHE_LINE };
    enum { FRACTION = IS_SINGLE ? 23 : 52, BIAS = IS_SINGLE ? 127 : 1023 };
    enum { LAST_POWER = IS_SINGLE ? 6 : 12 };
    const V far = ALL(IS_SINGLE ? 104 : 746); // beyond it, every result is 0 or infinite
    // Adding this leaves n, biased twice, in the last bits.
    const V rounder = ALL((IS_SINGLE ? 0x1.8p23F : 0x1.8p52) + 2 * BIAS);
    const V ln2 = ALL((T)M_LN2), ln2_rest = ALL((T)(M_LN2l - (T)M_LN2));
    const T *in = first->data;
    T *out = result;
    // An operand that does not move comes as one block, so its step does not matter.
    for (int groups = blocks * (BLOCK / GROUP); groups > 0; groups--, in += GROUP, out += GROUP) {
        for (int line = 0; line < LINES; line++, ahead += CACHE_LINE) __builtin_prefetch(ahead);
        V r[VECTORS], n[VECTORS], sum[VECTORS];
        // These give their second argument for a NaN.
        EACH_VECTOR r[v] =
            INTRINSIC(max)(-far, INTRINSIC(min)(far, INTRINSIC(loadu)(in + v * LANES)));
        EACH_VECTOR n[v] = FMA(r[v], ALL((T)M_LOG2E), rounder);
        EACH_VECTOR r[v] = FMA(rounder - n[v], ln2, r[v]);
        EACH_VECTOR r[v] = FMA(rounder - n[v], ln2_rest, r[v]);
        double factorial = 1;
#pragma GCC unroll 12
        for (int power = 2; power <= LAST_POWER; power++) factorial *= power;
        EACH_VECTOR sum[v] = ALL((T)(1 / factorial));
#pragma GCC unroll 12
        for (int power = LAST_POWER; power > 0; power--) {
            factorial /= power;
            EACH_VECTOR sum[v] = FMA(sum[v], r[v], ALL((T)(1 / factorial)));
        }
        // 2^n may not exist, but its two halves do.
        EACH_VECTOR {
            Bits whole = (Bits)n[v], half = whole >> 1;
            V scaled = sum[v] * (V)(half << FRACTION) * (V)((whole - half) << FRACTION);
            INTRINSIC(storeu)(out + v * LANES, scaled);
        }
    }
}

#undef V
#undef BITS
#undef ALL
#undef FMA
#undef EACH_VECTOR
