// The positions of the set flags. The groups count those of their parts, the host has the counts
// scanned, and the groups then list them, a tile at a time, by way of shared memory.
#include "backend/gpu/kernels/group.h"

#ifndef TYPE

typedef struct {
    dim_t length, part;
} ListFlagsParameters;

enum { COUNT_FLAGS, LIST_FLAGS }; // the variants
enum { FLAG_SHARE = 16, FLAG_TILE = FLAG_SHARE * FULL_GROUP };

#else

#define OPERANDS(X) X(uint32_t, positions) X(uint32_t, ends) X(const uint8_t, flags)

typedef struct ALIGNED(FLAG_SHARE) {
    uint32_t words[FLAG_SHARE / 4];
} Flags;

// A bit for each of a thread's flags, of which `rest` may lie before the end.
INLINE uint32_t flag_bits(GLOBAL const uint8_t *flags, dim_t rest) {
    uint32_t bits = 0;
    if (rest >= FLAG_SHARE && (size_t)flags % FLAG_SHARE == 0) {
        const Flags all = *(GLOBAL const Flags *)flags;
        EACH (k, FLAG_SHARE) bits |= (uint32_t)((all.words[k / 4] >> k % 4 * 8 & 0xFF) != 0) << k;
    } else {
        EACH (k, FLAG_SHARE) bits |= (uint32_t)(k < rest && flags[k]) << k;
    }
    return bits;
}

RUN(ListFlagsParameters) {
    FIND_OPERANDS;
    SHARED uint32_t room[SUM_ROOM];
    SHARED uint16_t listed[VARIANT == LIST_FLAGS ? FLAG_TILE : 1];
    const dim_t group = (dim_t)GROUP_ID, end = within((group + 1) * p.part, 0, p.length);
    const int own = thread * FLAG_SHARE;
    dim_t first = group * p.part;
    uint32_t count = 0, total;
    if (VARIANT == COUNT_FLAGS) {
        for (first += own; first < end; first += FLAG_TILE)
            count += COUNT_BITS(flag_bits(flags + first, end - first));
        sum_before(room, count, &total);
        if (thread == 0) ends[group] = total;
        return;
    }
    if (group) positions += ends[group - 1];
    do {
        uint32_t bits = flag_bits(flags + first + own, end - first - own);
        count = sum_before(room, COUNT_BITS(bits), &total);
        for (; bits; bits &= bits - 1)
            listed[count++] = (uint16_t)(own + COUNT_BITS(~bits & (bits - 1)));
        BARRIER;
        for (uint32_t k = thread; k < total; k += GROUP_SIZE)
            positions[k] = (uint32_t)first + listed[k];
        positions += total;
        first += FLAG_TILE;
    } while (first < end);
}

#endif
