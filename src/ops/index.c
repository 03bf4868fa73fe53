// Gathering and scattering.
#include "ops/index.h"

#include "backend/kernels/gather.kernel.h"
#include "ops/elementwise.h"
#include "ops/launch.h"
#include "ops/layout.h"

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

static void move_listed(Call *call, Array *plain, Array *picked, const Picks *picks, bool scatter) {
    GatherParameters parameters = {plain->layout.strides, picked->layout.strides,
                                   .scatter = scatter};
    Launch launch = launch_of(&kernel_gather, type_mover(plain->type), picks_shape(picks), 2);
    if (call->error || !shape_elements(launch.range)) return;
    Array *lists[AF_MAX_DIMS] = {NULL};
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        if (plain->dims.n[d] == 1) parameters.plain_strides.n[d] = 0;
        if (!picks->along[d].list) continue;
        CHECK(call, picked->dims.n[d], AF_ERR_SIZE,
              "dimension %d is empty, so it has no positions to pick", d);
        Array *list = cast(call, picks->along[d].list, s64);
        lists[d] = binary(call, OP_MIRROR, list, integer(call, picked->dims.n[d]));
        parameters.listed[d] = true;
        // Writes that may meet stay in order, on one thread.
        if (scatter) launch.grain = shape_below(launch.range, d + 1);
    }
    if (backend_id == AF_BACKEND_CPU && !scatter && !lists[0] && picked->layout.strides.n[0] == 1 &&
        launch.range.n[0] >= 32) {
        launch.cost = parameters.run = launch.range.n[0];
        launch.range.n[0] = 1;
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

Array *take(Call *call, Array *a, int dim, Array *list) {
    Picks picks = picks_all(a->dims);
    picks.along[dim].list = list;
    return gather(call, a, &picks);
}
