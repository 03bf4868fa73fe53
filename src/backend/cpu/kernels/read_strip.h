// Template: reading strips of TYPE across the borders of an image.
#include "backend/cpu/kernels/strip.h"

#ifdef TYPE

// `count` pixels of column `y`, from `first` on: where they are if possible, else in `spare`.
OUT_OF_LINE const T *NAME(read_strip)(T *spare, const T *image, const Frame *frame, int outside,
                                      dim_t first, dim_t y, int count) {
    dim_t rows = frame->dims.n[0];
    y = inside_position(y, frame->dims.n[1], outside);
    const T *column = image + (y < 0 ? 0 : y) * frame->strides.n[1];
    for (int k = 0; k < count; k++) {
        dim_t at = y < 0 ? -1 : inside_position(first + k, rows, outside);
        if (y >= 0 && at >= 0 && at == first + k) {
            int inside = (int)MINIMUM(count - k, rows - at);
            if (inside == count) return column + first;
            memcpy(spare + k, column + at, (size_t)inside * sizeof(T));
            k += inside - 1;
            continue;
        }
        T zero = {0};
        spare[k] = at < 0 ? zero : column[at];
    }
    return spare;
}

// A strip's column and its neighbours, each with one more pixel at both ends.
typedef struct {
    const T *left, *middle, *right;
} NAME(Neighbours);

INLINE NAME(Neighbours)
    NAME(read_neighbours)(T spare[3][STRIP_OF(LONG_STRIP) + 4], const T *image, const Frame *frame,
                          int outside, dim_t first, dim_t y, int count) {
    const T *columns[3];
    for (int k = 0; k < 3; k++)
        columns[k] =
            NAME(read_strip)(spare[k], image, frame, outside, first - 1, y + k - 1, count + 2);
    return (NAME(Neighbours)){columns[0], columns[1], columns[2]};
}

#endif
