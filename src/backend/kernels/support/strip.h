// For kernels whose point is a strip: a run of pixels along dimension 0. On a GPU a strip is one
// pixel. On the CPU it is long, and the loops over it are the innermost ones, which vectorise.
// With TYPE, this is also the template that reads strips across the borders of an image.
#include "backend/kernels/support/element.h"

#ifndef KERNELS_STRIP_H
#define KERNELS_STRIP_H

#define LONG_STRIP 2048 // bytes
#define SHORT_STRIP 256

#ifdef DEVICE_CODE
#define STRIP_OF(bytes) 1
#define OUT_OF_LINE INLINE
#define LINED_UP
#define EACH_LANE(k, count) for (int k = 0; k < (count); k++)
#else
#include <string.h>
#define STRIP_OF(bytes) ((int)((bytes) / sizeof(T)))
#define OUT_OF_LINE static __attribute__((noinline, unused))
#define LINED_UP _Alignas(64) // with the lines of the cache
// A loop whose turns do not depend on each other.
#define EACH_LANE(k, count) _Pragma("omp simd") for (int k = 0; k < (count); k++)
#endif

#ifdef DEVICE_CODE
#define PREFETCH(address) (void)(address)
#define COPY_PAIR(to, from) ((to)[0] = (from)[0], (to)[1] = (from)[1])
#else
#define PREFETCH(address) __builtin_prefetch(address)
#define COPY_PAIR(to, from) memcpy(to, from, 2 * sizeof *(from))
#endif

// Copies `width` elements from each of `count` offsets to the next places in `to`. `Bits` is a type
// as large as those elements together. A processor is faster with several loads before each store.
#ifdef DEVICE_CODE
#define FETCH(Bits, width, to, from, offset, count)                                                \
    for (int k = 0; k < (count); k++)                                                              \
        for (int j = 0; j < (width); j++) (to)[k * (width) + j] = (from)[(offset) + j]
#else
#define FETCH(Bits, width, to, from, offset, count)                                                \
    do {                                                                                           \
        enum { BATCH = sizeof(Bits) <= 2 ? 8 : 16 / sizeof(Bits) };                                \
        dim_t k = 0;                                                                               \
        while (k + BATCH <= (count)) {                                                             \
            Bits batch[BATCH];                                                                     \
            for (int j = 0; j < BATCH; j++, k++)                                                   \
                memcpy(batch + j, (from) + (offset), sizeof(Bits));                                \
            memcpy((to) + (k - BATCH) * (width), batch, sizeof batch);                             \
        }                                                                                          \
        for (; k < (count); k++) memcpy((to) + k * (width), (from) + (offset), sizeof(Bits));      \
    } while (0)
#endif

// Images whose stride along dimension 0 is 1.
typedef struct {
    Shape dims, strides;
} Frame;

// What lies outside an image. A mirror does not repeat the pixel on the edge.
typedef enum { OUTSIDE_ZERO, OUTSIDE_EDGE, OUTSIDE_MIRROR } Outside;

// The pixels in the strip that starts at `first`.
INLINE int strip_count(int strip, dim_t first, dim_t rows) {
    return strip == 1 || rows - first >= strip ? strip : (int)(rows - first);
}

// The offset of a pixel in contiguous images.
INLINE dim_t packed_offset(Shape dims, dim_t x, dim_t y, dim_t z, dim_t w) {
    return x + dims.n[0] * (y + dims.n[1] * (z + dims.n[2] * w));
}

INLINE dim_t within(dim_t value, dim_t least, dim_t most) {
    return value < least ? least : value > most ? most : value;
}

// The position that stands for `at`, or -1 for a zero.
INLINE dim_t inside_position(dim_t at, dim_t extent, int outside) {
    if (at >= 0 && at < extent) return at;
    if (outside == OUTSIDE_ZERO) return -1;
    if (outside == OUTSIDE_EDGE || extent == 1) return at < 0 ? 0 : extent - 1;
    dim_t period = 2 * (extent - 1), phase = at < 0 ? at + period : at;
    if (phase < 0 || phase >= period) phase = (phase % period + period) % period;
    return phase < extent ? phase : period - phase;
}

#endif

#ifdef TYPE

// A parameter of the kernel's type travels as its bytes, since a device may lack double.
INLINE T NAME(parameter)(uint64_t bytes) {
    union {
        uint64_t bytes;
        T value;
    } both = {bytes};
    return both.value;
}

// `count` pixels of column `y`, from `first` on: where they are if possible, else in `spare`.
OUT_OF_LINE const T *NAME(read_strip)(T *spare, GLOBAL const T *image, const Frame *frame,
                                      int outside, dim_t first, dim_t y, int count) {
    dim_t rows = frame->dims.n[0];
    y = inside_position(y, frame->dims.n[1], outside);
    GLOBAL const T *column = image + (y < 0 ? 0 : y) * frame->strides.n[1];
    for (int k = 0; k < count; k++) {
        dim_t at = y < 0 ? -1 : inside_position(first + k, rows, outside);
#ifndef DEVICE_CODE
        if (y >= 0 && at >= 0 && at == first + k) {
            int inside = (int)MINIMUM(count - k, rows - at);
            if (inside == count) return column + first;
            memcpy(spare + k, column + at, (size_t)inside * sizeof(T));
            k += inside - 1;
            continue;
        }
#endif
        T zero = {0};
        spare[k] = at < 0 ? zero : column[at];
    }
    return spare;
}

// Declares `left`, `middle` and `right`: the strip's column and its neighbours, each with one more
// pixel at both ends. `count` may exceed a long strip by 2.
#define READ_NEIGHBOURS(image, frame, outside, first, y, count)                                    \
    T spare[3][STRIP_OF(LONG_STRIP) + 4];                                                          \
    const T *left =                                                                                \
        NAME(read_strip)(spare[0], image, frame, outside, first - 1, y - 1, count + 2);            \
    const T *middle = NAME(read_strip)(spare[1], image, frame, outside, first - 1, y, count + 2);  \
    const T *right = NAME(read_strip)(spare[2], image, frame, outside, first - 1, y + 1, count + 2)

#endif
