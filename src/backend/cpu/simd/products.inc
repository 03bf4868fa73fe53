// Template: a Multiplier for TYPE.
//
// A complex product is a real one with twice the rows and terms, whose copy of a has each column
// and then i times it: the 1m method (Van Zee, 2020).

typedef VECTOR_OF(T) NAME(Vector);
#define V NAME(Vector)
#define LANES ((dim_t)(VECTOR_BYTES / sizeof(T)))
#define PANEL (VECTORS * LANES)
#define AT(pointer) (*(V *)(pointer))

// A block of the result that stays in registers. Where its rows are not whole vectors, the last
// vector overlaps the one before, so nothing needs a mask.
typedef struct {
    const T *a, *b;
    T *c, alpha;
    bool adds; // to what c holds
    dim_t rows, columns, depth, a_pitch, b_down, b_over, c_pitch;
    // A large product fetches c during the sums, and so many cache lines of each of the next
    // columns of b.
    const char *ahead;
    dim_t lines_ahead;
} NAME(Tile);

// Fused by hand: GCC would fuse it in some tiles only, and a row's tile depends on the thread
// count.
INLINE V NAME(scaled_onto)(T alpha, V sum, V c) {
#ifdef HAS_INTRINSICS
    return INTRINSIC(fmadd)(INTRINSIC(set1)(alpha), sum, c);
#else
    return alpha * sum + c;
#endif
}

INLINE void NAME(fetch)(const NAME(Tile) * tile, int y) {
    const char *c = (const char *)(tile->c + y * tile->c_pitch);
    const char *b = tile->ahead + y * tile->b_over * (dim_t)sizeof(T);
    EACH (line, PANEL_LINES + 1) __builtin_prefetch(c + line * CACHE_LINE, 1, 2);
    for (dim_t line = 0; line < tile->lines_ahead; line++)
        __builtin_prefetch(b + line * CACHE_LINE, 0, 2);
}

INLINE void NAME(tile_of)(const NAME(Tile) * tile, int vectors, int columns, bool fetches) {
    V sums[PRODUCT_COLUMNS][VECTORS], column[VECTORS];
    const T *a = tile->a, *b[PRODUCT_COLUMNS];
    dim_t rows = fetches ? PANEL : tile->rows, pitch = fetches ? PANEL : tile->a_pitch;
    dim_t down = tile->b_down, top[VECTORS];
    EACH (v, vectors) top[v] = v && v == vectors - 1 ? rows - LANES : v * LANES;
    EACH (y, columns) {
        EACH (v, vectors) sums[y][v] = (V){0};
        b[y] = tile->b + (y < columns - 1 ? y : tile->columns - 1) * tile->b_over;
    }
    // Fetches are spread out, since the processor waits when too many are outstanding.
    for (dim_t k = 0, stages = fetches ? columns : 1, stage = 0; stage < stages; stage++) {
        if (fetches) NAME(fetch)(tile, (int)stage);
        dim_t end = tile->depth * (stage + 1) / stages * down;
#pragma GCC unroll 2
        for (; k != end; k += down, a += pitch) {
            if (fetches) {
                EACH (line, PANEL_LINES)
                    __builtin_prefetch((const char *)(a + 4 * PANEL) + line * CACHE_LINE);
            }
            EACH (v, vectors) column[v] = AT(a + top[v]);
            EACH (y, columns) {
                EACH (v, vectors) sums[y][v] += column[v] * b[y][k];
            }
        }
    }
    T alpha = tile->alpha, *c = tile->c;
    bool adds = tile->adds;
    dim_t c_pitch = tile->c_pitch, count = tile->columns;
    EACH (y, columns) {
        if (y == columns - 1 && y == count) break;
        if (vectors == 1 && rows < LANES) {
            V part = {0};
            for (dim_t x = 0; x < rows && adds; x++) part[x] = c[x];
            part = NAME(scaled_onto)(alpha, sums[y][0], part);
            for (dim_t x = 0; x < rows; x++) c[x] = part[x];
        } else {
            EACH (v, vectors) column[v] = adds ? AT(c + top[v]) : (V){0};
            EACH (v, vectors) AT(c + top[v]) = NAME(scaled_onto)(alpha, sums[y][v], column[v]);
        }
        c += c_pitch;
    }
}

INLINE void NAME(tile_as_tall_as)(const NAME(Tile) * tile, int vectors) {
    if (tile->columns > 4) NAME(tile_of)(tile, vectors, 6, false);
    else if (tile->columns > 2) NAME(tile_of)(tile, vectors, 4, false);
    else NAME(tile_of)(tile, vectors, 2, false);
}

static void NAME(multiply_tile)(const NAME(Tile) * tile) {
    if (tile->rows > (VECTORS - 1) * LANES) NAME(tile_as_tall_as)(tile, VECTORS);
    else if (VECTORS > 2 && tile->rows > 2 * LANES) NAME(tile_as_tall_as)(tile, VECTORS - 1);
    else if (VECTORS > 2 && tile->rows > LANES) NAME(tile_as_tall_as)(tile, 2);
    else NAME(tile_as_tall_as)(tile, 1);
}

static __attribute__((noinline)) void NAME(multiply_and_fetch)(const NAME(Tile) * tile) {
    NAME(tile_of)(tile, VECTORS, PRODUCT_COLUMNS, true);
}

INLINE V NAME(times_pairs)(V z, T real, T imag, bool crossed) {
    V other = {0}, factors = {0};
    EACH (lane, LANES) {
        other[lane] = z[lane ^ crossed];
        factors[lane] = lane % 2 ? imag : real;
    }
    return other * factors;
}

// Applies a's conjugation and a complex alpha to each column, and puts after it what the imaginary
// part of b multiplies. `from` may be where the columns go.
static void NAME(expand)(T *to, const T *from, dim_t over, const Product *p, dim_t rows,
                         dim_t count) {
    T of_a = p->conjugate_a ? -1 : 1, of_b = p->conjugate_b ? -1 : 1;
    T real = (T)p->alpha, imag = (T)p->alpha_imag;
    dim_t top[VECTORS];
    EACH (v, VECTORS) top[v] = MAXIMUM(MINIMUM(v * LANES, rows - LANES), 0);
    for (dim_t k = 0; k < count; k++, to += 2 * PANEL, from += over) {
        V z[VECTORS];
        EACH (v, VECTORS) z[v] = NAME(times_pairs)(AT(from + top[v]), 1, of_a, false);
        if (imag != 0) {
            EACH (v, VECTORS)
                z[v] = NAME(scaled_onto)(real, z[v], NAME(times_pairs)(z[v], -imag, imag, true));
        }
        EACH (v, VECTORS) {
            AT(to + top[v]) = z[v];
            AT(to + PANEL + top[v]) = NAME(times_pairs)(z[v], -of_b, of_b, true);
        }
    }
}

// Copies `count` columns of one panel. An element has so many real `parts`.
INLINE void NAME(pack_panel)(T *to, const T *from, const Product *p, dim_t rows, dim_t count,
                             int parts) {
    dim_t step = parts * PANEL, over = parts * p->a.over;
    if (p->a.down == 1 && rows >= LANES) {
        if (parts == 2) NAME(expand)(to, from, over, p, rows, count);
        for (dim_t k = 0; k < count && parts == 1; k++, from += over, to += step) {
            EACH (v, VECTORS) {
                dim_t top = MINIMUM(v * LANES, rows - LANES);
                AT(to + top) = AT(from + top);
            }
        }
        return;
    }
    for (dim_t k = 0; k < count && rows < LANES; k++) AT(to + step * k) = (V){0};
    if (p->a.down != 1)
        mover_for(parts * sizeof(T))->transpose(to, PANEL, from, p->a.down, rows / parts, count);
    for (dim_t k = 0; k < count && p->a.down == 1; k++) {
        for (dim_t x = 0; x < rows; x++) to[step * k + x] = from[over * k + x];
    }
    if (parts == 2) NAME(expand)(to, to, step, p, rows, count);
}

// Lays out each panel's columns one after another, a whole panel's height apart. A few columns are
// read at a time, from top to bottom, which the processor can foresee.
INLINE void NAME(pack)(T *packed, const T *a, const Product *p, dim_t terms, int parts) {
    dim_t m = parts * p->m, run = p->a.down == 1 ? 16 : terms;
    for (dim_t k = 0; k < terms; k += run) {
        T *to = packed + parts * PANEL * k;
        for (dim_t i = 0, rows; i < m; i += rows, to += parts * PANEL * terms) {
            rows = panel_rows(m - i, LANES);
            NAME(pack_panel)
            (to, a + i * p->a.down + parts * k * p->a.over, p, rows, MINIMUM(run, terms - k),
             parts);
        }
    }
}

// Copies the next strips of columns of a row-major b, so that each real term's are together. One
// strip alone would use little of each cache line. A real strip must be whole.
INLINE void NAME(pack_strips)(T *strips, const T *b, const Product *p, dim_t terms, dim_t columns,
                              int parts) {
    enum { ROW = PRODUCT_COLUMNS, AHEAD = 8 };
    for (dim_t k = 0; k < terms; k++, b += parts * p->b.down, strips += parts * ROW) {
        const char *ahead = (const char *)(b + AHEAD * parts * p->b.down);
        for (dim_t i = 0; i < parts * columns * (dim_t)sizeof(T); i += CACHE_LINE)
            __builtin_prefetch(ahead + i);
        for (dim_t j = 0; j + ROW <= columns && parts == 1; j += ROW)
            memcpy(strips + j * PRODUCT_DEPTH, b + j, ROW * sizeof(T));
        for (dim_t j = 0; j < columns && parts == 2; j += ROW) {
            for (dim_t y = 0; y < MINIMUM(ROW, columns - j); y++) {
                strips[j * PRODUCT_DEPTH + y] = b[2 * (j + y)];
                strips[j * PRODUCT_DEPTH + y + ROW] = b[2 * (j + y) + 1];
            }
        }
    }
}

static void NAME(scale)(T *c, dim_t count, T beta) {
    for (dim_t i = 0; i < count && beta != 1; i++) c[i] = beta != 0 ? beta * c[i] : 0;
}

INLINE void NAME(matrix)(const Product *p, void *packed, int parts) {
    // A copy pays where the original is spread over the cache, and is read many times.
    enum { NEAR_BYTES = 512, FEW_COLUMNS = 24, FEW_ROWS = 4 * LANES, FEW_TERMS = 48 };
    dim_t m = parts * p->m;
    bool packs_a = parts == 2 || p->a.down != 1 || m < LANES ||
                   (p->a.over * (dim_t)sizeof(T) >= NEAR_BYTES && p->n > FEW_COLUMNS);
    bool packs_b =
        parts == 2 ? p->b.down != 1 : p->b.down * (dim_t)sizeof(T) >= NEAR_BYTES && m > FEW_ROWS;
    bool fetches = packs_a && parts * p->k > FEW_TERMS && p->n > FEW_COLUMNS;
    enum { PACKED_COLUMNS = 32 / sizeof(T) * PRODUCT_COLUMNS };
    T strips[PRODUCT_DEPTH * PACKED_COLUMNS];
    NAME(Tile) tile = {.alpha = p->alpha_imag != 0 ? 1 : (T)p->alpha, .adds = p->beta != 0};
    tile.a_pitch = packs_a ? PANEL : p->a.over;
    tile.c_pitch = parts * p->c_pitch;
    for (dim_t j = 0; j < p->n && tile.adds && p->beta != 1; j++)
        NAME(scale)((T *)p->c + j * tile.c_pitch, m, (T)p->beta);
    dim_t most_terms = DIVIDE_UP(p->k, DIVIDE_UP(p->k, PRODUCT_DEPTH / parts));
    if (fetches && p->b.down == 1) {
        dim_t lines = DIVIDE_UP(parts * most_terms * (dim_t)sizeof(T), CACHE_LINE) + 1;
        tile.lines_ahead = DIVIDE_UP(lines, MAXIMUM(m / PANEL, 2));
    }
    for (dim_t k = 0; k < p->k; k += most_terms, tile.adds = true) {
        const T *a = (const T *)p->a.data + parts * k * p->a.over;
        dim_t terms = MINIMUM(most_terms, p->k - k);
        tile.depth = parts * terms;
        if (packs_a) NAME(pack)(packed, a, p, terms, parts);
        for (dim_t j = 0; j < p->n; j += PRODUCT_COLUMNS) {
            tile.columns = MINIMUM(PRODUCT_COLUMNS, p->n - j);
            tile.b = (const T *)p->b.data + parts * (k * p->b.down + j * p->b.over);
            tile.b_down = p->b.down;
            tile.b_over = parts * p->b.over;
            tile.ahead = (const char *)(tile.b + PRODUCT_COLUMNS * tile.b_over);
            bool whole = tile.columns == PRODUCT_COLUMNS;
            if (packs_b && (whole || parts == 2)) {
                if (j % PACKED_COLUMNS == 0) {
                    NAME(pack_strips)
                    (strips, tile.b, p, terms, MINIMUM(PACKED_COLUMNS, p->n - j), parts);
                }
                tile.b = strips + j % PACKED_COLUMNS * PRODUCT_DEPTH;
                tile.b_down = PRODUCT_COLUMNS;
                tile.b_over = 1;
            }
            tile.a = packs_a ? packed : a;
            for (dim_t i = 0; i < m; i += tile.rows) {
                tile.rows = panel_rows(m - i, LANES);
                tile.c = (T *)p->c + i + j * tile.c_pitch;
                if (fetches && whole && tile.rows == PANEL) NAME(multiply_and_fetch)(&tile);
                else NAME(multiply_tile)(&tile);
                tile.a += packs_a ? PANEL * tile.depth : tile.rows;
                tile.ahead += tile.lines_ahead * CACHE_LINE;
            }
        }
    }
}

static void NAME(real_matrix)(const Product *p, void *packed) { NAME(matrix)(p, packed, 1); }

static void NAME(complex_matrix)(const Product *p, void *packed) { NAME(matrix)(p, packed, 2); }

static void NAME(total)(const Product *p) {
    for (dim_t j = 0; j < p->n; j++) {
        T *c = (T *)p->c + j * p->c_pitch;
        NAME(scale)(c, p->m, (T)p->beta);
        for (dim_t k = 0; k < p->k; k++) {
            const T *a = (const T *)p->a.data + (k * p->n + j) * p->m;
            INDEPENDENT for (dim_t i = 0; i < p->m; i++) c[i] += a[i];
        }
    }
}

#include "backend/cpu/simd/substitution.inc"

#undef V
#undef LANES
#undef PANEL
#undef AT
