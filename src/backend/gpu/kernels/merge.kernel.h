// One pass of a stable merge sort of lines, whose sorted runs keep only their first elements.
//
// In the first pass, a point is an element, and counts the elements of its run that go before it.
// In the others, it finds its place on the merge path of two runs (Odeh and others, 2012), and
// merges MERGE_SHARE elements from there.
// Types: s32 s64
#include "backend/kernels/support/element.h"
#include "backend/kernels/support/order.h"

#ifndef TYPE

// How a line is stored: in runs of `run` elements, the last of which may be shorter.
typedef struct {
    dim_t length, run;
} Runs;

typedef struct {
    Order order;
    Runs from, to; // from.run is 0 in the first pass
} MergeParameters;

enum { FIRST_RUN = 32, MERGE_SHARE = 8 };

KERNEL(merge);

#else

#define PARAMETERS MergeParameters
#define BUFFERS(X)                                                                                 \
    X(T, to) X(uint32_t, to_positions) X(const T, from) X(const uint32_t, from_positions)

#define KEY(position) NAME(ordinal)(from[position], &p->order)

INLINE dim_t lesser(dim_t a, dim_t b) { return a < b ? a : b; }

// The range is the points of a run, the runs, and the lines.
ELEMENT {
    dim_t line = z * p->from.length, line_end = line + p->from.length;
    dim_t out = z * p->to.length + y * p->to.run;
    if (!p->from.run) {
        dim_t begin = line + y * FIRST_RUN, end = lesser(begin + FIRST_RUN, line_end);
        dim_t own = begin + x;
        if (own >= end) return;
        T key = KEY(own);
        int rank = 0;
        for (dim_t k = begin; k < end; k++) rank += k < own ? KEY(k) <= key : KEY(k) < key;
        if (rank >= p->to.run) return;
        to[out + rank] = from[own];
        if (to_positions) to_positions[out + rank] = (uint32_t)(own - line);
        return;
    }

    dim_t a = line + 2 * y * p->from.run, b = lesser(a + p->from.run, line_end);
    dim_t a_end = b, b_end = lesser(b + p->from.run, line_end);
    dim_t rank = x * MERGE_SHARE, last = lesser(lesser(rank + MERGE_SHARE, p->to.run), b_end - a);
    if (rank >= last) return;
    dim_t low = rank - lesser(rank, b_end - b), high = lesser(rank, a_end - a);
    while (low < high) {
        dim_t middle = (low + high) / 2;
        if (KEY(a + middle) <= KEY(b + rank - 1 - middle)) low = middle + 1;
        else high = middle;
    }
    for (a += low, b += rank - low; rank < last; rank++) {
        dim_t next = b == b_end || (a < a_end && KEY(a) <= KEY(b)) ? a++ : b++;
        to[out + rank] = from[next];
        if (to_positions) to_positions[out + rank] = from_positions[next];
    }
}

#endif
