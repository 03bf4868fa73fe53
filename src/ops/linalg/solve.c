// Solving linear systems.
#include "ops/linalg/solve.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "backend/kernels/linalg/lost_pivots.kernel.h"
#include "backend/kernels/linalg/substitute.kernel.h"
#include "ops/core/elementwise.h"
#include "ops/core/launch.h"
#include "ops/core/layout.h"
#include "ops/core/rearrange.h"
#include "ops/core/reduce.h"
#include "ops/linalg/factor.h"
#include "ops/linalg/matmul.h"

static void check_regular(Call *call, Array *a, bool is_lu, const char *name) {
    dim_t n = a->dims.n[0];
    Array *lost = array_allocate(call, b8, shape_of(n, matrix_count(a), 1, 1));
    LostPivotsParameters parameters = {n, is_lu};
    LAUNCH(call, launch_of(&kernel_lost_pivots, a->type, lost->dims, is_lu ? n / 2 : 1), parameters,
           lost, a);
    const char *flags = download_scratch(call, lost);
    const char *first = flags ? memchr(flags, 1, array_bytes(lost)) : NULL;
    if (!first) return;
    Phrase which = {""};
    if (matrix_count(a) > 1)
        snprintf(which.text, sizeof which.text, "matrix %lld of ", (first - flags) / n);
    call_fail(
        call, AF_ERR_ARG,
        "%s%s is singular: the pivot in column %lld vanishes; af_pinverse takes such matrices",
        which.text, name, (first - flags) % n);
}

// The steps of the substitute kernel, of which a library does the two large ones if they repay it.
static Array *substitute(Call *call, Array *a, Array *pivots, Array *b,
                         SubstituteParameters steps) {
    dim_t n = steps.side = a->dims.n[0];
    dim_t most_terms = backend_tuning.plain_solve_terms;
    bool small = n <= backend_tuning.plain_solve_side &&
                 (n <= 4 || !most_terms || n * n * b->dims.n[1] <= most_terms);
    Array *x = copy(call, b);
    SubstituteParameters plain = small ? steps : (SubstituteParameters){n, steps.swap};
    Shape columns = shape_of(b->dims.n[1], matrix_count(b), 1, 1);
    if (small || steps.swap) {
        LAUNCH(call, launch_of(&kernel_substitute, a->type, columns, small ? 2 * n * n : 4 * n),
               plain, x, a, pivots);
    }
    if (!small && steps.forward)
        run_lapack(call, (LapackJob){ROUTINE_TRIANGULAR, a, .b = x, .unit = steps.unit_lower});
    if (!small && steps.back) {
        run_lapack(call, (LapackJob){ROUTINE_TRIANGULAR, a, .b = x, .upper = true,
                                     .unit = steps.unit_upper});
    }
    return x;
}

Array *solve_factored(Call *call, Array *lu, Array *pivots, Array *b, const char *name) {
    lu = contiguous(call, lu);
    check_regular(call, lu, true, name);
    SubstituteParameters steps = {.swap = true, .forward = true, .back = true, .unit_lower = true};
    return substitute(call, lu, contiguous(call, pivots), b, steps);
}

Array *solve_square(Call *call, Array *a, Array *b, const char *name) {
    Array *lu = copy(call, a);
    return solve_factored(call, lu, factor_lu(call, lu, true), b, name);
}

Array *solve_triangular(Call *call, Array *a, Array *b, bool upper, bool unit, const char *name) {
    a = contiguous(call, a);
    if (!unit) check_regular(call, a, false, name);
    SubstituteParameters steps = {
        .forward = !upper, .back = upper, .unit_lower = unit, .unit_upper = unit};
    return substitute(call, a, NULL, b, steps);
}

// The pseudo-inverse is the product of the adjoints of the `vt` and `u` that this gives.
static Svd inverted_svd(Call *call, Array *a, double cutoff) {
    Svd svd = singular_decomposition(call, a, SVD_THIN);
    if (!array_elements(svd.s)) return svd;
    Array *s = svd.s, *zero = number(call, s, 0);
    Array *least = scale(call, slice(call, s, 0, 0, 1, 1), cutoff);
    Array *dropped = binary(call, OP_OR, binary(call, OP_LESS, s, least), is_zero(call, s));
    svd.vt =
        multiply(call, svd.vt, choose(call, dropped, zero, divide(call, number(call, s, 1), s)));
    return svd;
}

Array *pseudo_inverse(Call *call, Array *a, double cutoff) {
    Svd svd = inverted_svd(call, a, cutoff);
    return matmul(call, svd.vt, AF_MAT_CTRANS, svd.u, AF_MAT_CTRANS);
}

static double epsilon(af_dtype type) { return type_is_double(type) ? DBL_EPSILON : FLT_EPSILON; }

// Whether some column of R lies nearly in the span of those before it. QR without pivoting only
// hints at the rank, so the bound is generous: a false alarm costs time alone.
static bool may_lack_rank(Call *call, Array *r) {
    Array *squares = evaluate(call, real_part(call, multiply(call, r, conjugate(call, r))));
    Array *own = diagonal(call, squares, 0),
          *lengths = reshape(call, sum(call, squares, 0), own->dims);
    Array *weak = binary(call, OP_LESS_EQUAL, own, scale(call, lengths, epsilon(r->type)));
    return first_element(call, any_true(call, weak, EVERY_DIM)).u8;
}

// Factors `packed` in place, and gives R.
static Array *factor_to_r(Call *call, Array *packed, Array **tau) {
    *tau = factor_qr(call, packed);
    return triangle(call, slice(call, packed, 0, 0, packed->dims.n[1], 1), true, false);
}

// Replaces tall systems with square ones that have the same best solutions: R and Q^H b.
static void reduce_by_qr(Call *call, Array **a, Array **b) {
    Array *packed = copy(call, *a), *sides = copy(call, *b), *tau;
    *a = copy(call, factor_to_r(call, packed, &tau));
    run_lapack(call, (LapackJob){ROUTINE_APPLY_Q, packed, tau, sides, .adjoint = true});
    *b = slice(call, sides, 0, 0, packed->dims.n[1], 1);
}

// A view of the first `count` blocks of `height` rows, as a batch.
static Array *blocks_of(Call *call, Array *a, dim_t height, dim_t count) {
    a = evaluate(call, a);
    const dim_t *strides = a->layout.strides.n;
    return view(call, a, shape_of(height, a->dims.n[1], count, 1), 0,
                shape_of(strides[0], strides[1], height * strides[0], 0));
}

// A batch of blocks as one matrix, above the rows of `whole` from `first` on.
static Array *stacked(Call *call, Array *blocks, Array *whole, dim_t first) {
    Shape dims = shape_with(whole->dims, 0, blocks->dims.n[0] * blocks->dims.n[2]);
    return join_two(call, 0, reshape(call, permute(call, blocks, (const int[]){0, 2, 1, 3}), dims),
                    slice(call, whole, 0, first, whole->dims.n[0] - first, 1));
}

// TSQR (Demmel, Grigori, Hoemmen and Langou, 2012). A very tall matrix would pass through the cache
// once for each column, so blocks of rows that fit it are first reduced apart.
static void tsqr(Call *call, Array **a, Array **b) {
    enum { LEAST_GAIN = 8, LEAST_BLOCKS = 4 };
    dim_t bytes = backend_tuning.tsqr_block_bytes;
    if (!bytes || matrix_count(*a) != 1) return;
    dim_t n = (*a)->dims.n[1], height = bytes / type_size((*a)->type) / (n + (*b)->dims.n[1]);
    while (height >= LEAST_GAIN * n && (*a)->dims.n[0] >= LEAST_BLOCKS * height && !call->error) {
        dim_t count = (*a)->dims.n[0] / height;
        Array *r = blocks_of(call, *a, height, count), *sides = blocks_of(call, *b, height, count);
        reduce_by_qr(call, &r, &sides);
        *a = stacked(call, r, *a, count * height);
        *b = stacked(call, sides, *b, count * height);
    }
}

// A tall matrix is Q R, so x = R+ (Q^H b). A wide one is (Q R)^H, so x = Q ((R^H)+ b).
Array *least_squares(Call *call, Array *a, Array *b) {
    bool tall = a->dims.n[0] >= a->dims.n[1];
    dim_t longer = a->dims.n[!tall], shorter = a->dims.n[tall];
    Array *r = a, *packed = NULL, *tau = NULL;
    if (tall) {
        tsqr(call, &r, &b);
        reduce_by_qr(call, &r, &b);
    } else {
        packed = adjoint(call, a);
        r = copy(call, factor_to_r(call, packed, &tau));
    }
    Array *system = tall ? r : adjoint(call, r), *y;
    if (may_lack_rank(call, r)) {
        Svd svd = inverted_svd(call, system, 4 * epsilon(a->type) * sqrt((double)longer));
        y = matmul(call, svd.vt, AF_MAT_CTRANS, matmul(call, svd.u, AF_MAT_CTRANS, b, AF_MAT_NONE),
                   AF_MAT_NONE);
    } else {
        y = substitute(call, system, NULL, b,
                       (SubstituteParameters){.forward = !tall, .back = tall});
    }
    if (tall) return y;
    Array *x = array_allocate(call, a->type, shape_with(b->dims, 0, longer));
    write_into(call, slice(call, x, 0, 0, shorter, 1), y);
    write_into(call, slice(call, x, 0, shorter, longer - shorter, 1), number(call, x, 0));
    run_lapack(call, (LapackJob){ROUTINE_APPLY_Q, packed, tau, x});
    return x;
}
