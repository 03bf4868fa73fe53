// The per-element kernels, against the CPU backend. The suite has the independent answers.
#include <math.h>

#include "kernels.h"

// Gives the number of elements.
static dim_t read_floats(float *floats, af_array array) {
    dim_t count;
    OK(af_get_elements(&count, array));
    EXPECT(count > 0 && count <= MOST);
    OK(af_get_data_ptr(floats, MADE(af_cast, MADE(af_real, array), f32)));
    return count;
}

static float found[MOST], wanted[MOST];

// Makes the call, whose first result is `out`, on both backends.
#define SAME(call)                                                                                 \
    do {                                                                                           \
        af_array out;                                                                              \
        OK(af_set_backend(AF_BACKEND_CPU));                                                        \
        OK(call);                                                                                  \
        dim_t count = read_floats(wanted, out);                                                    \
        OK(af_set_backend(AF_BACKEND_DEFAULT));                                                    \
        OK(call);                                                                                  \
        expect(read_floats(found, out) == count && are_close(count), #call, __LINE__);             \
    } while (0)

static bool are_close(dim_t count) {
    float largest = 0;
    for (dim_t i = 0; i < count; i++) largest = fmaxf(largest, fabsf(wanted[i]));
    while (count && fabsf(found[count - 1] - wanted[count - 1]) <= 1e-3F * largest) count--;
    return count == 0;
}

static af_array image(void) { return input(19, 13, 1); }
static af_array number(double value) { return MADE(af_constant, value, 1, &(dim_t){1}, f32); }
static af_array mask(void) { return MADE(af_gt, image(), number(110), false); }
static af_array places(void) { return MADE(af_div, input(23, 1, 1), number(12), false); }

static af_array sparse(af_storage storage) {
    return MADE(af_create_sparse_array_from_dense, MADE(af_mul, image(), mask(), false), storage);
}

static void arrays(void) {
    af_array other;
    SAME(af_lookup(&out, image(), MADE(af_cast, places(), s32), 0));
    SAME(af_sort_index(&other, &out, input(301, 2, 1), 0, true));
    SAME(af_sort_by_key(&other, &out, image(), image(), 1, false));
    SAME(af_topk(&out, &other, input(301, 2, 1), 5, 0, AF_TOPK_MAX));
    SAME(af_shift(&out, image(), 3, -2, 0, 0));
    SAME(af_median(&out, input(1301, 2, 1), 0));
}

// The backends' streams differ.
static void random_numbers(void) {
    const af_random_engine_type types[] = {AF_RANDOM_ENGINE_PHILOX, AF_RANDOM_ENGINE_THREEFRY};
    for (int i = 0; i < 2; i++) {
        af_random_engine engine;
        OK(af_create_random_engine(&engine, types[i], 1));
        dim_t count = read_floats(found, MADE(af_random_normal, 1, &(dim_t){1031}, f32, engine));
        float squares = 0;
        for (dim_t k = 0; k < count; k++) squares += found[k] * found[k];
        EXPECT(fabsf(squares / (float)count - 1) < 0.2F);
    }
}

static void signals(void) {
    SAME(af_convolve2(&out, image(), input(3, 4, 1), AF_CONV_EXPAND, AF_CONV_SPATIAL));
    SAME(af_fft_c2r(&out, MADE(af_cplx, input(1, 13, 1)), 1, true));
    SAME(af_iir(&out, input(3, 1, 1), MADE(af_add, input(2, 1, 1), number(900), false), image()));
    SAME(af_approx1(&out, image(), places(), AF_INTERP_CUBIC, 0));
    SAME(af_approx1(&out, image(), places(), AF_INTERP_LINEAR, 0));
    SAME(af_wrap(&out, MADE(af_unwrap, image(), 3, 3, 2, 2, 1, 1, true), 19, 13, 3, 3, 2, 2, 1, 1,
                 true));
}

static void matrices(void) {
    af_array other;
    SAME(af_matmul(&out, image(), image(), AF_MAT_TRANS, AF_MAT_NONE));
    SAME(af_cholesky(&out, &(int){0}, MADE(af_identity, 3, (dim_t[]){4, 4, 9}, f32), true));
    SAME(af_solve(&out, input(4, 4, 9), input(4, 2, 9), AF_MAT_NONE));
    SAME(af_sparse_to_dense(&out,
                            MADE(af_sparse_convert_to, sparse(AF_STORAGE_COO), AF_STORAGE_CSR)));
    SAME(af_matmul(&out, sparse(AF_STORAGE_CSR), input(13, 3, 1), AF_MAT_NONE, AF_MAT_NONE));
    SAME(af_matmul(&out, sparse(AF_STORAGE_CSR), input(19, 3, 1), AF_MAT_TRANS, AF_MAT_NONE));
    SAME(af_matmul(&out, sparse(AF_STORAGE_CSR), input(13, 37, 1), AF_MAT_NONE, AF_MAT_NONE));
    SAME(af_sparse_to_dense(&out,
                            MADE(af_add, sparse(AF_STORAGE_CSR), sparse(AF_STORAGE_CSR), false)));
    SAME(af_nearest_neighbour(&other, &out, input(5, 13, 1), image(), 1, 2, AF_SSD));
}

static void images(void) {
    af_array other;
    SAME(af_bilateral(&out, image(), 1, 30, false));
    SAME(af_mean_shift(&out, image(), 1, 30, 2, false));
    SAME(af_anisotropic_diffusion(&out, image(), 0.1F, 1, 1, AF_FLUX_DEFAULT, AF_DIFFUSION_GRAD));
    SAME(af_medfilt(&out, image(), 3, 3, AF_PAD_SYM));
    SAME(af_medfilt(&out, image(), 5, 5, AF_PAD_ZERO));
    SAME(af_medfilt(&out, input(14, 13, 1), 13, 13, AF_PAD_SYM));
    SAME(af_dilate(&out, image(), MADE(af_gt, input(3, 5, 1), number(50), false)));
    SAME(af_histogram(&out, input(91, 93, 1), 16, 0, 211));
    SAME(af_sat(&out, image()));
    SAME(af_sobel_operator(&out, &other, image(), 3));
    SAME(af_canny(&out, image(), AF_CANNY_THRESHOLD_MANUAL, 0.2F, 0.6F, 3, true));
    SAME(af_regions(&out, MADE(af_gt, input(70, 67, 1), number(110), false), AF_CONNECTIVITY_8,
                    u32));
    SAME(af_match_template(&out, image(), input(3, 4, 1), AF_SAD));
    SAME(af_rgb2hsv(&out, input(19, 13, 3)));
    SAME(af_hist_equal(&out, MADE(af_cast, image(), u8), MADE(af_histogram, image(), 256, 0, 255)));
    SAME(af_medfilt(&out, image(), 5, 3, AF_PAD_SYM));
    SAME(af_medfilt(&out, MADE(af_cast, input(14, 13, 1), u8), 13, 13, AF_PAD_SYM));
    SAME(af_resize(&out, image(), 31, 9, AF_INTERP_NEAREST));
    SAME(af_resize(&out, image(), 31, 9, AF_INTERP_BILINEAR));
    SAME(af_rotate(&out, image(), 0.3F, false, AF_INTERP_NEAREST));
    SAME(af_rotate(&out, image(), 0.3F, false, AF_INTERP_BILINEAR));
    SAME(af_rotate(&out, image(), 0.3F, false, AF_INTERP_BICUBIC));
}

static af_err scores_of(af_array *out, af_err error, const af_features *found) {
    return error ? error : af_get_features_score(out, *found);
}

static af_array blob(void) { return MADE(af_gaussian_kernel, 19, 17, 2.2, 2.5); }

static void features(void) {
    af_features list;
    af_array other;
    SAME(scores_of(&out, af_orb(&list, &other, input(43, 41, 1), 9, 3, 2, 1, false), &list));
    SAME(scores_of(&out, af_sift(&list, &other, blob(), 2, 0.04F, 10, 1.2F, false, 40, 1e-3F),
                   &list));
}

void run_element_kernels(void) {
    arrays();
    random_numbers();
    signals();
    matrices();
    images();
    features();
}
