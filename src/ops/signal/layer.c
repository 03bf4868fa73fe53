// A convolutional layer as matrix products with the unwrapped signal (im2col).
#include "ops/signal/layer.h"

#include "backend/interface/overrides.h"
#include "ops/core/elementwise.h"
#include "ops/core/layout.h"
#include "ops/core/rearrange.h"
#include "ops/core/reduce.h"
#include "ops/linalg/matmul.h"

static dim_t window_count(const Windows along[2]) { return along[0].count * along[1].count; }

// Whether each window is one pixel, and each pixel one window.
static bool is_pointwise(const Windows along[2]) {
    bool pointwise = true;
    for (int d = 0; d < 2; d++)
        pointwise &= along[d].taps == 1 && along[d].stride == 1 && !along[d].padding;
    return pointwise;
}

// The windows are many times the size of the signal, so they are unwrapped a piece at a time: a few
// images, or else a strip of one.
typedef struct {
    dim_t image, images, column; // the first image, how many, and the first column of windows
    Windows along[2];            // those of the piece, in the whole image
    bool is_strip;
} Piece;

// Moves on from a piece, or from {0} to the first. Gives false after the last.
static bool next_piece(const Call *call, Piece *piece, const Windows along[2], dim_t channels,
                       dim_t images) {
    piece->column += piece->along[1].count;
    if (piece->column == along[1].count) {
        piece->column = 0;
        piece->image += piece->images;
    }
    if (call->error || piece->image == images) return false;
    dim_t windows = backend_tuning.layer_elements / (along[0].taps * along[1].taps * channels);
    dim_t columns = is_pointwise(along) ? along[1].count : MAXIMUM(windows / along[0].count, 1);
    piece->images = MINIMUM(MAXIMUM(windows / window_count(along), 1), images - piece->image);
    piece->is_strip = columns < along[1].count;
    piece->along[0] = along[0];
    piece->along[1] = along[1];
    piece->along[1].count = MINIMUM(columns, along[1].count - piece->column);
    piece->along[1].padding -= piece->column * along[1].stride;
    return true;
}

static Array *images_of(Call *call, Array *a, const Piece *piece) {
    return slice(call, a, 3, piece->image, piece->images, 1);
}

// Of an array with the shape of the layer's result.
static Array *results_of(Call *call, Array *a, const Piece *piece) {
    return slice(call, images_of(call, a, piece), 1, piece->column, piece->along[1].count, 1);
}

// Each image as a matrix with a row for each window, and all else along the columns.
static Array *as_matrices(Call *call, Array *a, const Piece *piece) {
    dim_t rows = window_count(piece->along);
    return reshape(call, a, shape_of(rows, shape_below(a->dims, 3) / rows, 1, a->dims.n[3]));
}

static Array *unwrapped(Call *call, Array *signal, const Piece *piece, bool pointwise) {
    signal = images_of(call, signal, piece);
    return as_matrices(call, pointwise ? signal : unwrap(call, signal, piece->along, false), piece);
}

static void multiply_into(Call *call, Array *c, Array *a, af_mat_prop op_a, Array *b,
                          af_mat_prop op_b) {
    af_dtype type = type_computed(c->type);
    gemm(call, c, scalar_from_double(type, 1), a, op_a, b, op_b, scalar_from_double(type, 0));
}

// A product that has yet to be added to others, and so is not rounded to f16.
static Array *part_product(Call *call, Array *a, af_mat_prop op_a, Array *b, af_mat_prop op_b) {
    Shape dims = product_shape(call, a, op_a, "the windows", b, op_b, "the other side");
    Array *c = array_allocate(call, type_computed(a->type), dims);
    multiply_into(call, c, a, op_a, b, op_b);
    return c;
}

static Array *flipped(Call *call, Array *filter) { return flip(call, flip(call, filter, 0), 1); }

// A column for each filter.
static Array *weights_of(Call *call, Array *filter) {
    Shape dims = shape_of(shape_below(filter->dims, 3), filter->dims.n[3], 1, 1);
    return reshape(call, flipped(call, filter), dims);
}

Array *convolve_layer(Call *call, Array *signal, Array *filter, const Windows along[2]) {
    dim_t channels = signal->dims.n[2], filters = filter->dims.n[3], images = signal->dims.n[3];
    af_dtype type = signal->type;
    signal = contiguous(call, signal);
    filter = contiguous(call, filter);
    Array *out =
        array_allocate(call, type, shape_of(along[0].count, along[1].count, filters, images));
    Layer layer = {type,   {along[0], along[1]}, channels,       filters,
                   images, signal->layout,       filter->layout, out->layout};
    if (call->error || (!is_pointwise(along) && OVERRIDDEN(call, convolve_layer, &layer)))
        return out;

    Array *weights = weights_of(call, filter);
    int mark = call_mark(call);
    for (Piece piece = {0}; next_piece(call, &piece, along, channels, images);) {
        Array *place = results_of(call, out, &piece);
        Array *part = piece.is_strip ? array_allocate(call, type, place->dims) : place;
        multiply_into(call, as_matrices(call, part, &piece),
                      unwrapped(call, signal, &piece, is_pointwise(along)), AF_MAT_NONE, weights,
                      AF_MAT_NONE);
        if (piece.is_strip) write_into(call, place, part);
        call_unwind(call, mark);
    }
    return out;
}

// Without strides this is another layer, in which channels and filters change places.
static Array *convolve_backwards(Call *call, Array *gradient, Array *filter,
                                 const Windows along[2]) {
    Windows back[2];
    for (int d = 0; d < 2; d++) {
        const Windows *w = &along[d];
        dim_t padding = (w->taps - 1) * w->dilation - w->padding;
        back[d] = (Windows){w->count, w->taps, 1, padding, w->dilation, w->length};
    }
    filter = permute(call, flipped(call, filter), (const int[]){0, 1, 3, 2});
    return convolve_layer(call, gradient, filter, back);
}

// Neighbouring strips may reach the same pixels, so each is added to those that it reaches.
static void add_strip(Call *call, Array *image, Array *windows, Piece piece) {
    Windows *w = &piece.along[1];
    dim_t reach = (w->count - 1) * w->stride + (w->taps - 1) * w->dilation + 1;
    dim_t first = MAXIMUM(-w->padding, 0), end = MINIMUM(reach - w->padding, w->length);
    if (first >= end) return;
    w->length = end - first;
    w->padding += first;
    Array *place = slice(call, image, 1, first, w->length, 1);
    write_into(call, place,
               evaluate(call, add(call, place, wrap(call, windows, piece.along, false))));
}

Array *layer_signal_gradient(Call *call, Array *gradient, Array *filter, const Windows along[2]) {
    if (along[0].stride == 1 && along[1].stride == 1) {
        return convolve_backwards(call, gradient, filter, along);
    }
    dim_t channels = filter->dims.n[2], images = gradient->dims.n[3];
    Array *weights = weights_of(call, filter);
    Array *out = array_allocate(call, type_computed(filter->type),
                                shape_of(along[0].length, along[1].length, channels, images));
    int mark = call_mark(call);
    for (Piece piece = {0}; next_piece(call, &piece, along, channels, images);) {
        Array *part = as_matrices(call, results_of(call, gradient, &piece), &piece);
        Shape dims =
            shape_of(part->dims.n[0], along[0].taps * along[1].taps, channels, piece.images);
        Array *windows =
            reshape(call, part_product(call, part, AF_MAT_NONE, weights, AF_MAT_TRANS), dims);
        Array *place = images_of(call, out, &piece);
        if (!piece.column)
            write_into(call, place,
                       piece.is_strip ? number(call, out, 0) : wrap(call, windows, along, false));
        if (piece.is_strip) add_strip(call, place, windows, piece);
        call_unwind(call, mark);
    }
    return out;
}

// A batch of matrices as one, with each below the last.
static Array *stacked(Call *call, Array *a) {
    Shape dims = shape_of(a->dims.n[0] * a->dims.n[3], a->dims.n[1], 1, 1);
    return reshape(call, permute(call, a, (const int[]){0, 3, 1, 2}), dims);
}

Array *layer_filter_gradient(Call *call, Array *gradient, Array *signal, const Windows along[2]) {
    if (call->error) return array_failed();
    dim_t channels = signal->dims.n[2], filters = gradient->dims.n[2];
    Shape dims = shape_of(along[0].taps, along[1].taps, channels, filters);
    signal = contiguous(call, signal);
    Array *total = constant(call, type_computed(signal->type), dims, 0);
    int mark = call_mark(call);
    for (Piece piece = {0}; next_piece(call, &piece, along, channels, signal->dims.n[3]);) {
        Array *windows = unwrapped(call, signal, &piece, is_pointwise(along));
        Array *part = as_matrices(call, results_of(call, gradient, &piece), &piece);
        if (window_count(along) < filters) {
            // A product for each image would be larger than its windows.
            windows = stacked(call, windows);
            part = stacked(call, part);
        }
        part = sum(call, part_product(call, windows, AF_MAT_TRANS, part, AF_MAT_NONE), 3);
        part = reshape(call, part, dims);
        total = piece.image || piece.column ? evaluate(call, add(call, total, part)) : part;
        array_unwind(call, mark, &total, 1);
    }
    return contiguous(call, flipped(call, total));
}
