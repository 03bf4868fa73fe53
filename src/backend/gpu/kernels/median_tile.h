// The pixels of some rank in the windows of a tile, at a cost that hardly depends on their size.
//
// The patch under the tile is sorted once. Each row of the tile, and each column, then gets a bit
// for each pixel of that order: whether its windows reach it. A window's pixels are the bits that
// its row and column have in common, so counting them 32 at a time finds the one that is wanted.
#include "backend/kernels/image/median.h"
// The sort takes the KEY of the median's.
#include "backend/gpu/kernels/tile_sort.h"

#ifndef TYPE

typedef struct {
    MedianParameters plain;
    int32_t columns;      // of a tile
    int32_t is_folded;    // they are successive pieces of one column of the image
    int32_t down, across; // the tiles
} MedianTileParameters;

// A tag holds a pixel's row and column in the patch, in a byte each.
enum { MEDIAN_ROWS = 32, MEDIAN_COLUMNS = 48, TALLEST_WINDOW = 255 - MEDIAN_ROWS };

#else

#define OPERANDS(X) X(T, out) X(const T, in)
#define WORDS (SORT_TILE / 32)
#define PITCH (MEDIAN_ROWS + MEDIAN_COLUMNS + 1)
#define REACHED(word, line) shared.reached[(word)*PITCH + (line)]

// Of the pixel at a row and column of the patch.
#define PATCH_KEY(row, column)                                                                     \
    NAME(key_at)(in, &plain, x + (column)*fold, y + (fold ? 0 : (column)), row, 0)

RUN(MedianTileParameters) {
    FIND_OPERANDS;
    SHARED union {
        KEY keys[SORT_ROOM];
        uint32_t reached[WORDS * PITCH];
    } shared;
    SHARED uint16_t tags[SORT_ROOM];
    const MedianParameters plain = p.plain;
    const Shape dims = plain.in.dims;
    const int fold = p.is_folded ? MEDIAN_ROWS : 0;
    const uint32_t strip = (uint32_t)GROUP_ID / p.down, image = strip / p.across;
    const dim_t x = (dim_t)((uint32_t)GROUP_ID % p.down) * (fold ? fold * p.columns : MEDIAN_ROWS);
    const dim_t y = (dim_t)(strip % p.across) * (fold ? 1 : p.columns);
    const uint32_t depth = (uint32_t)dims.n[2], pitch = MEDIAN_ROWS + (uint32_t)plain.rows - 1;
    in += OFFSET(plain.in.strides, 0, 0, image % depth, image / depth);
    out += image * dims.n[0] * dims.n[1];
    ROLLED for (uint32_t k = thread; k < SORT_TILE; k += GROUP_SIZE) {
        const uint32_t column = k / pitch, row = k - column * pitch;
        const bool inside = column < p.columns + plain.columns - 1;
        shared.keys[SPREAD(k)] = inside ? PATCH_KEY(row, column) : TRAIT(PICK_GREATEST, KEY_TYPE);
        tags[SPREAD(k)] = (uint16_t)(inside ? row | column << 8 : 0xFFFF);
    }
    sort_tile(shared.keys, tags, SORT_TILE, SORT_TILE);

    // A pixel's bit is flipped where the windows start to reach it, and where they cease to.
    if (thread < 2 * WORDS) {
        const int word = thread % WORDS, axis = thread / WORDS, base = axis * MEDIAN_ROWS;
        const int side = axis ? p.columns : MEDIAN_ROWS;
        const int reach = (int)(axis ? plain.columns : plain.rows);
        for (int k = 0; k < side; k++) REACHED(word, base + k) = 0;
        for (int bit = 0; bit < 32; bit++) {
            const int last = tags[SPREAD(word * 32) + bit] >> 8 * axis & 0xFF;
            const int first = last < reach ? 0 : last - reach + 1;
            if (first < side) REACHED(word, base + first) ^= 1U << bit;
            if (last + 1 < side) REACHED(word, base + last + 1) ^= 1U << bit;
        }
        uint32_t bits = 0;
        for (int k = 0; k < side; k++) REACHED(word, base + k) = bits ^= REACHED(word, base + k);
    }
    BARRIER;

    const int row = thread % MEDIAN_ROWS;
    for (int column = thread / MEDIAN_ROWS; column < p.columns;
         column += GROUP_SIZE / MEDIAN_ROWS) {
        const dim_t own_x = x + row + column * fold, own_y = fold ? y : y + column;
        if (own_x >= dims.n[0] || own_y >= dims.n[1]) break;
        uint32_t rank = (uint32_t)plain.rank, word = 0, bit = 0, bits;
        for (;; word++) {
            bits = REACHED(word, row) & REACHED(word, MEDIAN_ROWS + column);
            if (rank < COUNT_BITS(bits)) break;
            rank -= COUNT_BITS(bits);
        }
        EACH (k, 5) {
            const uint32_t further = bit + (16 >> k);
            if (COUNT_BITS(bits & ((1U << further) - 1)) <= rank) bit = further;
        }
        const int tag = tags[SPREAD(word * 32) + bit];
        out[own_x + own_y * dims.n[0]] = NAME(value)(PATCH_KEY(tag & 0xFF, tag >> 8));
    }
}

#endif
