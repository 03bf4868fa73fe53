// Factorisations.
#include "ops/linalg/factor.h"

#include "backend/common/runtime/session.h"
#include "backend/kernels/linalg/small_cholesky.kernel.h"
#include "backend/kernels/linalg/small_lu.kernel.h"
#include "ops/core/elementwise.h"
#include "ops/core/launch.h"
#include "ops/core/layout.h"
#include "ops/core/rearrange.h"
#include "ops/core/reduce.h"
#include "ops/core/scaling.h"

int run_lapack(Call *call, LapackJob job) {
    if (call->error || !array_elements(job.a) || (job.b && !array_elements(job.b))) return 0;
    int mark = call_mark(call), info = backend_lapack(call, &job);
    call_unwind(call, mark);
    return info;
}

static dim_t shorter_side(const Array *a) { return MINIMUM(a->dims.n[0], a->dims.n[1]); }

// A rows x columns matrix for each of those in `a`.
static Array *allocate_each(Call *call, const Array *a, af_dtype type, dim_t rows, dim_t columns) {
    return array_allocate(call, type, shape_of(rows, columns, a->dims.n[2], a->dims.n[3]));
}

// Applies each matrix's swaps to the numbers of its rows.
static void order_rows(int32_t *order, const int32_t *pivots, dim_t rows, dim_t steps,
                       dim_t count) {
    for (dim_t matrix = 0; matrix < count; matrix++, order += rows, pivots += steps) {
        for (dim_t i = 0; i < rows; i++) order[i] = (int32_t)i;
        for (dim_t i = 0; i < steps; i++) {
            dim_t other = within(pivots[i] - 1, i, rows - 1); // whatever a device has given
            int32_t swapped = order[i];
            order[i] = order[other];
            order[other] = swapped;
        }
    }
}

Array *factor_lu(Call *call, Array *a, bool lapack_pivots) {
    dim_t m = a->dims.n[0], n = a->dims.n[1], steps = shorter_side(a);
    Array *pivots = allocate_each(call, a, s32, steps, 1);
    Array *order = lapack_pivots ? NULL : allocate_each(call, a, s32, m, 1);
    int32_t *host = order ? call_scratch(call, array_bytes(order) + array_bytes(pivots)) : NULL;
    if (!array_elements(a)) return pivots;
    if (MAXIMUM(m, n) <= SMALL_SIDE) {
        SmallLuParameters parameters = {(int32_t)m, (int32_t)n};
        LAUNCH(call,
               launch_of(&kernel_small_lu, a->type, shape_column(matrix_count(a)), m * n * steps),
               parameters, a, pivots);
    } else {
        run_lapack(call, (LapackJob){ROUTINE_LU, a, pivots});
    }
    if (!host) return pivots;
    int32_t *swaps = host + array_elements(order);
    download(call, swaps, pivots);
    if (call->error) return array_failed();
    order_rows(host, swaps, m, steps, matrix_count(a));
    backend_write(call, order->layout.buffer->memory, 0, host, array_bytes(order));
    return order;
}

Array *factor_qr(Call *call, Array *a) {
    Array *tau = allocate_each(call, a, a->type, shorter_side(a), 1);
    run_lapack(call, (LapackJob){ROUTINE_QR, a, tau});
    return tau;
}

Array *form_q(Call *call, Array *packed, Array *tau) {
    dim_t m = packed->dims.n[0], reflectors = shorter_side(packed);
    Array *q = allocate_each(call, packed, packed->type, m, m);
    write_into(call, slice(call, q, 1, 0, reflectors, 1), slice(call, packed, 1, 0, reflectors, 1));
    write_into(call, slice(call, q, 1, reflectors, m - reflectors, 1), number(call, q, 0));
    run_lapack(call, (LapackJob){ROUTINE_FORM_Q, q, tau});
    return q;
}

static int factor_small_cholesky(Call *call, Array *a, bool upper) {
    int32_t n = (int32_t)a->dims.n[0];
    Array *infos = array_allocate(call, s32, shape_column(matrix_count(a)));
    int32_t *host = call_scratch(call, array_bytes(infos));
    SmallCholeskyParameters parameters = {n, upper ? n : 1, upper ? 1 : n};
    LAUNCH(call, launch_of(&kernel_small_cholesky, a->type, infos->dims, (dim_t)n * n * n),
           parameters, a, infos);
    download(call, host, infos);
    for (dim_t i = 0; i < matrix_count(a) && !call->error; i++) {
        if (host[i]) return host[i];
    }
    return 0;
}

Array *factor_cholesky(Call *call, Array *a, bool upper, int *info) {
    // The result is made first, and kept pending, so that nothing can fail once `a` has changed.
    bool was_manual = thread_session.manual_evaluation;
    thread_session.manual_evaluation = true;
    Array *factor = triangle(call, a, upper, false);
    thread_session.manual_evaluation = was_manual;
    *info = array_elements(a) && a->dims.n[0] <= SMALL_SIDE
                ? factor_small_cholesky(call, a, upper)
                : run_lapack(call, (LapackJob){ROUTINE_CHOLESKY, a, .upper = upper});
    return call->error ? array_failed() : factor;
}

Array *adjoint(Call *call, Array *a) {
    Array *turned = permute(call, a, (const int[]){1, 0, 2, 3});
    if (!type_is(a->type, KIND_COMPLEX)) return copy(call, turned);
    return evaluate(call, conjugate(call, contiguous(call, turned)));
}

// allocate_each with the spare column that LapackJob describes.
static Array *allocate_padded(Call *call, const Array *a, dim_t rows, dim_t columns) {
    Shape dims = shape_of(rows, columns, a->dims.n[2], a->dims.n[3]);
    if (!type_is(a->type, KIND_COMPLEX) || !shape_fits(dims))
        return array_allocate(call, a->type, dims);
    Array *storage = array_allocate(call, a->type, shape_column(shape_elements(dims) + rows));
    Array *padded = view(call, storage, dims, 0, shape_strides(dims));
    if (!call->error) padded->is_view = false;
    return padded;
}

static Array *copy_padded(Call *call, Array *a) {
    Array *padded = allocate_padded(call, a, a->dims.n[0], a->dims.n[1]);
    write_into(call, padded, a);
    return padded;
}

// Given such values, the iterative routines print complaints or never finish.
static void check_finite(Call *call, Array *a) {
    if (!array_elements(a)) return;
    Scalar zero = first_element(call, sum(call, scale(call, a, 0), EVERY_DIM));
    af_cdouble value = scalar_to_complex(a->type, zero);
    CHECK(call, value.real == 0 && value.imag == 0, AF_ERR_ARG, "the matrix holds NaN or infinity");
}

static void iterate(Call *call, LapackJob job, const char *what) {
    check_finite(call, job.a);
    int info = run_lapack(call, job);
    CHECK(call, !info, AF_ERR_RUNTIME, "the %s of a matrix of %s did not converge", what,
          shape_phrase(job.a->dims).text);
}

// Tall matrices are Q R, so they have the values and V of R, and Q turns the U of R into theirs.
static Svd svd_by_qr(Call *call, Array *tall, SvdKind kind) {
    dim_t m = tall->dims.n[0], n = tall->dims.n[1];
    check_finite(call, tall);
    Array *factor = evaluate(call, unit_scale(call, peak(call, peak(call, tall, 0), 1)));
    Array *packed = copy(call, multiply(call, tall, factor)), *tau = factor_qr(call, packed);
    Array *r = triangle(call, slice(call, packed, 0, 0, n, 1), true, false);
    Svd svd = singular_decomposition(call, r, kind);
    svd.s = evaluate(call, divide(call, svd.s, factor));
    if (kind == SVD_VALUES) return svd;
    Shape dims = shape_with(tall->dims, 1, kind == SVD_FULL ? m : n);
    Array *u = copy(call, triangle(call, constant(call, tall->type, dims, 0), true, true));
    write_into(call, slice(call, slice(call, u, 0, 0, n, 1), 1, 0, n, 1), svd.u);
    run_lapack(call, (LapackJob){ROUTINE_APPLY_Q, packed, tau, u});
    return (Svd){u, svd.s, svd.vt};
}

static Svd tall_svd(Call *call, Array *a, SvdKind kind) {
    enum { SHORTEST_BATCH = 4 };
    dim_t m = a->dims.n[0], n = a->dims.n[1], side = backend_tuning.batched_svd_side;
    if (n && n <= side && m > side && matrix_count(a) >= SHORTEST_BATCH)
        return svd_by_qr(call, a, kind);
    bool vectors = kind != SVD_VALUES;
    Array *tall = copy_padded(call, a);
    Svd svd = {.s = allocate_each(call, a, type_real(a->type), n, 1)};
    if (vectors) {
        svd.u = allocate_padded(call, a, m, kind == SVD_FULL ? m : n);
        svd.vt = allocate_padded(call, a, n, n);
    }
    iterate(call, (LapackJob){ROUTINE_SVD, tall, svd.s, svd.u, svd.vt, .vectors = vectors},
            "singular values");
    return svd;
}

// cuSOLVER takes no wide matrices, and LAPACK is faster without them.
Svd singular_decomposition(Call *call, Array *a, SvdKind kind) {
    if (a->dims.n[0] >= a->dims.n[1]) return tall_svd(call, a, kind);
    Svd svd = tall_svd(call, adjoint(call, a), kind);
    return kind == SVD_VALUES ? svd : (Svd){adjoint(call, svd.vt), svd.s, adjoint(call, svd.u)};
}

Array *hermitian_eigenvalues(Call *call, Array *a, bool upper, Array **vectors) {
    a = copy_padded(call, triangle(call, a, upper, false));
    Array *values = allocate_each(call, a, type_real(a->type), a->dims.n[0], 1);
    iterate(call, (LapackJob){ROUTINE_EIGH, a, values, .upper = upper, .vectors = vectors != NULL},
            "eigenvalues");
    if (vectors) *vectors = a;
    return values;
}

Array *eigenvalues(Call *call, Array *a, Array **vectors) {
    dim_t n = a->dims.n[0];
    af_dtype type = type_complex(a->type);
    Array *values = allocate_each(call, a, type, n, 1), *basis = NULL;
    if (vectors) {
        *vectors = basis =
            type == a->type ? allocate_padded(call, a, n, n) : allocate_each(call, a, type, n, n);
    }
    iterate(
        call,
        (LapackJob){ROUTINE_EIG, copy_padded(call, a), values, basis, .vectors = vectors != NULL},
        "eigenvalues");
    return values;
}
