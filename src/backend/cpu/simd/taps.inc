// Template: the TapLoops for TYPE. Each keeps a block of results in registers.

typedef VECTOR_OF(T) NAME(Vector);
#define LANES ((dim_t)(VECTOR_BYTES / sizeof(T)))

// Complex numbers are `parts` = 2 reals. They are summed once with the real and once with the
// imaginary parts of the taps, and the second sum is then turned by a right angle.
INLINE void NAME(tile_block)(const Tile *tile, T *out, const T *in, const T *filter, int vectors,
                             int parts) {
    NAME(Vector) sums[2][TILE_VECTORS] = {{{0}}};
    for (dim_t z = 0; z < tile->taps.n[2]; z++) {
        for (dim_t y = 0; y < tile->taps.n[1]; y++) {
            const T *taps =
                filter + (y * tile->tap_strides.n[1] + z * tile->tap_strides.n[2]) * parts;
            const T *line = in - (y * tile->in_strides.n[1] + z * tile->in_strides.n[2]) * parts;
            for (dim_t x = 0; x < tile->taps.n[0] * parts; x += parts) {
                const NAME(Vector) *values = (const NAME(Vector) *)(line - x);
                for (int v = 0; v < vectors; v++) {
                    for (int p = 0; p < parts; p++) sums[p][v] += values[v] * taps[x + p];
                }
            }
        }
    }
    UNROLLED for (int v = 0; v < vectors; v++) {
        NAME(Vector) turned = {0}, signs = {0};
        for (int k = 0; k < LANES; k++) {
            turned[k] = sums[1][v][k ^ 1];
            signs[k] = k % 2 ? 1 : -1;
        }
        if (parts == 2) sums[0][v] += turned * signs;
        ((NAME(Vector) *)out)[v] = sums[0][v];
    }
}

INLINE void NAME(tile)(const Tile *given, T *out, const T *in, const T *filter, int parts) {
    const Tile tile = *given; // no store can change a copy
    for (int d = 0; d < 3; d++) in += (tile.taps.n[d] - 1) * tile.in_strides.n[d] * parts;
    dim_t width = tile.width * parts, block = TILE_VECTORS / parts * LANES;
    for (dim_t y = 0; y < tile.height; y++) {
        T *to = out + y * tile.out_pitch * parts;
        const T *from = in + y * tile.in_strides.n[1] * parts;
        dim_t x = 0;
        for (; x + block <= width; x += block)
            NAME(tile_block)(&tile, to + x, from + x, filter, TILE_VECTORS / parts, parts);
        for (; x < width; x += TILE_VECTORS / 2 * LANES) {
            T rest[TILE_VECTORS / 2 * LANES];
            if (width - x <= 2 * LANES) NAME(tile_block)(&tile, rest, from + x, filter, 2, parts);
            else NAME(tile_block)(&tile, rest, from + x, filter, TILE_VECTORS / 2, parts);
            size_t bytes = (size_t)(width - x) * sizeof(T);
            memcpy(to + x, rest, bytes < sizeof rest ? bytes : sizeof rest);
        }
    }
}

static void NAME(real_tile)(const Tile *tile, void *out, const void *in, const void *filter) {
    NAME(tile)(tile, out, in, filter, 1);
}

static void NAME(complex_tile)(const Tile *tile, void *out, const void *in, const void *filter) {
    NAME(tile)(tile, out, in, filter, 2);
}

// Adds terms `first` to `end` of LAYER_FILTERS filters from `filter` on, for one block. When
// `packing`, the signal comes from `in` and is left in `panel` for the other filters.
INLINE void NAME(layer_block)(const Band *band, T *out, const T *in,
                              NAME(Vector) panel[][LAYER_VECTORS], dim_t filter, dim_t first,
                              dim_t end, int vectors, bool packing) {
    NAME(Vector) sums[LAYER_FILTERS][LAYER_VECTORS] = {{{0}}};
    const T *weights[LAYER_FILTERS];
    const dim_t *offsets = band->offsets + first, length = band->length;
    for (int f = 0; f < LAYER_FILTERS; f++) {
        dim_t row = MINIMUM(filter + f, band->filters - 1);
        weights[f] = (const T *)band->weights + row * band->terms + first;
    }
    for (dim_t k = 0; k < end - first; k++) {
        NAME(Vector) values[LAYER_VECTORS];
        for (int v = 0; v < vectors; v++)
            values[v] = packing ? ((const NAME(Vector) *)(in + offsets[k]))[v] : panel[k][v];
        for (int f = 0; f < LAYER_FILTERS; f++) {
            for (int v = 0; v < vectors; v++) sums[f][v] += values[v] * weights[f][k];
        }
        for (int v = 0; v < vectors && packing; v++) panel[k][v] = values[v];
    }
    UNROLLED for (int f = 0; f < LAYER_FILTERS; f++) {
        NAME(Vector) *to = (NAME(Vector) *)(out + (filter + f) * length);
        UNROLLED for (int v = 0; v < vectors; v++) {
            if (first) sums[f][v] += to[v];
            to[v] = sums[f][v];
        }
    }
}

INLINE void NAME(layer_blocks)(const Band *band, T *out, const T *in, dim_t first, dim_t end,
                               int vectors) {
    _Alignas(64) NAME(Vector) panel[PANEL_TERMS][LAYER_VECTORS];
    NAME(layer_block)(band, out, in, panel, 0, first, end, vectors, true);
    for (dim_t f = LAYER_FILTERS; f < band->filters; f += LAYER_FILTERS)
        NAME(layer_block)(band, out, NULL, panel, f, first, end, vectors, false);
}

// Blocks of three vectors, and then of two: one alone would wait on its own sums.
static void NAME(layer)(const Band *band, void *out, const void *in) {
    dim_t step = DIVIDE_UP(band->terms, DIVIDE_UP(band->terms, PANEL_TERMS));
    for (dim_t first = 0; first < band->terms; first += step) {
        dim_t end = MINIMUM(first + step, band->terms), x = 0;
        for (; band->length - x > 4 * LANES || band->length - x == 3 * LANES; x += 3 * LANES)
            NAME(layer_blocks)(band, (T *)out + x, (const T *)in + x, first, end, 3);
        for (; x < band->length; x += 2 * LANES)
            NAME(layer_blocks)(band, (T *)out + x, (const T *)in + x, first, end, 2);
    }
}
