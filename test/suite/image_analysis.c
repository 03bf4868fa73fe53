// Histograms, sums, edges, regions, matching and colour, against plain loops and known values.
#include "support/images.h"

SUITE(image_analysis);

Test(image_analysis, histograms_count_each_image_in_every_real_type) {
    EACH_TESTED_TYPE (type, u8, f32) {
        if (is_complex_type(type)) continue;
        bool shared = at_full_size() && (type == u8 || type == f32);
        Image image = random_image(type, shared ? DIMS(611, 437, 2) : DIMS(31, 9, 2));
        Number *counts = blank(DIMS(12, 1, 2));
        for (dim_t i = 0; i < count_of(image.dims); i++) {
            double bin = fmin(fmax(floor((double)creall(image.values[i]) / 8), 0), 11);
            counts[(int)bin + (i < count_of(image.dims) / 2 ? 0 : 12)] += 1;
        }
        EXPECT_ARRAY(CALL(af_histogram, image.array, 12, 0, 96), u32, DIMS(12, 1, 2), counts, 0);
    }
}

Test(image_analysis, a_histogram_skips_nan_and_takes_a_range_of_nothing) {
    af_array values = VECTOR(f32, NAN, -INFINITY, INFINITY, 1, 1e30, 2);
    EXPECT_VECTOR(CALL(af_histogram, values, 3, 0, 3), u32, 1, 1, 3);
    EXPECT_VECTOR(CALL(af_histogram, values, 3, 1, 1), u32, 2, 0, 3);
}

// The CPU counts in another way where the bins are few, up to 271.
Test(image_analysis, a_large_histogram_has_few_bins_or_many) {
    const Dims dims = DIMS(101, 53);
    for (unsigned bins = 270; bins < 274; bins++) {
        Number *values = blank(dims), *counts = blank(DIMS(bins));
        for (dim_t i = 0; i < count_of(dims); i++) {
            dim_t value = i * i % 307;
            values[i] = i % 11 ? (double)value + 0.5 : NAN;
            counts[value < bins ? value : bins - 1] += i % 11 != 0;
        }
        EXPECT_ARRAY(CALL(af_histogram, make(f32, dims, values), bins, 0, bins), u32, DIMS(bins),
                     counts, 0);
    }
}

Test(image_analysis, equalising_spreads_the_levels) {
    af_array image = make(u8, DIMS(2, 3), NUMBERS(0, 1, 1, 2, 2, 2));
    af_array counts = VECTOR(u32, 1, 2, 3, 0, 0, 0, 0, 0, 0, 0, 0);
    EXPECT_ARRAY(CALL(af_hist_equal, image, counts), u8, DIMS(2, 3), NUMBERS(0, 4, 4, 10, 10, 10),
                 0);
}

Test(image_analysis, a_summed_area_table_holds_each_rectangle) {
    Image image = random_image(u8, DIMS(9, 7, 2));
    Number *sums = blank(image.dims);
    for (dim_t i = 0; i < count_of(image.dims); i++) {
        Dims at = coordinates_of(image.dims, i);
        for (dim_t k = 0; k < (at.n[0] + 1) * (at.n[1] + 1); k++)
            sums[i] += pixel(image, at, k % (at.n[0] + 1), k / (at.n[0] + 1));
    }
    EXPECT_ARRAY(CALL(af_sat, image.array), u32, image.dims, sums, 0);
}

Test(image_analysis, moments_weight_by_row_and_column) {
    af_array images = make(f32, DIMS(2, 3, 2), NUMBERS(1, 2, 3, 4, 5, 6, 0, 0, 0, 0, 0, 1));
    EXPECT_ARRAY(CALL(af_moments, images, AF_MOMENT_FIRST_ORDER), f32, DIMS(4, 1, 2),
                 NUMBERS(21, 12, 29, 16, 1, 1, 2, 2), 0);
    double two[3] = {0, 0, -1};
    OK(af_moments_all(two, make(f32, DIMS(2, 3), NUMBERS(1, 2, 3, 4, 5, 6)),
                      AF_MOMENT_M01 | AF_MOMENT_M10));
    cr_expect(two[0] == 12 && two[1] == 29 && two[2] == -1);
}

Test(image_analysis, sobel_applies_the_published_kernels) {
    static const double smooth[2][5] = {{0, 1, 2, 1, 0}, {1, 4, 6, 4, 1}};
    static const double slope[2][5] = {{0, -1, 0, 1, 0}, {-1, -2, 0, 2, 1}};
    EACH_TESTED_TYPE (type, u8, f32) {
        if (is_complex_type(type)) continue;
        Image image = random_image(type, DIMS(tall(type), 3, 1, 2));
        for (int large = 0; large < 2; large++) {
            Number *down = blank(image.dims), *across = blank(image.dims);
            for (dim_t i = 0; i < 25 * count_of(image.dims); i++) {
                Dims at = coordinates_of(image.dims, i / 25);
                dim_t x = i % 5, y = i / 5 % 5;
                double value = mirrored_pixel(image, at, at.n[0] + x - 2, at.n[1] + y - 2);
                down[i / 25] += slope[large][x] * smooth[large][y] * value;
                across[i / 25] += smooth[large][x] * slope[large][y] * value;
            }
            af_array dx, dy;
            OK(af_sobel_operator(&dx, &dy, image.array, large ? 5 : 3));
            af_dtype result = is_floating_type(type) ? real_result(type)
                              : size_of(type) == 8   ? s64
                                                     : s32;
            EXPECT_ARRAY(keep(dx), result, image.dims, down, 5000 * epsilon_of(result));
            EXPECT_ARRAY(keep(dy), result, image.dims, across, 5000 * epsilon_of(result));
        }
    }
}

// Labels by flooding from each pixel in turn.
static Number *flooded(Image mask, bool diagonal) {
    Number *labels = blank(mask.dims);
    dim_t rows = mask.dims.n[0], *stack = scratch(sizeof *stack * (size_t)count_of(mask.dims));
    for (dim_t first = 0, label = 0, depth = 0; first < count_of(mask.dims); first++) {
        if (mask.values[first] == 0 || labels[first] != 0) continue;
        labels[stack[depth++] = first] = ++label;
        while (depth) {
            dim_t from = stack[--depth];
            for (int k = 0; k < 9; k++) {
                dim_t x = from % rows + k % 3 - 1, y = from / rows + k / 3 - 1, to = x + y * rows;
                if ((diagonal || k % 2) && is_inside(mask, x, y) && mask.values[to] != 0 &&
                    labels[to] == 0)
                    labels[stack[depth++] = to] = label;
            }
        }
    }
    return labels;
}

static void expect_regions(Dims dims, Number *values) {
    Image mask = image_of(b8, dims, values);
    EXPECT_ARRAY(CALL(af_regions, mask.array, AF_CONNECTIVITY_4, u32), u32, dims,
                 flooded(mask, false), 0);
    EXPECT_ARRAY(CALL(af_regions, mask.array, AF_CONNECTIVITY_8, u32), u32, dims,
                 flooded(mask, true), 0);
}

Test(image_analysis, regions_of_noise_match_a_flood_fill) {
    const Dims sizes[] = {DIMS(1, 9), DIMS(17, 33), at_full_size() ? DIMS(4200, 50) : DIMS(70, 41)};
    const double densities[] = {0, 0.4, 0.6, 1};
    for (int i = 0; i < LENGTH(sizes) * LENGTH(densities); i++) {
        Dims dims = sizes[i % LENGTH(sizes)];
        Number *values = random_numbers(f64, count_of(dims), 0, 1);
        for (dim_t k = 0; k < count_of(dims); k++)
            values[k] = creall(values[k]) < densities[i / LENGTH(sizes)];
        expect_regions(dims, values);
    }
}

// A cost that grows faster than the area would take minutes here.
Test(image_analysis, regions_label_a_whole_frame_of_noise) {
    if (!at_full_size()) cr_skip_test("only at full size");
    const Dims dims = DIMS(1080, 1920);
    Number *values = random_numbers(f64, count_of(dims), 0, 1);
    for (dim_t k = 0; k < count_of(dims); k++) values[k] = creall(values[k]) < 0.3;
    Image mask = image_of(b8, dims, values);
    EXPECT_ARRAY(CALL(af_regions, mask.array, AF_CONNECTIVITY_8, u32), u32, dims,
                 flooded(mask, true), 0);
}

Test(image_analysis, regions_follow_a_winding_path_and_a_comb) {
    Dims dims = at_full_size() ? DIMS(401, 400) : DIMS(41, 40);
    Number *snake = blank(dims), *comb = blank(dims);
    for (dim_t i = 0; i < count_of(dims); i++) {
        dim_t x = i % dims.n[0], y = i / dims.n[0], last = dims.n[1] - 1;
        snake[i] = x % 2 == 0 || y == (x % 4 == 1 ? 0 : last);
        comb[i] = y == last || (x % 2 == 0 && y >= last - x);
    }
    expect_regions(dims, snake);
    expect_regions(dims, comb);
}

Test(image_analysis, regions_must_fit_their_type) {
    Number *board = blank(DIMS(17, 16));
    for (int i = 0; i < 17 * 16; i++) board[i] = i % 2;
    af_array mask = make(b8, DIMS(17, 16), board), out;
    FAILS(AF_ERR_TYPE, af_regions(&out, mask, AF_CONNECTIVITY_4, s8), "136 regions");
    cr_expect_eq(values_of(CALL(af_regions, mask, AF_CONNECTIVITY_4, f32))[17 * 16 - 1], 136);
}

static double distance_to(Dims at, double x, double y) {
    return hypot((double)at.n[0] - x, (double)at.n[1] - y);
}

// A disc that fades from `bright` to a third of that, and a disc that is faint all round.
static af_array two_discs(Dims dims, double bright) {
    Number *values = blank(dims);
    for (dim_t i = 0; i < count_of(dims); i++) {
        Dims at = coordinates_of(dims, i);
        double fading = 1 - ((double)at.n[0] - 6) / 30;
        values[i] = bright * (fading * fmin(fmax(10.5 - distance_to(at, 16.2, 15.1), 0), 1) +
                              0.4 * fmin(fmax(6.5 - distance_to(at, 16.2, 40.1), 0), 1));
        values[i] /= 1 + 9 * at.n[2];
    }
    return make(f32, dims, values);
}

// Expects a thin closed ring on the first disc of each image, and one on the second if `both`.
static void expect_rings(af_array edges, bool both) {
    Dims dims = dims_of(edges);
    cr_assert_eq(type_of(edges), b8);
    Number *values = values_of(edges);
    for (dim_t image = 0; image < dims.n[2]; image++, values += dims.n[0] * dims.n[1]) {
        Image gaps = {DIMS(dims.n[0], dims.n[1]), blank(dims)};
        int first = 0;
        for (dim_t i = 0; i < count_of(gaps.dims); i++) {
            Dims at = coordinates_of(gaps.dims, i);
            bool on_first = fabs(distance_to(at, 16.2, 15.1) - 10) < 1.2;
            gaps.values[i] = values[i] == 0;
            first += on_first && values[i] != 0;
            cr_assert(values[i] == 0 || on_first ||
                      (both && fabs(distance_to(at, 16.2, 40.1) - 6) < 1.2));
        }
        cr_expect_lt(first, 85);
        Number *areas = flooded(gaps, false);
        cr_expect_neq(areas[16 + 15 * dims.n[0]], areas[0]);
        cr_expect_eq(areas[16 + 40 * dims.n[0]] != areas[0], both);
    }
}

Test(image_analysis, canny_keeps_weak_edges_only_where_they_join_strong_ones) {
    af_array images = two_discs(DIMS(33, 52, 2), 250);
    expect_rings(CALL(af_canny, images, AF_CANNY_THRESHOLD_MANUAL, 0.2F, 0.8F, 3, false), false);
    expect_rings(CALL(af_canny, images, AF_CANNY_THRESHOLD_MANUAL, 0.2F, 0.3F, 5, false), true);
    expect_rings(CALL(af_canny, images, AF_CANNY_THRESHOLD_MANUAL, 0.15F, 0.8F, 3, true), false);
}

Test(image_analysis, canny_finds_a_threshold_at_any_scale) {
    for (int power = 0; power <= 6; power += 3) {
        af_array image = two_discs(DIMS(33, 52), pow(10, power));
        expect_rings(CALL(af_canny, image, AF_CANNY_THRESHOLD_AUTO_OTSU, 0.9F, 0, 3, false), true);
    }
    Dims dims = DIMS(33, 52);
    EXPECT_ARRAY(CALL(af_canny, filled(f32, dims, 0), AF_CANNY_THRESHOLD_AUTO_OTSU, 0, 0, 3, false),
                 b8, dims, blank(dims), 0);
}

// The pixels on its two sides are equally strong. The long side crosses several strips and bands.
Test(image_analysis, canny_draws_a_clean_step_as_one_line) {
    for (int dim = 0; dim < 2; dim++) {
        Dims dims = dim ? DIMS(1100, 24) : DIMS(24, 150);
        Number *values = blank(dims);
        for (dim_t i = 0; i < count_of(dims); i++)
            values[i] = (dim ? i / dims.n[0] : i % dims.n[0]) >= 12 ? 200 : 0;
        const Number *edges = values_of(CALL(af_canny, make(dim ? u8 : f32, dims, values),
                                             AF_CANNY_THRESHOLD_MANUAL, 0.2F, 0.5F, 3, false));
        for (dim_t along = 5; along < dims.n[1 - dim] - 5; along++) {
            int marked = 0;
            for (dim_t at = 0; at < 19; at++) {
                bool is_edge = edges[dim ? along + at * dims.n[0] : at + along * dims.n[0]] != 0;
                cr_assert(!is_edge || at == 11 || at == 12, "pixel %lld of line %lld", at, along);
                marked += is_edge;
            }
            cr_assert_eq(marked, 1, "line %lld", along);
        }
    }
}

Test(image_analysis, a_confident_region_stops_at_unlike_pixels) {
    Dims dims = DIMS(14, 20);
    Number *values = blank(dims), *expected = blank(dims);
    for (dim_t i = 0; i < count_of(dims); i++) {
        dim_t column = i / 14;
        values[i] = (column == 9 || column == 10 ? 200 : 50) + i % 5;
        expected[i] = column < 9 ? 7 : 0;
    }
    af_array image = make(f32, dims, values), out;
    EXPECT_ARRAY(CALL(af_confidence_cc, image, VECTOR(u32, 13), VECTOR(u32, 0), 2, 3, 4, 7), f32,
                 dims, expected, 0);
    FAILS(AF_ERR_ARG, af_confidence_cc(&out, image, VECTOR(u32, 14), VECTOR(u32, 0), 2, 3, 4, 7),
          "seedx is 14");
}

static double disparity(Image image, Image pattern, Dims at, af_match_type measure) {
    dim_t count = count_of(pattern.dims), rows = pattern.dims.n[0];
    double mean = 0, own = 0, total = 0, energy = 0, own_energy = 0;
    for (dim_t k = 0; k < count; k++) {
        mean += pixel(image, at, at.n[0] + k % rows, at.n[1] + k / rows) / (double)count;
        own += (double)creall(pattern.values[k]) / (double)count;
    }
    for (dim_t k = 0; k < count; k++) {
        double a = pixel(image, at, at.n[0] + k % rows, at.n[1] + k / rows);
        double b = (double)creall(pattern.values[k]);
        if (measure == AF_ZSAD || measure == AF_ZSSD || measure == AF_ZNCC) a -= mean, b -= own;
        if (measure == AF_LSAD || measure == AF_LSSD) b *= mean / own;
        total += measure >= AF_NCC ? a * b : pow(fabs(a - b), measure >= AF_SSD ? 2 : 1);
        energy += a * a;
        own_energy += b * b;
    }
    return measure < AF_NCC ? total : energy > 0 ? total / sqrt(energy * own_energy) : 0;
}

Test(image_analysis, templates_match_by_every_measure) {
    Image image = random_image(u8, DIMS(70, 5, 2)), pattern = random_image(u8, DIMS(4, 3));
    for (af_match_type measure = AF_SAD; measure <= AF_ZNCC; measure++) {
        Number *expected = blank(image.dims);
        for (dim_t i = 0; i < count_of(image.dims); i++)
            expected[i] = disparity(image, pattern, coordinates_of(image.dims, i), measure);
        EXPECT_ARRAY(CALL(af_match_template, image.array, pattern.array, measure), f32, image.dims,
                     expected, 1e-5);
    }
}

// The second image is flat in its last columns, where a correlation is undefined.
Test(image_analysis, large_templates_match_as_small_ones_do) {
    Dims dims = DIMS(33, 40, 2);
    Number *values = random_numbers(u8, count_of(dims), 1, 250);
    for (dim_t i = count_of(dims) - 33L * 31; i < count_of(dims); i++) values[i] = 77;
    Image image = image_of(f32, dims, values), pattern = image_of(f32, DIMS(29, 28), values + 5);
    for (af_match_type measure = AF_SSD; measure <= AF_ZNCC; measure++) {
        Number *found = values_of(CALL(af_match_template, image.array, pattern.array, measure));
        for (dim_t i = 0; i < count_of(dims); i += 7) {
            double expected = disparity(image, pattern, coordinates_of(dims, i), measure);
            cr_assert_float_eq(creall(found[i]), expected, 1e-5 * (1 + fabs(expected)),
                               "measure %d, pixel %lld", measure, i);
        }
    }
    values[0] = NAN;
    Number *found =
        values_of(CALL(af_match_template, make(f32, dims, values), pattern.array, AF_SSD));
    cr_expect(isnan(creall(found[0])) && isfinite(creall(found[1])));
}

Test(image_analysis, a_cropped_image_is_counted_and_equalised_where_it_lies) {
    const af_dtype types[] = {u8, u16, f32};
    for (int t = 0; t < LENGTH(types); t++) {
        Dims whole = DIMS(90, 6), dims = DIMS(80, 4);
        Image image = image_of(types[t], whole, random_numbers(u8, count_of(whole), 0, 4));
        af_array part = CALL(af_index, image.array, 2, ((af_seq[]){{3, 82, 1}, {1, 4, 1}}));
        Number counts[4] = {0}, *levels = blank(dims);
        for (dim_t i = 0; i < count_of(dims); i++) {
            int value = (int)pixel(image, DIMS(0, 0, 0, 0), 3 + i % 80, 1 + i / 80);
            counts[value] += 1;
            levels[i] = value == 3 ? 3 : value ? 2 : 0;
        }
        EXPECT_ARRAY(CALL(af_histogram, part, 4, 0, 4), u32, DIMS(4), counts, 0);
        EXPECT_ARRAY(CALL(af_hist_equal, part, VECTOR(u32, 5, 2, 0, 1)), types[t], dims, levels, 0);
    }
}

static void expect_neighbours(af_dtype type, af_dtype result, af_match_type measure, int count) {
    enum { FEATURES = 7, SAMPLES = 301, QUERIES = 3 };
    Image train =
        image_of(type, DIMS(FEATURES, SAMPLES), random_numbers(u8, FEATURES * SAMPLES, 0, 100));
    Image query =
        image_of(type, DIMS(FEATURES, QUERIES), random_numbers(u8, FEATURES * QUERIES, 0, 100));
    Dims dims = DIMS(count, QUERIES);
    Number *positions = blank(dims), *distances = blank(dims);
    for (int q = 0; q < QUERIES; q++) {
        int all[SAMPLES] = {0};
        for (int i = 0; i < FEATURES * SAMPLES; i++) {
            int a = (int)creall(train.values[i]),
                b = (int)creall(query.values[q * FEATURES + i % FEATURES]);
            all[i / FEATURES] += measure == AF_SAD   ? abs(a - b)
                                 : measure == AF_SSD ? (a - b) * (a - b)
                                                     : __builtin_popcount((unsigned)(a ^ b));
        }
        for (int k = 0; k < count; k++) {
            int best = 0;
            for (int i = 0; i < SAMPLES; i++) best = all[i] < all[best] ? i : best;
            positions[q * count + k] = best;
            distances[q * count + k] = all[best];
            all[best] = INT32_MAX;
        }
    }
    for (int dim = 0; dim < 2; dim++) {
        af_array idx, dist, q = dim ? CALL(af_transpose, query.array, false) : query.array;
        af_array t = dim ? CALL(af_transpose, train.array, false) : train.array;
        OK(measure == AF_SHD
               ? af_hamming_matcher(&idx, &dist, q, t, dim, (unsigned)count)
               : af_nearest_neighbour(&idx, &dist, q, t, dim, (unsigned)count, measure));
        EXPECT_ARRAY(keep(idx), u32, dims, positions, 0);
        EXPECT_ARRAY(keep(dist), result, dims, distances, 0);
    }
}

Test(image_analysis, nearest_neighbours_come_in_order) {
    EACH_TESTED_TYPE (type, u8, f32) {
        if (is_complex_type(type) || type == b8) continue;
        af_dtype result = type == f16            ? f32
                          : size_of(type) >= 4   ? type
                          : is_signed_type(type) ? s32
                                                 : u32;
        expect_neighbours(type, result, AF_SAD, 1);
        expect_neighbours(type, result, AF_SSD, at_full_size() ? 300 : 1);
        if (!is_floating_type(type)) expect_neighbours(type, u32, AF_SHD, 5);
    }
}

// Black, white, red, green, blue, orange and a dull violet.
#define PALETTE DIMS(7, 1, 3)
static const Number rgb[] = {0, 1,   1,    0, 0, 1, 0.5, 0, 1, 0,  1,
                             0, 0.5, 0.25, 0, 1, 0, 0,   1, 0, 0.5};

Test(image_analysis, hsv_has_the_known_values_both_ways) {
    const Number hsv[] = {0, 0, 0,   1 / 3.0, 2 / 3.0, 1 / 12.0, 5 / 6.0, 0, 0, 1,  1,
                          1, 1, 0.5, 0,       1,       1,        1,       1, 1, 0.5};
    EXPECT_ARRAY(CALL(af_rgb2hsv, make(f32, PALETTE, rgb)), f32, PALETTE, hsv, 1e-6);
    EXPECT_ARRAY(CALL(af_hsv2rgb, make(f32, PALETTE, hsv)), f32, PALETTE, rgb, 1e-6);
}

Test(image_analysis, ycbcr_has_the_standards_values_both_ways) {
    const af_ycc_std standards[] = {AF_YCC_601, AF_YCC_709, AF_YCC_2020};
    const double red[3][3] = {{81.481, 90.203, 240}, {62.559, 102.336, 240}, {73.531, 96.723, 240}};
    for (int i = 0; i < 3; i++) {
        af_array coded = CALL(af_rgb2ycbcr, make(f32, PALETTE, rgb), standards[i]);
        Number *values = values_of(coded);
        for (int c = 0; c < 3; c++) {
            cr_expect_float_eq(creall(values[7 * c]), c ? 128 : 16, 1e-3);
            cr_expect_float_eq(creall(values[7 * c + 1]), c ? 128 : 235, 1e-3);
            cr_expect_float_eq(creall(values[7 * c + 2]), red[i][c], 1e-3);
        }
        EXPECT_ARRAY(CALL(af_ycbcr2rgb, coded, standards[i]), f32, PALETTE, rgb, 1e-5);
    }
}

Test(image_analysis, grey_weights_the_channels_in_order) {
    af_array colour = make(f32, DIMS(1, 1, 3, 2), NUMBERS(1, 10, 100, 2, 20, 200));
    af_array grey = CALL(af_rgb2gray, colour, 3, 2, 1);
    EXPECT_ARRAY(grey, f32, DIMS(1, 1, 1, 2), NUMBERS(123, 246), 0);
    EXPECT_ARRAY(CALL(af_gray2rgb, grey, 1, 2, 3), f32, DIMS(1, 1, 3, 2),
                 NUMBERS(123, 246, 369, 246, 492, 738), 0);
    EXPECT_ARRAY(CALL(af_color_space, VECTOR(u8, 9), AF_RGB, AF_GRAY), u8, DIMS(1, 1, 3),
                 NUMBERS(9, 9, 9), 0);
    af_array green = make(f32, DIMS(1, 1, 3), NUMBERS(1 / 3.0, 1, 1));
    EXPECT_ARRAY(CALL(af_color_space, green, AF_GRAY, AF_HSV), f32, DIMS(1), NUMBERS(0.7152), 1e-6);
}

Test(image_analysis, bad_arguments_are_named) {
    af_array image = filled(f32, DIMS(6, 6), 1), batch = filled(f32, DIMS(6, 6, 2), 1), out, other;
    FAILS(AF_ERR_ARG, af_histogram(&out, image, 0, 0, 1), "nbins is 0");
    FAILS(AF_ERR_ARG, af_histogram(&out, image, 4, 2, 1), "minval is 2");
    FAILS(AF_ERR_ARG, af_hist_equal(&out, image, image), "hist is 6x6");
    FAILS(AF_ERR_ARG, af_moments(&out, image, 16), "moment is 16");
    FAILS(AF_ERR_SIZE, af_moments_all(&(double){0}, batch, AF_MOMENT_M00), "one image");
    FAILS(AF_ERR_ARG, af_sobel_operator(&out, &other, image, 4), "ker_size is 4");
    FAILS(AF_ERR_SIZE, af_canny(&out, filled(f32, DIMS(4, 9), 1), 0, 0.1F, 0.2F, 3, false), "5x5");
    FAILS(AF_ERR_ARG, af_regions(&out, image, 6, f32), "connectivity is 6");
    FAILS(AF_ERR_SIZE, af_regions(&out, batch, 4, f32), "6x6x2");
    FAILS(AF_ERR_ARG, af_match_template(&out, image, image, AF_SHD), "m_type");
    FAILS(AF_ERR_SIZE, af_nearest_neighbour(&out, &other, image, image, 9, 1, AF_SSD),
          "dist_dim is 9");
    FAILS(AF_ERR_SIZE, af_nearest_neighbour(&out, &other, image, image, 0, 7, AF_SSD),
          "n_dist is 7");
    FAILS(AF_ERR_TYPE, af_hamming_matcher(&out, &other, image, image, 0, 1), "query is f32");
    FAILS(AF_ERR_ARG, af_rgb2hsv(&out, batch), "must number 3");
    FAILS(AF_ERR_ARG, af_color_space(&out, image, 9, AF_GRAY), "to is 9");
}
