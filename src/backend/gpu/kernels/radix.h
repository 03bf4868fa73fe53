// What the radix sort and the radix selection share: a group takes one part of a line, tile by
// tile, and a digit is a byte, so that there is a thread for each.
#include "backend/gpu/kernels/group.h"
#include "backend/kernels/support/order.h"

#ifndef TYPE

typedef struct {
    Order order;
    dim_t length, first, count; // as in a Sort
    dim_t part;
    int32_t parts, shift;
} RadixParameters;

enum { RADIX_BITS = 8, RADIX = 1 << RADIX_BITS, RADIX_SHARE = 8 };
enum { RADIX_TILE = RADIX_SHARE * FULL_GROUP };

#define COUNT_DIGITS 0
#define MOVE_KEYS 1
#define MOVE_PAIRS 2
#define CHOOSE_DIGIT 3

#else

#define SIGN_BIT ((WRAPPING)1 << (8 * sizeof(T) - 1))

// An unsigned number in the order of the ordinals.
INLINE WRAPPING radix_key(T bits, const Order *order) {
    return (WRAPPING)NAME(ordinal)(bits, order) ^ SIGN_BIT;
}

#define FIND_PART                                                                                  \
    const Order order = p.order;                                                                   \
    const dim_t line = (uint32_t)GROUP_ID / (uint32_t)p.parts;                                     \
    const dim_t part = (uint32_t)GROUP_ID % (uint32_t)p.parts;                                     \
    const dim_t begin = part * p.part, end = within(begin + p.part, 0, p.length)

// The thread's share of a tile that starts at `from`. Key k counts only if k * GROUP_SIZE < rest.
INLINE void load_keys(T *keys, GLOBAL const T *from, int rest) {
    EACH (k, RADIX_SHARE) keys[k] = from[k * GROUP_SIZE < rest ? k * GROUP_SIZE : 0];
}

#endif
