// What the stand-ins for cuBLAS and cuSOLVER share: elements, batches, and the host's LAPACK.
#pragma once

#include <cublas_v2.h>
#include <lapacke.h>
#include <math.h>
#include <signal.h>

#include "standin.h"

// Several batched routines fail beyond a grid's y and z.
enum { MOST_IN_BATCH = 65535 };

// X(the letter in a routine's name, the element, its part, its cudaDataType)
#define EACH_REAL(X, ...)                                                                          \
    X(S, float, float, CUDA_R_32F, __VA_ARGS__) X(D, double, double, CUDA_R_64F, __VA_ARGS__)
#define EACH_COMPLEX(X, ...)                                                                       \
    X(C, cuComplex, float, CUDA_C_32F, __VA_ARGS__)                                                \
    X(Z, cuDoubleComplex, double, CUDA_C_64F, __VA_ARGS__)
#define EACH_ELEMENT(X) EACH_REAL(X, ) EACH_COMPLEX(X, )

static inline int least(int m, int n) { return m < n ? m : n; }

static inline bool is_complex(cudaDataType type) {
    return type == CUDA_C_32F || type == CUDA_C_64F;
}

static inline cudaDataType part_of(cudaDataType type) {
    return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type;
}

static inline size_t size_of(cudaDataType type) {
    size_t part = type == CUDA_R_16F ? 2 : part_of(type) == CUDA_R_32F ? 4 : 8;
    return is_complex(type) ? 2 * part : part;
}

// The real and imaginary parts of single or double precision, counted one by one.
static inline double part_at(cudaDataType type, const void *data, size_t i) {
    return part_of(type) == CUDA_R_32F ? ((const float *)data)[i] : ((const double *)data)[i];
}

static inline void set_part(cudaDataType type, void *data, size_t i, double value) {
    if (part_of(type) == CUDA_R_32F) ((float *)data)[i] = (float)value;
    else ((double *)data)[i] = value;
}

static inline bool holds(const void *address, cudaDataType type, long rows, long columns,
                         long leading) {
    return rows > 0 && columns > 0 && leading >= rows && (size_t)address % size_of(type) == 0 &&
           standin_is_device_memory(address, size_of(type) * (leading * (columns - 1) + rows));
}

static inline bool holds_ints(const int *address, long count) {
    return holds(address, CUDA_R_32F, count, 1, count);
}

static inline bool holds_table(const void *address, int count) {
    return count <= MOST_IN_BATCH && holds(address, CUDA_R_64F, count, 1, count);
}

// For work, which alone can see what a table holds. A bad address ruins the context.
static inline void *from_table(const void *table, int i, cudaDataType type, long rows, long columns,
                               long leading) {
    void *matrix = ((void *const *)table)[i];
    if (!holds(matrix, type, rows, columns, leading)) raise(SIGSEGV);
    return matrix;
}

#define HOST(type, real, complex, ...)                                                             \
    (LAPACKE_set_nancheck(0),                                                                      \
     (type) == CUDA_R_32F   ? LAPACKE_s##real(LAPACK_COL_MAJOR, __VA_ARGS__)                       \
     : (type) == CUDA_R_64F ? LAPACKE_d##real(LAPACK_COL_MAJOR, __VA_ARGS__)                       \
     : (type) == CUDA_C_32F ? LAPACKE_c##complex(LAPACK_COL_MAJOR, __VA_ARGS__)                    \
                            : LAPACKE_z##complex(LAPACK_COL_MAJOR, __VA_ARGS__))

// With the faults that users have met in NVIDIA's: NaN is lost, and a column of zeros gets no
// pivot.
static inline int careless_getrf(cudaDataType type, int m, int n, void *a, int lda, int *pivots) {
    size_t parts = 1 + is_complex(type);
    for (size_t column = 0; column < (size_t)n; column++) {
        for (size_t i = column * lda * parts; i < (column * lda + m) * parts; i++) {
            if (isnan(part_at(type, a, i))) set_part(type, a, i, 0);
        }
    }
    int info = HOST(type, getrf, getrf, m, n, a, lda, pivots);
    if (info > 0) pivots[info - 1] = 0;
    return info;
}
