// Dilation and erosion.
#include "backend/kernels/morph.kernel.h"
#include "ops/image/filters.h"
#include "ops/image/strips.h"

// A pass with more taps spends longer in the cache than another pass would in memory.
enum { PASS_TAPS = 8 };

typedef int64_t Tap[3];

static Array *working_form(Call *call, Array *a) {
    return with_unit_stride(call, cast(call, a, ordering_type(a->type)));
}

// A window without a pixel gives the working type's extreme, which must become that of `type`.
static Array *in_type(Call *call, Array *a, af_dtype type) {
    if (a->type == s64 && type != s64) {
        a = binary(call, OP_GREATER, a, integer(call, type == s32 ? INT32_MIN : 0));
        a = binary(call, OP_LESSER, a, integer(call, type == s32 ? INT32_MAX : UINT32_MAX));
    }
    return cast(call, a, type);
}

static Array *morph_pass(Call *call, Array *a, Shape dims, Tap *taps, dim_t count, bool greatest) {
    Array *out = array_allocate(call, a->type, dims);
    MorphParameters parameters = {frame_of(a), dims, count, .greatest = greatest};
    for (dim_t k = 0; k < count; k++) {
        parameters.top = MINIMUM(parameters.top, taps[k][0]);
        parameters.bottom = MAXIMUM(parameters.bottom, taps[k][0]);
    }
    LAUNCH(call, launch_strips(&kernel_morph, a->type, dims, MORPH_STRIP, count / 4 + 1),
           parameters, out, a, upload(call, s64, shape_column(3 * count), taps));
    return out;
}

// Each pass combines the windows of the one before into longer ones. Until the last, the array is
// longer than the image, to hold the windows that start before it.
static Array *morph_line(Call *call, Array *a, int dim, dim_t length, bool greatest) {
    dim_t extent = a->dims.n[dim], before = MINIMUM(length / 2, extent - 1);
    length = before + 1 + MINIMUM((length - 1) / 2, extent - 1);
    int mark = call_mark(call);
    for (dim_t covered = 1; covered < length && !call->error; before = 0) {
        dim_t next = MINIMUM(covered * PASS_TAPS, length), count = DIVIDE_UP(next, covered);
        Tap taps[PASS_TAPS] = {{0}};
        for (dim_t k = 0; k < count; k++)
            taps[k][dim] = MINIMUM(k * covered, next - covered) - before;
        a = morph_pass(call, a, shape_with(a->dims, dim, extent + length - next), taps, count,
                       greatest);
        array_unwind(call, mark, &a, 1);
        covered = next;
    }
    return a;
}

Array *morph_box(Call *call, Array *a, Shape box, bool greatest) {
    if (!array_elements(a)) return a;
    Array *result = working_form(call, a);
    int mark = call_mark(call);
    for (int dim = 2; dim >= 0; dim--) {
        result = morph_line(call, result, dim, box.n[dim], greatest);
        array_unwind(call, mark, &result, 1);
    }
    return in_type(call, result, a->type);
}

Array *morph(Call *call, Array *a, Array *mask, bool greatest) {
    Shape box = mask->dims;
    dim_t elements = shape_elements(box), count = 0;
    const char *values = download_scratch(call, mask);
    Tap *taps = call_scratch(call, (size_t)elements * sizeof(Tap));
    if (call->error) return array_failed();
    for (dim_t i = 0; i < elements; i++) {
        Scalar value = scalar_load(mask->type, values + i * type_size(mask->type));
        if (!(scalar_to_complex(mask->type, value).real > 0)) continue;
        for (int d = 0; d < 3; d++)
            taps[count][d] = i / shape_below(box, d) % box.n[d] - box.n[d] / 2;
        count++;
    }
    if (count == elements && count > PASS_TAPS + 1) return morph_box(call, a, box, greatest);
    return in_type(call, morph_pass(call, working_form(call, a), a->dims, taps, count, greatest),
                   a->type);
}
