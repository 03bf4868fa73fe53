// The budgets of transforms, convolutions and interpolation.
#include "gpu/budgets/budget.h"

// The stand-in cuFFT asks for a work area as large as the data.
BUDGET(fft_of_many_short_lines, af_fft(out, GIVEN(c32, 16, M), 1, 0), .vendor = 1, .scratch = 128)
BUDGET(fft_of_batched_images, af_fft2(out, GIVEN(c32, 64, 64, 64, 64), 1, 0, 0), .vendor = 1,
       .scratch = 128)
BUDGET(fft_of_a_real_image, af_fft2(out, MATRIX_OF(f32), 1, 0, 0), .launches = 1, .vendor = 1,
       .waits = 1, .scratch = 64)
BUDGET(inverse_fft_to_reals, af_fft2_c2r(out, GIVEN(c32, 2 * K + 1, 4 * K), 1, false),
       .launches = 2, .narrow = 1, .vendor = 1, .scratch = 128)

BUDGET(convolution_of_a_frame_of_bytes,
       af_convolve2(out, GIVEN(u8, 1920, 1080), GIVEN(f32, 5, 5), AF_CONV_DEFAULT, AF_CONV_AUTO),
       .launches = 3, .scratch = 14)
BUDGET(convolution_by_spectra,
       af_convolve2(out, MATRIX_OF(f32), GIVEN(f32, 63, 63), AF_CONV_DEFAULT, AF_CONV_AUTO),
       .launches = 17, .narrow = 8, .vendor = 3, .scratch = 436)
BUDGET(separable_convolution,
       af_convolve2_sep(out, GIVEN(f32, 9), GIVEN(f32, 9), MATRIX_OF(f32), AF_CONV_DEFAULT),
       .launches = 2, .scratch = 64)

BUDGET(interpolating_a_line,
       af_approx1(out, GIVEN(f32, 16 * M), GIVEN(f32, 16 * M), AF_INTERP_LINEAR, 0), .launches = 1)
BUDGET(interpolating_an_image,
       af_approx2(out, MATRIX_OF(f32), MATRIX_OF(f32), MATRIX_OF(f32), AF_INTERP_BICUBIC, 0),
       .launches = 1)
BUDGET(unwrapping_windows, af_unwrap(out, GIVEN(f32, K, K), 3, 3, 1, 1, 1, 1, true), .launches = 1)
BUDGET(wrapping_windows, af_wrap(out, GIVEN(f32, 9, M), K, K, 3, 3, 1, 1, 1, 1, true),
       .launches = 1)
