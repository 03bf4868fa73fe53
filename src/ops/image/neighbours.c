// Nearest neighbours, by brute force.
#include "backend/kernels/image/distance.kernel.h"
#include "backend/kernels/image/wide_distance.kernel.h"
#include "ops/core/reduce.h"
#include "ops/core/scaling.h"
#include "ops/core/sort.h"
#include "ops/image/matching.h"
#include "ops/image/pixels.h"

// Each column's bits as u32, with zeros to fill the last.
static Array *as_words(Call *call, Array *a) {
    dim_t size = type_size(a->type), words = DIVIDE_UP(a->dims.n[0] * size, 4);
    a = extended(call, a, words * 4 / size - a->dims.n[0], 0);
    if (a->layout.offset) a = copy(call, a);
    Shape dims = shape_with(a->dims, 0, words);
    return array_over(call, u32, dims, (Layout){a->layout.buffer, 0, shape_strides(dims)});
}

// Whether no distance between these integers can exceed what they are summed in.
static bool totals_fit(Call *call, Array *queries, Array *samples, af_match_type measure) {
    af_dtype total = type_summed(samples->type);
    double limit = ldexp(1, type_digits(total) - type_is(total, KIND_SIGNED));
    double widest = limit / (double)samples->dims.n[0];
    if (measure == AF_SSD) widest = sqrt(widest);
    if (ldexp(1, type_digits(samples->type)) <= widest) return true;
    if (!backend_tuning.free_reads) return false;
    Array *ends[] = {
        maximum(call, samples, EVERY_DIM, NULL), minimum(call, samples, EVERY_DIM, NULL),
        maximum(call, queries, EVERY_DIM, NULL), minimum(call, queries, EVERY_DIM, NULL)};
    Array *span = subtract(call, cast(call, binary(call, OP_GREATER, ends[0], ends[2]), u64),
                           cast(call, binary(call, OP_LESSER, ends[1], ends[3]), u64));
    return (double)first_element(call, span).u64 + 1 <= widest;
}

// The least of the points' greatest coordinates, leaving out the origin.
static Array *least_extent(Call *call, Array *extents) {
    Array *least = minimum(call, choose(call, extents, extents, number(call, extents, INFINITY)),
                           EVERY_DIM, NULL);
    return choose(call, is_finite(call, least), least, number(call, least, 0));
}

// A power of two that keeps the nearest distances in range. It raises points that are all small,
// and lowers them only if all on one side are large: a few outliers must not flatten the rest.
static Array *moderating_factor(Call *call, Array *queries, Array *samples) {
    Array *asked = evaluate(call, peak(call, queries, 0));
    Array *known = evaluate(call, peak(call, samples, 0));
    Array *most = binary(call, OP_GREATER, maximum(call, asked, EVERY_DIM, NULL),
                         maximum(call, known, EVERY_DIM, NULL));
    Array *level = binary(call, OP_GREATER, least_extent(call, asked), least_extent(call, known));
    Array *one = number(call, most, 1);
    Array *lowering = scale(call, unit_scale(call, level), most->type == f64 ? 0x1p480 : 0x1p40);
    return evaluate(call, choose(call, binary(call, OP_LESS, most, one), unit_scale(call, most),
                                 binary(call, OP_LESSER, lowering, one)));
}

// Both arrays have a type that the kernel takes. If `wide`, that is wide_distance, which gives u64.
static Array *search(Call *call, Array *queries, Array *samples, dim_t count, af_match_type measure,
                     bool wide, Array **positions) {
    queries = contiguous(call, queries);
    *positions = array_failed();
    if (call->error) return array_failed();
    af_dtype type = samples->type, result = wide ? u64 : type;
    dim_t features = samples->dims.n[0], total = samples->dims.n[1], asked = queries->dims.n[1];
    dim_t block = backend_tuning.strip_bytes ? backend_tuning.strip_bytes / type_size(type) : total;
    dim_t blocks = DIVIDE_UP(total, block);
    samples = extended(call, samples, 0, blocks * block - total);
    samples = transpose(call, reshape(call, samples, shape_of(features, block, blocks, 1)));
    DistanceParameters parameters = {total, features, block,
                                     measure == AF_SAD   ? DISTANCE_ABSOLUTE
                                     : measure == AF_SSD ? DISTANCE_SQUARED
                                                         : DISTANCE_HAMMING};
    WideDistanceParameters wide_parameters = {total, features, block, measure == AF_SSD};

    Array *nearest = array_allocate(call, result, shape_of(count, asked, 1, 1));
    *positions = array_allocate(call, u32, nearest->dims);
    dim_t batch = MAXIMUM(backend_tuning.held_distances / total, 1);
    for (dim_t first = 0; first < asked && !call->error; first += batch) {
        int mark = call_mark(call);
        dim_t some = MINIMUM(batch, asked - first);
        Array *distances = array_allocate(call, result, shape_of(total, some, 1, 1)), *found;
        Array *these = slice(call, queries, 1, first, some, 1);
        Launch launch = launch_of(wide ? &kernel_wide_distance : &kernel_distance, type,
                                  distances->dims, wide ? 4 * features : features / 4 + 1);
        if (wide) LAUNCH(call, launch, wide_parameters, distances, samples, these);
        else LAUNCH(call, launch, parameters, distances, samples, these);
        distances = sort_first(call, distances, 0, count, true, &found);
        write_into(call, slice(call, nearest, 1, first, some, 1), distances);
        if (!call->error) write_into(call, slice(call, *positions, 1, first, some, 1), found);
        call_unwind(call, mark);
    }
    return nearest;
}

static Array *saturated(Call *call, Array *totals, af_dtype type) {
    Array *most =
        expression_constant(call, u64, shape_column(1),
                            scalar_from_unsigned(u64, UINT64_MAX >> (64 - type_digits(type) +
                                                                     type_is(type, KIND_SIGNED))));
    Array *far = expression_constant(call, u64, most->dims, scalar_from_unsigned(u64, FAR_AWAY));
    return cast(call,
                choose(call, binary(call, OP_LESS, totals, far),
                       binary(call, OP_LESSER, totals, most), most),
                type);
}

Array *nearest_distances(Call *call, Array *queries, Array *samples, dim_t count,
                         af_match_type measure, Array **positions) {
    if (measure == AF_SHD) {
        return search(call, as_words(call, queries), as_words(call, samples), count, measure, false,
                      positions);
    }
    af_dtype type = type_summed(samples->type), working = type;
    Array *factor = NULL;
    bool wide = false;
    if (type_is(samples->type, KIND_INTEGER)) {
        wide = !totals_fit(call, queries, samples, measure);
        // A double holds all totals of 32 bits exactly, and its conversion saturates.
        if (wide && type_size(type) == 4 && backend_tuning.fast_double) working = f64, wide = false;
    } else if (samples->type == type) {
        factor = moderating_factor(call, queries, samples);
        queries = multiply(call, queries, factor);
        samples = multiply(call, samples, factor);
    }
    Array *nearest = search(call, cast(call, queries, working), cast(call, samples, working), count,
                            measure, wide, positions);
    if (factor) nearest = divide(call, nearest, factor);
    if (factor && measure == AF_SSD) nearest = divide(call, nearest, factor);
    return evaluate(call, wide ? saturated(call, nearest, type) : cast(call, nearest, type));
}
