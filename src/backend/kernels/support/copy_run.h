// Copying neighbouring elements, in the kernels that give a processor a run of them to each point.
#include "backend/kernels/support/types.h"

#ifndef KERNELS_COPY_RUN_H
#define KERNELS_COPY_RUN_H

#define CPU_RUN 8192

#endif

#if defined(TYPE) && !defined(DEVICE_CODE)
#include "backend/cpu/simd/moves.h"
#include "backend/cpu/simd/vector.h"

// `total` is the number of elements that the whole launch writes. On some processors memcpy is
// several times slower than this loop where the two addresses are almost aligned alike.
INLINE void NAME(copy_run)(T *to, const T *from, dim_t count, dim_t total) {
    size_t bytes = (size_t)count * sizeof(T), last = bytes - VECTOR_BYTES;
    if (bytes >= 4096 && (size_t)total * sizeof(T) >= STREAM_BYTES) {
        ISA_NAME(moves).stream(to, from, bytes);
        ISA_NAME(moves).fence();
    } else if (bytes >= VECTOR_BYTES) {
        *(AnyVector *)to = *(const AnyVector *)from;
        for (size_t k = -(uintptr_t)to % VECTOR_BYTES; k < last; k += VECTOR_BYTES) {
            *(AnyVector *)((char *)to + k) = *(const AnyVector *)((const char *)from + k);
        }
        *(AnyVector *)((char *)to + last) = *(const AnyVector *)((const char *)from + last);
    } else {
        for (dim_t k = 0; k < count; k++) to[k] = from[k];
    }
}
#endif
