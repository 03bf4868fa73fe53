// Sorts as many short lines as fit a tile, or one piece of a long line, and writes `count` elements
// of each from the rank `first`.
#define KEY T
#include "backend/gpu/kernels/tile_sort.h"
#include "backend/kernels/support/order.h"

#ifndef TYPE

typedef struct {
    Order order;
    dim_t length, to_length, lines;
    int32_t pieces; // of a line
    int32_t bits;   // a piece takes 2^bits places in the tile
    int32_t first, count;
} SortPiecesParameters;

#else

#define OPERANDS(X)                                                                                \
    X(T, to) X(uint32_t, to_positions) X(const T, from) X(const uint32_t, from_positions)

RUN(SortPiecesParameters) {
    FIND_OPERANDS;
    SHARED T keys[SORT_ROOM];
    SHARED uint16_t tags[SORT_ROOM];
    const Order order = p.order;
    const dim_t piece = (uint32_t)GROUP_ID % (uint32_t)p.pieces, begin = piece * SORT_TILE;
    const dim_t line = (dim_t)((uint32_t)GROUP_ID / (uint32_t)p.pieces) * (SORT_TILE >> p.bits);
    const int lines = at_most(p.lines - line, SORT_TILE >> p.bits), span = 1 << p.bits;
    const int length = at_most(p.length - begin, SORT_TILE);
    const dim_t in = line * p.length + begin, out = line * p.to_length + piece * p.count;
    EACH (k, SORT_SHARE) {
        const int slot = k * GROUP_SIZE + thread, x = slot & (span - 1), y = slot >> p.bits;
        const bool inside = x < length && y < lines;
        const T key = NAME(ordinal)(from[in + (inside ? x + y * length : 0)], &order);
        keys[SPREAD(slot)] = inside ? key : GREATEST;
        tags[SPREAD(slot)] = (uint16_t)x;
    }
    sort_tile(keys, tags, span, p.first + p.count);

    // Equal ordinals may stand for different bits, so the values come from where they were.
    const int count = at_most(length - p.first, p.count);
    for (int k = thread; k < lines * count; k += GROUP_SIZE) {
        const int y = k / count, x = tags[SPREAD(y * span + p.first + k - y * count)];
        to[out + k] = from[in + x + y * length];
        if (to_positions) {
            to_positions[out + k] =
                from_positions ? from_positions[in + x + y * length] : (uint32_t)(begin + x);
        }
    }
}

#endif
