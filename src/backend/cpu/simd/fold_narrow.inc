// Template: the Fold that sums a TYPE of one or two bytes into totals of 32 bits, or counts the b8
// that are not zero. Short runs are added in the type RUN, of which a vector holds more.

#define IS_TRUTH_b8 1
#if JOIN(IS_TRUTH_, TYPE)
#define ELEMENT uint8_t
#define TERM(x) (RUN)((x) != 0)
#else
#define ELEMENT T
#define TERM(x) (RUN)(x)
#endif

static uint32_t NAME(narrow_row)(const ELEMENT *in, dim_t width) {
    enum { LANES = CACHE_LINE / sizeof(ELEMENT), MOST_TURNS = UINT8_MAX / STREAMS };
    uint32_t total = 0;
    dim_t part = width / STREAMS & -LANES;
    for (dim_t x = 0; x < part;) {
        RUN runs[LANES] = {0};
        for (dim_t end = MINIMUM(part, x + (dim_t)MOST_TURNS * LANES); x < end; x += LANES) {
            VECTOR_LOOP for (int i = 0; i < LANES; i++) {
                UNROLLED for (int s = 0; s < STREAMS; s++) {
                    runs[i] = (RUN)(runs[i] + TERM(in[x + s * part + i]));
                }
            }
        }
        for (int i = 0; i < LANES; i++) total += (uint32_t)runs[i];
    }
    RUN rest = 0;
    for (dim_t x = STREAMS * part; x < width; x++) rest = (RUN)(rest + TERM(in[x]));
    return total + (uint32_t)rest;
}

static void NAME(narrow_along)(Totals totals, const void *elements, dim_t width, dim_t rows,
                               dim_t pitch, dim_t first) {
    uint32_t *values = totals.values;
    for (dim_t y = 0; y < rows; y++)
        values[y] += NAME(narrow_row)((const ELEMENT *)elements + y * pitch, width);
}

INLINE void NAME(narrow_band)(uint32_t *values, const ELEMENT *in, dim_t width, int rows,
                              dim_t pitch) {
    INDEPENDENT for (dim_t x = 0; x < width; x++) {
        RUN run = 0;
        UNROLLED for (int y = 0; y < rows; y++) run = (RUN)(run + TERM(in[x + y * pitch]));
        values[x] += (uint32_t)run;
    }
}

static void NAME(narrow_across)(Totals totals, const void *elements, dim_t width, dim_t rows,
                                dim_t pitch, dim_t first) {
    const ELEMENT *in = elements;
    for (; rows >= BAND; rows -= BAND, in += BAND * pitch)
        NAME(narrow_band)(totals.values, in, width, BAND, pitch);
    for (; rows > 0; rows--, in += pitch) NAME(narrow_band)(totals.values, in, width, 1, pitch);
}

static const Fold NAME(narrow_sum) = {
    sizeof(uint32_t),    BLOCK,        start_u32SUM,       NAME(narrow_along),
    NAME(narrow_across), merge_u32SUM, merge_block_u32SUM, finish_u32SUM,
};

#undef ELEMENT
#undef TERM
#undef RUN
#undef TYPE
