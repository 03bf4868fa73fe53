// Indexing and assignment.
#include "ops/core/index.h"

#include <math.h>

#include "api/c/eviction.h"
#include "api/c/positions.h"
#include "api/c/results.h"
#include "api/c/superseded.h"
#include "backend/common/diagnostics/profile.h"
#include "backend/common/expression/deferred.h"
#include "backend/common/memory/pointers.h"
#include "ops/core/layout.h"
#include "ops/core/scatter_reduce.h"

// From an empty array, a sequence that does not fit picks nothing, unless it is one position and
// indices are checked.
static Pick sequence_pick(Call *call, af_seq seq, int dim, Shape dims) {
    dim_t extent = dims.n[dim];
    Pick nothing = {NULL, 0, 0, 1};
    if (seq.step == 0 && seq.begin == 1 && seq.end == 1) return (Pick){NULL, 0, extent, 1};
    bool lenient = !shape_elements(dims) && !(seq.begin == seq.end && indices_are_checked());
    if (!extent && lenient) return nothing;
    double begin = trunc(seq.begin < 0 ? seq.begin + (double)extent : seq.begin);
    double end = trunc(seq.end < 0 ? seq.end + (double)extent : seq.end);
    double step = begin == end ? 1 : seq.step, steps = floor((end - begin) / step);
    double last = begin + steps * step;
    bool leads = step == trunc(step) && step != 0 && steps >= 0 && (end - begin) * step >= 0;
    bool inside = MINIMUM(begin, last) >= 0 && MAXIMUM(begin, last) < (double)extent;
    if (!(leads && inside) && lenient) return nothing;
    CHECK(call, leads, AF_ERR_ARG, "along dimension %d, a step of %g does not lead from %g to %g",
          dim, seq.step, seq.begin, seq.end);
    if (!REQUIRE(
            call, inside, AF_ERR_SIZE,
            "along dimension %d, the sequence from %g to %g leaves the array, which has %lld there",
            dim, seq.begin, seq.end, extent)) {
        return nothing;
    }
    return (Pick){NULL, (dim_t)begin, (dim_t)steps + 1, steps > 0 ? (dim_t)step : 1};
}

// The indices as either family of functions gives them. One of the two pointers is used.
typedef struct {
    dim_t count;
    const af_seq *sequences;
    const af_index_t *general;
} Indices;

// `flat` says that `dims` is that of a flattened array.
static Picks arg_picks(Call *call, Indices indices, Shape dims, bool flat) {
    Picks picks = picks_all(dims);
    CHECK(call, indices.count >= 1 && indices.count <= AF_MAX_DIMS, AF_ERR_ARG,
          "ndims is %lld; it must be 1 to 4", indices.count);
    CHECK(call, indices.sequences || indices.general, AF_ERR_ARG, "the indices are null");
    for (int d = 0; !call->error && d < indices.count; d++) {
        if (indices.sequences || indices.general[d].isSeq) {
            af_seq seq = indices.sequences ? indices.sequences[d] : indices.general[d].idx.seq;
            picks.along[d] = sequence_pick(call, seq, d, dims);
            continue;
        }
        Array *list = picks.along[d].list =
            arg_array(call, indices.general[d].idx.arr, "an index array");
        CHECK(call, type_is(list->type, KIND_INTEGER | KIND_FLOAT), AF_ERR_ARG,
              "the index array for dimension %d is %s; it must hold positions, such as af_where "
              "gives",
              d, type_name(list->type));
        check_positions(call, list, flat ? EVERY_DIM : d, dims.n[d]);
    }
    return picks;
}

// A step along dimension 0 gives a copy. A large one stays pending, as a shift does, unless the
// user knows where its elements lie.
static Array *unstepped(Call *call, Array *picked) {
    enum { FEWEST_PENDING = 1 << 15 };
    if (picked->layout.strides.n[0] == 1 || array_elements(picked) < FEWEST_PENDING ||
        array_is_exposed(picked) || pointer_was_granted(picked->layout.buffer)) {
        return with_unit_stride(call, picked);
    }
    return expression_remap(call, picked->dims, picked, INDEX_MAP_IDENTITY);
}

// A single index counts through all elements.
static af_err return_indexed(Call *call, af_array *out, af_array in, Indices indices) {
    Array *parent = arg_array(call, in, "in");
    Array *a = indices.count == 1 ? flatten(call, parent) : parent;
    Picks picks =
        arg_picks(call, indices, a->dims, indices.count == 1 && shape_rank(parent->dims) > 1);
    Array *result = unstepped(call, gather(call, a, &picks));
    if (!result->is_view || array_is_exposed(result)) return call_return(call, out, result);
    arg_pointer(call, out, "the output pointer");
    af_array handle = handle_create_view(call, &array_handles, result, in);
    if (handle) *out = handle;
    return call_end(call);
}

af_err af_index(af_array *out, af_array in, unsigned int ndims, const af_seq *index) {
    Call call = call_begin(__func__);
    return return_indexed(&call, out, in, (Indices){ndims, index, NULL});
}

// One binding passes ndims as an int, which leaves the upper half of the register undefined.
static Indices general_indices(dim_t ndims, const af_index_t *indices) {
    return (Indices){(int32_t)ndims, NULL, indices};
}

af_err af_index_gen(af_array *out, af_array in, dim_t ndims, const af_index_t *indices) {
    Call call = call_begin(__func__);
    return return_indexed(&call, out, in, general_indices(ndims, indices));
}

static bool broadcasts_to(Shape from, Shape to) {
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        if (from.n[d] != 1 && from.n[d] != to.n[d]) return false;
    }
    return true;
}

static void check_converts(Call *call, const Array *source, const char *source_name,
                           const Array *target, const char *target_name) {
    CHECK(call, type_is(target->type, KIND_COMPLEX) || !type_is(source->type, KIND_COMPLEX),
          AF_ERR_TYPE, "%s is %s, which does not convert to the %s of %s", source_name,
          type_name(source->type), type_name(target->type), target_name);
}

typedef struct {
    Picks picks;
    bool flat;    // the picks count through all elements
    bool changes; // assigning an empty array, or to nothing, changes nothing
    Array *source;
} Assignment;

static Assignment arg_assignment(Call *call, const Array *target, Indices indices, af_array rhs) {
    Array *source = arg_array(call, rhs, "rhs");
    bool flat = indices.count == 1 && shape_rank(target->dims) > 1;
    Picks picks =
        arg_picks(call, indices, flat ? shape_column(array_elements(target)) : target->dims, flat);
    check_converts(call, source, "rhs", target, "lhs");
    Shape dims = picks_shape(&picks);
    CHECK(call, shape_fits(dims), AF_ERR_SIZE, "the indices pick %s, which is too large",
          shape_phrase(dims).text);
    dim_t count = array_elements(source);
    bool changes = count && !call->error && shape_elements(dims) && array_elements(target);
    CHECK(
        call,
        !changes || broadcasts_to(source->dims, dims) ||
            (count == shape_elements(dims) && (shape_is_line(dims) || shape_is_line(source->dims))),
        AF_ERR_SIZE, "the indices pick %s, but rhs is %s, which does not broadcast to that",
        shape_phrase(dims).text, shape_phrase(source->dims).text);
    return (Assignment){picks, flat, changes && !call->error, source};
}

// Anchored memory is written even where the source or a list lies in it.
static void copy_overlaps(Call *call, Assignment *a, const Array *target) {
    a->source = apart_from(call, a->source, target);
    for (Pick *pick = a->picks.along; pick < a->picks.along + AF_MAX_DIMS; pick++) {
        if (pick->list) pick->list = apart_from(call, pick->list, target);
    }
}

static af_err assign(const char *name, af_array *out, af_array lhs, Indices indices, af_array rhs) {
    Call call = call_begin(name);
    arg_pointer(&call, out, "out");
    Array *target = arg_target(&call, lhs, "lhs");
    int mark = call_mark(&call);
    Assignment a = arg_assignment(&call, target, indices, rhs);
    bool updating = !call.error && *out == lhs;
    bool unshared = !a.changes || is_unshared(target, lhs, false);
    bool writable = (!a.flat || is_contiguous(target)) && (updating || !target->is_restored);
    // A shift is a copy to the user, even while it is pending, so it does not count as sharing.
    bool changes_lhs =
        updating || (!unshared && writable && deferred_maps_alone_hold(&call, target, 2));
    bool anchored = a.changes && is_anchored(target, lhs) &&
                    (changes_lhs || unshared || array_is_exposed(target)) &&
                    handle_twin_count(&array_handles, lhs) == 1;
    bool was_shared = !unshared && anchored;
    // Where most of the target is replaced, a new array is less work than writing in place.
    if (!unshared && !anchored &&
        shape_elements(picks_shape(&a.picks)) < array_elements(target) / 2) {
        // The source may be all that shares the target, and lets go of it once it is evaluated.
        if (array_operation(a.source) != OP_CONSTANT) evaluate(&call, a.source);
        unshared = is_unshared(target, lhs, false);
        was_shared = writable && !unshared;
    }
    if (was_shared) {
        // The source and the index arrays may be among the views that get copies.
        call_unwind(&call, mark);
        if (anchored) claim_alone(&call, target, lhs);
        else part_from_holders(&call, target, lhs);
        a = arg_assignment(&call, target, indices, rhs);
    }
    if (a.changes) {
        if (array_elements(a.source) == shape_elements(picks_shape(&a.picks)))
            a.source = reshape(&call, a.source, picks_shape(&a.picks));
        bool in_place = anchored || (writable && (unshared || is_unshared(target, lhs, false)));
        // Only where lhs shared nothing to begin with does it show the write.
        if (in_place && was_shared && !anchored && !changes_lhs) {
            supersede(&call, lhs, target, &a.picks, a.flat);
            in_place =
                is_unshared(target, lhs, false); // another thread may have taken it meanwhile
        }
        bool is_small = shape_elements(picks_shape(&a.picks)) < array_elements(target) / 2;
        PROFILE_COST(!in_place && is_small ? COPY_SHARED : CAUSE_NONE, target);
        target = in_place ? evaluate(&call, target)
                 : a.flat ? copy(&call, target)
                          : copy_around(&call, target, &a.picks);
        copy_overlaps(&call, &a, target);
    }
    // The handle comes first, so that nothing can fail after the write.
    af_array handle = updating ? NULL : handle_create(&call, &array_handles, target);
    if (a.changes) scatter_anywhere(&call, target, &a.picks, a.flat, a.source);
    if (call.error) {
        handle_destroy(&call, &array_handles, handle, "out");
        return call_end(&call);
    }
    if (changes_lhs && a.changes) handle_rebind(&array_handles, lhs, target, false);
    if (anchored) handle_set_mark(&array_handles, handle, MARK_LOCK, true);
    if (handle) *out = handle;
    return call_end(&call);
}

af_err af_assign_seq(af_array *out, af_array lhs, unsigned int ndims, const af_seq *indices,
                     af_array rhs) {
    return assign(__func__, out, lhs, (Indices){ndims, indices, NULL}, rhs);
}

af_err af_assign_gen(af_array *out, af_array lhs, dim_t ndims, const af_index_t *indices,
                     af_array rhs) {
    return assign(__func__, out, lhs, general_indices(ndims, indices), rhs);
}

af_err afx_scatter(af_array *out, af_array in, af_array indices, af_array values, int dim,
                   af_binary_op op) {
    Call call = call_begin(__func__);
    Reducer reducer = arg_operator(&call, op);
    Array *a = arg_typed(&call, in, "in", reducer <= REDUCE_PRODUCT ? KIND_ANY : KIND_REAL);
    dim = arg_dim(&call, dim, "dim");
    Array *list = arg_positions(&call, indices, "indices", a, dim);
    Array *terms = arg_array(&call, values, "values");
    check_converts(&call, terms, "values", a, "in");
    Shape dims = shape_with(a->dims, dim, array_elements(list));
    CHECK(&call, shape_fits(dims), AF_ERR_SIZE, "the indices pick %s, which is too large",
          shape_phrase(dims).text);
    if (call.error || !shape_elements(dims)) return call_return(&call, out, a);
    // A vector of values for a vector may lie either way, as in an assignment.
    if (shape_is_line(dims) && shape_is_line(terms->dims) &&
        array_elements(terms) == shape_elements(dims)) {
        terms = reshape(&call, terms, dims);
    }
    CHECK(&call, broadcasts_to(terms->dims, dims), AF_ERR_SIZE,
          "the indices pick %s, but values is %s, which does not broadcast to that",
          shape_phrase(dims).text, shape_phrase(terms->dims).text);
    return call_return(&call, out, scatter_reduce(&call, reducer, a, dim, list, terms));
}

af_err af_where(af_array *idx, af_array in) {
    Call call = call_begin(__func__);
    return call_return(&call, idx, where(&call, arg_array(&call, in, "in")));
}
