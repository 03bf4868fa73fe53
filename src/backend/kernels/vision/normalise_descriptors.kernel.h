// Lowe's normalisation: to a length of 1, no element above 0.2, and then to a length of 512 in
// whole numbers up to 255.
// Types: f32
#include "backend/kernels/vision/features.h"

#ifndef TYPE

typedef struct {
    dim_t length; // a multiple of LANE_COUNT
} NormaliseDescriptorsParameters;

KERNEL(normalise_descriptors);

#else

#define PARAMETERS NormaliseDescriptorsParameters
#define BUFFERS(X) X(T, descriptors)

INLINE T NAME(clipped_norm)(GLOBAL const T *values, dim_t count, T most) {
    T squares[LANE_COUNT] = {0};
    for (dim_t first = 0; first < count; first += LANE_COUNT) {
        EACH_OF_LANES (k) {
            T value = LESSER_OF(values[first + k], most);
            squares[k] += value * value;
        }
    }
    return MATH(sqrt)(sum_of_lanes(squares));
}

ELEMENT {
    descriptors += i * p->length;
    T most = 0.2F * NAME(clipped_norm)(descriptors, p->length, INFINITY);
    T norm = NAME(clipped_norm)(descriptors, p->length, most), factor = norm > 0 ? 512 / norm : 0;
    for (dim_t k = 0; k < p->length; k++) {
        T value = LESSER_OF(descriptors[k], most) * factor;
        descriptors[k] = (T)(int)(LESSER_OF(value, 255.0F) + 0.5F);
    }
}

#endif
