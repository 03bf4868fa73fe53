// Lists of features, and FAST, Harris and SUSAN against their definitions.
#include "support/features.h"
#include "support/images.h"

SUITE(corners);

static double at(Image image, dim_t row, dim_t column) {
    return pixel(image, DIMS(0, 0, 0, 0), row, column);
}

static Image response_image(Dims dims) { return (Image){dims, blank(dims)}; }

// The responses above `least`, column by column, that are `margin` from the edge.
static Features listed(Image responses, dim_t margin, double least, bool only_maxima) {
    Features list = room_for_features(count_of(responses.dims));
    for (dim_t column = margin; column < responses.dims.n[1] - margin; column++) {
        for (dim_t row = margin; row < responses.dims.n[0] - margin; row++) {
            double own = at(responses, row, column);
            bool kept = own > least;
            for (int k = 0; k < 9 && only_maxima; k++)
                kept &= k == 4 || own > at(responses, row + k % 3 - 1, column + k / 3 - 1);
            const double feature[FIELDS] = {(double)column, (double)row, own, 0, 1};
            if (kept) memcpy(list.at[list.count++], feature, sizeof feature);
        }
    }
    return list;
}

static int by_score(const void *first, const void *second) {
    const double *a = first, *b = second;
    double order = a[SCORE] != b[SCORE] ? b[SCORE] - a[SCORE]
                   : a[X] != b[X]       ? a[X] - b[X]
                                        : a[Y] - b[Y];
    return (order > 0) - (order < 0);
}

static Features strongest(Features list, int most) {
    cr_assert(list.count > most);
    qsort(list.at, (size_t)list.count, sizeof *list.at, by_score);
    return (Features){most, list.at};
}

static void expect_features(Features found, Features expected, double tolerance) {
    cr_assert(expected.count > 0);
    cr_assert(found.count == expected.count, "%d features, not %d", found.count, expected.count);
    for (int i = 0; i < found.count; i++) {
        for (int field = 0; field < FIELDS; field++) {
            double a = found.at[i][field], b = expected.at[i][field];
            cr_assert(fabs(a - b) <= (field == SCORE ? tolerance * fmax(b, 1) : 0),
                      "field %d of feature %d is %g, not %g", field, i, a, b);
        }
    }
}

Test(corners, a_list_lends_its_columns_until_its_last_handle_ends) {
    af_features list, retained;
    af_array lent, again;
    OK(af_create_features(&list, 2));
    for (int field = 0; field < FIELDS; field++) {
        OK(feature_getters[field](&lent, list));
        EXPECT_VECTOR(lent, f32, 0, 0);
        OK(af_write_array(lent, (float[]){(float)field, 7}, 2 * sizeof(float), afHost));
    }
    OK(af_retain_features(&retained, list));
    OK(af_release_features(list));
    FAILS(AF_ERR_ARG, af_get_features_xpos(&again, list), "released");
    EXPECT_VECTOR(lent, f32, SIZE, 7);
    // As Python does, which releases a loan after it has taken the next.
    for (int i = 0; i < 20; i++, lent = again) {
        OK(af_get_features_size(&again, retained));
        OK(af_release_array(lent));
        EXPECT_VECTOR(again, f32, SIZE, 7);
    }
    for (int i = 0; i < 20; i++) OK(af_get_features_size(&again, retained));
    af_array outlives = CALL(af_retain_array, again);
    Features read = read_features(retained);
    for (int field = 0; field < FIELDS; field++) cr_expect(read.at[0][field] == field);
    cr_expect(read.count == 2);
    FAILS(AF_ERR_INVALID_ARRAY, af_eval(lent), "released");
    EXPECT_VECTOR(outlives, f32, SIZE, 7);
    OK(af_create_features(&list, 0));
    cr_expect(read_features(list).count == 0);
    FAILS(AF_ERR_ARG, af_create_features(&list, -1), "num");
}

Test(corners, a_list_outlives_a_scope_that_owns_arrays) {
    afx_scope scope;
    af_features list;
    af_array lent;
    OK(afx_scope_begin(&scope, "frame", NULL));
    OK(afx_scope_own_arrays(scope));
    OK(af_create_features(&list, 1));
    OK(af_get_features_xpos(&lent, list));
    OK(afx_scope_end(scope));
    EXPECT_VECTOR(lent, f32, 0);
    cr_expect(read_features(list).count == 1);
}

static Features naive_fast(Image image, double threshold, int arc, bool suppresses, dim_t edge) {
    static const int ring[16][2] = {{0, 3},  {1, 3},  {2, 2},  {3, 1},   {3, 0},   {3, -1},
                                    {2, -2}, {1, -3}, {0, -3}, {-1, -3}, {-2, -2}, {-3, -1},
                                    {-3, 0}, {-3, 1}, {-2, 2}, {-1, 3}};
    Image scores = response_image(image.dims);
    for (dim_t column = edge; column < image.dims.n[1] - edge; column++) {
        for (dim_t row = edge; row < image.dims.n[0] - edge; row++) {
            double score = 0;
            bool is_corner = false;
            for (int sign = -1; sign <= 1; sign += 2) {
                double total = 0;
                for (int k = 0, run = 0; k < 32; k++) {
                    double other = at(image, row + ring[k % 16][0], column + ring[k % 16][1]);
                    double excess = sign * (other - at(image, row, column)) - threshold;
                    run = excess > 0 ? run + 1 : 0;
                    is_corner |= run >= arc;
                    total += k < 16 && excess > 0 ? excess : 0;
                }
                score = fmax(score, total);
            }
            scores.values[row + column * image.dims.n[0]] = is_corner ? score : 0;
        }
    }
    return listed(scores, edge, 0, suppresses);
}

Test(corners, fast_is_the_segment_test) {
    EACH_TESTED_TYPE (type, f32) {
        if (is_complex_type(type) || type == b8) continue;
        Image image = image_of(type, DIMS(75, 23), random_numbers(u8, 75 * 23, 0, 120));
        for (int arc = 9; arc <= 16; arc += type == u8 || type == f32 ? 1 : 8) {
            bool suppresses = arc % 2;
            float threshold = arc % 3 ? 7.5F : 10;
            expect_features(DETECT(af_fast, image.array, threshold, arc, suppresses, 1, arc / 3),
                            naive_fast(image, threshold, arc, suppresses, arc / 3), 0);
        }
        expect_features(DETECT(af_fast, image.array, 10, 9, false, 1.0F / 128, 0),
                        strongest(naive_fast(image, 10, 9, false, 3), 14), 0);
        cr_expect(DETECT(af_fast, image.array, 300, 9, false, 1, 3).count == 0);
    }
}

static Image naive_harris(Image image, int side, double sigma, double k) {
    Image responses = response_image(image.dims);
    for (dim_t i = 0; i < count_of(image.dims); i++) {
        double xx = 0, xy = 0, yy = 0, total = 0;
        for (int tap = 0; tap < side * side; tap++) {
            int down = side / 2 - tap % side, across = side / 2 - tap / side;
            dim_t row = i % image.dims.n[0] + down, column = i / image.dims.n[0] + across;
            double weight = sigma ? exp(-(down * down + across * across) / (2 * sigma * sigma)) : 1;
            double dx = (at(image, row, column + 1) - at(image, row, column - 1)) / 2;
            double dy = (at(image, row + 1, column) - at(image, row - 1, column)) / 2;
            xx += weight * dx * dx, xy += weight * dx * dy, yy += weight * dy * dy, total += weight;
        }
        responses.values[i] = (xx * yy - xy * xy - k * (xx + yy) * (xx + yy)) / (total * total);
    }
    return responses;
}

Test(corners, harris_finds_the_maxima_of_its_response) {
    Image image = random_image(f32, DIMS(37, 31));
    expect_features(DETECT(af_harris, image.array, 0, 1e6F, 0, 3, 0.04F),
                    listed(naive_harris(image, 3, 0, 0.04), 3, 1e6, true), 1e-4);
    if (!at_full_size()) return;
    expect_features(DETECT(af_harris, image.array, 0, 1, 1, 4, 0.1F),
                    listed(naive_harris(image, 4, 0, 0.1), 4, 1, true), 1e-4);
    expect_features(DETECT(af_harris, image.array, 9, 1e30F, 1.4F, 0, 0.06F),
                    strongest(listed(naive_harris(image, 7, 1.4, 0.06), 5, 0, true), 9), 1e-4);
    image = random_image(u8, DIMS(5000, 35)); // in two bands
    expect_features(DETECT(af_harris, image.array, 0, 1.5e6F, 0, 3, 0.04F),
                    listed(naive_harris(image, 3, 0, 0.04), 3, 1.5e6, true), 1e-4);
}

// Each of its corners lies amid pixels with equal responses.
Test(corners, harris_finds_each_corner_of_a_chessboard_once) {
    af_array squares = make(f32, DIMS(2, 2), NUMBERS(0, 255, 255, 0));
    af_array board = CALL(af_resize, CALL(af_tile, squares, 2, 2, 1, 1), 40, 40, AF_INTERP_LOWER);
    for (unsigned block = 0; block <= 4; block += 4) {
        Features found = DETECT(af_harris, board, 0, 1e5F, 1, block, 0.04F);
        cr_assert(found.count == 9, "%d corners", found.count);
        for (int column = 0, i = 0; column < 3; column++) {
            for (int row = 0; row < 3; row++, i++) {
                cr_expect(fabs(found.at[i][X] - (9.5 + 10 * column)) < 2 &&
                          fabs(found.at[i][Y] - (9.5 + 10 * row)) < 2);
            }
        }
    }
}

static Features naive_susan(Image image, int radius, double t, double g, dim_t edge) {
    Image responses = response_image(image.dims);
    for (dim_t i = 0; i < count_of(image.dims); i++) {
        dim_t row = i % image.dims.n[0], column = i / image.dims.n[0];
        double area = 0;
        for (int down = -radius; down <= radius; down++) {
            for (int across = -radius; across <= radius; across++) {
                double difference = at(image, row + down, column + across) - at(image, row, column);
                if (hypot(down, across) < radius) area += exp(-pow(difference / t, 6));
            }
        }
        responses.values[i] = g - area;
    }
    Features list = listed(responses, edge + 1, 0, true);
    for (int i = 0; i < list.count; i++) {
        double x = list.at[i][X];
        list.at[i][X] = list.at[i][Y], list.at[i][Y] = x;
    }
    return list;
}

Test(corners, susan_finds_the_pixels_least_like_their_neighbours) {
    Image image = random_image(f32, DIMS(41, 34));
    expect_features(DETECT(af_susan, image.array, 2, 90, 5, 1, 0), naive_susan(image, 2, 90, 5, 2),
                    1e-4);
    if (!at_full_size()) return;
    expect_features(DETECT(af_susan, image.array, 9, 50, 150, 1, 10),
                    naive_susan(image, 9, 50, 150, 10), 1e-4);
    image = random_image(u8, DIMS(30, 45));
    expect_features(DETECT(af_susan, image.array, 3, 32, 10, 1.0F / 256, 3),
                    strongest(naive_susan(image, 3, 32, 10, 3), 6), 1e-4);
}

Test(corners, bad_settings_are_explained) {
    af_array grey = filled(f32, DIMS(20, 20), 1);
    af_features list;
    FAILS(AF_ERR_SIZE, af_fast(&list, filled(f32, DIMS(9, 9, 3), 1), 20, 9, true, 1, 3), "grey");
    FAILS(AF_ERR_TYPE, af_fast(&list, filled(c32, DIMS(9, 9), 1), 20, 9, true, 1, 3), "c32");
    FAILS(AF_ERR_ARG, af_fast(&list, grey, 20, 8, true, 1, 3), "from 9 to 16");
    FAILS(AF_ERR_ARG, af_fast(&list, grey, NAN, 9, true, 1, 3), "thr");
    FAILS(AF_ERR_ARG, af_harris(&list, grey, 0, 0, 1, 0, 0.04F), "min_response");
    FAILS(AF_ERR_ARG, af_harris(&list, grey, 9, 0, 0, 0, 0.04F), "sigma");
    FAILS(AF_ERR_ARG, af_harris(&list, grey, 9, 0, 1, 33, 0.04F), "block_size");
    FAILS(AF_ERR_ARG, af_susan(&list, grey, 10, 32, 10, 1, 10), "radius");
    FAILS(AF_ERR_ARG, af_susan(&list, grey, 3, 32, 10, 1.3F, 3), "feature_ratio");
    FAILS(AF_ERR_ARG, af_susan(&list, filled(f32, DIMS(99), 1), 3, 32, 10, 1, 3), "column");
}
