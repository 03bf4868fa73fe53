// Template: a Mover for elements of the size of TYPE.

static void NAME(copy)(void *to, const dim_t *to_strides, const void *from,
                       const dim_t *from_strides, dim_t width, dim_t rows) {
    dim_t to_step = to_strides[0], from_step = from_strides[0];
    dim_t to_row = to_strides[1], from_row = from_strides[1];
    for (dim_t y = 0; y < rows; y++) {
        T *restrict out = (T *)to + y * to_row;
        const T *restrict in = (const T *)from + y * from_row;
        if (to_step == 1 && from_step == 0) {
            T value = *in;
            for (dim_t x = 0; x < width; x++) out[x] = value;
        } else if (to_step == 1 && from_step == 1) {
            INDEPENDENT for (dim_t x = 0; x < width; x++) out[x] = in[x];
        } else {
            for (dim_t x = 0; x < width; x++) out[x * to_step] = in[x * from_step];
        }
    }
}

static void NAME(transpose)(void *to, dim_t to_stride, const void *from, dim_t from_stride,
                            dim_t width, dim_t rows) {
    enum { SIDE = 16 / sizeof(T) };
    T *out = to;
    const T *in = from;
    dim_t whole_width = width / SIDE * SIDE, whole_rows = rows / SIDE * SIDE;
    for (dim_t x = 0; x < whole_width; x += SIDE) {
        for (dim_t y = 0; y < whole_rows; y += SIDE) {
            transpose_square((char *)(out + x + y * to_stride), to_stride * (dim_t)sizeof(T),
                             (const char *)(in + y + x * from_stride),
                             from_stride * (dim_t)sizeof(T), SIDE);
        }
    }
    const dim_t to_strides[] = {1, to_stride}, from_strides[] = {from_stride, 1};
    if (whole_width < width) {
        NAME(copy)
        (out + whole_width, to_strides, in + whole_width * from_stride, from_strides,
         width - whole_width, whole_rows);
    }
    if (whole_rows < rows) {
        NAME(copy)
        (out + whole_rows * to_stride, to_strides, in + whole_rows, from_strides, width,
         rows - whole_rows);
    }
}
