// Template: a SmallGemm for TYPE. A block of the result, two vectors by COLUMNS, stays in
// registers.

typedef T NAME(Vector) __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(T)), may_alias));
#define LANES ((dim_t)(VECTOR_BYTES / sizeof(T)))

// `panel` holds `vectors` vectors of op(a) for each k; `rows` of their lanes count.
INLINE void NAME(multiply_panel)(const Gemm *gemm, const T *panel, dim_t pitch, const T *b, T *c,
                                 dim_t rows, int vectors) {
    dim_t down = gemm->op_b ? gemm->b.strides.n[1] : 1,
          over = gemm->op_b ? 1 : gemm->b.strides.n[1];
    T alpha = gemm->alpha.TYPE, beta = gemm->beta.TYPE;
    for (dim_t j = 0; j < gemm->n; j += COLUMNS) {
        NAME(Vector) sums[COLUMNS][2] = {{{0}}};
        const T *columns[COLUMNS];
        for (int y = 0; y < COLUMNS; y++) columns[y] = b + MINIMUM(j + y, gemm->n - 1) * over;
        for (dim_t k = 0; k < gemm->k; k++) {
            const NAME(Vector) *left = (const NAME(Vector) *)(panel + k * pitch);
            for (int y = 0; y < COLUMNS; y++) {
                for (int v = 0; v < vectors; v++) sums[y][v] += left[v] * columns[y][k * down];
            }
        }
#pragma GCC unroll 4
        for (int y = 0; y < COLUMNS; y++) {
            if (j + y >= gemm->n) break;
            T *out = c + (j + y) * gemm->c.strides.n[1];
#pragma GCC unroll 2
            for (int v = 0; v < vectors; v++, out += LANES) {
                NAME(Vector) value = alpha * sums[y][v], *whole = (NAME(Vector) *)out;
                if (rows >= (v + 1) * LANES) {
                    if (beta != 0) value += beta * *whole;
                    *whole = value;
                    continue;
                }
                for (dim_t x = 0; x < rows - v * LANES; x++) {
                    out[x] = beta != 0 ? value[x] + beta * out[x] : value[x];
                }
            }
        }
    }
}

static void NAME(small_gemm)(const Gemm *gemm, const void *a, const void *b, void *c) {
    dim_t down = gemm->op_a ? gemm->a.strides.n[1] : 1,
          over = gemm->op_a ? 1 : gemm->a.strides.n[1];
    T packed[SMALL_GEMM_SIDE][2 * LANES];
    for (dim_t i = 0; i < gemm->m; i += 2 * LANES) {
        dim_t rows = MINIMUM(gemm->m - i, 2 * LANES), pitch = over;
        const T *panel = (const T *)a + i * down;
        if (down != 1 || rows % LANES) {
            for (dim_t k = 0; k < gemm->k; k++) {
                memset(packed[k], 0, sizeof packed[k]);
                for (dim_t x = 0; x < rows; x++) packed[k][x] = panel[x * down + k * over];
            }
            panel = packed[0];
            pitch = 2 * LANES;
        }
        if (rows > LANES) NAME(multiply_panel)(gemm, panel, pitch, b, (T *)c + i, rows, 2);
        else NAME(multiply_panel)(gemm, panel, pitch, b, (T *)c + i, rows, 1);
    }
}
