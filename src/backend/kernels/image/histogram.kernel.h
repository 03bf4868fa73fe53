// Counts one share of an image into bins of its own, so that no two points write to one place.
// The bins are followed by one for NaN.
// Types: u8 u16 f32 f64
#include "backend/kernels/image/frame.h"

#ifndef TYPE

typedef struct {
    Frame in;
    dim_t shares, bins;
    uint64_t least, step; // f64 for that type, else f32
} HistogramParameters;

KERNEL(histogram);

#else

#define PARAMETERS HistogramParameters
#define BUFFERS(X) X(uint32_t, counts) X(const T, in)

#undef REAL
#if IS_FLOAT
#define REAL T
#else
#define REAL float
#endif

INLINE int32_t NAME(bin)(const PARAMETERS *p, REAL value) {
    union {
        uint64_t bytes;
        REAL value;
    } least = {p->least}, step = {p->step};
    int32_t last = (int32_t)p->bins - 1;
    REAL place = (value - least.value) / step.value;
    place = place > 0 ? place : 0;
    int32_t bin = (int32_t)(place < (REAL)last ? place : 0);
    return value != value ? last + 1 : place < (REAL)last ? bin : last;
}

// The shares take pixels in turn, so that neighbouring points read neighbouring pixels.
ELEMENT {
    dim_t rows = p->in.dims.n[0];
    counts += i * (p->bins + 1);
    in += OFFSET(p->in.strides, 0, 0, z, w);
    for (dim_t bin = 0; bin <= p->bins; bin++) counts[bin] = 0;
    for (dim_t pixel = x; pixel < rows * p->in.dims.n[1]; pixel += p->shares) {
        dim_t column = pixel < rows ? 0 : pixel / rows;
        counts[NAME(bin)(p, in[pixel - column * rows + column * p->in.strides.n[1]])]++;
    }
}

#endif
