// Template: Sobel's kernels, in two steps. Integers wrap, in at least 32 bits.
// Included with TYPE, after strip.h.

#undef SLOPE
#if IS_FLOAT
#define SLOPE T
#else
#define SLOPE WRAPPING
#endif

// The first step, across the columns, for `count` rows and one more at both ends.
INLINE void NAME(sobel_across)(SLOPE *sum, SLOPE *step, GLOBAL const T *image, const Frame *frame,
                               dim_t first, dim_t y, int count) {
    READ_NEIGHBOURS(image, frame, OUTSIDE_MIRROR, first, y, count);
    EACH_LANE (k, count + 2) {
        sum[k] = ((SLOPE)left[k] + right[k]) + 2 * (SLOPE)middle[k];
        step[k] = (SLOPE)right[k] - left[k];
    }
}

// The second step. The derivative along the rows is the difference of `sum`, and that along the
// columns the smoothed `step`.
INLINE SLOPE NAME(difference)(const SLOPE *three) { return three[2] - three[0]; }
INLINE SLOPE NAME(smoothed)(const SLOPE *three) { return (three[0] + three[2]) + 2 * three[1]; }
