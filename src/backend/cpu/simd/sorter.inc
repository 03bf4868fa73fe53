// Template: a Sorter's loops for TYPE.
#include "backend/kernels/support/order.h"

#define SIZE ((int)sizeof(T))

// What depends on the instruction set: sorting at most LEAF keys, where `to` may be `from`; a cheap
// pivot for more than that; and moving keys to the two ends of `to`, which gives the lower count.
#ifdef __AVX2__

#define LANES (32 / SIZE)
#define LEAF (MOST_ROWS * LANES)

static void NAME(sort_leaf)(T *to, const T *from, dim_t count) {
    T sorted[LEAF];
    if (count <= 2 * LANES) sort_padded(sorted, from, count, 1, SIZE);
    else if (count <= 4 * LANES) sort_padded(sorted, from, count, 2, SIZE);
    else if (count <= 8 * LANES) sort_padded(sorted, from, count, 3, SIZE);
    else sort_padded(sorted, from, count, 4, SIZE);
    memcpy(to, sorted, (size_t)count * SIZE);
}

INLINE T NAME(quick_pivot)(const T *keys, dim_t count) {
    Vector medians[2];
    dim_t step = (count - LANES) / 5;
    for (int i = 0; i < 2; i++) {
        Vector a = vector_load(keys + i * step), c = vector_load(keys + (i + 4) * step);
        medians[i] = vector_load(keys + (i + 2) * step);
        exchange(&a, &c, SIZE);
        exchange(&a, &medians[i], SIZE);
        exchange(&medians[i], &c, SIZE);
    }
    sort_vectors(medians, 1, SIZE);
    return (T)_mm256_extract_epi64(medians[1], 0);
}

INLINE dim_t NAME(partition)(T *to, const T *from, dim_t count, T pivot) {
    char *low = (char *)to, *high = (char *)(to + count);
    Vector pivots = vector_of(pivot, SIZE);
    partition_vector(&low, &high, vector_load(from), pivots, (int)(count % LANES) * SIZE, SIZE);
#pragma GCC unroll 2
    for (dim_t i = count % LANES; i < count; i += LANES) {
        partition_vector(&low, &high, vector_load(from + i), pivots, 32, SIZE);
    }
    return (T *)low - to;
}

#else

#define LEAF 16

// By counting, which has no branch to mispredict.
static void NAME(sort_leaf)(T *to, const T *from, dim_t count) {
    T sorted[LEAF];
    for (int i = 0; i < count; i++) {
        int rank = 0;
        for (int k = 0; k < count; k++) rank += (from[k] < from[i]) | (from[k] == from[i] && k < i);
        sorted[rank] = from[i];
    }
    memcpy(to, sorted, (size_t)count * SIZE);
}

INLINE T NAME(quick_pivot)(const T *keys, dim_t count) {
    T a = keys[count / 4], b = keys[count / 2], c = keys[count - count / 4];
    return MAXIMUM(MINIMUM(a, b), MINIMUM(MAXIMUM(a, b), c));
}

INLINE dim_t NAME(partition)(T *to, const T *from, dim_t count, T pivot) {
    dim_t low = 0;
    for (dim_t i = 0; i < count; i++) {
        T key = from[i];
        to[low] = to[count - 1 - i + low] = key;
        low += key <= pivot;
    }
    return low;
}

#endif

// The median of keys from irregular places, which a pattern in the data is unlikely to match.
static T NAME(sampled_pivot)(const T *keys, dim_t count) {
    T sample[LEAF];
    uint64_t step = (uint64_t)count / LEAF, state = (uint64_t)count;
    for (int i = 0; i < LEAF; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        sample[i] = keys[i * step + ((state >> 48) * step >> 16)];
    }
    NAME(sort_leaf)(sample, sample, LEAF);
    return sample[LEAF / 2];
}

// Once the samples have had their tries, a split halves the range of values, which bounds the depth
// whatever the data. Runs of equal keys end in pieces whose bounds meet.
static inline Piece NAME(split)(Piece *piece) {
    T *keys = (T *)piece->keys + piece->begin, *spare = (T *)piece->spare + piece->begin;
    dim_t count = piece->end - piece->begin;
    int64_t pivot = piece->tries-- <= 0 ? (piece->low >> 1) + (piece->high >> 1)
                    : count > 8192      ? NAME(sampled_pivot)(keys, count)
                                        : NAME(quick_pivot)(keys, count);
    pivot = MINIMUM(MAXIMUM(pivot, piece->low), piece->high - 1);
    dim_t middle = piece->begin + NAME(partition)(spare, keys, count, (T)pivot);
    piece->keys = spare - piece->begin;
    piece->spare = keys - piece->begin;
    Piece upper = *piece;
    piece->end = upper.begin = middle;
    piece->high = pivot;
    upper.low = pivot + 1;
    return upper;
}

static void NAME(finish_at)(Piece *piece) {
    while (MAXIMUM(piece->begin, piece->wanted_begin) < MINIMUM(piece->end, piece->wanted_end)) {
        T *sorted = (T *)piece->sorted + piece->begin, low = (T)piece->low;
        dim_t count = piece->end - piece->begin;
        if (piece->low == piece->high) {
            for (dim_t i = 0; i < count; i++) sorted[i] = low;
            return;
        }
        if (count <= LEAF) {
            NAME(sort_leaf)(sorted, (T *)piece->keys + piece->begin, count);
            return;
        }
        Piece upper = NAME(split)(piece);
        NAME(finish_at)(&upper);
    }
}

static void NAME(finish)(Piece piece) { NAME(finish_at)(&piece); }

static bool NAME(is_in_order)(const void *line, dim_t count) {
    enum { BLOCK = 64 };
    const T *keys = line;
    T falls = 0;
    for (dim_t start = 1; start < count && !falls; start += BLOCK) {
        for (dim_t i = start; i < MINIMUM(start + BLOCK, count); i++)
            falls |= keys[i] < keys[i - 1];
    }
    return !falls;
}

// These work on a copy of the order, so that the compiler knows that no store changes it.

static void NAME(encode)(void *to, const void *from, dim_t count, const Order *shared) {
    const Order order = *shared;
    INDEPENDENT for (dim_t i = 0; i < count; i++) {
        ((T *)to)[i] = NAME(ordinal)(((const T *)from)[i], &order);
    }
}

static void NAME(decode)(void *to, const void *from, dim_t count, const Order *shared) {
    const Order order = *shared;
    INDEPENDENT for (dim_t i = 0; i < count; i++) {
        ((T *)to)[i] = NAME(from_ordinal)(((const T *)from)[i], &order);
    }
}

INLINE int64_t NAME(tagged)(T ordinal, dim_t position, int64_t mask) {
    return ((int64_t)((uint64_t)ordinal << (64 - 8 * SIZE)) & ~mask) | position;
}

static void NAME(tag)(int64_t *tagged, const void *line, dim_t begin, dim_t end,
                      const Order *shared, int64_t mask) {
    const Order order = *shared;
    INDEPENDENT for (dim_t i = begin; i < end; i++) {
        tagged[i] = NAME(tagged)(NAME(ordinal)(((const T *)line)[i], &order), i, mask);
    }
}

// A narrow key holds its whole ordinal, which spares a random read unless it stands for several
// values: the zeros, or the NaNs.
static void NAME(untag)(void *values, uint32_t *positions, const int64_t *tagged, const void *line,
                        dim_t begin, dim_t end, const Order *shared, int64_t mask) {
    const Order order = *shared;
    T *out = values, several = SIZE == 8;
    INDEPENDENT for (dim_t i = begin; i < end; i++) {
        positions[i] = (uint32_t)(tagged[i] & mask);
        if (SIZE == 8) continue;
        out[i] = NAME(from_ordinal)((T)(tagged[i] >> 32), &order);
        several |= (out[i] == 0) | (out[i] == (T)order.magnitude);
    }
    for (dim_t i = begin; several && i < end; i++) {
        if (SIZE == 4 && out[i] && out[i] != order.magnitude) continue;
        out[i] = ((const T *)line)[positions[i]];
    }
}

static void NAME(minima)(void *to, dim_t ways, const void *line, dim_t length,
                         const Order *shared) {
    const Order order = *shared;
    T *minima = to;
    NAME(encode)(minima, line, ways, shared);
    for (dim_t start = ways; start < length; start += ways) {
        dim_t count = MINIMUM(ways, length - start);
        INDEPENDENT for (dim_t i = 0; i < count; i++) {
            T key = NAME(ordinal)(((const T *)line)[start + i], &order);
            minima[i] = MINIMUM(minima[i], key);
        }
    }
}

static dim_t NAME(collect)(int64_t *tagged, const void *line, dim_t length, const Order *shared,
                           int64_t mask, const void *limit_at, dim_t ties) {
    enum { BLOCK = 32 };
    const Order order = *shared;
    const T limit = *(const T *)limit_at, *in = line;
    dim_t count = 0;
    for (dim_t start = 0; start < length; start += BLOCK) {
        dim_t size = MINIMUM(BLOCK, length - start);
        T keys[BLOCK], any = 0, wants_ties = ties > 0;
        if (size == BLOCK) {
            for (int i = 0; i < BLOCK; i++) {
                keys[i] = NAME(ordinal)(in[start + i], &order);
                any |= -(T)(keys[i] < limit) | (-(T)(keys[i] == limit) & wants_ties);
            }
            if (!any) continue;
        } else {
            NAME(encode)(keys, in + start, size, shared);
        }
        for (dim_t i = 0; i < size; i++) {
            if (keys[i] > limit || (keys[i] == limit && ties-- <= 0)) continue;
            tagged[count++] = NAME(tagged)(keys[i], start + i, mask);
        }
    }
    return count;
}

static dim_t NAME(sieve)(void *to, const void *from, dim_t count, const Order *shared, int64_t low,
                         int64_t high, dim_t *below) {
    enum { BLOCK = 64 };
    const Order order = *shared;
    T lower = 0, *out = to;
    for (dim_t start = 0; start < count; start += BLOCK) {
        T keys[BLOCK];
        uint8_t inside[BLOCK] = {0};
        for (dim_t i = 0; i < MINIMUM(BLOCK, count - start); i++) {
            keys[i] = NAME(ordinal)(((const T *)from)[start + i], &order);
            lower += keys[i] < (T)low;
            inside[i] = (keys[i] >= (T)low) & (keys[i] <= (T)high);
        }
        uint64_t chosen = 0, eight;
        for (int i = 0; i < BLOCK; i += 8) {
            memcpy(&eight, inside + i, sizeof eight);
            chosen |= eight * 0x0102040810204080 >> 56 << i;
        }
        for (; chosen; chosen &= chosen - 1) *out++ = keys[__builtin_ctzll(chosen)];
    }
    *below += lower;
    return out - (T *)to;
}

#define WAYS (128 / SIZE)
// Four vectors, which then stay in registers.
#ifdef __clang__
#define EACH_WAY UNROLLED
#else
#define EACH_WAY _Pragma("GCC unroll 4")
#endif

// Each lane holds a line. An element's rank is the number of those that go before it.
INLINE void NAME(count_ranks)(T ranks[WAYS], T keys[][WAYS], int own, int length) {
    for (int way = 0; way < WAYS; way++) ranks[way] = own;
    for (int k = 0; k < own; k++) {
        EACH_WAY for (int way = 0; way < WAYS; way++) ranks[way] -= keys[k][way] > keys[own][way];
    }
    for (int k = own + 1; k < length; k++) {
        EACH_WAY for (int way = 0; way < WAYS; way++) ranks[way] += keys[k][way] < keys[own][way];
    }
}

static void NAME(sort_short)(void *values, uint32_t *positions, const void *lines_in, dim_t lines,
                             const Sort *shared) {
    const Sort sort = *shared;
    for (dim_t start = 0; start < lines; start += WAYS) {
        const T *in = (const T *)lines_in + start * sort.length;
        dim_t ways = MINIMUM(lines - start, WAYS);
        T keys[SHORT_LINE][WAYS], ranks[WAYS];
        uint32_t ranked[SHORT_LINE][WAYS];
        if (ways < WAYS) memset(keys, 0, (size_t)sort.length * sizeof *keys);
        for (dim_t k = 0; k < sort.length; k++) {
            for (dim_t way = 0; way < ways; way++) keys[k][way] = in[way * sort.length + k];
        }
        NAME(encode)(keys, keys, sort.length * WAYS, &sort.order);
        for (int k = 0; k < sort.length; k++) {
            NAME(count_ranks)(ranks, keys, k, (int)sort.length);
            for (dim_t way = 0; way < ways; way++) ranked[ranks[way]][way] = (uint32_t)k;
        }
        for (dim_t k = 0; k < sort.count; k++) {
            for (dim_t way = 0, at = start * sort.count + k; way < ways; way++, at += sort.count) {
                uint32_t position = ranked[sort.first + k][way];
                ((T *)values)[at] = in[way * sort.length + position];
                if (positions) positions[at] = position;
            }
        }
    }
}

#undef WAYS
#undef SIZE
#undef LANES
#undef LEAF
