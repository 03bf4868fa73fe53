// The stand-in cuSOLVER's routines for one matrix, on the host's LAPACK. Like NVIDIA's, they take
// no wide matrix for an SVD, want every pointer on the device, and use the workspaces that they ask
// for.
#include <limits.h>
#include <stdlib.h>

#include "cusolver/handle.h"

static int lu(const Job *j, int matrix) {
    int steps = least(j->m, j->n), *pivots = malloc(steps * sizeof *pivots);
    int info = careless_getrf(j->type, j->m, j->n, j->a, j->lda, pivots);
    for (int i = 0; i < steps; i++) ((int64_t *)j->vector)[i] = pivots[i];
    free(pivots);
    return info;
}

static int cholesky(const Job *j, int matrix) {
    return HOST(j->type, potrf, potrf, j->options[0], j->n, j->a, j->lda);
}

static int qr(const Job *j, int matrix) {
    return HOST(j->type, geqrf, geqrf, j->m, j->n, j->a, j->lda, j->vector);
}

static int svd(const Job *j, int matrix) {
    void *unconverged = malloc(j->n * sizeof(double));
    int info = HOST(j->type, gesvd, gesvd, j->options[0], j->options[1], j->m, j->n, j->a, j->lda,
                    j->vector, j->b, j->ldb, j->c, j->ldc, unconverged);
    free(unconverged);
    return info;
}

static int eigh(const Job *j, int matrix) {
    return HOST(j->type, syevd, heevd, j->options[0], j->options[1], j->n, j->a, j->lda, j->vector);
}

// The routines with 64-bit sizes. The iterative ones need as much as NVIDIA's, and some of the
// host's.

static size_t device_need(cudaDataType type, int64_t m, int64_t n, bool iterates) {
    return size_of(type) * (32 * (m + n) + (iterates ? 3 * n * n : 0));
}

static size_t host_need(bool iterates) { return iterates ? 4096 : 0; }

#define HEAD cusolverDnHandle_t handle, cusolverDnParams_t options
#define MATRIX(qualifier) cudaDataType type, qualifier void *a, int64_t lda
#define SIZES cudaDataType compute, size_t *device_bytes, size_t *host_bytes
#define WORK                                                                                       \
    cudaDataType compute, void *device, size_t device_bytes, void *host, size_t host_bytes,        \
        int *info

#define ANSWER(m, iterates)                                                                        \
    STANDIN_ENTER();                                                                               \
    *device_bytes = device_need(type, m, n, iterates);                                             \
    *host_bytes = host_need(iterates);                                                             \
    return options && compute == type ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_INVALID_VALUE

// The last arguments are further members of the job.
#define QUEUE(routine, m, vector, iterates, rest_is_valid, ...)                                    \
    STANDIN_ENTER();                                                                               \
    Job job = {routine, type, (int)(m), (int)n, (int)lda,     a,          vector,                  \
               info,    1,    device,   host,   device_bytes, host_bytes, __VA_ARGS__};            \
    return cusolver_queue(handle, job, device_need(type, m, n, iterates),                          \
                          (rest_is_valid) && options && compute == type &&                         \
                              holds(a, type, m, n, lda) && host_bytes >= host_need(iterates) &&    \
                              (host || !host_bytes))

static bool holds_vector(const void *vector, cudaDataType type, int64_t m, int64_t n) {
    return holds(vector, type, least((int)m, (int)n), 1, m);
}

cusolverStatus_t cusolverDnXgetrf_bufferSize(HEAD, int64_t m, int64_t n, MATRIX(const), SIZES) {
    ANSWER(m, false);
}

cusolverStatus_t cusolverDnXgetrf(HEAD, int64_t m, int64_t n, MATRIX(), int64_t *pivots, WORK) {
    QUEUE(lu, m, pivots, false, holds_vector(pivots, CUDA_R_64F, m, n), );
}

cusolverStatus_t cusolverDnXpotrf_bufferSize(HEAD, cublasFillMode_t fill, int64_t n, MATRIX(const),
                                             SIZES) {
    ANSWER(n, false);
}

cusolverStatus_t cusolverDnXpotrf(HEAD, cublasFillMode_t fill, int64_t n, MATRIX(), WORK) {
    QUEUE(cholesky, n, NULL, false, true, .options = {triangle(fill)});
}

cusolverStatus_t cusolverDnXgeqrf_bufferSize(HEAD, int64_t m, int64_t n, MATRIX(const),
                                             cudaDataType tau_type, const void *tau, SIZES) {
    ANSWER(m, false);
}

cusolverStatus_t cusolverDnXgeqrf(HEAD, int64_t m, int64_t n, MATRIX(), cudaDataType tau_type,
                                  void *tau, WORK) {
    QUEUE(qr, m, tau, false, tau_type == type && holds_vector(tau, type, m, n), );
}

#define SVD(qualifier)                                                                             \
    HEAD, signed char u_kind, signed char vt_kind, int64_t m, int64_t n, MATRIX(qualifier),        \
        cudaDataType s_type, qualifier void *s, cudaDataType u_type, qualifier void *u,            \
        int64_t ldu, cudaDataType vt_type, qualifier void *vt, int64_t ldvt

cusolverStatus_t cusolverDnXgesvd_bufferSize(SVD(const), SIZES) { ANSWER(m, true); }

cusolverStatus_t cusolverDnXgesvd(SVD(), WORK) {
    bool is_valid = m >= n && ldu >= m && ldvt >= n && s_type == part_of(type) && u_type == type &&
                    vt_type == type && holds_vector(s, s_type, m, n) &&
                    (u_kind == 'N' || holds(u, type, m, u_kind == 'A' ? m : n, ldu)) &&
                    (vt_kind == 'N' || holds(vt, type, n, n, ldvt));
    QUEUE(svd, m, s, true, is_valid, u, vt, 0, (int)ldu, (int)ldvt, {(char)u_kind, (char)vt_kind});
}

#define EIGH(qualifier)                                                                            \
    HEAD, cusolverEigMode_t mode, cublasFillMode_t fill, int64_t n, MATRIX(qualifier),             \
        cudaDataType values_type, qualifier void *values

cusolverStatus_t cusolverDnXsyevd_bufferSize(EIGH(const), SIZES) { ANSWER(n, true); }

cusolverStatus_t cusolverDnXsyevd(EIGH(), WORK) {
    QUEUE(eigh, n, values, true,
          values_type == part_of(type) && holds_vector(values, values_type, n, n),
          .options = {vectors(mode), triangle(fill)});
}

// The routines that have only 32-bit sizes.

static int form_q(const Job *j, int matrix) {
    return HOST(j->type, orgqr, ungqr, j->m, j->n, j->k, j->a, j->lda, j->vector);
}

// `a` has k reflectors, and `b` has n columns.
static int apply_q(const Job *j, int matrix) {
    return HOST(j->type, ormqr, unmqr, 'L', j->options[0], j->m, j->n, j->k, j->a, j->lda,
                j->vector, j->b, j->ldb);
}

static cusolverStatus_t answer(int *length, int m, int n) {
    *length = (int)(32 * ((int64_t)m + n));
    return (int64_t)m * n > INT_MAX ? CUSOLVER_STATUS_INVALID_VALUE : CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t queue(cusolverDnHandle_t handle, Job j, bool rest_is_valid) {
    return cusolver_queue(handle, j, device_need(j.type, j.m, j.n, false),
                          rest_is_valid && j.k <= j.m && holds_vector(j.vector, j.type, j.k, j.k));
}

#define JOB(routine, type)                                                                         \
    routine, type, m, n, lda, (void *)a, (void *)tau, info, 1, work, NULL, length * sizeof *work,  \
        .k = k
#define DEFINE(P, T, PART, type, FORM, APPLY, ADJOINT)                                             \
    cusolverStatus_t cusolverDn##P##FORM##_bufferSize(cusolverDnHandle_t handle, int m, int n,     \
                                                      int k, const T *a, int lda, const T *tau,    \
                                                      int *length) {                               \
        STANDIN_ENTER();                                                                           \
        return answer(length, m, n);                                                               \
    }                                                                                              \
    cusolverStatus_t cusolverDn##P##FORM(cusolverDnHandle_t handle, int m, int n, int k, T *a,     \
                                         int lda, const T *tau, T *work, int length, int *info) {  \
        STANDIN_ENTER();                                                                           \
        return queue(handle, (Job){JOB(form_q, type)},                                             \
                     k <= n && n <= m && holds(a, type, m, n, lda));                               \
    }                                                                                              \
    cusolverStatus_t cusolverDn##P##APPLY##_bufferSize(                                            \
        cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t op, int m, int n,      \
        int k, const T *a, int lda, const T *tau, const T *b, int ldb, int *length) {              \
        STANDIN_ENTER();                                                                           \
        return answer(length, m, n);                                                               \
    }                                                                                              \
    cusolverStatus_t cusolverDn##P##APPLY(                                                         \
        cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t op, int m, int n,      \
        int k, const T *a, int lda, const T *tau, T *b, int ldb, T *work, int length, int *info) { \
        STANDIN_ENTER();                                                                           \
        return queue(handle,                                                                       \
                     (Job){JOB(apply_q, type), .b = b, .ldb = ldb, .options = {"NTC"[op]}},        \
                     side == CUBLAS_SIDE_LEFT && (op == CUBLAS_OP_N || op == (ADJOINT)) &&         \
                         holds(a, type, m, k, lda) && holds(b, type, m, n, ldb));                  \
    }

EACH_REAL(DEFINE, orgqr, ormqr, CUBLAS_OP_T)
EACH_COMPLEX(DEFINE, ungqr, unmqr, CUBLAS_OP_C)
