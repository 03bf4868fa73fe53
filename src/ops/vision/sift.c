// Lowe's SIFT (2004): its scale space and keypoints. pooling.c has the descriptors, GLOH's too.
#include "backend/kernels/vision/fit_extrema.kernel.h"
#include "backend/kernels/vision/normalise_descriptors.kernel.h"
#include "backend/kernels/vision/orient_keypoints.kernel.h"
#include "backend/kernels/vision/orientation_peaks.kernel.h"
#include "backend/kernels/vision/scale_extrema.kernel.h"
#include "ops/core/index.h"
#include "ops/core/sort.h"
#include "ops/image/filters.h"
#include "ops/image/geometry.h"
#include "ops/image/pixels.h"
#include "ops/signal/convolve.h"
#include "ops/vision/detectors.h"
#include "ops/vision/pooling.h"

enum { SHORTEST_OCTAVE = 2 * OCTAVE_BORDER + 3 };

static const double reach = 3.5;       // of a Gaussian, in sigmas
static const double camera_blur = 0.5; // that a picture is taken to have, in pixels

// What the octaves share.
typedef struct {
    const SiftSettings *settings;
    // Each octave is mirrored into a margin once. The zeros that its blurs find outside that creep
    // no further in than the widest of them reaches.
    dim_t margin;
    Array *blurs[SIFT_MOST_LAYERS + 3]; // that make each layer from the one before
    Pooling orientations, descriptors;
} ScaleSpace;

static double layer_sigma(const SiftSettings *settings, int layer) {
    return settings->sigma * exp2((double)layer / settings->layers);
}

static Array *blur_between(Call *call, double from, double to) {
    double sigma = sqrt(fmax(to * to - from * from, 0.01));
    return gaussian(call, f32, 2 * (dim_t)ceil(reach * sigma) + 1, sigma);
}

static ScaleSpace scale_space(Call *call, const SiftSettings *settings) {
    dim_t margin = (dim_t)ceil(reach * layer_sigma(settings, settings->layers + 2));
    ScaleSpace space = {settings, ROUND_UP(margin, 2),
                        .orientations = make_pooling(call, POOL_ORIENTATIONS),
                        .descriptors = make_pooling(call, settings->gloh ? POOL_GLOH : POOL_SIFT)};
    double before = settings->doubles ? 2 * camera_blur : camera_blur;
    for (int layer = 0; layer < settings->layers + 3; before = layer_sigma(settings, layer++))
        space.blurs[layer] = blur_between(call, before, layer_sigma(settings, layer));
    return space;
}

static Array *mirrored(Call *call, Array *a, dim_t margin) {
    Shape widths = shape_of(margin, margin, 0, 0);
    return pad(call, a, widths, widths, AF_PAD_SYM);
}

// The first octave's picture, in its margin. Doubling keeps pixel (0, 0) where it is.
static Array *first_base(Call *call, const ScaleSpace *space, Array *picture) {
    int mark = call_mark(call), factor = space->settings->doubles ? 2 : 1;
    Array *base = scale(call, cast(call, boolean_bytes(call, picture, u8), f32),
                        space->settings->intensity_scale);
    base = mirrored(call, base, space->margin / factor);
    if (factor > 1 && !call->error)
        base = resize(call, base, 2 * base->dims.n[0], 2 * base->dims.n[1], AF_INTERP_BILINEAR);
    array_unwind(call, mark, &base, 1);
    return base;
}

static Array *layer_of(Call *call, Array *stack, int layer) {
    return slice(call, stack, 2, layer, 1, 1);
}

// Every other pixel of the layer whose blur is twice the first's.
static Array *next_base(Call *call, const ScaleSpace *space, Array *stack, const Octave *octave) {
    Array *halved =
        view(call, stack, shape_of((octave->rows + 1) / 2, (octave->columns + 1) / 2, 1, 1),
             octave->first + octave->layers * octave->plane, shape_of(2, 2 * octave->pitch, 0, 0));
    return mirrored(call, halved, space->margin);
}

// Only the first octave's base has yet to be blurred.
static Array *blur_stack(Call *call, const ScaleSpace *space, Array *base, bool is_first) {
    int count = space->settings->layers + 3;
    Array *stack = array_allocate(call, f32, shape_with(base->dims, 2, count));
    int mark = call_mark(call);
    for (int layer = 0; layer < count && !call->error; layer++) {
        Array *to = layer_of(call, stack, layer), *blur = space->blurs[layer];
        Array *from = layer ? layer_of(call, stack, layer - 1) : base;
        if (layer || is_first) convolve_separable_into(call, to, from, blur, blur, CONVOLVE_SAME);
        else write_into(call, to, base);
        call_unwind(call, mark);
    }
    return stack;
}

static Octave octave_of(const ScaleSpace *space, Shape padded) {
    const SiftSettings *settings = space->settings;
    return (Octave){.rows = padded.n[0] - 2 * space->margin,
                    .columns = padded.n[1] - 2 * space->margin,
                    .pitch = padded.n[0],
                    .plane = padded.n[0] * padded.n[1],
                    .first = space->margin * (padded.n[0] + 1),
                    .layers = settings->layers,
                    .sigma = settings->sigma,
                    .least_contrast = settings->contrast / (float)settings->layers,
                    .edge_ratio = settings->edge_ratio};
}

// Keypoints without a direction. Extrema that settle at one point give one keypoint, and those that
// are rejected give one of zeros, whose patch is flat and so has no orientation.
static Array *keypoints(Call *call, Array *stack, const Octave *octave) {
    int mark = call_mark(call);
    const dim_t border = OCTAVE_BORDER;
    Shape grid =
        shape_of(octave->rows - 2 * border, octave->layers, octave->columns - 2 * border, 1);
    Array *flags = array_allocate(call, b8, grid);
    LAUNCH(call, launch_of(&kernel_scale_extrema, f32, grid, 4), *octave, flags, stack);
    Array *extrema = where(call, flags);
    array_unwind(call, mark, &extrema, 1);
    Array *settled = array_allocate(call, u32, extrema->dims);
    LAUNCH(call, launch_of(&kernel_fit_extrema, f32, extrema->dims, 500), *octave, settled, NULL,
           extrema, stack);
    if (array_elements(settled)) settled = distinct(call, sort(call, settled, 0, true, NULL));
    Array *keys = array_allocate(call, f32, shape_of(KEY_FIELDS, array_elements(settled), 1, 1));
    LAUNCH(call, launch_of(&kernel_fit_extrema, f32, settled->dims, 500), *octave, NULL, keys,
           settled, stack);
    return keys;
}

static Described octave_features(Call *call, const ScaleSpace *space, Array *stack,
                                 const Octave *octave, float scale) {
    Array *keys = keypoints(call, stack, octave);
    Array *histograms = pool(call, &space->orientations, keys, stack, octave);
    Array *flags = array_allocate(call, b8, histograms->dims);
    OrientationPeaksParameters high = {0.8F};
    LAUNCH(call, launch_of(&kernel_orientation_peaks, f32, shape_column(flags->dims.n[1]), 300),
           high, flags, histograms);
    Array *peaks = where(call, flags);
    OrientKeypointsParameters orienting = {array_elements(peaks), scale};
    Array *table = feature_table(call, orienting.count);
    Array *oriented = array_allocate(call, f32, shape_of(KEY_FIELDS, orienting.count, 1, 1));
    LAUNCH(call, launch_of(&kernel_orient_keypoints, f32, peaks->dims, 100), orienting, oriented,
           table, peaks, histograms, keys);
    Array *descriptors = pool(call, &space->descriptors, oriented, stack, octave);
    NormaliseDescriptorsParameters each = {descriptors->dims.n[0]};
    LAUNCH(call, launch_of(&kernel_normalise_descriptors, f32, peaks->dims, each.length), each,
           descriptors);
    return (Described){table, descriptors};
}

Described sift_features(Call *call, Array *picture, const SiftSettings *settings, dim_t most) {
    Described all = no_features(call, f32, pooled_length(settings->gloh ? POOL_GLOH : POOL_SIFT));
    int factor = settings->doubles ? 2 : 1;
    dim_t side = factor * shorter_side(picture->dims);
    if (side < SHORTEST_OCTAVE) return all;
    ScaleSpace space = scale_space(call, settings);
    int mark = call_mark(call);
    Array *base = first_base(call, &space, picture);
    CHECK(call, array_elements(base) <= INT32_MAX, AF_ERR_SIZE,
          "the first octave would be %s; it may have up to 2^31 pixels",
          shape_phrase(base->dims).text);
    for (int i = 0; side >= SHORTEST_OCTAVE && !call->error; i++, side = (side + 1) / 2) {
        Octave octave = octave_of(&space, base->dims);
        Array *stack = blur_stack(call, &space, base, i == 0);
        Described found =
            octave_features(call, &space, stack, &octave, ldexpf(1, i) / (float)factor);
        base = next_base(call, &space, stack, &octave);
        append_features(call, &all, found, mark, &base);
    }
    if (feature_count(all.table) <= most) return all;
    Array *chosen = array_failed(), *table = strongest_features(call, all.table, most, &chosen);
    return (Described){table, take(call, all.descriptors, 1, chosen)};
}
