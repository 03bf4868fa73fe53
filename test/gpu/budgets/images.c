// The budgets of the images' per-element kernels, and of what is composed from them.
#include "gpu/budgets/budget.h"

BUDGET(resizing_an_image, af_resize(out, MATRIX_OF(u8), 3000, 5000, AF_INTERP_BILINEAR),
       .launches = 2, .narrow = 1)
BUDGET(resizing_a_line, af_resize(out, GIVEN(f32, 4 * M), 16 * M, 1, AF_INTERP_BILINEAR),
       .launches = 2, .scratch = 128)
BUDGET(rotating_an_image, af_rotate(out, MATRIX_OF(f32), 1, true, AF_INTERP_BICUBIC), .launches = 2)
BUDGET(colours_to_hsv, af_rgb2hsv(out, GIVEN(f32, 2 * K, 2 * K, 3)), .launches = 1)

BUDGET(maximum_filter_of_31x31, af_maxfilt(out, MATRIX_OF(u8), 31, 31, AF_PAD_ZERO), .launches = 6,
       .scratch = 32)
BUDGET(sobel_of_an_image, af_sobel_operator(out, out + 1, MATRIX_OF(f32), 3), .launches = 1)
BUDGET(bilateral_filter, af_bilateral(out, MATRIX_OF(f32), 3, 40, false), .launches = 1)
BUDGET(ten_steps_of_diffusion,
       af_anisotropic_diffusion(out, MATRIX_OF(f32), 0.1F, 1, 10, AF_FLUX_EXPONENTIAL,
                                AF_DIFFUSION_GRAD),
       .launches = 60, .narrow = 30, .scratch = 64)
BUDGET(summed_areas, af_sat(out, MATRIX_OF(f32)), .launches = 4, .narrow = 1, .scratch = 66)
BUDGET(confident_region,
       af_confidence_cc(out, MATRIX_OF(f32), GIVEN(u32, 9), GIVEN(u32, 9), 3, 2, 0, 1),
       .launches = 35, .narrow = 11, .waits = 9, .scratch = 176)

BUDGET(matching_a_template, af_match_template(out, MATRIX_OF(f32), GIVEN(f32, 15, 15), AF_SAD),
       .launches = 4, .narrow = 2, .scratch = 64)
BUDGET(nearest_neighbours,
       af_nearest_neighbour(out, out + 1, GIVEN(f32, 64, 4 * K), GIVEN(f32, 64, 16 * K), 0, 2,
                            AF_SSD),
       .launches = 31, .narrow = 19, .blocks = 64 * K, .scratch = 73)
