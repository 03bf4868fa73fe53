// Carries an IIR filter's state over a run of blocks: the next is a matrix times the last, plus
// what the block gives from rest. A thread is one run, and VARIANT is the order.
//
// Unless `writes`, a run starts from rest and gives its state to `above`. Otherwise it starts from
// that, if any, and replaces what each block gives with the state that the block starts in.
#include "backend/gpu/kernels/group.h"

#ifndef TYPE

typedef struct {
    dim_t blocks, runs, lines;
    dim_t matrix_stride; // 0 where the lines share a filter
    dim_t writes;
} IirStatesParameters;

enum { STATE_RUN = 64 };

#else

#include "backend/kernels/support/field.h"

#define OPERANDS(X) X(T, states) X(T, above) X(const T, matrix)

RUN(IirStatesParameters) {
    FIND_OPERANDS;
    const dim_t i = (dim_t)GROUP_ID * GROUP_SIZE + thread, line = i / p.runs;
    if (line >= p.lines) return;
    const dim_t first = (i - line * p.runs) * STATE_RUN;
    states += (line * p.blocks + first) * VARIANT;
    matrix += line * p.matrix_stride;
    const T zero = {0};
    T state[VARIANT], next[VARIANT];
    EACH (k, VARIANT) {
        state[k] = zero;
        if (above && p.writes) state[k] = above[i * VARIANT + k];
    }
    ROLLED for (int rest = at_most(p.blocks - first, STATE_RUN); rest; rest--, states += VARIANT) {
        EACH (k, VARIANT) next[k] = states[k];
        // Unrolled, this would want the whole matrix in registers. So the state moves past it.
        ROLLED for (int j = 0; j < VARIANT; j++) {
            EACH (k, VARIANT)
                next[k] = NAME(plus_product)(next[k], matrix[k + j * VARIANT], state[0]);
            if (p.writes) states[j] = state[0];
            EACH (k, VARIANT - 1) state[k] = state[k + 1];
        }
        EACH (k, VARIANT) state[k] = next[k];
    }
    if (!p.writes) {
        EACH (k, VARIANT) above[i * VARIANT + k] = state[k];
    }
}

#endif
