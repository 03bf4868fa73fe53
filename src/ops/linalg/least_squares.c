// Least squares, and the pseudo-inverse.
#include <float.h>
#include <math.h>

#include "ops/core/layout.h"
#include "ops/core/rearrange.h"
#include "ops/core/reduce.h"
#include "ops/core/scaling.h"
#include "ops/linalg/factor.h"
#include "ops/linalg/matmul.h"
#include "ops/linalg/solve.h"

static bool is_any_true(Call *call, Array *a) {
    return first_element(call, any_true(call, a, EVERY_DIM)).u8;
}

// Which singular values count as zero.
static Array *is_negligible(Call *call, Array *s, double cutoff) {
    Array *least = scale(call, slice(call, s, 0, 0, 1, 1), cutoff);
    return either(call, binary(call, OP_LESS, s, least), is_zero(call, s));
}

// The pseudo-inverse is the product of the adjoints of the `vt` and `u` that this gives.
static Svd inverted_svd(Call *call, Array *a, double cutoff) {
    Svd svd = singular_decomposition(call, a, SVD_THIN);
    if (!array_elements(svd.s)) return svd;
    Array *s = svd.s, *reciprocals = divide(call, number(call, s, 1), s);
    svd.vt =
        multiply(call, svd.vt,
                 choose(call, is_negligible(call, s, cutoff), number(call, s, 0), reciprocals));
    return svd;
}

// Each matrix is scaled, since its singular values may overflow where its elements do not.
Array *pseudo_inverse(Call *call, Array *a, double cutoff) {
    Array *factor = array_elements(a) ? unit_scale(call, peak(call, peak(call, a, 0), 1))
                                      : real_number(call, a, 1);
    Svd svd = inverted_svd(call, multiply(call, a, factor), cutoff);
    return multiply(call, matmul(call, svd.vt, AF_MAT_CTRANS, svd.u, AF_MAT_CTRANS), factor);
}

static Array *times_inverted(Call *call, Svd svd, Array *b) {
    return matmul(call, svd.vt, AF_MAT_CTRANS, matmul(call, svd.u, AF_MAT_CTRANS, b, AF_MAT_NONE),
                  AF_MAT_NONE);
}

static double epsilon(af_dtype type) { return type_is_double(type) ? DBL_EPSILON : FLT_EPSILON; }

// Whether each column of R lies nearly in the span of those before it. QR without pivoting only
// hints at the rank, so the bound is generous: a false alarm costs time alone. *lengths receives
// the columns' sums of squares.
static Array *is_nearly_dependent(Call *call, Array *r, Array **lengths) {
    Array *squares = evaluate(call, real_part(call, multiply(call, r, conjugate(call, r))));
    Array *own = diagonal(call, squares, 0);
    *lengths = reshape(call, sum(call, squares, 0), own->dims);
    return binary(call, OP_LESS_EQUAL, own, scale(call, *lengths, epsilon(r->type)));
}

// Solves R y = b, or else R^H y = b.
static Array *solve_by_substitution(Call *call, Array *r, bool tall, Array *b) {
    return solve_triangular(call, tall ? r : adjoint(call, r), b, tall, false, NULL);
}

// The same where the rank is in doubt. It is judged with the columns of R scaled alike, so that
// their units do not matter. Only the unscaled SVD gives the shortest solution, and that is taken
// wherever it finds as high a rank.
static Array *solve_by_rank(Call *call, Array *r, bool tall, Array *b, double cutoff) {
    Array *scales = evaluate(call, unit_scale(call, peak(call, r, 0))), *lengths;
    Array *scaled = evaluate(call, multiply(call, r, scales));
    if (!is_any_true(call, is_nearly_dependent(call, scaled, &lengths)))
        return solve_by_substitution(call, r, tall, b);
    Array *values = singular_decomposition(call, scaled, SVD_VALUES).s;
    Array *nullity = count(call, is_negligible(call, values, cutoff), 0, u32);
    if (!is_any_true(call, nullity)) return solve_by_substitution(call, r, tall, b);

    Svd svd = inverted_svd(call, tall ? r : adjoint(call, r), cutoff);
    Array *shortest = times_inverted(call, svd, b);
    Array *unscaled_nullity = count(call, is_negligible(call, svd.s, cutoff), 0, u32);
    Array *needs_scales =
        either(call, is_zero(call, nullity), binary(call, OP_LESS, nullity, unscaled_nullity));
    if (!is_any_true(call, needs_scales)) return shortest;
    scales = transpose(call, scales);
    svd = inverted_svd(call, tall ? scaled : adjoint(call, scaled), cutoff);
    Array *y = tall ? multiply(call, times_inverted(call, svd, b), scales)
                    : times_inverted(call, svd, multiply(call, b, scales));
    return evaluate(call, choose(call, needs_scales, y, shortest));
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

// For each matrix. NaN spreads.
static Array *total_size(Call *call, Array *a) {
    return sum(call, sum(call, size_of_parts(call, a), 0), 1);
}

// A factor for both sides of each system, that takes them away from the ends of the range.
static Array *moderating_factor(Call *call, Array *a, Array *b) {
    Array *size = add(call, total_size(call, a), total_size(call, b));
    Array *one = number(call, size, 1),
          *raising = unit_scale(call, binary(call, OP_LESSER, size, one));
    Array *is_huge =
        binary(call, OP_AND, binary(call, OP_LESS, one, size), is_extreme(call, size, 8));
    return evaluate(call, choose(call, is_huge, number(call, size, 0x1p-32), raising));
}

// A tall matrix is Q R, so x = R+ (Q^H b). A wide one is (Q R)^H, so x = Q ((R^H)+ b).
static Array *solve_by_qr(Call *call, Array *a, Array *b, bool may_rescale) {
    bool tall = a->dims.n[0] >= a->dims.n[1];
    dim_t longer = a->dims.n[!tall], shorter = a->dims.n[tall];
    Array *r = a, *sides = b, *packed = NULL, *tau = NULL, *lengths, *y;
    if (tall) {
        tsqr(call, &r, &sides);
        reduce_by_qr(call, &r, &sides);
    } else {
        packed = adjoint(call, a);
        r = copy(call, factor_to_r(call, packed, &tau));
    }
    Array *doubts = is_nearly_dependent(call, r, &lengths);
    Array *overflowed = is_zero(call, all_true(call, is_finite(call, sides), EVERY_DIM));
    if (!is_any_true(
            call, either(call, either(call, doubts, is_extreme(call, lengths, 0)), overflowed))) {
        y = solve_by_substitution(call, r, tall, sides);
    } else if (may_rescale &&
               is_any_true(call,
                           either(call, overflowed, is_extreme(call, total_size(call, r), 32)))) {
        Array *factor = moderating_factor(call, a, b);
        return solve_by_qr(call, multiply(call, a, factor), multiply(call, b, factor), false);
    } else {
        y = solve_by_rank(call, r, tall, sides, 4 * epsilon(a->type) * sqrt((double)longer));
    }
    if (tall) return y;
    Array *x = array_allocate(call, a->type, shape_with(b->dims, 0, longer));
    write_into(call, slice(call, x, 0, 0, shorter, 1), y);
    write_into(call, slice(call, x, 0, shorter, longer - shorter, 1), number(call, x, 0));
    run_lapack(call, (LapackJob){ROUTINE_APPLY_Q, packed, tau, x});
    return x;
}

Array *least_squares(Call *call, Array *a, Array *b) { return solve_by_qr(call, a, b, true); }
