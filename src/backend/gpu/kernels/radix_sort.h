// One pass of a least-significant-digit radix sort. The groups count their parts' digits, the host
// has the counts scanned along the parts, and the groups then move their elements. A tile is put in
// order in shared memory first, so that each digit's elements are stored together.
#include "backend/gpu/kernels/radix.h"

#ifdef TYPE

// `totals` is parts x digits x lines. Of a line's order, only the first `count` are stored.
#define OPERANDS(X)                                                                                \
    X(T, to)                                                                                       \
    X(uint32_t, to_positions) X(const T, from) X(const uint32_t, from_positions) X(uint32_t, totals)
#define DIGIT(bits) ((uint32_t)(radix_key(bits, &order) >> p.shift) % RADIX)

#if VARIANT == COUNT_DIGITS

RUN(RadixParameters) {
    FIND_OPERANDS;
    FIND_PART;
    SHARED uint32_t counts[RADIX];
    counts[thread] = 0;
    BARRIER;
    from += line * p.length;
    for (dim_t first = begin + thread; first < end; first += RADIX_TILE) {
        const int rest = at_most(end - first, RADIX_TILE);
        T keys[RADIX_SHARE];
        load_keys(keys, from + first, rest);
        EACH (k, RADIX_SHARE) {
            if (k * GROUP_SIZE < rest) ATOMIC_ADD(counts + DIGIT(keys[k]), 1U);
        }
    }
    BARRIER;
    totals[part + p.parts * (thread + RADIX * line)] = counts[thread];
}

#else

// A team of 32 threads takes a run of the tile, 32 elements at a time. Those that meet the same
// digit find each other in a word of bits (Adinets and Merrill, 2022).
#define TEAMS (GROUP_SIZE / 32)
#define OWN(k) (own + (k)*32 < length ? own + (k)*32 : length - 1)

RUN(RadixParameters) {
    FIND_OPERANDS;
    FIND_PART;
    SHARED T staged[RADIX_TILE];
    SHARED uint32_t peers[TEAMS][RADIX], shifts[RADIX], room[SUM_ROOM];
    SHARED uint16_t counts[TEAMS][RADIX];
    const int team = thread / 32, own = team * 32 * RADIX_SHARE + thread % 32;
    const uint32_t bit = 1U << thread % 32;
    from += line * p.length;
    to += line * p.count;
    totals += p.parts * (thread + RADIX * line);
    uint32_t unused, next = sum_before(room, totals[p.parts - 1], &unused);
    if (part) next += totals[part - 1];
    EACH (t, TEAMS) peers[t][thread] = 0;

    dim_t first = begin;
    do {
        const int length = at_most(end - first, RADIX_TILE);
        T keys[RADIX_SHARE];
        // Each key's digit, then that with its rank among those alike, and at last its slot.
        uint32_t ranks[RADIX_SHARE];
        EACH (t, TEAMS) counts[t][thread] = 0;
        EACH (k, RADIX_SHARE) keys[k] = (from + first)[OWN(k)];
        EACH (k, RADIX_SHARE) ranks[k] = DIGIT(keys[k]) | (k * 32 < length - own ? 0 : RADIX - 1);
        EACH (k, RADIX_SHARE) {
            const uint32_t digit = ranks[k];
            BARRIER;
            ATOMIC_OR(&peers[team][digit], bit);
            BARRIER;
            const uint32_t alike = peers[team][digit], seen = counts[team][digit];
            ranks[k] += (seen + COUNT_BITS(alike & (bit - 1))) * RADIX;
            BARRIER;
            if (!(alike & (bit - 1))) {
                peers[team][digit] = 0;
                counts[team][digit] = (uint16_t)(seen + COUNT_BITS(alike));
            }
        }
        BARRIER;

        uint32_t sum = 0;
        EACH (t, TEAMS) sum += counts[t][thread];
        uint32_t start = sum_before(room, sum, &unused);
        shifts[thread] = next - start;
        next += sum;
        EACH (t, TEAMS) {
            const uint32_t count = counts[t][thread];
            counts[t][thread] = (uint16_t)start;
            start += count;
        }
        BARRIER;
        EACH (k, RADIX_SHARE) {
            ranks[k] = ranks[k] / RADIX + counts[team][ranks[k] % RADIX];
            staged[ranks[k]] = keys[k];
        }
        BARRIER;

        uint32_t places[RADIX_SHARE];
        EACH (k, RADIX_SHARE) {
            const T key = (staged + thread)[k * GROUP_SIZE];
            const uint32_t place = shifts[DIGIT(key)] + thread + k * GROUP_SIZE;
            places[k] = k * GROUP_SIZE < length - thread ? place : ~0U;
            if (places[k] < (uint32_t)p.count) to[places[k]] = key;
        }
#if VARIANT == MOVE_PAIRS
        EACH (k, RADIX_SHARE) keys[k] = (T)((uint32_t)first + own + k * 32);
        if (from_positions) {
            EACH (k, RADIX_SHARE) keys[k] = (T)(from_positions + line * p.length + first)[OWN(k)];
        }
        BARRIER;
        EACH (k, RADIX_SHARE) staged[ranks[k]] = keys[k];
        BARRIER;
        EACH (k, RADIX_SHARE) {
            if (places[k] < (uint32_t)p.count)
                (to_positions + line * p.count)[places[k]] =
                    (uint32_t)staged[k * GROUP_SIZE + thread];
        }
#endif
        first += RADIX_TILE;
    } while (first < end);
}

#endif
#endif
