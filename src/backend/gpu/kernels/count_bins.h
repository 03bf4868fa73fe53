// Counts one part of an image in shared memory, and adds that to the image's histogram.
//
// Few bins have several copies, side by side, so that a warp's atomics fall in different banks.
// Where the bins do not fit, shared memory is a cache: the first bin to ask for a slot keeps it and
// the others go to global memory, so a bin that most pixels fall in does not serialise the card.
#include "backend/gpu/kernels/group.h"
#include "backend/kernels/image/histogram.kernel.h"

#ifndef TYPE

typedef struct {
    HistogramParameters plain; // an image is one column; `shares` counts its parts
    dim_t part, copies;        // the copies are a power of two
} CountBinsParameters;

enum { ALL_BINS, CACHED_BINS }; // the variants
enum { BIN_WORDS = 4096, BIN_SHARE = 8 };

#else

#define OPERANDS(X) X(uint32_t, counts) X(const T, in)
#define SLOTS (BIN_WORDS / 2) // the bins that hold them follow their counts, plus 1

RUN(CountBinsParameters) {
    FIND_OPERANDS;
    SHARED uint32_t words[BIN_WORDS];
    const HistogramParameters plain = p.plain;
    const uint32_t group = (uint32_t)GROUP_ID, image = group / (uint32_t)plain.shares;
    const uint32_t depth = (uint32_t)plain.in.dims.n[2];
    const int bins = (int)plain.bins, copies = (int)p.copies;
    in += OFFSET(plain.in.strides, 0, 0, image % depth, image / depth);
    counts += image * plain.bins;
    for (int k = thread; k < (VARIANT == ALL_BINS ? bins * copies : BIN_WORDS); k += GROUP_SIZE)
        words[k] = 0;
    BARRIER;

    const dim_t begin = group % (uint32_t)plain.shares * p.part;
    const dim_t end = within(begin + p.part, 0, plain.in.dims.n[0]);
    for (dim_t first = begin + thread; first < end; first += BIN_SHARE * GROUP_SIZE) {
        const int rest = at_most(end - first, BIN_SHARE * GROUP_SIZE);
        T pixels[BIN_SHARE];
        EACH (k, BIN_SHARE) pixels[k] = in[first + (k * GROUP_SIZE < rest ? k * GROUP_SIZE : 0)];
        EACH (k, BIN_SHARE) {
            const int bin = NAME(bin)(&plain, pixels[k]);
            if (k * GROUP_SIZE >= rest || bin == bins) continue;
            if (VARIANT == ALL_BINS) {
                ATOMIC_ADD(words + bin * copies + (thread & (copies - 1)), 1U);
            } else {
                const uint32_t slot = (uint32_t)(bin ^ bin >> 11) % SLOTS, tag = (uint32_t)bin + 1;
                const uint32_t holder = ATOMIC_COMPARE_EXCHANGE(words + SLOTS + slot, 0U, tag);
                if (holder == 0 || holder == tag) ATOMIC_ADD(words + slot, 1U);
                else ATOMIC_ADD(counts + bin, 1U);
            }
        }
    }
    BARRIER;

    for (int k = thread; k < (VARIANT == ALL_BINS ? bins : SLOTS); k += GROUP_SIZE) {
        uint32_t sum = 0;
        for (int copy = 0; copy < copies; copy++)
            sum += words[k * copies + ((copy + thread) & (copies - 1))];
        if (sum) ATOMIC_ADD(counts + (VARIANT == ALL_BINS ? k : words[SLOTS + k] - 1), sum);
    }
}

#endif
