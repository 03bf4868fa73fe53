// Template: a Multiplier for TYPE.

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
} NAME(Tile);

// Fused by hand: GCC would fuse it in some tiles only, and a row's tile depends on the thread
// count.
INLINE V NAME(scaled_onto)(T alpha, V sum, V c) {
#ifdef __AVX2__
    return INTRINSIC(fmadd)(INTRINSIC(set1)(alpha), sum, c);
#else
    return alpha * sum + c;
#endif
}

INLINE void NAME(tile_of)(const NAME(Tile) * tile, int vectors, int columns) {
    V sums[PRODUCT_COLUMNS][VECTORS], column[VECTORS];
    const T *a = tile->a, *b[PRODUCT_COLUMNS];
    dim_t rows = tile->rows, pitch = tile->a_pitch, down = tile->b_down, top[VECTORS];
    EACH (v, vectors) top[v] = v && v == vectors - 1 ? rows - LANES : v * LANES;
    EACH (y, columns) {
        EACH (v, vectors) sums[y][v] = (V){0};
        b[y] = tile->b + (y < columns - 1 ? y : tile->columns - 1) * tile->b_over;
    }
#pragma GCC unroll 2
    for (dim_t k = 0, end = tile->depth * down; k != end; k += down, a += pitch) {
        EACH (v, vectors) column[v] = AT(a + top[v]);
        EACH (y, columns) {
            EACH (v, vectors) sums[y][v] += column[v] * b[y][k];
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
    if (tile->columns > 4) NAME(tile_of)(tile, vectors, 6);
    else if (tile->columns > 2) NAME(tile_of)(tile, vectors, 4);
    else NAME(tile_of)(tile, vectors, 2);
}

static void NAME(multiply_tile)(const NAME(Tile) * tile) {
    if (tile->rows > (VECTORS - 1) * LANES) NAME(tile_as_tall_as)(tile, VECTORS);
    else if (VECTORS > 2 && tile->rows > 2 * LANES) NAME(tile_as_tall_as)(tile, VECTORS - 1);
    else if (VECTORS > 2 && tile->rows > LANES) NAME(tile_as_tall_as)(tile, 2);
    else NAME(tile_as_tall_as)(tile, 1);
}

// Lays out each panel's columns one after another, a whole panel's height apart.
static void NAME(pack)(T *to, const T *a, const Product *p, dim_t depth) {
    for (dim_t i = 0, rows; i < p->m; i += rows, to += PANEL * depth) {
        rows = panel_rows(p->m - i, LANES);
        const T *from = a + i * p->a.down;
        for (dim_t k = 0; k < depth && rows < LANES; k++) AT(to + PANEL * k) = (V){0};
        if (p->a.down != 1) {
            mover_for(sizeof(T))->transpose(to, PANEL, from, p->a.down, rows, depth);
            continue;
        }
        for (T *column = to; column < to + PANEL * depth; column += PANEL) {
            if (rows < LANES) {
                for (dim_t x = 0; x < rows; x++) column[x] = from[x];
            } else {
                EACH (v, VECTORS) {
                    dim_t top = MINIMUM(v * LANES, rows - LANES);
                    AT(column + top) = AT(from + top);
                }
            }
            from += p->a.over;
        }
    }
}

static void NAME(scale)(T *c, dim_t count, T beta) {
    for (dim_t i = 0; i < count && beta != 1; i++) c[i] = beta != 0 ? beta * c[i] : 0;
}

static void NAME(matrix)(const Product *p, void *packed) {
    // A copy pays where the original is spread over the cache, and is read many times.
    enum { NEAR_BYTES = 512, FEW_COLUMNS = 24, FEW_ROWS = 4 * LANES };
    bool packs_a = p->a.down != 1 || p->m < LANES ||
                   (p->a.over * (dim_t)sizeof(T) >= NEAR_BYTES && p->n > FEW_COLUMNS);
    bool packs_b = p->b.down * (dim_t)sizeof(T) >= NEAR_BYTES && p->m > FEW_ROWS;
    T strip[PRODUCT_DEPTH * PRODUCT_COLUMNS];
    NAME(Tile) tile = {.alpha = (T)p->alpha, .adds = p->beta != 0, .c_pitch = p->c_pitch};
    tile.a_pitch = packs_a ? PANEL : p->a.over;
    for (dim_t j = 0; j < p->n && tile.adds; j++)
        NAME(scale)((T *)p->c + j * p->c_pitch, p->m, (T)p->beta);
    dim_t depth = DIVIDE_UP(p->k, DIVIDE_UP(p->k, PRODUCT_DEPTH));
    for (dim_t k = 0; k < p->k; k += depth, tile.adds = true) {
        const T *a = (const T *)p->a.data + k * p->a.over;
        tile.depth = MINIMUM(depth, p->k - k);
        if (packs_a) NAME(pack)(packed, a, p, tile.depth);
        for (dim_t j = 0; j < p->n; j += PRODUCT_COLUMNS) {
            tile.columns = MINIMUM(PRODUCT_COLUMNS, p->n - j);
            tile.b = (const T *)p->b.data + k * p->b.down + j * p->b.over;
            tile.b_down = p->b.down;
            tile.b_over = p->b.over;
            if (packs_b && tile.columns == PRODUCT_COLUMNS) {
                for (dim_t row = 0; row < tile.depth; row++) {
                    memcpy(strip + row * PRODUCT_COLUMNS, tile.b + row * p->b.down,
                           PRODUCT_COLUMNS * sizeof(T));
                }
                tile.b = strip;
                tile.b_down = PRODUCT_COLUMNS;
            }
            tile.a = packs_a ? packed : a;
            for (dim_t i = 0; i < p->m; i += tile.rows) {
                tile.rows = panel_rows(p->m - i, LANES);
                tile.c = (T *)p->c + i + j * p->c_pitch;
                NAME(multiply_tile)(&tile);
                tile.a += packs_a ? PANEL * tile.depth : tile.rows;
            }
        }
    }
}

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

#undef V
#undef LANES
#undef PANEL
#undef AT
