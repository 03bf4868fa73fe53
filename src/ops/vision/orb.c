// The ORB features of Rublee, Rabaud, Konolige and Bradski (2011).
#include <stdlib.h>

#include "backend/kernels/vision/copy_patches.kernel.h"
#include "backend/kernels/vision/corner_scores.kernel.h"
#include "backend/kernels/vision/steered_brief.kernel.h"
#include "ops/image/filters.h"
#include "ops/image/geometry.h"
#include "ops/image/pixels.h"
#include "ops/signal/convolve.h"
#include "ops/vision/detectors.h"
#include "ops/vision/minstd.h"

enum { WORDS = BRIEF_TESTS / 32, ARC = 9, BOX_SIDE = 5, GAUSSIAN_SIDE = 9 };

// docs/vision.md gives the method and its reasons. Saved descriptors depend on every draw.
static Array *test_pattern(Call *call) {
    enum { MOST_ALONG = 8, LEAST_ACROSS = 6 };
    float pattern[4][BRIEF_TESTS];
    uint64_t state = 1;
    for (int test = 0; test < BRIEF_TESTS;) {
        int x[2], y[2];
        bool inside = true;
        for (int end = 0; end < 2; end++) {
            x[end] = (int)minstd_below(&state, PATCH_SIDE) - PATCH_RADIUS;
            y[end] = (int)minstd_below(&state, PATCH_SIDE) - PATCH_RADIUS;
            inside &= x[end] * x[end] + y[end] * y[end] <= PATCH_RADIUS * (PATCH_RADIUS + 1);
            pattern[end][test] = (float)x[end], pattern[2 + end][test] = (float)y[end];
        }
        int along = abs(x[1] - x[0]), across = abs(y[1] - y[0]);
        test += inside && across >= LEAST_ACROSS && along <= MOST_ALONG;
    }
    return upload(call, f32, shape_of(BRIEF_TESTS, 4, 1, 1), pattern);
}

// Interpolation would skip pixels in a step of 2, so a long step is taken in several.
static Array *shrunk(Call *call, Array *level, Shape dims) {
    while (!call->error && !shape_equal(level->dims, dims)) {
        level = resize(call, level, MAXIMUM(dims.n[0], level->dims.n[0] * 3 / 5),
                       MAXIMUM(dims.n[1], level->dims.n[1] * 3 / 5), AF_INTERP_BILINEAR);
    }
    return contiguous(call, level);
}

static Shape level_dims(Shape dims, double scale) {
    return shape_of(llround((double)dims.n[0] / scale), llround((double)dims.n[1] / scale), 1, 1);
}

// FAST's best, and the better half of those by Harris's measure.
static Array *level_corners(Call *call, Array *level, float threshold, dim_t margin, dim_t most) {
    Array *table = fast_corners(call, level, threshold, ARC, true, margin, 2 * most);
    CornerScoresParameters parameters = {feature_count(table), level->dims.n[0]};
    LAUNCH(call, launch_of(&kernel_corner_scores, level->type, shape_column(parameters.count), 200),
           parameters, table, level);
    return strongest_features(call, table, most, NULL);
}

// Only the patches are smoothed, a batch at a time, which is far less than the whole level.
static Array *describe(Call *call, Array *level, Array *table, Array *smoothing, Array *pattern,
                       SteeredBriefParameters parameters) {
    dim_t count = feature_count(table), side = PATCH_SIDE + array_elements(smoothing) - 1;
    dim_t batch = backend_tuning.strip_elements / (side * side);
    Array *descriptors = array_allocate(call, u32, shape_of(WORDS, count, 1, 1));
    CopyPatchesParameters copying = {count, level->dims.n[0], side};
    parameters.count = count;
    int mark = call_mark(call);
    for (dim_t first = 0; first < count && !call->error; first += batch) {
        dim_t some = MINIMUM(batch, count - first);
        Array *rows = slice(call, table, 0, first, some, 1);
        Array *patches = array_allocate(call, f32, shape_of(side, side, some, 1));
        LAUNCH(call, launch_of(&kernel_copy_patches, level->type, shape_of(side, some, 1, 1), side),
               copying, patches, rows, level);
        patches = convolve_separable(call, patches, smoothing, smoothing, CONVOLVE_VALID);
        LAUNCH(call, launch_of(&kernel_steered_brief, f32, shape_column(some), 3000), parameters,
               slice(call, descriptors, 1, first, some, 1), rows, patches, pattern);
        call_unwind(call, mark);
    }
    return descriptors;
}

Described orb_features(Call *call, Array *picture, float threshold, double factor, int levels,
                       bool gaussian_blur, dim_t most) {
    Described all = no_features(call, u32, WORDS);
    Shape dims = picture->dims;
    dim_t margin = PATCH_RADIUS + (gaussian_blur ? GAUSSIAN_SIDE : BOX_SIDE) / 2;
    while (levels && shorter_side(level_dims(dims, pow(factor, levels - 1))) <= 2 * margin)
        levels--;
    if (!levels) return all;
    Array *smoothing =
        gaussian_blur ? gaussian(call, f32, GAUSSIAN_SIDE, 2) : box_window(call, BOX_SIDE);
    Array *pattern = test_pattern(call), *level = detector_pixels(call, picture);
    int mark = call_mark(call);
    for (int i = 0; i < levels && !call->error; i++) {
        level = shrunk(call, level, level_dims(dims, pow(factor, i)));
        // What the finer levels have left is shared out in proportion to the levels' sides.
        double share = (1 - 1 / factor) / (1 - pow(factor, i - levels));
        dim_t quota = llround(share * (double)(most - feature_count(all.table)));
        Array *table = level_corners(call, level, threshold, margin, quota);
        SteeredBriefParameters scales = {.x_scale = (float)dims.n[1] / (float)level->dims.n[1],
                                         .y_scale = (float)dims.n[0] / (float)level->dims.n[0],
                                         .size = (float)(PATCH_SIDE * pow(factor, i))};
        Described found = {table, describe(call, level, table, smoothing, pattern, scales)};
        append_features(call, &all, found, mark, &level);
    }
    return all;
}
