// The plain sort, by merges that drop what cannot be among the wanted elements, and the plain radix
// selection.
#include "backend/interface/sort.h"

#include "backend/common/expression/expression.h"
#include "backend/gpu/faster.h"
#include "backend/gpu/kernels/merge.kernel.h"
#include "backend/gpu/kernels/select.kernel.h"

// Both kernels take four buffers, any of which may be null.
static void launch(Call *call, const Kernel *kernel, const Sort *sort, Shape range,
                   const void *parameters, size_t parameter_bytes, Array *const arrays[4]) {
    Launch launch = {.kernel = kernel,
                     .type = type_size(sort->in->type) == 4 ? s32 : s64,
                     .range = range,
                     .parameters = parameters,
                     .parameter_bytes = parameter_bytes,
                     .buffer_count = 4};
    for (int i = 0; i < launch.buffer_count; i++) {
        if (!arrays[i]) continue;
        launch.buffers[i].buffer = arrays[i]->layout.buffer;
        launch.buffers[i].offset = (size_t)(arrays[i]->layout.offset * type_size(arrays[i]->type));
    }
    if (!call->error) backend_launch(call, &launch);
}

static void merge_sort(Call *call, const Sort *sort) {
    MergeParameters pass = {sort->order, {sort->length, 0}};
    Array *from[2] = {sort->in, NULL};
    for (int mark = call_mark(call); !call->error; pass.from = pass.to) {
        dim_t span = pass.from.run ? 2 * pass.from.run : FIRST_RUN;
        dim_t runs = DIVIDE_UP(pass.from.length, span), run = MINIMUM(span, sort->count);
        dim_t last = MINIMUM(pass.from.length - (runs - 1) * span, run);
        pass.to = (Runs){(runs - 1) * run + last, run};
        Array *to[2] = {sort->values, sort->positions};
        for (int i = 0; i < 2 && runs > 1 && to[i]; i++) {
            to[i] = array_allocate(call, to[i]->type, shape_column(pass.to.length * sort->lines));
        }
        dim_t points = pass.from.run ? DIVIDE_UP(run, MERGE_SHARE) : MINIMUM(span, sort->length);
        launch(call, &kernel_merge, sort, shape_of(points, runs, sort->lines, 1), &pass,
               sizeof pass, (Array *const[]){to[0], to[1], from[0], from[1]});
        if (runs == 1) return;
        from[0] = to[0];
        from[1] = to[1];
        array_unwind(call, mark, from, sort->positions ? 2 : 1);
    }
}

static void radix_select(Call *call, const Sort *sort) {
    SelectParameters pass = {sort->order, sort->length, DIVIDE_UP(sort->length, SELECT_SHARE),
                             sort->first, sort->count};
    dim_t bins = DIGITS * sort->count * sort->lines;
    Array *passed = array_allocate(call, s64, sort->values->dims);
    Array *counts = array_allocate(call, u32, shape_of(pass.threads, bins, 1, 1));
    Array *sums = pass.threads > 1 ? array_allocate(call, u32, shape_column(bins)) : counts;
    for (pass.shift = 8 * type_size(sort->in->type) - DIGIT_BITS; pass.shift >= 0 && !call->error;
         pass.shift -= DIGIT_BITS) {
        pass.counting = true;
        launch(call, &kernel_select, sort, shape_of(pass.threads, sort->count, sort->lines, 1),
               &pass, sizeof pass, (Array *const[]){sort->values, passed, counts, sort->in});
        if (pass.threads > 1)
            evaluate_reduction(call, counts, 0, (Reduced){REDUCE_SUM, sums->layout.buffer, NULL});
        pass.counting = false;
        launch(call, &kernel_select, sort, shape_of(1, sort->count, sort->lines, 1), &pass,
               sizeof pass, (Array *const[]){sort->values, passed, sums, sort->in});
    }
}

void backend_sort(Call *call, const Sort *sort) {
    if (sort_in_groups(call, sort)) return;
    if (sort->first) radix_select(call, sort);
    else merge_sort(call, sort);
}
