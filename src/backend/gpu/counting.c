// Histograms, and the positions of set flags.
#include "backend/gpu/faster.h"
#include "backend/gpu/kernels/count_bins.h"
#include "backend/gpu/kernels/list_flags.h"
#include "backend/interface/scan.h"

bool count_bins(Call *call, Array **out, Array *in, const HistogramParameters *plain) {
    enum { BANKS = 32, PIXELS_PER_WORD = 4 };
    dim_t pixels = in->dims.n[0], images = shape_above(in->dims, 1), bins = plain->bins;
    // A group for each of many tiny images would be mostly idle.
    if (!can_cooperate(call) || in->dims.n[1] > 1 || MAXIMUM(pixels, bins) < FULL_GROUP / 4)
        return false;
    dim_t part = part_length(pixels, images, (dim_t)BIN_SHARE * FULL_GROUP), copies = 1;
    dim_t words = MINIMUM(MINIMUM(part, pixels) / PIXELS_PER_WORD, BIN_WORDS);
    while (copies < BANKS && 2 * copies * bins <= words) copies *= 2;
    CountBinsParameters p = {*plain, part, copies};
    p.plain.shares = DIVIDE_UP(pixels, part);
    *out = cleared(call, u32, shape_with(in->dims, 0, bins));
    LAUNCH_GROUPS(call, "count_bins.h", in->type, bins <= BIN_WORDS ? ALL_BINS : CACHED_BINS,
                  images * p.plain.shares, p, operand_of(*out), operand_of(in));
    return true;
}

bool list_flags(Call *call, Array **out, Array *flags) {
    if (!can_cooperate(call)) return false;
    ListFlagsParameters p = {array_elements(flags),
                             part_length(array_elements(flags), 1, FLAG_TILE)};
    dim_t groups = DIVIDE_UP(p.length, p.part);
    Array *counts = array_allocate(call, u32, shape_column(groups));
    Array *ends = groups > 1 ? array_allocate(call, u32, counts->dims) : counts;
    LAUNCH_GROUPS(call, "list_flags.h", u8, COUNT_FLAGS, groups, p, operand_of(NULL),
                  operand_of(counts), operand_of(flags));
    if (groups > 1 && !call->error)
        backend_scan(call, &(Scan){REDUCE_SUM, true, 1, groups, 1, ends, counts});
    uint32_t total = 0;
    if (!call->error) {
        backend_read(call, &total, ends->layout.buffer->memory,
                     operand_of(ends).offset + (size_t)(groups - 1) * sizeof total, sizeof total);
    }
    *out = array_allocate(call, u32, shape_column(total));
    if (total) {
        LAUNCH_GROUPS(call, "list_flags.h", u8, LIST_FLAGS, groups, p, operand_of(*out),
                      operand_of(ends), operand_of(flags));
    }
    return true;
}
