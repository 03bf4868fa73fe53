// Dilation and erosion.
#include "backend/kernels/image/morph.kernel.h"
#include "ops/core/orientation.h"
#include "ops/image/filters.h"
#include "ops/image/pixels.h"

// Offsets from a pixel. In a list they ascend, like the elements of an array.
typedef int64_t Tap[3];

// Neighbours in a list that share a line, and are within the kernel's reach of each other.
typedef struct {
    Tap *taps;
    dim_t count; // 0 once it has joined a group
} Segment;

static Array *working_form(Call *call, Array *a) {
    return with_unit_stride(call, cast(call, a, ordering_type(a->type)));
}

// A window without a pixel gives the working type's extreme, which must become that of `type`.
static Array *in_type(Call *call, Array *a, af_dtype type) {
    if (type == s8 || type == u32) {
        a = binary(call, OP_GREATER, a, number(call, a, type == s8 ? INT8_MIN : 0));
        a = binary(call, OP_LESSER, a, number(call, a, type == s8 ? INT8_MAX : UINT32_MAX * 1.0));
    }
    return cast(call, a, type);
}

static bool same_rows(Segment a, Segment b) {
    if (a.count != b.count) return false;
    while (a.count && a.taps[a.count - 1][0] == b.taps[a.count - 1][0]) a.count--;
    return !a.count;
}

// Gathers the segments that have the same rows into the groups of kernels/image/morph.kernel.h.
static Array *grouped(Call *call, Tap *taps, dim_t count, dim_t *groups) {
    Segment *segments = call_scratch(call, (size_t)count * sizeof *segments), *end = segments;
    int64_t *words = call_scratch(call, (size_t)count * 5 * sizeof *words), *next = words;
    if (call->error) return array_failed();
    for (Tap *tap = taps; tap < taps + count; tap++) {
        const int64_t *start = end > segments ? *end[-1].taps : NULL;
        if (start && start[1] == (*tap)[1] && start[2] == (*tap)[2] &&
            (*tap)[0] - start[0] < MORPH_REACH) {
            end[-1].count++;
        } else {
            *end++ = (Segment){tap, 1};
        }
    }
    for (Segment *first = segments; first < end; first++) {
        Segment pattern = *first;
        if (!pattern.count) continue;
        int64_t *group = next;
        *next++ = pattern.count;
        *next++ = 0;
        for (dim_t k = 0; k < pattern.count; k++) *next++ = pattern.taps[k][0];
        for (Segment *line = first; line < end; line++) {
            if (!same_rows(pattern, *line)) continue;
            *next++ = line->taps[0][1];
            *next++ = line->taps[0][2];
            line->count = 0;
            group[1]++;
        }
        ++*groups;
    }
    return upload(call, s64, shape_column(next - words), words);
}

static Array *morph_pass(Call *call, Array *a, Shape dims, Tap *taps, dim_t count, bool greatest) {
    Array *out = array_allocate(call, a->type, dims);
    MorphParameters parameters = {frame_of(a), dims, .greatest = greatest};
    Array *groups = grouped(call, taps, count, &parameters.groups);
    LAUNCH(call, launch_of(&kernel_morph, a->type, dims, count / 16 + 1), parameters, out, a,
           groups);
    return out;
}

// Each pass combines the windows of the one before into larger ones. Until the last, the array is
// larger than the image, to hold the windows that start before it.
static Array *morph_passes(Call *call, Array *a, Shape box, Shape before, bool greatest) {
    dim_t most = backend_tuning.morph_taps;
    Shape image = a->dims, covered = shape_column(1);
    for (int mark = call_mark(call); !shape_equal(covered, box) && !call->error;) {
        Shape next = covered, counts = covered, dims = image;
        for (int d = 0; d < 3; d++) {
            next.n[d] = MINIMUM(covered.n[d] * most, box.n[d]);
            counts.n[d] = DIVIDE_UP(next.n[d], covered.n[d]);
            dims.n[d] += box.n[d] - next.n[d];
        }
        dim_t count = shape_elements(counts);
        Tap *taps = call_scratch(call, (size_t)count * sizeof(Tap));
        for (dim_t i = 0; taps && i < count; i++) {
            for (int d = 0; d < 3; d++) {
                dim_t k = i / shape_below(counts, d) % counts.n[d];
                taps[i][d] = MINIMUM(k * covered.n[d], next.n[d] - covered.n[d]) - before.n[d];
            }
        }
        a = morph_pass(call, a, dims, taps, count, greatest);
        array_unwind(call, mark, &a, 1);
        covered = next;
        before = shape_of(0, 0, 0, 0);
    }
    return a;
}

Array *morph_box(Call *call, Array *a, Shape box, bool greatest) {
    if (!array_elements(a)) return a;
    if (has_short_columns(a))
        return transpose(call,
                         morph_box(call, transpose(call, a), shape_swapped(box, 0, 1), greatest));
    Shape before = box;
    double growth = 1;
    for (int d = 0; d < 3; d++) {
        dim_t extent = a->dims.n[d];
        before.n[d] = MINIMUM(box.n[d] / 2, extent - 1);
        box.n[d] = before.n[d] + 1 + MINIMUM((box.n[d] - 1) / 2, extent - 1);
        growth *= (double)(extent + box.n[d] - 1) / (double)extent;
    }
    Array *result = working_form(call, a);
    if (growth <= 2)
        return in_type(call, morph_passes(call, result, box, before, greatest), a->type);
    // One side at a time, so that the array grows along only that one.
    for (int mark = call_mark(call), d = 0; d < 3; d++) {
        result = morph_passes(call, result, shape_with(shape_column(1), d, box.n[d]),
                              shape_with(shape_of(0, 0, 0, 0), d, before.n[d]), greatest);
        array_unwind(call, mark, &result, 1);
    }
    return in_type(call, result, a->type);
}

Array *morph(Call *call, Array *a, Array *mask, bool greatest) {
    if (has_short_columns(a))
        return transpose(call, morph(call, transpose(call, a), transpose(call, mask), greatest));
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
    if (count == elements) return morph_box(call, a, box, greatest);
    return in_type(call, morph_pass(call, working_form(call, a), a->dims, taps, count, greatest),
                   a->type);
}
