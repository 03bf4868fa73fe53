// Scans one part of a flat array in which lines of `length` elements follow each other, tile by
// tile.
//
// Without `out`, it writes only the part's total, counted from its last head, and whether it has a
// head. With `out`, it starts from the total of the part before, which the host has had scanned.
// Parts of whole lines need no totals; the others are whole tiles.
#include "backend/kernels/support/scanners.h"

#define TILE (GROUP_SIZE * SHARE)

ENTRY void run(GLOBAL T *out, GLOBAL const T *in, GLOBAL const uint8_t *heads, GLOBAL T *totals,
               GLOBAL uint8_t *total_heads, dim_t in_offset, dim_t heads_offset, dim_t count,
               dim_t length, dim_t part, int reducer, int inclusive) {
    SHARED T values[TILE], sums[GROUP_SIZE];
    SHARED uint8_t starts[TILE], started[GROUP_SIZE];
    int thread = (int)LOCAL_ID, own = thread * SHARE;
    dim_t group = (dim_t)GROUP_ID, first = group * part;
    dim_t end = first + part < count ? first + part : count;
    dim_t phase = (first + own) % length, turn = TILE % length;
    const T start = NAME(scan_start)(reducer);
    const T earlier = out && totals && group ? totals[group - 1] : start;
    T carry = start;
    bool carries_head = false;
    do {
        // Past the end, the last element repeats: no total that is used counts it.
        int last = end - first < TILE ? (int)(end - first) - 1 : TILE - 1;
        UNROLL for (int pass = 0; pass < SHARE; pass++) {
            int k = pass * GROUP_SIZE + thread;
            values[k] = in[in_offset + first + (k < last ? k : last)];
            starts[k] = 0;
        }
        UNROLL for (int pass = 0; heads && pass < SHARE; pass++) {
            int k = pass * GROUP_SIZE + thread;
            starts[k] = heads[heads_offset + first + (k < last ? k : last)] != 0;
        }
        BARRIER;

        T sum = start;
        bool has_head = false;
        dim_t place = phase;
        for (int k = own; k < own + SHARE; k++, place = place + 1 < length ? place + 1 : 0) {
            starts[k] |= place == 0;
            has_head |= starts[k];
            sum = NAME(scan_step)(reducer, starts[k] ? start : sum, values[k]);
        }
        sums[thread] = sum;
        started[thread] = has_head;
        for (int distance = 1; distance < GROUP_SIZE; distance *= 2) {
            BARRIER;
            if (thread >= distance && !has_head) {
                sum = NAME(scan_step)(reducer, sums[thread - distance], sum);
                has_head = started[thread - distance];
            }
            BARRIER;
            sums[thread] = sum;
            started[thread] = has_head;
        }
        BARRIER;

        // What came before joins each value last, so that small terms are not lost one by one.
        T before = carries_head ? carry : NAME(scan_step)(reducer, earlier, carry);
        if (thread && started[thread - 1]) before = start;
        sum = thread ? sums[thread - 1] : start;
        for (int k = own; out && k < own + SHARE; k++) {
            if (starts[k]) before = sum = start;
            T next = NAME(scan_step)(reducer, sum, values[k]);
            values[k] = NAME(scan_step)(reducer, before, inclusive ? next : sum);
            sum = next;
        }
        if (started[GROUP_SIZE - 1]) carry = start, carries_head = true;
        carry = NAME(scan_step)(reducer, carry, sums[GROUP_SIZE - 1]);
        BARRIER;
        for (int k = thread; k < TILE; k += GROUP_SIZE) {
            if (out && first + k < end) out[first + k] = values[k];
        }
        phase += phase + turn < length ? turn : turn - length;
        first += TILE;
    } while (first < end);
    if (!out && thread == 0) {
        totals[group] = carry;
        total_heads[group] = carries_head;
    }
}
