// The corner detectors of Harris and Stephens (1988), and of Smith and Brady (SUSAN, 1997). Each
// works out a response at every pixel, and keeps its local maxima.
#include <float.h>

#include "ops/core/index.h"
#include "ops/image/pixels.h"
#include "ops/signal/convolve.h"
#include "ops/vision/detectors.h"

// A view of the pixels that are at least `margin` from the edge, moved down and across.
static Array *inner(Call *call, Array *a, dim_t margin, dim_t down, dim_t across) {
    a = slice(call, a, 0, margin + down, a->dims.n[0] - 2 * margin, 1);
    return slice(call, a, 1, margin + across, a->dims.n[1] - 2 * margin, 1);
}

// The responses that reach `least` and exceed their eight neighbours. Of equal neighbours the first
// counts, so that a corner between pixels is found. The responses are contiguous, and start
// `margin` rows and columns into the picture.
static Array *local_maxima(Call *call, Array *responses, dim_t margin, float least, bool x_is_row) {
    Array *centre = inner(call, responses, 1, 0, 0);
    Array *before = number(call, centre, nextafterf(least, -INFINITY)), *after = before;
    for (int k = 0; k < 4; k++) {
        dim_t down = k % 3 - 1, across = k / 3 - 1;
        before = binary(call, OP_GREATER, before, inner(call, responses, 1, down, across));
        after = binary(call, OP_GREATER, after, inner(call, responses, 1, -down, -across));
    }
    Array *peaks = binary(call, OP_AND, binary(call, OP_LESS, before, centre),
                          binary(call, OP_LESS_EQUAL, after, centre));
    return features_at(call, where(call, peaks), centre->dims.n[0], margin + 1, centre,
                       responses->dims.n[0], x_is_row);
}

static Array *central_difference(Call *call, Array *a, dim_t down, dim_t across) {
    return scale(call,
                 subtract(call, cast(call, inner(call, a, 1, down, across), f32),
                          cast(call, inner(call, a, 1, -down, -across), f32)),
                 0.5);
}

// The determinant of the structure tensor less k times its trace squared, wherever the window and
// the gradients under it lie inside the pixels.
static Array *harris_responses(Call *call, Array *pixels, Array *window, float k) {
    Array *smoothed[3];
    for (int i = 0; i < 3; i++) {
        // Each product has gradients of its own, which are cheaper to work out again than to store.
        Array *first = central_difference(call, pixels, i == 2, i != 2);
        Array *second = i == 1 ? central_difference(call, pixels, 1, 0) : first;
        smoothed[i] =
            convolve_separable(call, multiply(call, first, second), window, window, CONVOLVE_VALID);
    }
    Array *xx = smoothed[0], *xy = smoothed[1], *yy = smoothed[2], *trace = add(call, xx, yy);
    return subtract(call, subtract(call, multiply(call, xx, yy), multiply(call, xy, xy)),
                    scale(call, multiply(call, trace, trace), k));
}

Array *harris_corners(Call *call, Array *picture, Array *window, float k, float least, dim_t most) {
    dim_t taps = array_elements(window), margin = taps / 2 + 1;
    if (shorter_side(picture->dims) < 2 * margin + 3) return feature_table(call, 0);
    Shape dims = shape_of(picture->dims.n[0] - 2 * margin, picture->dims.n[1] - 2 * margin, 1, 1);
    // An even window reaches further after its pixel than before it.
    dim_t unused = 1 - taps % 2;
    Array *pixels = slice(call, detector_pixels(call, picture), 0, unused, dims.n[0] + taps + 1, 1);
    Array *responses = array_allocate(call, f32, dims);
    // In bands, so that the six arrays between the pixels and the responses stay small.
    dim_t band = MAXIMUM(backend_tuning.strip_elements / dims.n[0], 4 * taps);
    int mark = call_mark(call);
    for (dim_t first = 0; first < dims.n[1] && !call->error; first += band) {
        dim_t count = MINIMUM(band, dims.n[1] - first);
        Array *part = slice(call, pixels, 1, first + unused, count + taps + 1, 1);
        write_into(call, slice(call, responses, 1, first, count, 1),
                   harris_responses(call, part, window, k));
        call_unwind(call, mark);
    }
    if (call->error) return array_failed();
    Array *table = local_maxima(call, responses, margin, most ? FLT_MIN : least, false);
    return most ? strongest_features(call, table, most, NULL) : table;
}

// How much each pixel is like its nucleus: exp(-(difference / brightness)^6).
static Array *likeness(Call *call, Array *pixels, Array *nuclei, float brightness) {
    Array *ratio = scale(call, subtract(call, pixels, nuclei), fmin(1.0 / brightness, FLT_MAX));
    Array *square = multiply(call, ratio, ratio);
    return unary(call, OP_EXP,
                 multiply(call, multiply(call, square, square), scale(call, square, -1)));
}

Array *susan_corners(Call *call, Array *picture, int radius, float brightness, float geometric,
                     dim_t margin, dim_t most) {
    margin = MAXIMUM(margin, radius);
    if (shorter_side(picture->dims) < 2 * margin + 3) return feature_table(call, 0);
    int mark = call_mark(call);
    Array *pixels = contiguous(call, cast(call, boolean_bytes(call, picture, u8), f32));
    Array *nuclei = inner(call, pixels, margin, 0, 0), *area = number(call, pixels, 0);
    int loop_mark = call_mark(call);
    for (int down = 1 - radius; down < radius; down++) {
        for (int across = 1 - radius; across < radius; across++) {
            if (down * down + across * across >= radius * radius) continue;
            Array *others = inner(call, pixels, margin, down, across);
            area = add(call, area, likeness(call, others, nuclei, brightness));
            array_unwind(call, loop_mark, &area, 1);
        }
    }
    Array *responses = contiguous(call, subtract(call, number(call, area, geometric), area));
    array_unwind(call, mark, &responses, 1);
    if (call->error) return array_failed();
    return limited_features(call, local_maxima(call, responses, margin, FLT_MIN, true), most);
}
