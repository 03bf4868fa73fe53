// Scans along a dimension that is not the first. A thread takes one run of a line, and neighbouring
// threads take neighbouring lines. `out` and the totals are as in scan.h.
#include "backend/gpu/kernels/group.h"

#ifndef TYPE

typedef struct {
    dim_t inner, length, outer;
    dim_t run, runs;
    int32_t reducer, inclusive;
} ScanAcrossParameters;

#else

#include "backend/kernels/support/scanners.h"

#define OPERANDS(X)                                                                                \
    X(T, out) X(const T, in) X(const uint8_t, heads) X(T, totals) X(uint8_t, total_heads)
#define IN_FLIGHT (sizeof(T) > 4 ? 4 : 8)

RUN(ScanAcrossParameters) {
    FIND_OPERANDS;
    const dim_t i = (dim_t)GROUP_ID * GROUP_SIZE + thread, row = i / p.inner, z = row / p.runs;
    if (z >= p.outer) return;
    const dim_t begin = (row - z * p.runs) * p.run;
    const int length = at_most(p.length - begin, (int)p.run);
    dim_t at = i - row * p.inner + p.inner * (begin + p.length * z);
    const T start = NAME(scan_start)(p.reducer);
    T before = out && begin ? totals[i - p.inner] : start, sum = start;
    bool has_head = false;
    for (int done = 0; done < length; done += IN_FLIGHT, at += IN_FLIGHT * p.inner) {
        T values[IN_FLIGHT];
        bool starts[IN_FLIGHT];
        EACH (k, (int)IN_FLIGHT) {
            const dim_t place = done + k < length ? at + k * p.inner : at;
            values[k] = in[place];
            starts[k] = heads && heads[place];
        }
        EACH (k, (int)IN_FLIGHT) {
            if (done + k >= length) continue;
            if (starts[k]) before = sum = start, has_head = true;
            const T next = NAME(scan_step)(p.reducer, sum, values[k]);
            if (out)
                out[at + k * p.inner] =
                    NAME(scan_step)(p.reducer, before, p.inclusive ? next : sum);
            sum = next;
        }
    }
    if (!out) totals[i] = sum;
    if (total_heads) total_heads[i] = has_head;
}

#endif
