// The feature detectors and homographies on views, unevaluated expressions and empty arrays.
#include "support/features.h"
#include "support/forms.h"

SUITE(vision_forms);

static af_features list;
static int inliers;

// Passes on the error, or else gives the list's first three columns.
static af_err columns(af_array *out, af_err error) {
    for (int field = X; field <= SCORE && !error; field++) {
        af_array lent;
        OK(feature_getters[field](&lent, list));
        OK(af_retain_array(out + field, lent));
    }
    return error ? error : af_release_features(list);
}

FORM(fast, columns(out, af_fast(&list, in[0], 1, 9, true, 1, 3)))
FORM(harris, columns(out, af_harris(&list, in[0], 9, 0, 1, 0, 0.04F)))
FORM(susan, columns(out, af_susan(&list, in[0], 2, 3, 6, 1, 3)))
FORM(orb, columns(out, af_orb(&list, out + 3, in[0], 1, 9, 1.1F, 2, false)))
FORM(sift, columns(out, af_sift(&list, out + 3, in[0], 3, 0.01F, 10, 1.6F, true, 0.1F, 1)))
FORM(gloh, columns(out, af_gloh(&list, out + 3, in[0], 2, 0.01F, 10, 1, false, 0.1F, 1)))
FORM(homography, af_homography(out, &inliers, in[0], in[1], in[2], in[3], 0, 1, 9, f32))

Test(vision_forms, agree) {
    if (!at_full_size()) cr_skip_test("each starts with a copy that other tests cover");
    const FormCase cases[] = {
        {FORM_OF(fast), {SOME(u8, 19, 23)}},
        {FORM_OF(harris), {SOME(f32, 19, 23)}},
        {FORM_OF(susan), {SOME(f64, 19, 23)}},
        {FORM_OF(orb), {SOME(f32, 49, 45)}},
        {FORM_OF(sift), {SOME(f32, 29, 23)}},
        {FORM_OF(gloh), {SOME(s16, 39, 33)}},
        {FORM_OF(homography), {SOME(f32, 9), SOME(f32, 9), SOME(f64, 9), SOME(f64, 1, 9)}},
    };
    check_forms(cases, LENGTH(cases));
}
