// The budgets of what cooperative kernels do: counting, sorting, filtering and drawing.
#include "gpu/budgets/budget.h"

#define VECTOR_OF(type) GIVEN(type, 16 * M)
#define IMAGE_OF(type) GIVEN(type, 4 * K, 4 * K)

BUDGET(histogram_of_256_bins, af_histogram(out, IMAGE_OF(u8), 256, 0, 256), .launches = 2,
       .narrow = 1)
BUDGET(histogram_of_65536_bins, af_histogram(out, IMAGE_OF(u16), 64 * K, 0, 64 * K), .launches = 2,
       .narrow = 1)

BUDGET(regions_of_an_image, af_regions(out, IMAGE_OF(b8), AF_CONNECTIVITY_8, u32), .launches = 10,
       .narrow = 1, .waits = 1, .scratch = 152, .answer = M)
BUDGET(canny_of_an_image,
       af_canny(out, IMAGE_OF(u8), AF_CANNY_THRESHOLD_MANUAL, 0.2F, 0.6F, 3, true), .launches = 12,
       .narrow = 2, .scratch = 112)

BUDGET(sort_of_a_vector, af_sort(out, VECTOR_OF(f32), 0, true), .launches = 12, .scratch = 66)
BUDGET(sort_with_positions, af_sort_index(out, out + 1, VECTOR_OF(f32), 0, true), .launches = 12,
       .scratch = 130)
BUDGET(sort_of_columns, af_sort(out, GIVEN(f32, K, 16 * K), 0, true), .launches = 1)
BUDGET(top_of_a_vector, af_topk(out, out + 1, VECTOR_OF(f32), 100, 0, AF_TOPK_MAX), .launches = 4,
       .narrow = 2, .scratch = 7)
BUDGET(median_of_a_vector, af_median(out, VECTOR_OF(f32), 0), .launches = 10, .narrow = 6)
BUDGET(medians_of_short_lines, af_median(out, GIVEN(f32, 4, 4 * M), 0), .launches = 2,
       .scratch = 32)

BUDGET(transposing_small_matrices, af_transpose(out, GIVEN(f32, 4, 4, M), false), .launches = 1,
       .blocks = 16 * K)
BUDGET(transposing_three_rows, af_transpose(out, GIVEN(f32, 3, 4 * M), false), .launches = 1,
       .blocks = 16 * K)

BUDGET(convolution_of_5x5,
       af_convolve2(out, IMAGE_OF(f32), GIVEN(f32, 5, 5), AF_CONV_DEFAULT, AF_CONV_AUTO),
       .launches = 1, .blocks = 8 * K)
BUDGET(median_filter_of_7x7, af_medfilt(out, IMAGE_OF(f32), 7, 7, AF_PAD_SYM), .launches = 2,
       .blocks = 12 * K)
BUDGET(median_filter_of_15x15, af_medfilt(out, IMAGE_OF(f32), 15, 15, AF_PAD_SYM), .launches = 1,
       .blocks = 18 * K)
BUDGET(iir_of_one_line, af_iir(out, GIVEN(f32, 5), GIVEN(f32, 5), VECTOR_OF(f32)), .launches = 11,
       .narrow = 8, .waits = 1, .scratch = 1)

BUDGET(scan_of_a_vector, af_accum(out, VECTOR_OF(f32), 0), .launches = 3, .narrow = 1)
BUDGET(scan_of_columns, af_accum(out, IMAGE_OF(f32), 0), .launches = 1)
BUDGET(scan_of_rows, af_accum(out, IMAGE_OF(f32), 1), .launches = 3, .narrow = 1, .scratch = 2)
BUDGET(where_in_a_vector, af_where(out, VECTOR_OF(b8)), .launches = 3, .narrow = 1, .waits = 1,
       .answer = M)

static af_err draw(af_array *out, af_random_engine_type type, bool normal) {
    af_random_engine engine;
    OK(af_create_random_engine(&engine, type, 1));
    OK((normal ? af_random_normal : af_random_uniform)(out, 1, &(dim_t){16 * M}, f32, engine));
    return af_release_random_engine(engine);
}

BUDGET(normal_numbers, draw(out, AF_RANDOM_ENGINE_PHILOX, true), .launches = 1)
BUDGET(mersenne_numbers, draw(out, AF_RANDOM_ENGINE_MERSENNE, false), .launches = 12, .narrow = 4,
       .waits = 1, .transferred = 13 * K, .scratch = 64)
