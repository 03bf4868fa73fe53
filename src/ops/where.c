// Finding the non-zero elements: count them by blocks, sum the counts, then write each block's.
#include "backend/kernels/block_counts.kernel.h"
#include "backend/kernels/block_offsets.kernel.h"
#include "backend/kernels/where.kernel.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/launch.h"
#include "ops/layout.h"

// A processor wants long runs, a GPU many threads.
static dim_t block_length(void) { return backend_id == AF_BACKEND_CPU ? 4096 : 64; }

static Array *block_counts(Call *call, Array *counts) {
    BlockCountsParameters parameters = {array_elements(counts), block_length()};
    Array *sums =
        array_allocate(call, u32, shape_column(DIVIDE_UP(parameters.length, parameters.block)));
    LAUNCH(call,
           launch_of(&kernel_block_counts, type_mover(counts->type), sums->dims, parameters.block),
           parameters, sums, counts);
    return sums;
}

// The sum of the counts before each, and in *total that of all.
static Array *offsets_of(Call *call, Array *counts, dim_t *total) {
    if (array_elements(counts) <= 1) {
        *total = first_element(call, counts).u32;
        return upload(call, u32, counts->dims, &(uint32_t){0});
    }
    Array *before = offsets_of(call, block_counts(call, counts), total);
    Array *offsets = array_allocate(call, u32, counts->dims);
    BlockOffsetsParameters parameters = {array_elements(counts), block_length()};
    LAUNCH(call, launch_of(&kernel_block_offsets, u32, before->dims, parameters.block), parameters,
           offsets, counts, before);
    return offsets;
}

Array *where(Call *call, Array *a) {
    CHECK(call, array_elements(a) <= UINT32_MAX, AF_ERR_SIZE,
          "an array of %s has more positions than a u32 can hold", shape_phrase(a->dims).text);
    if (!array_elements(a)) return array_allocate(call, u32, shape_column(0));
    Array *flags = contiguous(call, truth(call, a));
    Array *counts = block_counts(call, flags);
    dim_t total = 0;
    Array *offsets = offsets_of(call, counts, &total);
    Array *positions = array_allocate(call, u32, shape_column(total));
    WhereParameters parameters = {block_length()};
    LAUNCH(call, launch_of(&kernel_where, u8, counts->dims, parameters.block), parameters,
           positions, flags, counts, offsets);
    return positions;
}
