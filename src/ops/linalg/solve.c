// Solving square linear systems.
#include "ops/linalg/solve.h"

#include <stdio.h>
#include <string.h>

#include "backend/kernels/linalg/lost_pivots.kernel.h"
#include "backend/kernels/linalg/substitute.kernel.h"
#include "ops/core/elementwise.h"
#include "ops/core/launch.h"
#include "ops/core/layout.h"
#include "ops/linalg/equilibrate.h"
#include "ops/linalg/factor.h"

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
    Equilibrated e = equilibrate(call, a);
    if (e.rows) b = multiply(call, b, e.rows);
    Array *x = solve_factored(call, e.matrix, factor_lu(call, e.matrix, true), b, name);
    return e.rows ? evaluate(call, multiply(call, x, transpose(call, e.columns))) : x;
}

Array *solve_triangular(Call *call, Array *a, Array *b, bool upper, bool unit, const char *name) {
    a = contiguous(call, a);
    if (name && !unit) check_regular(call, a, false, name);
    SubstituteParameters steps = {
        .forward = !upper, .back = upper, .unit_lower = unit, .unit_upper = unit};
    return substitute(call, a, NULL, b, steps);
}
