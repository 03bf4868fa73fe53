// Radix selection of one rank or two in each line, a byte a pass from the top. The groups count, by
// their next digit, the elements that start like a wanted one. Then a group for each line and rank
// chooses its digit, and clears the counts.
#include "backend/gpu/kernels/radix.h"

#ifdef TYPE

// `found` holds the digits so far, and at last the value; `passed`, how many elements lie below.
#define OPERANDS(X) X(T, found) X(uint32_t, passed) X(uint32_t, totals) X(const T, from)
#define IS_TOP (p.shift + RADIX_BITS == 8 * (int)sizeof(T))

#if VARIANT == COUNT_DIGITS

RUN(RadixParameters) {
    FIND_OPERANDS;
    FIND_PART;
    SHARED uint32_t counts[2][RADIX];
    WRAPPING prefixes[2];
    EACH (r, 2) {
        counts[r][thread] = 0;
        prefixes[r] = IS_TOP || r >= p.count ? 0 : (WRAPPING)found[line * p.count + r];
    }
    const bool apart = p.count == 2 && prefixes[0] != prefixes[1];
    BARRIER;
    from += line * p.length;
    for (dim_t first = begin + thread; first < end; first += RADIX_TILE) {
        const int rest = at_most(end - first, RADIX_TILE);
        T keys[RADIX_SHARE];
        load_keys(keys, from + first, rest);
        EACH (k, RADIX_SHARE) {
            EACH (r, 2) {
                const WRAPPING digit = (radix_key(keys[k], &order) ^ prefixes[r]) >> p.shift;
                if (k * GROUP_SIZE < rest && digit < RADIX && (!r || apart))
                    ATOMIC_ADD(&counts[r][digit], 1U);
            }
        }
    }
    BARRIER;
    for (int r = 0; r < p.count; r++) {
        const uint32_t count = counts[apart ? r : 0][thread];
        if (count) ATOMIC_ADD(totals + thread + RADIX * (line * p.count + r), count);
    }
}

#else

RUN(RadixParameters) {
    FIND_OPERANDS;
    SHARED uint32_t room[SUM_ROOM];
    const Order order = p.order;
    const dim_t target = (dim_t)GROUP_ID, rank = p.first + (target & (p.count - 1));
    const uint32_t count = totals[thread + RADIX * target];
    totals[thread + RADIX * target] = 0;
    const uint32_t earlier = IS_TOP ? 0 : passed[target];
    GLOBAL_BARRIER;
    uint32_t unused, below = sum_before(room, count, &unused);
    below += earlier;
    if (rank < below || rank - below >= count) return;
    const WRAPPING prefix = (IS_TOP ? 0 : (WRAPPING)found[target]) | (WRAPPING)thread << p.shift;
    passed[target] = below;
    found[target] = p.shift ? (T)prefix : NAME(from_ordinal)((T)(prefix ^ SIGN_BIT), &order);
}

#endif
#endif
