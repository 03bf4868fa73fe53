// The stand-in cuSOLVER's batched routines, on the host's LAPACK.
#include <float.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cusolver/handle.h"

static void *element(const Job *j, void *data, size_t i) {
    return (char *)data + i * size_of(j->type);
}

// The other triangle is its workspace.
static int cholesky(const Job *j, int matrix) {
    void *a = from_table(j->a, matrix, j->type, j->n, j->n, j->lda);
    int info = HOST(j->type, potrf, potrf, j->options[0], j->n, a, j->lda);
    for (size_t column = 0; column < (size_t)j->n; column++) {
        for (size_t row = 0; row < (size_t)j->n; row++) {
            if (j->options[0] == 'U' ? row > column : row < column)
                memset(element(j, a, column * j->lda + row), 0xFF, size_of(j->type));
        }
    }
    return info;
}

// A Jacobi method stops by the Frobenius norm, and nothing says that it scales the matrix first.
static bool converges(const Job *j, const void *a) {
    size_t parts = (size_t)j->lda * j->n * (1 + is_complex(j->type));
    long double squares = 0;
    for (size_t i = 0; i < parts; i++) squares += powl(part_at(j->type, a, i), 2);
    bool single = part_of(j->type) == CUDA_R_32F;
    return !standin_enter("JacobiSweeps") && squares <= (single ? FLT_MAX : DBL_MAX) &&
           (squares == 0 || squares >= (single ? FLT_MIN : DBL_MIN));
}

static void *values_of(const Job *j, int matrix) {
    return (char *)j->vector + (size_t)matrix * least(j->m, j->n) * size_of(part_of(j->type));
}

static int eigh(const Job *j, int matrix) {
    void *a = element(j, j->a, (size_t)matrix * j->lda * j->n);
    if (converges(j, a))
        return HOST(j->type, syevd, heevd, j->options[0], j->options[1], j->n, a, j->lda,
                    values_of(j, matrix));
    memset(a, 0xFF, size_of(j->type) * j->lda * j->n);
    return j->n + 1;
}

enum { SVD_SIDE = 32 };

// It gives V, not V^H, and writes the vectors whether they are wanted or not.
static int svd(const Job *j, int matrix) {
    void *a = element(j, j->a, (size_t)matrix * j->lda * j->n);
    void *u = element(j, j->b, (size_t)matrix * j->ldb * j->m);
    void *v = element(j, j->c, (size_t)matrix * j->ldc * j->n);
    _Alignas(16) double vt[2 * SVD_SIDE * SVD_SIDE] = {0}, rest[SVD_SIDE];
    int info = !converges(j, a)
                   ? least(j->m, j->n) + 1
                   : HOST(j->type, gesvd, gesvd, 'A', 'A', j->m, j->n, a, j->lda,
                          values_of(j, matrix), u, j->ldb, (void *)vt, j->n, (void *)rest);
    size_t parts = 1 + is_complex(j->type), n = j->n;
    for (size_t i = 0; i < n * n * parts; i++) {
        size_t part = i % parts, row = i / parts % n, column = i / parts / n;
        double value = j->options[0] == 'V' ? part_at(j->type, vt, i) : NAN;
        set_part(j->type, v, (row * j->ldc + column) * parts + part, part ? -value : value);
    }
    memset(a, 0xFF, size_of(j->type) * j->lda * j->n);
    return info;
}

// Even a tiny matrix takes as much as one of a side of 32, as users have measured.
static int64_t jacobi_length(int m, int n, int count) {
    int64_t side = ((m > n ? m : n) + 31L) / 32 * 32;
    return (side * side + 25) * count + 1028;
}

static cusolverStatus_t answer(int *length, int m, int n, int count, bool is_valid) {
    *length = (int)jacobi_length(m, n, count);
    return is_valid && jacobi_length(m, n, count) <= INT_MAX ? CUSOLVER_STATUS_SUCCESS
                                                             : CUSOLVER_STATUS_INVALID_VALUE;
}

static cusolverStatus_t queue_jacobi(cusolverDnHandle_t handle, Job j, bool rest_is_valid) {
    return cusolver_queue(
        handle, j, jacobi_length(j.m, j.n, j.count) * size_of(j.type),
        rest_is_valid && holds(j.a, j.type, j.m, (long)j.n * j.count, j.lda) &&
            holds(j.vector, part_of(j.type), least(j.m, j.n), j.count, least(j.m, j.n)));
}

#define JOB(routine, type, m)                                                                      \
    routine, type, m, n, lda, a, values, infos, count, work, NULL, length * sizeof *work
#define DEFINE(P, T, PART, type, EIGH)                                                             \
    cusolverStatus_t cusolverDn##P##potrfBatched(cusolverDnHandle_t handle, cublasFillMode_t fill, \
                                                 int n, T *a[], int lda, int *infos, int count) {  \
        STANDIN_ENTER();                                                                           \
        Job job = {cholesky, type, n, n, lda, a, NULL, infos, count, .options = {triangle(fill)}}; \
        return cusolver_queue(handle, job, 0, lda >= n && holds_table(a, count));                  \
    }                                                                                              \
    cusolverStatus_t cusolverDn##P##EIGH##_bufferSize(                                             \
        cusolverDnHandle_t handle, cusolverEigMode_t mode, cublasFillMode_t fill, int n,           \
        const T *a, int lda, const PART *values, int *length, syevjInfo_t options, int count) {    \
        STANDIN_ENTER();                                                                           \
        return answer(length, n, n, count, options);                                               \
    }                                                                                              \
    cusolverStatus_t cusolverDn##P##EIGH(                                                          \
        cusolverDnHandle_t handle, cusolverEigMode_t mode, cublasFillMode_t fill, int n, T *a,     \
        int lda, PART *values, T *work, int length, int *infos, syevjInfo_t options, int count) {  \
        STANDIN_ENTER();                                                                           \
        Job job = {JOB(eigh, type, n), .options = {vectors(mode), triangle(fill)}};                \
        return queue_jacobi(handle, job, options);                                                 \
    }                                                                                              \
    cusolverStatus_t cusolverDn##P##gesvdjBatched_bufferSize(                                      \
        cusolverDnHandle_t handle, cusolverEigMode_t mode, int m, int n, const T *a, int lda,      \
        const PART *values, const T *u, int ldu, const T *v, int ldv, int *length,                 \
        gesvdjInfo_t options, int count) {                                                         \
        STANDIN_ENTER();                                                                           \
        return answer(length, m, n, count, options && m <= SVD_SIDE && n <= SVD_SIDE);             \
    }                                                                                              \
    cusolverStatus_t cusolverDn##P##gesvdjBatched(                                                 \
        cusolverDnHandle_t handle, cusolverEigMode_t mode, int m, int n, T *a, int lda,            \
        PART *values, T *u, int ldu, T *v, int ldv, T *work, int length, int *infos,               \
        gesvdjInfo_t options, int count) {                                                         \
        STANDIN_ENTER();                                                                           \
        Job job = {JOB(svd, type, m), 0, u, v, 0, ldu, ldv, {vectors(mode)}};                      \
        return queue_jacobi(handle, job,                                                           \
                            options && m <= SVD_SIDE && n <= SVD_SIDE &&                           \
                                holds(u, type, m, (long)m * count, ldu) &&                         \
                                holds(v, type, n, (long)n * count, ldv));                          \
    }

EACH_REAL(DEFINE, syevjBatched)
EACH_COMPLEX(DEFINE, heevjBatched)
