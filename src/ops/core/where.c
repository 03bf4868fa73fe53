// Finding the non-zero elements: count them by blocks, scan the counts, then write each block's.
#include "backend/interface/overrides.h"
#include "backend/kernels/index/block_counts.kernel.h"
#include "backend/kernels/index/where.kernel.h"
#include "ops/core/elementwise.h"
#include "ops/core/index.h"
#include "ops/core/launch.h"
#include "ops/core/layout.h"
#include "ops/core/scan.h"

Array *where(Call *call, Array *a) {
    CHECK(call, array_elements(a) <= UINT32_MAX, AF_ERR_SIZE,
          "an array of %s has more positions than a u32 can hold", shape_phrase(a->dims).text);
    if (!array_elements(a)) return array_allocate(call, u32, shape_column(0));
    dim_t block = backend_tuning.where_block;
    Shape blocks = shape_column(DIVIDE_UP(array_elements(a), block));
    Array *flags = contiguous(call, truth(call, a)), *positions;
    if (OVERRIDDEN(call, where, &positions, flags)) return positions;
    Array *counts = array_allocate(call, u32, blocks);
    BlockCountsParameters counting = {array_elements(a), block};
    LAUNCH(call, launch_of(&kernel_block_counts, u8, blocks, block / 8), counting, counts, flags);
    Array *ends = scan(call, REDUCE_SUM, counts, 0, true);
    dim_t total = first_element(call, slice(call, ends, 0, blocks.n[0] - 1, 1, 1)).u32;
    positions = array_allocate(call, u32, shape_column(total));
    WhereParameters writing = {array_elements(a), block};
    LAUNCH(call, launch_of(&kernel_where, u8, blocks, block), writing, positions, flags, ends);
    return positions;
}
