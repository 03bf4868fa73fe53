// Counts one share of an image into bins of its own, so that no two points write to one place.
// The bins are followed by one for NaN.
// Types: u8 u16 f32 f64
#include "backend/kernels/image/frame.h"

#ifndef TYPE

typedef struct HistogramParameters {
    Frame in;
    dim_t shares, bins;
    // These are f64 where the device has it, else f32. Values of that same type are multiplied by
    // `scale`, as `least` and `span` have been. Narrower ones need only the bins in a unit.
    uint64_t least, span, scale, density;
} HistogramParameters;

KERNEL(histogram);

#else

#define PARAMETERS HistogramParameters
#define BUFFERS(X) X(uint32_t, counts) X(const T, in)

#undef REAL
#if HAS_DOUBLE
#define REAL double
#else
#define REAL float
#endif

// Either way, a value that lies on an edge cannot round down from it.
INLINE int32_t NAME(bin)(const PARAMETERS *p, T value) {
    union {
        uint64_t bytes;
        REAL value;
    } least = {p->least}, span = {p->span}, scale = {p->scale}, density = {p->density};
    int32_t last = (int32_t)p->bins - 1;
    REAL place = sizeof(REAL) == 8 && sizeof(T) < 8
                     ? (value - least.value) * density.value
                     : (value * scale.value - least.value) * (REAL)p->bins / span.value;
    place = place > 0 ? place : 0;
    if (sizeof(REAL) == 4 && place >= (REAL)last) return last; // as a float, it may round up
    int32_t bin = (int32_t)(place < (REAL)last ? place : (REAL)last);
    return IS_FLOAT && (REAL)value != (REAL)value ? last + 1 : bin;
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
