// Homographies, from matches that a known one has made.
#include "support/support.h"

SUITE(homography);

static const double truth[9] = {0.9, 0.25, 40, -0.2, 1.1, -15, 2e-4, -1e-4, 1};

static double complex moved(const double *h, double complex z) {
    double x = creal(z), y = cimag(z);
    return (h[0] * x + h[1] * y + h[2] + (h[3] * x + h[4] * y + h[5]) * I) /
           (h[6] * x + h[7] * y + h[8]);
}

typedef struct {
    af_array x, y, u, v;
} Matches;

// The first `wrong` are far from where they should be, or NaN, and the rest within `noise`.
static Matches matches_of(af_dtype type, int count, int wrong, double noise) {
    Number *x = random_numbers(type, count, 0, 900), *y = random_numbers(type, count, 0, 700);
    Number *u = random_numbers(f64, count, -1, 1), *v = random_numbers(f64, count, -1, 1);
    for (int i = 0; i < count; i++) {
        double complex miss = (double complex)(u[i] + v[i] * I);
        miss = i >= wrong ? miss * noise : i % 9 ? miss * 300 + miss / cabs(miss) * 20 : NAN;
        double complex z = moved(truth, (double complex)(x[i] + y[i] * I)) + miss;
        u[i] = creal(z), v[i] = cimag(z);
    }
    Dims dims = DIMS(count);
    return (Matches){make(type, dims, x), make(type, DIMS(1, count), y), make(type, dims, u),
                     make(type, dims, v)};
}

static void expect_truth(Matches m, af_homography_type method, af_dtype type, int right,
                         double pixels) {
    int inliers = -1;
    af_array matrix = CALL(af_homography, &inliers, m.x, m.y, m.u, m.v, method, 3, 5000, type);
    cr_assert(type_of(matrix) == type && dims_of(matrix).n[0] == 3 &&
              count_of(dims_of(matrix)) == 9);
    cr_expect(inliers == right, "%d inliers, not %d", inliers, right);
    const Number *values = values_of(matrix);
    double h[9];
    for (int k = 0; k < 9; k++) h[k] = (double)creall(values[k]);
    cr_expect(h[8] == 1);
    const double complex corners[] = {0, 900, 700 * I, 900 + 700 * I};
    for (int k = 0; k < LENGTH(corners); k++) {
        double miss = cabs(moved(h, corners[k]) - moved(truth, corners[k]));
        cr_expect(miss < pixels, "a corner is off by %g", miss);
    }
    af_array again = CALL(af_homography, &inliers, m.x, m.y, m.u, m.v, method, 3, 5000, type);
    EXPECT_ARRAY(again, type, DIMS(3, 3), values, 0);
}

Test(homography, four_matches_give_it_exactly) {
    Matches m = matches_of(f64, 4, 0, 0);
    expect_truth(m, AF_HOMOGRAPHY_RANSAC, f64, 4, 1e-6);
    expect_truth(m, AF_HOMOGRAPHY_LMEDS, f64, 4, 1e-6);
}

Test(homography, ransac_ignores_most_matches_and_averages_out_the_noise) {
    expect_truth(matches_of(f32, 1000, 750, 1), AF_HOMOGRAPHY_RANSAC, f32, 250, 1);
    expect_truth(matches_of(f64, 12, 5, 0), AF_HOMOGRAPHY_RANSAC, f64, 7, 1e-6);
}

Test(homography, the_least_median_ignores_nearly_half) {
    expect_truth(matches_of(f32, 500, 220, 1), AF_HOMOGRAPHY_LMEDS, f32, 280, 1);
    expect_truth(matches_of(f64, 9, 2, 0), AF_HOMOGRAPHY_LMEDS, f64, 7, 1e-6);
}

Test(homography, any_number_of_matches_that_are_not_finite_are_left_out) {
    Matches m = matches_of(f64, 12, 2, 0);
    af_array lost = filled(f64, DIMS(2000), NAN), known = filled(f64, DIMS(2000), 1);
    m = (Matches){CALL(af_join, 0, known, m.x), CALL(af_join, 0, known, CALL(af_flat, m.y)),
                  CALL(af_join, 0, known, m.u), CALL(af_join, 0, lost, m.v)};
    expect_truth(m, AF_HOMOGRAPHY_RANSAC, f64, 10, 1e-6);
    expect_truth(m, AF_HOMOGRAPHY_LMEDS, f64, 10, 1e-6);
}

Test(homography, a_mirror_image_in_whole_numbers) {
    af_array x = VECTOR(s32, 0, 10, 0, 10, 3), y = VECTOR(u8, 0, 0, 10, 10, 6);
    int inliers;
    af_array matrix = CALL(af_homography, &inliers, x, y, y, x, AF_HOMOGRAPHY_RANSAC, 1, 9, f32);
    EXPECT_ARRAY(matrix, f32, DIMS(3, 3), NUMBERS(0, 1, 0, 1, 0, 0, 0, 0, 1), 1e-6);
    cr_expect(inliers == 5);
}

static af_err fit(af_array x, af_array y, af_array u, af_array v) {
    af_array matrix;
    int inliers;
    return af_homography(&matrix, &inliers, x, y, u, v, AF_HOMOGRAPHY_RANSAC, 3, 1000, f32);
}

Test(homography, too_few_or_collinear_points_are_explained) {
    af_array three = VECTOR(f32, 1, 5, 2), x = VECTOR(f32, 0, 1, 2, 3, 4);
    af_array curve = VECTOR(f32, 0, 1, 4, 9, 16), line = VECTOR(f32, 0.1, 0.4, 0.7, 1, 1.3);
    FAILS(AF_ERR_ARG, fit(three, three, three, three), "at least 4");
    FAILS(AF_ERR_ARG, fit(x, curve, x, three), "y_dst has 3");
    FAILS(AF_ERR_ARG, fit(x, line, x, curve), "collinear");
    FAILS(AF_ERR_ARG, fit(x, curve, x, line), "collinear");
    FAILS(AF_ERR_ARG, fit(x, VECTOR(f32, 0, 0, 7, 0, 0), x, curve), "collinear");
    FAILS(AF_ERR_ARG, fit(x, curve, x, filled(f32, DIMS(5), NAN)), "not finite");
}
