// Template: a Mover for elements of the size of TYPE.

static void NAME(fill)(void *to, const void *element, dim_t count) {
    T value = *(const T *)element, *out = to;
    for (dim_t x = 0; x < count; x++) out[x] = value;
}

// Fills short rows that follow one another, each with one value. A row gets whole vectors, and the
// next overwrites what was too much. Gives how many rows that leaves room for.
static dim_t NAME(fill_rows)(T *restrict out, const T *restrict in, dim_t in_step, dim_t width,
                             dim_t rows) {
#if IS_COMPLEX
    return 0;
#else
    typedef T Lanes
        __attribute__((vector_size(MINIMUM(VECTOR_BYTES, 32)), aligned(sizeof(T)), may_alias));
    enum { LANES = sizeof(Lanes) / sizeof(T) };
    dim_t safe = MAXIMUM(rows - DIVIDE_UP(LANES, width), 0);
    for (dim_t y = 0; y < safe; y++, out += width) {
        Lanes lanes = (Lanes){0} + in[y * in_step];
        *(Lanes *)out = lanes;
        for (dim_t x = LANES; x < width; x += LANES) *(Lanes *)(out + x) = lanes;
    }
    return safe;
#endif
}

static void NAME(copy)(void *to, const dim_t *to_strides, const void *from,
                       const dim_t *from_strides, dim_t width, dim_t rows) {
    dim_t to_step = to_strides[0], from_step = from_strides[0];
    dim_t to_row = to_strides[1], from_row = from_strides[1];
    dim_t y = 0;
    if (to_step == 1 && from_step == 0 && to_row == width && rows > 1)
        y = NAME(fill_rows)(to, from, from_row, width, rows);
    for (; y < rows; y++) {
        T *restrict out = (T *)to + y * to_row;
        const T *restrict in = (const T *)from + y * from_row;
        if (to_step == 1 && from_step == 0) {
            NAME(fill)(out, in, width);
        } else if (to_step == 1 && from_step == -1) {
            INDEPENDENT for (dim_t x = 0; x < width; x++) out[x] = in[-x];
        } else if (to_step == 1 && from_step == 1) {
            INDEPENDENT for (dim_t x = 0; x < width; x++) out[x] = in[x];
        } else if (to_step == 1 && from_step == 2) {
            INDEPENDENT for (dim_t x = 0; x < width; x++) out[x] = in[2 * x];
        } else {
#pragma GCC unroll 4
            for (dim_t x = 0; x < width; x++) out[x * to_step] = in[x * from_step];
        }
    }
}

// Parts `count` groups of `side` neighbours into as many rows, or with `joining` does the reverse.
// With a constant side, the compiler does this by shuffles.
INLINE void NAME(deinterleave)(T *restrict out, const T *restrict in, dim_t pitch, dim_t count,
                               int side, bool joining) {
    INDEPENDENT for (dim_t i = 0; i < count; i++) {
        UNROLLED for (int k = 0; k < side; k++) {
            if (joining) out[i * side + k] = in[i + k * pitch];
            else out[i + k * pitch] = in[i * side + k];
        }
    }
}

static void NAME(transpose)(void *to, dim_t to_stride, const void *from, dim_t from_stride,
                            dim_t width, dim_t rows) {
    enum { SIDE = 16 / sizeof(T) };
    T *out = to;
    const T *in = from;
    if (rows == from_stride && (rows == 2 || rows == 3)) {
        if (rows == 2) NAME(deinterleave)(out, in, to_stride, width, 2, false);
        else NAME(deinterleave)(out, in, to_stride, width, 3, false);
        return;
    }
    if (width == to_stride && (width == 2 || width == 3)) {
        if (width == 2) NAME(deinterleave)(out, in, from_stride, rows, 2, true);
        else NAME(deinterleave)(out, in, from_stride, rows, 3, true);
        return;
    }
    if (width < SIDE || rows < SIDE) {
        if (width < rows) NAME(copy)
        (out, (const dim_t[]){to_stride, 1}, in, (const dim_t[]){1, from_stride}, rows, width);
        else NAME(copy)(out, (const dim_t[]){1, to_stride}, in, (const dim_t[]){from_stride, 1},
                        width, rows);
        return;
    }
    // The last square along each side overlaps the one before it.
    bool is_far = from_stride * (dim_t)sizeof(T) >= FAR_BYTES;
    for (dim_t i = 0; i < width; i += SIDE) {
        for (dim_t x = i + AHEAD; is_far && x < MINIMUM(i + AHEAD + SIDE, width); x++) {
            for (dim_t y = 0; y < rows; y += CACHE_LINE / sizeof(T))
                __builtin_prefetch(in + y + x * from_stride);
        }
        for (dim_t j = 0, x = MINIMUM(i, width - SIDE); j < rows; j += SIDE) {
            dim_t y = MINIMUM(j, rows - SIDE);
            transpose_square((char *)(out + x + y * to_stride), to_stride * (dim_t)sizeof(T),
                             (const char *)(in + y + x * from_stride),
                             from_stride * (dim_t)sizeof(T), SIDE);
        }
    }
}
