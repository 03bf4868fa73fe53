// Histograms of the gradients around keypoints. Each keypoint's neighbourhood is first sampled on a
// grid of its own scale and direction, so that the cells are the same for all, and are a table.
#include "ops/vision/pooling.h"

#include "backend/kernels/vision/polar_gradients.kernel.h"
#include "backend/kernels/vision/pool_gradients.kernel.h"
#include "backend/kernels/vision/sample_patches.kernel.h"
#include "ops/core/launch.h"
#include "ops/core/layout.h"

enum { PATCH_SAMPLES = SAMPLED_SIDE * SAMPLED_SIDE, MOST_CELLS = 17, MOST_CELLS_PER_SAMPLE = 4 };

static double tent(double distance) { return MAXIMUM(1 - fabs(distance), 0); }

// These give each cell's share of the gradient at (u, v), in sigmas from the keypoint.

static void one_disc(double *shares, double u, double v) { shares[0] = hypot(u, v) <= 4.5; }

// Lowe's 4x4 squares, each three sigmas wide.
static void squares(double *shares, double u, double v) {
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++)
            *shares++ = tent(u / 3 + 1.5 - column) * tent(v / 3 + 1.5 - row);
    }
}

// Mikolajczyk and Schmid's disc and two rings of eight sectors, whose outer radii are as 6, 11 and
// 15. A share falls off between the middle of one cell and that of the next.
static void sectors(double *shares, double u, double v) {
    const double unit = 0.45, middles[] = {3, 8.5, 13, 17};
    double radius = hypot(u, v) / unit, sector = atan2(v, u) / M_PI * 4, within[3];
    for (int ring = 0; ring < 3; ring++) {
        double rest = (middles[ring + 1] - radius) / (middles[ring + 1] - middles[ring]);
        within[ring] = fmin(fmax(rest, 0), 1);
    }
    shares[0] = within[0];
    for (int k = 0; k < 8; k++) {
        double share = tent(remainder(sector - k, 8));
        shares[1 + k] = share * (within[1] - within[0]);
        shares[9 + k] = share * (within[2] - within[1]);
    }
}

static const struct {
    void (*share_out)(double *shares, double u, double v);
    int cells, bins;
    float spread;          // of a vote, in bins
    float spacing, window; // between samples, and of the Gaussian that weighs them, in sigmas
} layouts[] = {
    [POOL_ORIENTATIONS] = {one_disc, 1, ORIENTATION_BINS, 2.75F, 0.5F, 1.5F},
    [POOL_SIFT] = {squares, 16, 8, 1, 0.75F, 6},
    [POOL_GLOH] = {sectors, 17, 16, 1, 0.75F, 6},
};

dim_t pooled_length(PoolingKind kind) { return (dim_t)layouts[kind].cells * layouts[kind].bins; }

Pooling make_pooling(Call *call, PoolingKind kind) {
    float table[MOST_CELLS][PATCH_SAMPLES] = {{0}};
    double spacing = layouts[kind].spacing, window = layouts[kind].window;
    int cells = layouts[kind].cells;
    // A gradient lies amid four samples.
    for (int line = 0; line < SAMPLED_SIDE - 1; line++) {
        for (int k = 0; k < SAMPLED_SIDE - 1; k++) {
            double u = (k + 1 - SAMPLED_SIDE / 2.0) * spacing;
            double v = (line + 1 - SAMPLED_SIDE / 2.0) * spacing, shares[MOST_CELLS];
            double weight = exp(-(u * u + v * v) / (2 * window * window));
            layouts[kind].share_out(shares, u, v);
            for (int cell = 0; cell < cells; cell++)
                table[cell][k + line * SAMPLED_SIDE] = (float)(weight * shares[cell]);
        }
    }
    int32_t starts[MOST_CELLS + 1] = {0}, samples[MOST_CELLS_PER_SAMPLE * PATCH_SAMPLES], count = 0;
    float weights[MOST_CELLS_PER_SAMPLE * PATCH_SAMPLES];
    for (int cell = 0; cell < cells; starts[++cell] = count) {
        for (int sample = 0; sample < PATCH_SAMPLES; sample++) {
            if (table[cell][sample] > 0)
                samples[count] = sample, weights[count++] = table[cell][sample];
        }
    }
    return (Pooling){kind, upload(call, s32, shape_column(cells + 1), starts),
                     upload(call, s32, shape_column(count), samples),
                     upload(call, f32, shape_column(count), weights)};
}

Array *pool(Call *call, const Pooling *pooling, Array *keys, Array *stack, const Octave *octave) {
    dim_t count = keys->dims.n[1], batch = backend_tuning.strip_elements / PATCH_SAMPLES;
    Array *histograms =
        array_allocate(call, f32, shape_of(pooled_length(pooling->kind), count, 1, 1));
    SamplePatchesParameters sampling = {*octave, layouts[pooling->kind].spacing};
    PolarGradientsParameters square = {SAMPLED_SIDE};
    PoolGradientsParameters cells = {PATCH_SAMPLES, layouts[pooling->kind].cells,
                                     layouts[pooling->kind].bins, layouts[pooling->kind].spread};
    int mark = call_mark(call);
    for (dim_t first = 0; first < count && !call->error; first += batch) {
        dim_t some = MINIMUM(batch, count - first);
        Shape line = shape_column(some * PATCH_SAMPLES);
        Array *patches = array_allocate(call, f32, line);
        LAUNCH(call,
               launch_of(&kernel_sample_patches, f32,
                         shape_of(PATCH_SAMPLES / LANE_COUNT, some, 1, 1), 200),
               sampling, patches, slice(call, keys, 1, first, some, 1), stack);
        line.n[0] -= SAMPLED_SIDE + 1;
        Array *magnitudes = array_allocate(call, f32, line),
              *angles = array_allocate(call, f32, line);
        LAUNCH(call, launch_of(&kernel_polar_gradients, f32, line, 8), square, magnitudes, angles,
               patches);
        Shape range = shape_of(DIVIDE_UP(cells.bins, LANE_COUNT), cells.cells, some, 1);
        LAUNCH(call, launch_of(&kernel_pool_gradients, f32, range, 1000), cells,
               slice(call, histograms, 1, first, some, 1), magnitudes, angles, pooling->starts,
               pooling->samples, pooling->weights);
        call_unwind(call, mark);
    }
    return histograms;
}
