// The linker sends LAPACK's calls of these routines here.
#include "backend/host/openblas/diversion.h"

static _Thread_local const Diversion *current;

void libaf_lapack_divert(const Diversion *diversion) { current = diversion; }

// What a diversion calls is not diverted again.
static bool is_taken(const InnerCall *call) {
    const Diversion *diversion = current;
    current = NULL;
    bool taken = diversion->takes(diversion, call);
    current = diversion;
    return taken;
}

// OpenBLAS's BLAS is in C, and takes no lengths of strings.
// clang-format off
#define GEMM(_) _(trans), _(transb), _(m), _(n), _(k), _(alpha), _(a), _(lda), _(b), _(ldb),       \
    _(beta), _(c), _(ldc)
#define GEMV(_) _(trans), _(m), _(n), _(alpha), _(a), _(lda), _(x), _(incx), _(beta), _(y), _(incy)
#define SYMV(_) _(uplo), _(n), _(alpha), _(a), _(lda), _(x), _(incx), _(beta), _(y), _(incy)
#define SYR2K(_) _(uplo), _(trans), _(n), _(k), _(alpha), _(a), _(lda), _(b), _(ldb), _(beta),     \
    _(c), _(ldc)
#define GEQRF(_) _(m), _(n), _(a), _(lda), _(tau), _(work), _(lwork), _(info)
#define ORGQR(_) _(m), _(n), _(k), _(a), _(lda), _(tau), _(work), _(lwork), _(info)
#define ORMQR(_) _(side), _(trans), _(m), _(n), _(k), _(a), _(lda), _(tau), _(c), _(ldc), _(work), \
    _(lwork), _(info), _(side_length), _(trans_length)
#define ORMLQ ORMQR
// clang-format on

#define PARAMETER(name) __typeof__(((InnerCall *)0)->name) name
#define MEMBER(name) .name = name
#define ARGUMENT(name) name

#define DIVERT(routine, type, name)                                                                \
    void __real_##name##_(routine(PARAMETER));                                                     \
    void __wrap_##name##_(routine(PARAMETER)) {                                                    \
        if (!current || !is_taken(&(InnerCall){INNER_##routine, type, routine(MEMBER)}))           \
            __real_##name##_(routine(ARGUMENT));                                                   \
    }
#define DIVERT_EACH(routine, real_name, complex_name)                                              \
    DIVERT(routine, f32, s##real_name)                                                             \
    DIVERT(routine, f64, d##real_name)                                                             \
    DIVERT(routine, c32, c##complex_name)                                                          \
    DIVERT(routine, c64, z##complex_name)

DIVERT_EACH(GEMM, gemm, gemm)
DIVERT_EACH(GEMV, gemv, gemv)
DIVERT_EACH(SYMV, symv, hemv)
DIVERT_EACH(SYR2K, syr2k, her2k)
DIVERT_EACH(GEQRF, geqrf, geqrf)
DIVERT_EACH(ORGQR, orgqr, ungqr)
DIVERT_EACH(ORMQR, ormqr, unmqr)
DIVERT_EACH(ORMLQ, ormlq, unmlq)
