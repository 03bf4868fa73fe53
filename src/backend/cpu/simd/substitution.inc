// Template, inside products.inc: triangular solves, in which the product's tile does most of the
// work. A panel has a system in each row, so that vectors run across the systems. A complex unknown
// has two columns: itself, and i times it.

// Finishes the tile's columns, from which all the unknowns before them have been taken.
INLINE void NAME(solve_corner)(const NAME(Tile) * tile, bool unit, int parts) {
    const T *t = tile->b + tile->depth * tile->b_down;
    dim_t down = tile->b_down, over = tile->b_over, pitch = tile->c_pitch, count = tile->columns;
    for (T *c = tile->c, *end = c + tile->rows; c < end; c += LANES) {
        V x[PRODUCT_COLUMNS], turned[PRODUCT_COLUMNS];
        EACH (y, PRODUCT_COLUMNS) {
            if (y == count) break;
            const T *column = t + y * over, *diagonal = column + parts * y * down;
            x[y] = AT(c + y * pitch);
            EACH (z, y) {
                x[y] = NAME(scaled_onto)(-column[parts * z * down], x[z], x[y]);
                if (parts == 2)
                    x[y] = NAME(scaled_onto)(-column[(2 * z + 1) * down], turned[z], x[y]);
            }
            if (!unit && parts == 1) x[y] /= *diagonal;
            if (!unit && parts == 2) {
                V across = NAME(times_pairs)(x[y], -diagonal[down], diagonal[down], true);
                x[y] = NAME(scaled_onto)(*diagonal, x[y], across);
            }
            AT(c + y * pitch) = x[y];
            if (parts == 2)
                AT(c + y * pitch + tile->a_pitch) = turned[y] =
                    NAME(times_pairs)(x[y], -1, 1, true);
        }
    }
}

// Copies the complex coefficients of `columns` equations from `first` on, as a strip of a product's
// b, with reciprocals on the diagonal.
static void NAME(pack_equations)(T *strip, Operand t, dim_t first, dim_t columns,
                                 const Substitution *s) {
    enum { ROW = PRODUCT_COLUMNS };
    T sign = s->conjugate ? -1 : 1;
    for (dim_t y = 0; y < columns; y++) {
        const T *from = (const T *)t.data + 2 * (first + y) * t.over;
        T *to = strip + y;
        for (dim_t i = 0; i < first + y; i++, from += 2 * t.down, to += 2 * (dim_t)ROW) {
            to[0] = from[0];
            to[ROW] = sign * from[1];
        }
        if (s->unit) continue;
        double complex reciprocal =
            1 / __builtin_complex((double)from[0], (double)(sign * from[1]));
        to[0] = (T)creal(reciprocal);
        to[ROW] = (T)cimag(reciprocal);
    }
}

// Going backward is going forward with negative strides.
INLINE void NAME(substitute)(const Substitution *s, void *packed, int parts) {
    const Mover *mover = mover_for(parts * sizeof(T));
    const dim_t ours[] = {1, PANEL}, theirs[] = {1, s->b.over};
    dim_t n = s->side, way = s->backward ? -1 : 1, last = s->backward ? n - 1 : 0;
    Operand t = {s->t.data + last * (s->t.down + s->t.over) * parts * (dim_t)sizeof(T),
                 way * s->t.down, way * s->t.over};
    T *x = (T *)packed + (s->backward ? parts - 1 : 0) * PANEL, *first = x + last * parts * PANEL;
    T strip[PRODUCT_DEPTH * PRODUCT_COLUMNS];
    NAME(Tile) tile = {.a = first, .alpha = -1, .adds = true, .a_pitch = way * PANEL};
    tile.c_pitch = parts * tile.a_pitch;
    tile.b_down = parts == 2 ? PRODUCT_COLUMNS : t.down;
    tile.b_over = parts == 2 ? 1 : t.over;
    for (dim_t i = 0; i < s->systems; i += PANEL / parts) {
        dim_t systems = MINIMUM(PANEL / parts, s->systems - i);
        T *b = (T *)s->b.data + parts * i * s->b.down;
        tile.rows = ROUND_UP(parts * systems, LANES);
        for (dim_t j = 0; j < n && parts * systems < tile.rows; j++)
            AT(x + j * parts * PANEL + tile.rows - LANES) = (V){0};
        if (s->b.down == 1) mover->copy(x, ours, b, theirs, systems, n);
        else mover->transpose(x, PANEL, b, s->b.down, systems, n);
        for (dim_t j = 0; j < n; j += PRODUCT_COLUMNS) {
            tile.columns = MINIMUM(PRODUCT_COLUMNS, n - j);
            tile.depth = parts * j;
            tile.b = parts == 2 ? strip : (const T *)t.data + j * t.over;
            tile.c = first + j * tile.c_pitch;
            if (parts == 2) NAME(pack_equations)(strip, t, j, tile.columns, s);
            if (j) NAME(multiply_tile)(&tile);
            NAME(solve_corner)(&tile, s->unit, parts);
        }
        if (s->b.down == 1) mover->copy(b, theirs, x, ours, systems, n);
        else mover->transpose(b, s->b.down, x, PANEL, n, systems);
    }
}

static void NAME(real_substitute)(const Substitution *s, void *packed) {
    NAME(substitute)(s, packed, 1);
}

static void NAME(complex_substitute)(const Substitution *s, void *packed) {
    NAME(substitute)(s, packed, 2);
}
