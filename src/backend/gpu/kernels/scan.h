// Scans one tile of a flat array in which lines of `length` elements follow each other.
//
// Without `out`, it writes only the tile's total, counted from its last head, and whether it has a
// head. With `out`, it starts from the total of the tile before, which the host has had scanned.
#include "backend/kernels/support/scanners.h"

#define TILE (GROUP_SIZE * SHARE)

ENTRY void run(GLOBAL T *out, GLOBAL const T *in, GLOBAL const uint8_t *heads, GLOBAL T *totals,
               GLOBAL uint8_t *total_heads, dim_t in_offset, dim_t heads_offset, dim_t count,
               dim_t length, int reducer, int inclusive) {
    SHARED T values[TILE], sums[GROUP_SIZE];
    SHARED uint8_t starts[TILE], started[GROUP_SIZE];
    int thread = (int)LOCAL_ID, own = thread * SHARE;
    dim_t tile = (dim_t)GROUP_ID, first = tile * TILE;
    const T start = NAME(scan_start)(reducer);
    for (int k = thread; k < TILE; k += GROUP_SIZE) {
        bool inside = first + k < count;
        values[k] = inside ? in[in_offset + first + k] : start;
        starts[k] = inside && heads && heads[heads_offset + first + k];
    }
    BARRIER;

    T sum = start;
    bool has_head = false;
    dim_t place = (first + own) % length;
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
    if (!out && thread == GROUP_SIZE - 1) {
        totals[tile] = sum;
        total_heads[tile] = has_head;
    }
    BARRIER;

    // What came before joins each value last, so that small terms are not lost one by one.
    T before = out && tile && !(thread && started[thread - 1]) ? totals[tile - 1] : start;
    sum = thread ? sums[thread - 1] : start;
    for (int k = own; k < own + SHARE; k++) {
        if (starts[k]) before = sum = start;
        T next = NAME(scan_step)(reducer, sum, values[k]);
        values[k] = NAME(scan_step)(reducer, before, inclusive ? next : sum);
        sum = next;
    }
    BARRIER;
    for (int k = thread; k < TILE; k += GROUP_SIZE) {
        if (out && first + k < count) out[first + k] = values[k];
    }
}
