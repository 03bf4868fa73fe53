// Joins two overlapping photographs, in the first one's perspective: stitch FIRST SECOND OUT
#include <arrayfire.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void check(af_err error) {
    if (error == AF_SUCCESS) return;
    char *message;
    af_get_last_error(&message, NULL);
    fprintf(stderr, "%s\n", message);
    af_free_host(message);
    exit(1);
}

static af_array made;

static af_array checked(af_err error) {
    check(error);
    return made;
}

// Gives the array that the function makes. The arguments must not use MAKE themselves.
#define MAKE(function, ...) checked(function(&made, __VA_ARGS__))

static af_array number(double value) { return MAKE(af_constant, value, 1, &(dim_t){1}, f32); }

typedef struct {
    af_array pixels, rows, columns, descriptors; // the last three are those of its features
    dim_t dims[4];
} Photograph;

static Photograph load(const char *path) {
    Photograph photo = {MAKE(af_load_image, path, true)};
    const af_seq colours[] = {af_span, af_span, {0, 2, 1}}; // without any alpha
    photo.pixels = MAKE(af_index, photo.pixels, 3, colours);
    check(af_get_dims(photo.dims, photo.dims + 1, photo.dims + 2, photo.dims + 3, photo.pixels));
    af_array grey = MAKE(af_rgb2gray, photo.pixels, 0.299F, 0.587F, 0.114F), lent;
    af_features features;
    check(
        af_sift(&features, &photo.descriptors, grey, 3, 0.04F, 10, 1.6F, true, 1.0F / 256, 0.05F));
    check(af_get_features_ypos(&lent, features));
    photo.rows = MAKE(af_retain_array, lent);
    check(af_get_features_xpos(&lent, features));
    photo.columns = MAKE(af_retain_array, lent);
    check(af_release_features(features));
    return photo;
}

static af_array row_of(af_array matrix, double row) {
    const af_seq where[] = {{row, row, 1}, af_span};
    af_array line = MAKE(af_index, matrix, 2, where);
    return MAKE(af_flat, line);
}

// The matrix that takes (row, column, 1) of one photograph to the other.
static void find_homography(float matrix[3][3], const Photograph *from, const Photograph *to) {
    af_array positions, distances;
    check(af_nearest_neighbour(&positions, &distances, from->descriptors, to->descriptors, 0, 2,
                               AF_SSD));
    // Lowe's test: a match counts if it is clearly nearer than the next. The distances are squared.
    af_array best = row_of(distances, 0), rival = row_of(distances, 1), ratio = number(0.75 * 0.75);
    af_array bound = MAKE(af_mul, rival, ratio, true), is_clear = MAKE(af_lt, best, bound, false);
    af_array sources = MAKE(af_where, is_clear), nearest = row_of(positions, 0);
    af_array targets = MAKE(af_lookup, nearest, sources, 0);
    af_array points[] = {from->rows, from->columns, to->rows, to->columns};
    for (int i = 0; i < 4; i++)
        points[i] = MAKE(af_lookup, points[i], i < 2 ? sources : targets, 0);

    int inliers;
    dim_t matches;
    af_array homography = MAKE(af_homography, &inliers, points[0], points[1], points[2], points[3],
                               AF_HOMOGRAPHY_RANSAC, 3, 5000, f32);
    check(af_get_data_ptr(matrix, homography));
    check(af_get_elements(&matches, sources));
    printf("%d of %lld matches agree\n", inliers, matches);
    if (inliers < 8 + 0.3 * (double)matches) { // Brown and Lowe's test
        fprintf(stderr, "the photographs do not seem to overlap\n");
        exit(1);
    }
}

// Widens `least` and `most` to hold the photograph's corners, up to twice its size beyond them.
static void enclose(float least[2], float most[2], const Photograph *photo, float matrix[3][3]) {
    float reach = 2 * fmaxf((float)photo->dims[0], (float)photo->dims[1]);
    const float limits[] = {most[0] + reach, most[1] + reach};
    for (int corner = 0; corner < 4; corner++) {
        float row = corner & 1 ? (float)photo->dims[0] : 0, at[3];
        float column = corner & 2 ? (float)photo->dims[1] : 0;
        for (int d = 0; d < 3; d++)
            at[d] = matrix[d][0] * row + matrix[d][1] * column + matrix[d][2];
        for (int d = 0; d < 2; d++) {
            least[d] = fmaxf(fminf(least[d], floorf(at[d] / at[2])), -reach);
            most[d] = fminf(fmaxf(most[d], ceilf(at[d] / at[2])), limits[d]);
        }
    }
}

// Weights that fall towards the edges, so that no seam shows.
static af_array feather(const Photograph *photo) {
    af_array one = number(1), weights = one;
    for (int d = 0; d < 2; d++) {
        af_array before = MAKE(af_range, 2, photo->dims, d, f32), after = MAKE(af_flip, before, d);
        af_array nearer = MAKE(af_minof, before, after, false);
        nearer = MAKE(af_add, nearer, one, true);
        weights = MAKE(af_mul, weights, nearer, true);
    }
    return weights;
}

int main(int count, char **arguments) {
    if (count != 4) {
        fprintf(stderr, "usage: stitch FIRST SECOND OUT\n");
        return 2;
    }
    afx_scope scope;
    check(afx_scope_begin(&scope, "stitch", NULL));
    check(afx_scope_own_arrays(scope));
    const Photograph photos[] = {load(arguments[1]), load(arguments[2])};
    float matrices[2][3][3] = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    find_homography(matrices[1], &photos[1], &photos[0]);
    float least[] = {0, 0}, most[] = {(float)photos[0].dims[0], (float)photos[0].dims[1]};
    enclose(least, most, &photos[1], matrices[1]);
    dim_t rows = (dim_t)(most[0] - least[0]), columns = (dim_t)(most[1] - least[1]);

    af_array total = number(0), total_weight = number(1e-6);
    for (int i = 0; i < 2; i++) {
        for (int k = 0; k < 6; k++)
            matrices[i][k / 3][k % 3] -= least[k / 3] * matrices[i][2][k % 3];
        af_array matrix = MAKE(af_create_array, matrices[i], 2, (dim_t[]){3, 3}, f32);
        af_array layers[] = {photos[i].pixels, feather(&photos[i])};
        for (int k = 0; k < 2; k++)
            layers[k] =
                MAKE(af_transform, layers[k], matrix, rows, columns, AF_INTERP_BILINEAR, false);
        af_array weighted = MAKE(af_mul, layers[0], layers[1], true);
        total = MAKE(af_add, total, weighted, true);
        total_weight = MAKE(af_add, total_weight, layers[1], true);
    }
    af_array blend = MAKE(af_div, total, total_weight, true);
    blend = MAKE(af_round, blend);
    check(af_save_image(arguments[3], MAKE(af_cast, blend, u8)));
    printf("wrote %s, of %lldx%lld pixels\n", arguments[3], columns, rows);
    check(afx_scope_end(scope));
    return 0;
}
