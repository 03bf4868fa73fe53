// Template: a NarrowMultiplier for an `a` of TYPE, and a `b` and `c` of SUM.
//
// Where a row falls in its task depends on the thread count, so vectors and single elements round
// alike.

typedef VECTOR_OF(SUM) NAME(Vector);
#define V NAME(Vector)
#define LANES ((dim_t)(VECTOR_BYTES / sizeof(SUM)))

INLINE SUM NAME(widen)(T element) {
#if IS_HALF
    return half_to_float(element);
#else
    return element;
#endif
}

INLINE V NAME(load)(const T *from) {
#if !IS_HALF
    return *(const V *)from;
#elif VECTOR_BYTES == 64
    return _mm512_cvtph_ps(_mm256_loadu_si256((const void *)from));
#elif defined(__F16C__)
    return _mm256_cvtph_ps(_mm_loadu_si128((const void *)from));
#elif defined(__aarch64__)
    return vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(from)));
#else
    V vector;
    for (int lane = 0; lane < LANES; lane++) vector[lane] = half_to_float(from[lane]);
    return vector;
#endif
}

// a * b + c
#ifdef HAS_INTRINSICS
#define FUSED(a, b, c) INTRINSIC(fmadd)(a, b, c)
#define FUSED_BY(a, number, c) FUSED(a, INTRINSIC(set1)(number), c)
#define FUSED_ONE(a, b, c) _Generic(c, float : __builtin_fmaf, double : __builtin_fma)(a, b, c)
#else
#define FUSED(a, b, c) ((a) * (b) + (c))
#define FUSED_BY FUSED
#define FUSED_ONE FUSED
#endif

INLINE void NAME(finish)(SUM *c, SUM alpha, SUM sum, SUM beta) {
    *c = beta != 0 ? alpha * sum + beta * *c : alpha * sum;
}

// By columns of a. The sums lie in pairs of vectors: for each pair of rows of vectors, each
// column's. A vector that would pass the last row ends there instead.

// Adds `ways` columns of a, from `k` on, to the sums of `group` columns from `j` on.
INLINE void NAME(add_columns)(V *sums, const Product *p, dim_t k, int ways, dim_t j, int group) {
    const T *a = (const T *)p->a.data + k * p->a.over;
    const SUM *b = (const SUM *)p->b.data + k * p->b.down + j * p->b.over;
    dim_t m = p->m, n = p->n, pitch = p->a.over;
    bool first = k % PRODUCT_DEPTH == 0;
    SUM weights[STREAMS][COLUMN_GROUP];
    for (int way = 0; way < ways; way++) {
        EACH (y, group) weights[way][y] = b[way * p->b.down + y * p->b.over];
    }
    sums += 2 * j;
    for (dim_t i = 0; i < m; i += 2 * LANES, sums += 2 * n) {
        const T *upper = a + MINIMUM(i, m - LANES), *lower = a + MINIMUM(i + LANES, m - LANES);
        V held[2 * COLUMN_GROUP];
        EACH (v, 2 * group) held[v] = first ? (V){0} : sums[v];
        for (int way = 0; way < ways; way++) {
            V pair[] = {NAME(load)(upper + way * pitch), NAME(load)(lower + way * pitch)};
            EACH (v, 2 * group) held[v] = FUSED_BY(pair[v % 2], weights[way][v / 2], held[v]);
        }
        EACH (v, 2 * group) sums[v] = held[v];
    }
}

// For fewer rows than a vector has.
static void NAME(sum_short_columns)(V *sums, const Product *p, dim_t start, dim_t end) {
    for (dim_t j = 0; j < p->n; j++) {
        const SUM *b = (const SUM *)p->b.data + j * p->b.over;
        for (dim_t i = 0; i < p->m; i += 4) {
            const T *a[4];
            SUM held[4] = {0};
            EACH (x, 4) a[x] = (const T *)p->a.data + MINIMUM(i + x, p->m - 1);
            for (dim_t k = start; k < end; k++) {
                EACH (x, 4)
                    held[x] =
                        FUSED_ONE(NAME(widen)(a[x][k * p->a.over]), b[k * p->b.down], held[x]);
            }
            for (dim_t x = i; x < MINIMUM(i + 4, p->m); x++) sums[2 * j][x] = held[x - i];
        }
    }
}

INLINE void NAME(add_to_all)(V *sums, const Product *p, dim_t k) {
    dim_t j = 0;
    for (; j + COLUMN_GROUP <= p->n; j += COLUMN_GROUP)
        NAME(add_columns)(sums, p, k, STREAMS, j, COLUMN_GROUP);
    if (p->n - j == 3) NAME(add_columns)(sums, p, k, STREAMS, j, 3);
    if (p->n - j == 2) NAME(add_columns)(sums, p, k, STREAMS, j, 2);
    if (p->n - j == 1) NAME(add_columns)(sums, p, k, STREAMS, j, 1);
}

static void NAME(finish_columns)(const V *sums, const Product *p, SUM beta) {
    SUM alpha = (SUM)p->alpha;
    dim_t m = p->m, n = p->n, down = p->c_down;
    for (dim_t j = 0; j < n; j++) {
        SUM *c = (SUM *)p->c + j * p->c_pitch;
        for (dim_t i = 0, v = 0; i < m; i += LANES, v++) {
            const V *sum = &sums[(v / 2 * n + j) * 2 + v % 2];
            if (down == 1 && i + LANES <= m) {
                V *to = (V *)(c + i);
                *to = beta != 0 ? alpha * *sum + beta * *to : alpha * *sum;
                continue;
            }
            dim_t top = MAXIMUM(MINIMUM(i, m - LANES), 0);
            for (dim_t x = i; x < MINIMUM(i + LANES, m); x++)
                NAME(finish)(c + x * down, alpha, (*sum)[x - top], beta);
        }
    }
}

// Each run of terms is summed apart, since a large total would swallow single ones.
static void NAME(columns)(const Product *p, void *unused) {
    _Alignas(VECTOR_BYTES) V sums[PRODUCT_SUM_BYTES / VECTOR_BYTES];
    for (dim_t start = 0; start < p->k; start += PRODUCT_DEPTH) {
        dim_t k = start, end = MINIMUM(p->k, start + PRODUCT_DEPTH);
        if (p->m < LANES) {
            NAME(sum_short_columns)(sums, p, start, end);
        } else {
            for (; k + STREAMS <= end; k += STREAMS) NAME(add_to_all)(sums, p, k);
            for (dim_t j = 0; j < p->n && k < end; j++)
                NAME(add_columns)(sums, p, k, (int)(end - k), j, 1);
        }
        NAME(finish_columns)(sums, p, start ? 1 : (SUM)p->beta);
    }
}

// By rows of a

// The dot products of row `i` of each of `count` bands with `group` columns from `j` on. Each band
// is then read as one long stream.
INLINE void NAME(dots)(const Product *p, dim_t i, int count, dim_t j, int group) {
    dim_t whole = p->k - p->k % LANES, pitch = p->b.over, band = DIVIDE_UP(p->m, count);
    const SUM *b = (const SUM *)p->b.data + j * pitch;
    const T *a[STREAMS];
    V sums[STREAMS][DOT_GROUP];
    EACH (x, count) {
        a[x] = (const T *)p->a.data + MINIMUM(i + x * band, p->m - 1) * p->a.down;
        EACH (y, group) sums[x][y] = (V){0};
    }
    for (dim_t k = 0; k < whole; k += LANES) {
        if (k * sizeof(T) % CACHE_LINE == 0) {
            EACH (x, count)
                __builtin_prefetch((const void *)((uintptr_t)(a[x] + k) + PREFETCH_BYTES));
        }
        EACH (x, count) {
            V row = NAME(load)(a[x] + k);
            EACH (y, group) sums[x][y] = FUSED(row, *(const V *)(b + y * pitch + k), sums[x][y]);
        }
    }
    EACH (x, count) {
        if (i + x * band >= p->m) break;
        EACH (y, group) {
            SUM sum = 0, *c = (SUM *)p->c + (i + x * band) * p->c_down + (j + y) * p->c_pitch;
            EACH (lane, LANES) sum += sums[x][y][lane];
            for (dim_t k = whole; k < p->k; k++) sum += NAME(widen)(a[x][k]) * b[y * pitch + k];
            NAME(finish)(c, (SUM)p->alpha, sum, (SUM)p->beta);
        }
    }
}

static void NAME(rows)(const Product *whole, void *packed) {
    Product p = *whole;
    for (dim_t k = 0, depth = product_row_terms(p.n); k < whole->k; k += depth, p.beta = 1) {
        const SUM *b = (const SUM *)whole->b.data + k * whole->b.down;
        p.k = MINIMUM(depth, whole->k - k);
        p.a.data = (const char *)((const T *)whole->a.data + k);
        p.b = whole->b.down == 1 ? (Operand){(const char *)b, 1, whole->b.over}
                                 : (Operand){packed, 1, p.k};
        for (dim_t j = 0; j < p.n && whole->b.down != 1; j++) {
            for (dim_t t = 0; t < p.k; t++)
                ((SUM *)packed)[j * p.k + t] = b[t * whole->b.down + j * whole->b.over];
        }
        for (dim_t i = 0; i * STREAMS < p.m && p.n == 1; i++) NAME(dots)(&p, i, STREAMS, 0, 1);
        for (dim_t i = 0; i * DOTS < p.m && p.n > 1; i++) {
            // Threes and then twos, which leaves no column alone.
            for (dim_t j = 0, left; (left = p.n - j) > 1; j += left == 2 || left == 4 ? 2 : 3) {
                if (left == 2 || left == 4) NAME(dots)(&p, i, DOTS, j, 2);
                else NAME(dots)(&p, i, DOTS, j, DOT_GROUP);
            }
        }
    }
}

#undef V
#undef LANES
#undef FUSED
#undef FUSED_BY
#undef FUSED_ONE
