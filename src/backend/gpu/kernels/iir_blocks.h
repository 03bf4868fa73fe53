// The recursive half of an IIR filter, in place, with a thread for each block of a line. The blocks
// go through shared memory a few elements at a time, so that memory is read in rows. VARIANT is the
// order, and a state is that many outputs, the newest first.
//
// Unless `writes`, a block starts from rest and only gives the state that it ends in. Otherwise it
// starts from its state, or from rest where there are none.
#include "backend/gpu/kernels/group.h"

#ifndef TYPE

typedef struct {
    Shape coefficient_strides, lines;
    dim_t length, block, blocks, writes;
} IirBlocksParameters;

#else

#include "backend/kernels/support/field.h"

#define OPERANDS(X) X(T, lines) X(const T, coefficients) X(T, states)
#define ROW (64 / (int)sizeof(T))

RUN(IirBlocksParameters) {
    FIND_OPERANDS;
    SHARED T rows[GROUP_SIZE][ROW + 1];
    SHARED dim_t begins[GROUP_SIZE], ends[GROUP_SIZE];
    const dim_t i = (dim_t)GROUP_ID * GROUP_SIZE + thread, line = i / p.blocks;
    const dim_t plane = line / p.lines.n[0], z = plane / p.lines.n[1];
    const bool active = z < p.lines.n[2];
    const T zero = {0};
    T weights[VARIANT], newest[VARIANT];
    coefficients +=
        OFFSET(p.coefficient_strides, 0, line - plane * p.lines.n[0], plane - z * p.lines.n[1], z);
    EACH (k, VARIANT) {
        weights[k] = zero, newest[k] = zero;
        if (active) weights[k] = coefficients[k + 1];
        if (active && states && p.writes) newest[k] = states[i * VARIANT + k];
    }
    const dim_t begin = line * p.length + (i - line * p.blocks) * p.block;
    begins[thread] = begin;
    ends[thread] = active ? within(begin + p.block, 0, (line + 1) * p.length) : 0;

    dim_t done = 0;
    do {
        T fetched[ROW];
        BARRIER;
        EACH (k, ROW) {
            const int row = (k * GROUP_SIZE + thread) / ROW;
            const dim_t at = begins[row] + done + thread % ROW;
            fetched[k] = zero;
            if (at < ends[row]) fetched[k] = lines[at];
        }
        EACH (k, ROW) rows[(k * GROUP_SIZE + thread) / ROW][thread % ROW] = fetched[k];
        BARRIER;
        UNROLL_BY_FOUR for (int n = 0; n < ROW; n++) {
            T sum = rows[thread][n];
            UNROLL for (int k = VARIANT - 1; k >= 0; k--) sum =
                NAME(minus_product)(sum, weights[k], newest[k]);
            UNROLL for (int k = VARIANT - 1; k > 0; k--) newest[k] = newest[k - 1];
            newest[0] = sum;
            rows[thread][n] = sum;
        }
        BARRIER;
        EACH (k, ROW) {
            const int row = (k * GROUP_SIZE + thread) / ROW;
            const dim_t at = begins[row] + done + thread % ROW;
            if (p.writes && at < ends[row]) lines[at] = rows[row][thread % ROW];
        }
        done += ROW;
    } while (done < p.block);
    if (active && !p.writes) {
        EACH (k, VARIANT) states[i * VARIANT + k] = newest[k];
    }
}

#endif
