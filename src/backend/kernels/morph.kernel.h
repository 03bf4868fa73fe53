// The least or greatest of the pixels at some offsets, leaving out NaN and what lies outside.
// Types: u8 s8 u16 s16 u32 s32 u64 s64 f32 f64
#include "backend/kernels/strip.h"

#ifndef TYPE

typedef struct {
    Frame in;
    Shape out_dims;
    dim_t taps; // each is three offsets
    int32_t greatest;
} MorphParameters;

KERNEL(morph);

#else

#define PARAMETERS MorphParameters
#define BUFFERS(X) X(T, out) X(const T, in) X(const int64_t, offsets)

ELEMENT {
    dim_t first = x * STRIP_OF(LONG_STRIP);
    int count = strip_count(STRIP_OF(LONG_STRIP), first, p->out_dims.n[0]);
    T best[STRIP_OF(LONG_STRIP)], start = p->greatest ? LEAST : GREATEST;
    for (int k = 0; k < count; k++) best[k] = start;
    for (dim_t tap = 0; tap < p->taps; tap++, offsets += 3) {
        dim_t row = first + offsets[0], column = y + offsets[1], layer = z + offsets[2];
        if (column < 0 || column >= p->in.dims.n[1] || layer < 0 || layer >= p->in.dims.n[2])
            continue;
        int begin = (int)within(-row, 0, count), end = (int)within(p->in.dims.n[0] - row, 0, count);
        dim_t at = row + OFFSET(p->in.strides, 0, column, layer, w);
        if (p->greatest) {
            for (int k = begin; k < end; k++) best[k] = in[at + k] > best[k] ? in[at + k] : best[k];
        } else {
            for (int k = begin; k < end; k++) best[k] = in[at + k] < best[k] ? in[at + k] : best[k];
        }
    }
    out += packed_offset(p->out_dims, first, y, z, w);
    for (int k = 0; k < count; k++) out[k] = best[k];
}

#endif
