// Where NVIDIA's batched routines reach their limits.
#include <cusolverDn.h>

#include "gpu/helpers.h"
#include "standin.h"

SUITE(cuda_libraries);

Test(cuda_libraries, scaling_spares_jacobi_from_failing) {
    af_array a = make(f32, DIMS(1, 1, 3), NUMBERS(0x1p120, 0x1p-140, -2));
    EXPECT_ARRAY(CALL(afx_eigh, NULL, a, AF_MAT_NONE), f32, DIMS(1, 1, 3), values_of(a), 0);
    cr_expect_eq(standin_calls("cusolverDnXsyevd"), 0);
}

Test(cuda_libraries, a_matrix_on_which_jacobi_fails_is_done_alone) {
    af_array a = make(f32, DIMS(2, 2, 2), NUMBERS(2000, 0, 0, 1000, 3, 0, 0, 4)), u, s, vt;
    standin_fail("JacobiSweeps", 1, 1);
    OK(af_svd(&u, &s, &vt, a));
    keep(u), keep(s), keep(vt);
    EXPECT_ARRAY(s, f32, DIMS(2, 1, 2), NUMBERS(2000, 1000, 4, 3), 0);
    EXPECT_ARRAY(CALL(af_abs, vt), f32, DIMS(2, 2, 2), NUMBERS(1, 0, 0, 1, 0, 1, 1, 0), 0);
    cr_expect_eq(standin_calls("cusolverDnXgesvd"), 2); // one asks for the sizes

    standin_fail("JacobiSweeps", 1, 1);
    EXPECT_ARRAY(CALL(afx_eigh, &u, a, AF_MAT_NONE), f32, DIMS(2, 1, 2), NUMBERS(1000, 2000, 3, 4),
                 0);
    EXPECT_ARRAY(CALL(af_abs, keep(u)), f32, DIMS(2, 2, 2), NUMBERS(0, 1, 1, 0, 1, 0, 0, 1), 0);
    cr_expect_eq(standin_calls("cusolverDnXsyevd"), 2);
}

Test(cuda_libraries, a_batch_beyond_a_grid_goes_in_parts) {
    enum { COUNT = 66001 };
    Number *values = random_numbers(f32, COUNT, 1, 2);
    af_array a = make(f32, DIMS(1, 1, COUNT), values), u, s, vt, q, r, tau;
    OK(af_svd(&u, &s, &vt, a));
    OK(af_qr(&q, &r, &tau, a));
    keep(u), keep(vt), keep(tau);
    EXPECT_ARRAY(keep(s), f32, DIMS(1, 1, COUNT), values, 0);
    EXPECT_ARRAY(CALL(af_mul, keep(q), keep(r), false), f32, DIMS(1, 1, COUNT), values, 0);
    EXPECT_ARRAY(tau, f32, DIMS(1, 1, COUNT), scratch(COUNT * sizeof(Number)), 0);
}

Test(cuda_libraries, a_size_that_is_refused_is_said_to_be_too_large) {
    af_array out;
    standin_fail("cusolverDnXsyevd_bufferSize", CUSOLVER_STATUS_INVALID_VALUE, 1);
    FAILS(AF_ERR_SIZE, afx_eigh(&out, NULL, filled(f32, DIMS(3, 3), 1), AF_MAT_NONE),
          "3x3 is too large for cuSOLVER's syevd");
}
