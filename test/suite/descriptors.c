// ORB, SIFT and GLOH, on pictures whose features are known and under known transforms.
#include "support/features.h"
#include "support/images.h"

SUITE(descriptors);

typedef enum { ORB, SIFT, GLOH } Kind;

typedef struct {
    Features features;
    dim_t length;
    const Number *descriptors;
} Described;

static Described described(Kind kind, af_array picture) {
    af_array descriptors = NULL;
    Features features = kind == ORB ? DETECT(af_orb, &descriptors, picture, 12, 200, 1.25F, 3, true)
                                    : DETECT((kind == SIFT ? af_sift : af_gloh), &descriptors,
                                             picture, 3, 0.04F, 10, 1.6F, true, 1.0F / 256, 0.05F);
    Dims dims = dims_of(keep(descriptors));
    cr_assert(dims.n[0] == (kind == ORB ? 8 : kind == SIFT ? 128 : 272));
    cr_assert(dims.n[1] == features.count && type_of(descriptors) == (kind == ORB ? u32 : f32));
    return (Described){features, dims.n[0], values_of(descriptors)};
}

enum { SIDE = 112, SPOTS = 260 };

// Points are x + iy. The picture shows point z of the scene at (z - middle) * motion + middle.
static const double complex middle = (SIDE - 1) / 2.0 * (1 + I);

// Bright and dark spots of several sizes.
static Image scene(af_dtype type, const Number *spots, double complex motion) {
    Dims dims = DIMS(SIDE, SIDE);
    Number *values = blank(dims);
    double places[SPOTS][2];
    for (int k = 0; k < SPOTS; k++)
        places[k][0] = (double)creall(spots[k]), places[k][1] = (double)cimagl(spots[k]);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int column = i / SIDE;
        double complex z = (column + i % SIDE * I - middle) / motion + middle;
        double value = 0;
        for (int k = 0; k < SPOTS; k++) {
            double dx = creal(z) - places[k][0], dy = cimag(z) - places[k][1],
                   width = 6 + k % 7 * 4;
            if (dx * dx + dy * dy < 9 * width)
                value += (k % 2 ? 1 : -1) * exp(-(dx * dx + dy * dy) / width);
        }
        values[i] = round(128 + 120 * tanh(value));
    }
    return image_of(type, dims, values);
}

static double distance_between(const Described *a, int i, const Described *b, int j) {
    double total = 0;
    for (dim_t k = 0; k < a->length; k++) {
        double x = (double)creall(a->descriptors[k + i * a->length]);
        double y = (double)creall(b->descriptors[k + j * a->length]);
        total += a->length == 8 ? __builtin_popcount((uint32_t)x ^ (uint32_t)y) : (x - y) * (x - y);
    }
    return a->length == 8 ? total : sqrt(total);
}

// By Lowe's ratio test; -1 for none.
static int match_of(const Described *a, int i, const Described *b) {
    double best = INFINITY, second = INFINITY;
    int match = -1;
    for (int j = 0; j < b->features.count; j++) {
        double distance = distance_between(a, i, b, j);
        second = fmin(second, fmax(best, distance));
        if (distance < best) best = distance, match = j;
    }
    return best < 0.7 * second ? match : -1;
}

static void expect_matches(Kind kind, af_dtype type) {
    const Number *spots = random_numbers(c32, SPOTS, 0, SIDE);
    double angle = 2.2, scale = 1.25, turn = kind == ORB ? 2 * M_PI : 360;
    double complex motion = scale * cexp(angle * I);
    Described a = described(kind, scene(type, spots, 1).array);
    Described b = described(kind, scene(type, spots, motion).array);
    int right = 0, wrong = 0;
    for (int i = 0; i < a.features.count; i++) {
        int j = match_of(&a, i, &b);
        if (j < 0) continue;
        const double *from = a.features.at[i], *to = b.features.at[j];
        double miss = cabs((from[X] + from[Y] * I - middle) * motion + middle - to[X] - to[Y] * I);
        double twist =
            remainder((to[ORIENTATION] - from[ORIENTATION]) / turn - angle / 2 / M_PI, 1);
        double growth = fabs(log(to[SIZE] / from[SIZE] / scale));
        bool agrees = kind == ORB ? miss < 3 && fabs(twist) < 0.08 && growth < 0.5
                                  : miss < 0.7 && fabs(twist) < 0.02 && growth < 0.1;
        right += agrees, wrong += !agrees;
    }
    cr_expect(right >= 20 && wrong <= right / 5, "%d right and %d wrong", right, wrong);
    for (int i = 0; i < a.features.count && kind != ORB; i++) {
        double squares = 0;
        for (dim_t k = 0; k < a.length; k++) {
            double value = (double)creall(a.descriptors[k + i * a.length]);
            cr_assert(value >= 0 && value <= 255 && value == round(value));
            squares += value * value;
        }
        cr_assert(fabs(sqrt(squares) - 512) < 2, "a descriptor's length is %g", sqrt(squares));
    }
}

Test(descriptors, orb_matches_a_turned_and_enlarged_picture) {
    expect_matches(ORB, f32);
    if (at_full_size()) expect_matches(ORB, u8);
}

Test(descriptors, sift_matches_a_turned_and_enlarged_picture) { expect_matches(SIFT, f32); }

Test(descriptors, gloh_matches_a_turned_and_enlarged_picture) {
    if (!at_full_size()) cr_skip_test("it has the kernels of SIFT");
    expect_matches(GLOH, u8);
}

static double mean_of_25(Image image, const double *feature, double complex offset) {
    double total = 0;
    for (int k = 0; k < 25; k++) {
        total += pixel(image, DIMS(0, 0, 0, 0), lround(feature[Y] + cimag(offset)) + k % 5 - 2,
                       lround(feature[X] + creal(offset)) + k / 5 - 2);
    }
    return total / 25;
}

// As docs/vision.md gives it.
static void make_pattern(double complex pattern[256][2]) {
    uint64_t state = 1;
    for (int test = 0; test < 256;) {
        double draws[4];
        for (int k = 0; k < 4; k++) {
            state = state * 48271 % 2147483647;
            draws[k] = floor((double)state * 31 / 2147483647) - 15;
        }
        double complex a = pattern[test][0] = draws[0] + draws[1] * I;
        double complex b = pattern[test][1] = draws[2] + draws[3] * I;
        test +=
            cabs(a) < 15.5 && cabs(b) < 15.5 && fabs(creal(a - b)) <= 8 && fabs(cimag(a - b)) >= 6;
    }
}

Test(descriptors, orb_compares_the_means_of_its_pattern_turned_to_the_centroid) {
    Image image = random_image(f32, DIMS(50, 47));
    af_array descriptors = NULL;
    Features found = DETECT(af_orb, &descriptors, image.array, 30, 6, 2, 1, false);
    const Number *words = values_of(keep(descriptors));
    double complex pattern[256][2];
    make_pattern(pattern);
    int differing = 0;
    cr_assert(found.count == 6);
    for (int i = 0; i < found.count; i++) {
        const double *feature = found.at[i];
        double complex centroid = 0;
        for (int x = -15; x <= 15; x++) {
            for (int y = -15; y <= 15; y++)
                centroid +=
                    hypot(x, y) < 15.5 ? (x + y * I) * mean_of_25(image, feature, x + y * I) : 0;
        }
        cr_expect(fabs(feature[ORIENTATION] - carg(centroid)) < 1e-3 && feature[SIZE] == 31);
        cr_expect(i == 0 || feature[SCORE] <= found.at[i - 1][SCORE]);
        double complex turn = centroid / cabs(centroid);
        for (int test = 0; test < 256; test++) {
            bool darker = mean_of_25(image, feature, pattern[test][0] * turn) <
                          mean_of_25(image, feature, pattern[test][1] * turn);
            differing += darker != ((uint32_t)creall(words[8 * i + test / 32]) >> test % 32 & 1);
        }
    }
    cr_expect(differing <= 2, "%d bits differ, which is more than rounding explains", differing);
}

// A blob of width s gives the greatest difference between blurs of sigma and k sigma, which is
// (k - 1) / (k + 1) of its height, at a sigma of s / sqrt(k). A slope gives none, but turns it.
Test(descriptors, sift_finds_the_place_size_contrast_and_slope_of_a_blob) {
    const double x = 30.3, y = 34.5, width = 4, height = 100, k = cbrt(2), slope = 1;
    Dims dims = DIMS(70, 64);
    Number *values = blank(dims);
    for (int i = 0; i < count_of(dims); i++) {
        int row = i % 70, column = i / 70;
        values[i] = height * exp(-(pow(column - x, 2) + pow(row - y, 2)) / (2 * width * width)) +
                    6 * (column * cos(slope) + row * sin(slope));
    }
    af_array descriptors = NULL;
    Features found = DETECT(af_sift, &descriptors, make(f32, dims, values), 3, 0.1F, 10, 1.6F,
                            false, 1.0F / 256, 1);
    keep(descriptors);
    int near = 0;
    for (int i = 0; i < found.count; i++) {
        const double *feature = found.at[i];
        if (hypot(feature[X] - x, feature[Y] - y) > 9) continue; // the slope's corners
        near++;
        cr_expect(hypot(feature[X] - x, feature[Y] - y) < 0.1);
        cr_expect(fabs(feature[SIZE] / (2 * width / sqrt(k)) - 1) < 0.03, "%g", feature[SIZE]);
        cr_expect(fabs(feature[SCORE] / (height / 256 * (k - 1) / (k + 1)) - 1) < 0.03);
        cr_expect(fabs(feature[ORIENTATION] - 180 - slope * 180 / M_PI) < 3, "%g",
                  feature[ORIENTATION]);
    }
    cr_expect(near == 1, "%d features", near);
}

Test(descriptors, sift_keeps_the_strongest_with_their_descriptors) {
    if (!at_full_size()) cr_skip_test("it adds only a sort");
    af_array picture = scene(f32, random_numbers(c32, SPOTS, 0, SIDE), 1).array, descriptors = NULL;
    Described all = described(SIFT, picture);
    Features few =
        DETECT(af_sift, &descriptors, picture, 3, 0.04F, 10, 1.6F, true, 1.0F / 256, 4e-4F);
    Described some = {few, 128, values_of(keep(descriptors))};
    cr_assert(few.count == 6);
    for (int i = 0; i < few.count; i++) {
        int stronger = 0, same = match_of(&some, i, &all);
        for (int j = 0; j < all.features.count; j++)
            stronger += all.features.at[j][SCORE] > few.at[i][SCORE];
        cr_assert(stronger <= i && same >= 0 && distance_between(&some, i, &all, same) == 0);
        cr_expect(all.features.at[same][ORIENTATION] == few.at[i][ORIENTATION]);
    }
}

static int features_of_all_kinds(af_array picture) {
    int count = DETECT(af_fast, picture, 20, 9, true, 1, 3).count +
                DETECT(af_harris, picture, 99, 0, 1, 0, 0.04F).count +
                DETECT(af_susan, picture, 3, 32, 10, 1, 3).count;
    for (Kind kind = ORB; kind <= GLOH; kind++) count += described(kind, picture).features.count;
    return count;
}

Test(descriptors, flat_tiny_and_empty_pictures_have_no_features) {
    const Dims tiny[] = {DIMS(0), DIMS(5, 0), DIMS(1, 1), DIMS(1, 300), DIMS(6, 6), DIMS(300, 2)};
    for (int i = 0; i < LENGTH(tiny); i++)
        cr_expect(features_of_all_kinds(random_array(f32, tiny[i], 0, 255)) == 0);
    if (!at_full_size()) return;
    const double levels[] = {0, 77.7, 65535, NAN, INFINITY};
    for (int i = 0; i < LENGTH(levels); i++)
        cr_expect(features_of_all_kinds(filled(f32, DIMS(60, 45), levels[i])) == 0, "%g",
                  levels[i]);
}

Test(descriptors, pixels_that_are_not_finite_spoil_only_their_surroundings) {
    if (!at_full_size()) cr_skip_test("the kernels are the same");
    Image image = scene(f32, random_numbers(c32, SPOTS, 0, SIDE), 1);
    image.values[25 + 25 * SIDE] = NAN, image.values[20 + 90 * SIDE] = INFINITY;
    for (Kind kind = ORB; kind <= GLOH; kind++) {
        Described found = described(kind, make(f32, image.dims, image.values));
        cr_expect(found.features.count > 20);
        for (int i = 0; i < found.features.count; i++) {
            const double *feature = found.features.at[i];
            cr_assert(isfinite(feature[X] + feature[Y] + feature[ORIENTATION] + feature[SIZE]));
            cr_assert(distance_between(&found, i, &found, i) == 0 && !isnan(feature[SCORE]));
        }
    }
}
