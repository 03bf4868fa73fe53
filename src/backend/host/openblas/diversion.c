// The linker sends LAPACK's calls of gemm and gemv here, so that large ones can go to the pool.
#include "backend/host/openblas/routines.h"

#define LARGE_GEMM 1e6 // multiplications
#define LARGE_GEMV 6e4

static _Thread_local const Diversion *current;

void libaf_blas_divert(const Diversion *diversion) { current = diversion; }

// In OpenBLAS these are C functions, and take no lengths of strings.
typedef void Gemm(const char *op_a, const char *op_b, const int *m, const int *n, const int *k,
                  const void *alpha, void *a, const int *a_pitch, void *b, const int *b_pitch,
                  const void *beta, void *c, const int *c_pitch);
typedef void Gemv(const char *op, const int *m, const int *n, const void *alpha, void *a,
                  const int *a_pitch, void *x, const int *x_step, const void *beta, void *y,
                  const int *y_step);

#define DIVERT(prefix, type)                                                                       \
    Gemm __real_##prefix##gemm_;                                                                   \
    Gemv __real_##prefix##gemv_;                                                                   \
    void __wrap_##prefix##gemm_(const char *op_a, const char *op_b, const int *m, const int *n,    \
                                const int *k, const void *alpha, void *a, const int *a_pitch,      \
                                void *b, const int *b_pitch, const void *beta, void *c,            \
                                const int *c_pitch) {                                              \
        if ((double)*m * *n * *k < LARGE_GEMM || !current) {                                       \
            __real_##prefix##gemm_(op_a, op_b, m, n, k, alpha, a, a_pitch, b, b_pitch, beta, c,    \
                                   c_pitch);                                                       \
            return;                                                                                \
        }                                                                                          \
        current->gemm(current->context,                                                            \
                      &(InnerProduct){type, *op_a, *op_b, *m, *n, *k, alpha, beta, a, b, c,        \
                                      *a_pitch, *b_pitch, *c_pitch});                              \
    }                                                                                              \
    void __wrap_##prefix##gemv_(const char *op, const int *m, const int *n, const void *alpha,     \
                                void *a, const int *a_pitch, void *x, const int *x_step,           \
                                const void *beta, void *y, const int *y_step) {                    \
        if ((double)*m * *n < LARGE_GEMV || *y_step < 0 || !current) {                             \
            __real_##prefix##gemv_(op, m, n, alpha, a, a_pitch, x, x_step, beta, y, y_step);       \
            return;                                                                                \
        }                                                                                          \
        current->gemv(current->context, &(InnerProduct){type, *op, 'N', *m, *n, 1, alpha, beta, a, \
                                                        x, y, *a_pitch, *x_step, *y_step});        \
    }

DIVERT(s, f32)
DIVERT(d, f64)
DIVERT(c, c32)
DIVERT(z, c64)
