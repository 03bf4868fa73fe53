// Template: the TapLoops for TYPE. Each keeps a block of results in registers.

typedef T NAME(Vector) __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(T)), may_alias));
#define LANES ((dim_t)(VECTOR_BYTES / sizeof(T)))

INLINE void NAME(tile_block)(const Tile *tile, T *out, const T *in, const T *filter, int vectors) {
    NAME(Vector) sums[TILE_VECTORS] = {{0}};
    for (dim_t z = 0; z < tile->taps.n[2]; z++) {
        for (dim_t y = 0; y < tile->taps.n[1]; y++) {
            const T *taps = filter + y * tile->tap_strides.n[1] + z * tile->tap_strides.n[2];
            const T *line = in - y * tile->in_strides.n[1] - z * tile->in_strides.n[2];
            for (dim_t x = 0; x < tile->taps.n[0]; x++) {
                const NAME(Vector) *values = (const NAME(Vector) *)(line - x);
                for (int v = 0; v < vectors; v++) sums[v] += values[v] * taps[x];
            }
        }
    }
#pragma GCC unroll 8
    for (int v = 0; v < vectors; v++) ((NAME(Vector) *)out)[v] = sums[v];
}

static void NAME(tile)(const Tile *given, void *out, const void *in, const void *filter) {
    const Tile tile = *given; // no store can change a copy
    const T *last = in;
    for (int d = 0; d < 3; d++) last += (tile.taps.n[d] - 1) * tile.in_strides.n[d];
    for (dim_t y = 0; y < tile.height; y++) {
        T *to = (T *)out + y * tile.out_pitch;
        const T *from = last + y * tile.in_strides.n[1];
        dim_t x = 0;
        for (; x + TILE_VECTORS * LANES <= tile.width; x += TILE_VECTORS * LANES) {
            NAME(tile_block)(&tile, to + x, from + x, filter, TILE_VECTORS);
        }
        for (; x < tile.width; x += TILE_VECTORS / 2 * LANES) {
            T rest[TILE_VECTORS / 2 * LANES];
            NAME(tile_block)(&tile, rest, from + x, filter, TILE_VECTORS / 2);
            size_t bytes = (size_t)(tile.width - x) * sizeof(T);
            memcpy(to + x, rest, bytes < sizeof rest ? bytes : sizeof rest);
        }
    }
}

static void NAME(layer)(void *out, dim_t pitch, const void *in, const dim_t *offsets, dim_t terms,
                        const void *const filters[LAYER_FILTERS]) {
    for (dim_t x = 0; x < pitch; x += LAYER_VECTORS * LANES) {
        NAME(Vector) sums[LAYER_FILTERS][LAYER_VECTORS] = {{{0}}};
        for (dim_t k = 0; k < terms; k++) {
            const NAME(Vector) *values = (const NAME(Vector) *)((const T *)in + x + offsets[k]);
            for (int f = 0; f < LAYER_FILTERS; f++) {
                T weight = ((const T *)filters[f])[k];
                for (int v = 0; v < LAYER_VECTORS; v++) sums[f][v] += values[v] * weight;
            }
        }
#pragma GCC unroll 4
        for (int f = 0; f < LAYER_FILTERS; f++) {
            NAME(Vector) *to = (NAME(Vector) *)((T *)out + f * pitch + x);
#pragma GCC unroll 3
            for (int v = 0; v < LAYER_VECTORS; v++) to[v] = sums[f][v];
        }
    }
}
