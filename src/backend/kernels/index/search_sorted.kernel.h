// Binary search: counts the elements of an ascending vector that go before each value.
// Types: f32 f64 s32 u32 s64 u64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    dim_t length, count; // of the vector, which is not empty, and of the values
    int32_t right;       // equal elements go before too
} SearchSortedParameters;

KERNEL(search_sorted);

#else

#define PARAMETERS SearchSortedParameters
#define BUFFERS(X) X(uint32_t, out) X(const T, sorted) X(const T, values)

// NaN is the greatest value.
INLINE int NAME(goes_before)(T element, T value, int right) {
#if IS_FLOAT
    if (value != value) return right || element == element;
#endif
    return right ? element <= value : element < value;
}

// The answer is always from `first` to `first + span`, so every search takes the same steps.
INLINE uint32_t NAME(search)(GLOBAL const T *sorted, dim_t length, T value, int right) {
    dim_t first = 0;
    for (dim_t span = length; span > 1; span -= span / 2)
        first += NAME(goes_before)(sorted[first + span / 2], value, right) ? span / 2 : 0;
    return (uint32_t)(first + NAME(goes_before)(sorted[first], value, right));
}

ELEMENT { out[i] = NAME(search)(sorted, p->length, values[i], p->right); }

#endif
