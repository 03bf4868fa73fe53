// Radix selection: finds the ordinal of a given rank in each line, four bits a pass from the top.
//
// While counting, a point takes every `threads`-th element of a line, and counts by their next
// digit those that start like the wanted one. Once the host has summed the counts, a point chooses
// the digit for one line and rank.
// Types: s32 s64
#include "backend/kernels/support/element.h"
#include "backend/kernels/support/order.h"

#ifndef TYPE

typedef struct {
    Order order;
    dim_t length, threads, first, ranks;
    int32_t shift, counting;
} SelectParameters;

// A thread's counts are bytes, so its share must stay below 256.
enum { DIGIT_BITS = 4, DIGITS = 16, SELECT_SHARE = 128 };

KERNEL(select);

#else

#define PARAMETERS SelectParameters
// `found` holds the digits so far, and at last the value; `passed`, how many elements lie below
// them.
#define BUFFERS(X) X(T, found) X(int64_t, passed) X(uint32_t, counts) X(const T, in)

// The range is the threads of a line (one, when choosing), the ranks, and the lines.
ELEMENT {
    const WRAPPING sign = (WRAPPING)1 << (8 * sizeof(T) - 1);
    dim_t target = y + z * p->ranks;
    bool top = p->shift + DIGIT_BITS == 8 * (int)sizeof(T);
    WRAPPING prefix = top ? 0 : (WRAPPING)found[target];
    if (p->counting) {
        uint64_t lower = 0, upper = 0;
        for (dim_t k = x; k < p->length; k += p->threads) {
            WRAPPING key = (WRAPPING)NAME(ordinal)(in[z * p->length + k], &p->order) ^ sign;
            WRAPPING digit = (key ^ prefix) >> p->shift;
            uint64_t one = (uint64_t)1 << (digit % 8 * 8);
            lower += digit < 8 ? one : 0;
            upper += digit / 8 == 1 ? one : 0;
        }
        for (int digit = 0; digit < DIGITS; digit++) {
            counts[x + p->threads * (digit + DIGITS * target)] =
                (uint32_t)((digit < 8 ? lower : upper) >> (digit % 8 * 8)) & 0xFFU;
        }
        return;
    }
    dim_t below = top ? 0 : passed[target];
    int digit = 0;
    while (digit + 1 < DIGITS && below + counts[digit + DIGITS * target] <= p->first + y) {
        below += counts[digit++ + DIGITS * target];
    }
    prefix |= (WRAPPING)digit << p->shift;
    passed[target] = below;
    found[target] = p->shift ? (T)prefix : NAME(from_ordinal)((T)(prefix ^ sign), &p->order);
}

#endif
