// Evaluating programs, on all threads.
#include "backend/cpu/expression/interpreter.h"
#include "backend/cpu/expression/peeling.h"
#include "backend/cpu/scratch.h"
#include "backend/cpu/simd/moves.h"
#include "backend/cpu/walk.h"
#include "backend/host/pool.h"

typedef struct {
    Plan plan;
    bool streaming;
    Shape panels; // how many there are along each dimension, where the plan has them
} Evaluation;

static void store_range(const Evaluation *evaluation, Machine *machine, dim_t begin, dim_t end) {
    while (begin < end) begin += machine_store(machine, begin, end, evaluation->streaming);
}

// Consecutive panels follow the inputs that are turned, which the hardware then fetches ahead.
static void store_panel(const Evaluation *evaluation, Machine *machine, dim_t panel) {
    const Plan *plan = &evaluation->plan;
    Shape dims = plan->program->dims;
    Shape at = shape_swapped(walk_locate(shape_swapped(evaluation->panels, 0, 1), panel), 0, 1);
    at.n[0] *= plan->tile;
    at.n[1] *= plan->panel_rows;
    dim_t position = layout_offset(&(Layout){.strides = shape_strides(dims)}, at);
    dim_t width = MINIMUM(plan->tile, dims.n[0] - at.n[0]);
    for (dim_t y = MINIMUM(plan->panel_rows, dims.n[1] - at.n[1]); y > 0;
         y--, position += dims.n[0])
        store_range(evaluation, machine, position, position + width);
}

// The range counts panels where the plan has them, and elements otherwise.
static void evaluate_in(const Evaluation *evaluation, char *arena, dim_t begin, dim_t end) {
    Machine machine;
    machine_start(&machine, &evaluation->plan, arena);
    if (!evaluation->plan.panel_rows) store_range(evaluation, &machine, begin, end);
    else
        for (; begin < end; begin++) store_panel(evaluation, &machine, begin);
    if (evaluation->streaming) ISA_CHOSEN(Moves, moves)->fence();
}

static void evaluate_range(void *context, dim_t begin, dim_t end) {
    alignas(64) char arena[ARENA_BYTES];
    evaluate_in(context, arena, begin, end);
}

static void evaluate_long_tile(const void *context, dim_t tile, void *scratch) {
    const Evaluation *evaluation = context;
    dim_t length = evaluation->plan.tile, elements = shape_elements(evaluation->plan.program->dims);
    evaluate_in(evaluation, scratch, tile * length, MINIMUM(tile * length + length, elements));
}

static void evaluate_whole(Call *call, const Program *program) {
    Evaluation evaluation;
    Plan *plan = &evaluation.plan;
    plan_make(plan, program, PLAN_STORE, NULL);
    Shape dims = program->dims;
    dim_t elements = shape_elements(dims), tile = plan->tile, bytes = 0;
    dim_t cost = DIVIDE_UP(program->length, 3);
    for (int r = 0; r < program->result_count; r++)
        bytes += elements * type_size(program_result_type(program, r));
    evaluation.streaming = bytes >= STREAM_BYTES && !plan->overwrites;
    if (plan->arena_bytes > ARENA_BYTES) {
        parallel_with_scratch(call, DIVIDE_UP(elements, tile), cost * tile, plan->arena_bytes,
                              evaluate_long_tile, &evaluation);
    } else if (plan->panel_rows) {
        evaluation.panels = shape_of(DIVIDE_UP(dims.n[0], tile),
                                     DIVIDE_UP(dims.n[1], plan->panel_rows), dims.n[2], dims.n[3]);
        parallel_for(shape_elements(evaluation.panels), grain_for(cost * tile * plan->panel_rows),
                     evaluate_range, &evaluation);
    } else {
        dim_t grain = elements <= tile ? tile : ROUND_UP(grain_for(cost), tile);
        parallel_for(elements, grain, evaluate_range, &evaluation);
    }
    plan_end(plan);
}

void backend_evaluate(Call *call, const Program *program) {
    dim_t cuts[PEELED_PARTS + 1];
    if (!peeling_find_cuts(program, cuts)) {
        evaluate_whole(call, program);
        return;
    }
    // The middle goes first, and leaves the ends in the cache.
    for (int i = 1; i <= PEELED_PARTS; i++) {
        const dim_t *cut = &cuts[i % PEELED_PARTS];
        if (cut[0] == cut[1]) continue;
        Program part;
        peeling_take(&part, program, cut[0], cut[1]);
        evaluate_whole(call, &part);
    }
}
