// Template matching and nearest neighbours.
#include "ops/image/matching.h"

#include "backend/kernels/distance.kernel.h"
#include "backend/kernels/match.kernel.h"
#include "ops/image/strips.h"
#include "ops/rearrange.h"
#include "ops/reduce.h"
#include "ops/sort.h"

// A contiguous copy with zeros after its rows and columns.
static Array *extended(Call *call, Array *a, dim_t rows, dim_t columns) {
    return contiguous(
        call, pad(call, a, shape_of(0, 0, 0, 0), shape_of(rows, columns, 0, 0), AF_PAD_ZERO));
}

Array *match_template(Call *call, Array *image, Array *pattern, af_match_type measure) {
    static const struct {
        MatchMeasure measure;
        MatchAdjustment adjustment;
    } methods[] = {
        [AF_SAD] = {MATCH_ABSOLUTE, MATCH_AS_IS},
        [AF_ZSAD] = {MATCH_ABSOLUTE, MATCH_LESS_MEAN},
        [AF_LSAD] = {MATCH_ABSOLUTE, MATCH_BY_MEAN},
        [AF_SSD] = {MATCH_SQUARED, MATCH_AS_IS},
        [AF_ZSSD] = {MATCH_SQUARED, MATCH_LESS_MEAN},
        [AF_LSSD] = {MATCH_SQUARED, MATCH_BY_MEAN},
        [AF_NCC] = {MATCH_CORRELATION, MATCH_AS_IS},
        [AF_ZNCC] = {MATCH_CORRELATION, MATCH_LESS_MEAN},
    };
    af_dtype type = real_result_type(image->type);
    Shape dims = image->dims;
    dim_t rows = pattern->dims.n[0], columns = pattern->dims.n[1];
    dim_t whole_strips = ROUND_UP(dims.n[0], strip_length(type, SHORT_STRIP));
    image =
        extended(call, cast(call, image, type), whole_strips - dims.n[0] + rows - 1, columns - 1);
    MatchParameters parameters = {frame_of(image),
                                  dims,
                                  rows,
                                  columns,
                                  methods[measure].measure,
                                  methods[measure].adjustment};

    pattern = cast(call, pattern, type);
    if (parameters.adjustment != MATCH_AS_IS) {
        Array *mean = divide(call, sum(call, pattern, EVERY_DIM),
                             number(call, pattern, (double)(rows * columns)));
        pattern = parameters.adjustment == MATCH_BY_MEAN ? divide(call, pattern, mean)
                                                         : subtract(call, pattern, mean);
    }
    if (parameters.measure == MATCH_CORRELATION) {
        Array *norm = unary(call, OP_SQRT, sum(call, multiply(call, pattern, pattern), EVERY_DIM));
        pattern = choose(call, norm, divide(call, pattern, norm), number(call, pattern, 0));
    }
    Array *out = array_allocate(call, type, dims);
    LAUNCH(call, launch_strips(&kernel_match, type, dims, SHORT_STRIP, rows * columns / 4 + 1),
           parameters, out, image, contiguous(call, pattern));
    return out;
}

// Each column's bits as u32, with zeros to fill the last.
static Array *as_words(Call *call, Array *a) {
    dim_t size = type_size(a->type), words = DIVIDE_UP(a->dims.n[0] * size, 4);
    a = extended(call, a, words * 4 / size - a->dims.n[0], 0);
    if (a->layout.offset) a = copy(call, a);
    Shape dims = shape_with(a->dims, 0, words);
    return array_over(call, u32, dims, (Layout){a->layout.buffer, 0, shape_strides(dims)});
}

static Array *comparable(Call *call, Array *a, af_match_type measure) {
    if (measure == AF_SHD) return as_words(call, a);
    return contiguous(call, cast(call, a, a->type == f16 ? f32 : sum_type(a->type)));
}

Array *nearest_distances(Call *call, Array *queries, Array *samples, dim_t count,
                         af_match_type measure, Array **positions) {
    enum { MOST_DISTANCES = 1 << 22 }; // that are held at once, unless one query has more
    queries = comparable(call, queries, measure);
    samples = comparable(call, samples, measure);
    *positions = array_failed();
    if (call->error) return array_failed();
    af_dtype type = samples->type;
    dim_t features = samples->dims.n[0], total = samples->dims.n[1], asked = queries->dims.n[1];
    bool on_cpu = backend_id == AF_BACKEND_CPU;
    dim_t strip = strip_length(type, SHORT_STRIP), strips = DIVIDE_UP(total, strip);

    // A GPU wants one feature of all the samples together, the CPU of one strip.
    dim_t together = on_cpu ? strip : total;
    samples = extended(call, samples, 0, strips * strip - total);
    samples = transpose(
        call, reshape(call, samples, shape_of(features, together, strips * strip / together, 1)));
    DistanceParameters parameters = {total, features, on_cpu ? strip * features : 1, together,
                                     measure == AF_SAD   ? DISTANCE_ABSOLUTE
                                     : measure == AF_SSD ? DISTANCE_SQUARED
                                                         : DISTANCE_HAMMING};

    Array *nearest = array_allocate(call, type, shape_of(count, asked, 1, 1));
    *positions = array_allocate(call, u32, nearest->dims);
    dim_t batch = MAXIMUM(MOST_DISTANCES / total, 1);
    for (dim_t first = 0; first < asked && !call->error; first += batch) {
        int mark = call_mark(call);
        dim_t some = MINIMUM(batch, asked - first);
        Array *distances = array_allocate(call, type, shape_of(total, some, 1, 1)), *found;
        Shape range = on_cpu ? shape_of(some, strips, 1, 1) : shape_of(strips, some, 1, 1);
        LAUNCH(call, launch_of(&kernel_distance, type, range, features * strip / 4 + 1), parameters,
               distances, samples, slice(call, queries, 1, first, some, 1));
        distances = sort_first(call, distances, 0, count, true, &found);
        write_into(call, slice(call, nearest, 1, first, some, 1), distances);
        if (!call->error) write_into(call, slice(call, *positions, 1, first, some, 1), found);
        call_unwind(call, mark);
    }
    return nearest;
}
