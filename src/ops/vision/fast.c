// The FAST corner detector of Rosten and Drummond (2006).
#include "backend/kernels/vision/segment_peaks.kernel.h"
#include "backend/kernels/vision/segment_scores.kernel.h"
#include "backend/kernels/vision/segment_test.kernel.h"
#include "ops/core/index.h"
#include "ops/image/pixels.h"
#include "ops/vision/detectors.h"

Array *fast_corners(Call *call, Array *picture, float threshold, int arc, bool suppresses,
                    dim_t margin, dim_t most) {
    margin = MAXIMUM(margin, RING_RADIUS);
    if (shorter_side(picture->dims) <= 2 * margin) return feature_table(call, 0);
    int mark = call_mark(call);
    dim_t rows = picture->dims.n[0], first = margin * (rows + 1);
    RingParameters ring = {rows, rows - 2 * margin, array_elements(picture) - 2 * first, threshold,
                           arc};
    Shape line = shape_column(ring.length);
    Array *pixels = view(call, detector_pixels(call, picture), line, first, shape_strides(line));
    Array *flags = array_allocate(call, b8, line);
    Launch test = launch_of(&kernel_segment_test, pixels->type, line, 4);
    test.grain = 256; // whole vectors
    LAUNCH(call, test, ring, flags, pixels);

    Array *candidates = where(call, flags), *scores = array_allocate(call, f32, line);
    Array *kept = array_allocate(call, b8, candidates->dims);
    LAUNCH(call, launch_of(&kernel_segment_scores, pixels->type, kept->dims, 64), ring, scores,
           candidates, pixels);
    LAUNCH(call, launch_of(&kernel_segment_peaks, f32, kept->dims, 48), ring, kept, candidates,
           scores, suppresses ? flags : NULL);
    if (array_elements(candidates)) candidates = take(call, candidates, 0, where(call, kept));
    Array *table = features_at(call, candidates, rows, margin, scores, rows, false);
    array_unwind(call, mark, &table, 1);
    return limited_features(call, table, most);
}
