// Gathering and scattering.
#include "ops/core/index.h"

#include <stdlib.h>

#include "backend/kernels/index/gather.kernel.h"
#include "ops/core/elementwise.h"
#include "ops/core/launch.h"
#include "ops/core/layout.h"

Picks picks_all(Shape dims) {
    Picks picks;
    for (int d = 0; d < AF_MAX_DIMS; d++) picks.along[d] = (Pick){NULL, 0, dims.n[d], 1};
    return picks;
}

Shape picks_shape(const Picks *picks) {
    Shape dims;
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        const Pick *pick = &picks->along[d];
        dims.n[d] = pick->list ? array_elements(pick->list) : pick->count;
    }
    return dims;
}

// The view that the sequences pick, with the listed dimensions left whole.
static Array *apply_sequences(Call *call, Array *a, const Picks *picks, bool *has_list) {
    a = evaluate(call, a);
    Shape dims = a->dims, strides = a->layout.strides;
    dim_t offset = 0;
    *has_list = false;
    for (int d = 0; d < AF_MAX_DIMS && !call->error; d++) {
        const Pick *pick = &picks->along[d];
        *has_list = *has_list || pick->list;
        if (pick->list) continue;
        dims.n[d] = pick->count;
        offset += pick->begin * strides.n[d];
        if (pick->count > 1) strides.n[d] *= pick->step;
    }
    return view(call, a, dims, offset, strides);
}

Array *stored_list(Call *call, Array *list, const Array *a, int dim) {
    CHECK(call, a->dims.n[dim], AF_ERR_SIZE,
          "dimension %d is empty, so it has no positions to pick", dim);
    bool narrow = type_size(list->type) <= 4 && a->dims.n[dim] <= INT32_MAX;
    return contiguous(call, cast(call, list, list->type == u32 ? u32 : narrow ? s32 : s64));
}

static void move_listed(Call *call, Array *plain, Array *picked, const Picks *picks, bool scatter) {
    Shape dims = picks_shape(picks);
    if (call->error || !shape_elements(dims)) return;
    GatherParameters parameters = {.scatter = scatter};
    Launch launch = launch_of(&kernel_gather, type_mover(plain->type), shape_column(1), 0);
    Array *lists[AF_MAX_DIMS] = {NULL};
    // Dimensions of one element and no list are left out, so that a row has runs as a column does.
    for (int d = 0, kept = 0; d < AF_MAX_DIMS; d++) {
        Array *list = picks->along[d].list;
        if (!list && dims.n[d] == 1) continue;
        launch.range.n[kept] = dims.n[d];
        parameters.plain_strides.n[kept] = plain->dims.n[d] == 1 ? 0 : plain->layout.strides.n[d];
        parameters.picked_strides.n[kept] = picked->layout.strides.n[d];
        parameters.extents.n[kept] = picked->dims.n[d];
        if (list) {
            lists[kept] = stored_list(call, list, picked, d);
            af_dtype type = lists[kept]->type;
            parameters.lists[kept] = type == u32 ? LIST_U32 : type == s32 ? LIST_S32 : LIST_S64;
        }
        kept++;
    }
    parameters.dims = launch.range;
    launch.cost = lists[0] ? 4 : 1;
    // Writes that may meet stay in order, on one thread.
    for (int d = 0; d < AF_MAX_DIMS && scatter; d++) {
        if (lists[d]) launch.grain = shape_below(launch.range, d + 1);
    }
    LAUNCH(call, launch, parameters, plain, picked, lists[0], lists[1], lists[2], lists[3]);
}

Array *gather(Call *call, Array *a, const Picks *picks) {
    bool has_list;
    a = apply_sequences(call, a, picks, &has_list);
    if (!has_list) return a;
    Array *result = array_allocate(call, a->type, picks_shape(picks));
    move_listed(call, result, a, picks, false);
    return call->error ? array_failed() : result;
}

void scatter(Call *call, Array *destination, const Picks *picks, Array *source) {
    bool has_list;
    destination = apply_sequences(call, destination, picks, &has_list);
    if (!has_list) {
        write_into(call, destination, source);
        return;
    }
    if (array_operation(source) == OP_CONSTANT) {
        source = expression_constant(call, source->type, shape_column(1), source->value);
    }
    move_listed(call, evaluate(call, cast(call, source, destination->type)), destination, picks,
                true);
}

bool overlaps_itself(const Array *a) {
    if (is_contiguous(a)) return false;
    const dim_t *strides = a->layout.strides.n;
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        dim_t step = llabs(strides[d]), reach = 0; // of the dimensions with no longer steps
        for (int e = 0; e < AF_MAX_DIMS; e++) {
            if (e != d && llabs(strides[e]) <= step)
                reach += (a->dims.n[e] - 1) * llabs(strides[e]);
        }
        if (a->dims.n[d] > 1 && step <= reach) return true;
    }
    return false;
}

// The linear positions that are picked from an array of `dims`.
static Array *picked_positions(Call *call, Shape dims, const Picks *picks) {
    Shape picked = picks_shape(picks), strides = shape_strides(dims), steps = {{0}};
    dim_t first = 0;
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        if (picks->along[d].list)
            return gather(call, expression_position(call, dims, strides), picks);
        first += picks->along[d].begin * strides.n[d];
        steps.n[d] = picks->along[d].step * strides.n[d];
    }
    return add(call, expression_position(call, picked, steps), integer(call, first));
}

void scatter_anywhere(Call *call, Array *destination, const Picks *picks, bool flat,
                      Array *source) {
    if (call->error) return;
    if (flat ? is_contiguous(destination) : !overlaps_itself(destination)) {
        scatter(call, flat ? flatten(call, destination) : destination, picks, source);
        return;
    }
    Shape dims = destination->dims, strides = destination->layout.strides;
    Array *positions =
        picked_positions(call, flat ? shape_column(shape_elements(dims)) : dims, picks);
    Array *places = integer(call, destination->layout.offset);
    dim_t last = destination->layout.offset;
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        if (dims.n[d] == 1) continue;
        Array *line = binary(call, OP_DIVIDE, positions, integer(call, shape_below(dims, d)));
        Array *at = binary(call, OP_MODULO, line, integer(call, dims.n[d]));
        places = add(call, places, multiply(call, at, integer(call, strides.n[d])));
        last += MAXIMUM(strides.n[d], 0) * (dims.n[d] - 1);
    }
    if (array_elements(source) > 1) source = broadcast(call, source, positions->dims);
    Shape whole = shape_column(last + 1);
    Picks listed = picks_all(whole);
    listed.along[0].list = places;
    scatter(call, view(call, destination, whole, -destination->layout.offset, shape_strides(whole)),
            &listed, flatten(call, source));
}

Array *copy_around(Call *call, Array *a, const Picks *picks) {
    enum { LEAST_SAVING = 1 << 16 }; // elements, to be worth up to eight copies in place of one
    dim_t picked = shape_elements(picks_shape(picks));
    bool is_block = array_is_stored(a) && picked >= MAXIMUM(array_elements(a) / 2, LEAST_SAVING);
    for (int d = 0; d < AF_MAX_DIMS; d++)
        is_block = is_block && !picks->along[d].list && picks->along[d].step == 1;
    if (!is_block) return copy(call, a);
    Array *result = array_allocate(call, a->type, a->dims);
    int mark = call_mark(call);
    Picks rest = picks_all(a->dims);
    for (int d = AF_MAX_DIMS - 1; d >= 0; d--) {
        Pick block = picks->along[d];
        dim_t end = block.begin + block.count;
        const Pick sides[] = {{NULL, 0, block.begin, 1}, {NULL, end, a->dims.n[d] - end, 1}};
        for (int side = 0; side < 2; side++) {
            rest.along[d] = sides[side];
            scatter(call, result, &rest, gather(call, a, &rest));
        }
        rest.along[d] = block;
    }
    call_unwind(call, mark);
    return call->error ? array_failed() : result;
}

Array *take(Call *call, Array *a, int dim, Array *list) {
    Picks picks = picks_all(a->dims);
    picks.along[dim].list = list;
    return gather(call, a, &picks);
}
