// Sorting with cooperative kernels. Lines that fit a tile are sorted in shared memory, and so are
// the pieces of a longer one where few of its elements are wanted. The rest go by radix.
#include "backend/gpu/faster.h"
#include "backend/gpu/kernels/radix.h"
#include "backend/gpu/kernels/sort_pieces.h"
#include "backend/interface/scan.h"

typedef struct {
    Array *values, *positions;
} Lines;

static af_dtype key_type(const Sort *sort) { return type_size(sort->in->type) == 4 ? s32 : s64; }

static Lines allocate_lines(Call *call, const Sort *sort, dim_t length) {
    Shape dims = shape_of(length, sort->lines, 1, 1);
    Lines lines = {array_allocate(call, sort->in->type, dims)};
    if (sort->positions) lines.positions = array_allocate(call, u32, dims);
    return lines;
}

// Each pass keeps the first elements of each piece, until a line is one piece.
static void sort_pieces(Call *call, const Sort *sort) {
    SortPiecesParameters p = {sort->order, .to_length = sort->length, .lines = sort->lines,
                              .first = (int32_t)sort->first, .count = (int32_t)sort->count};
    for (Lines from = {sort->in}, to; p.pieces != 1; from = to) {
        p.length = p.to_length;
        p.pieces = (int32_t)DIVIDE_UP(p.length, SORT_TILE);
        dim_t whole = p.pieces - 1;
        p.to_length = whole * p.count + MINIMUM(p.length - whole * SORT_TILE, p.count);
        for (p.bits = 0; 1 << p.bits < MINIMUM(p.length, SORT_TILE);) p.bits++;
        to = whole ? allocate_lines(call, sort, p.to_length)
                   : (Lines){sort->values, sort->positions};
        LAUNCH_GROUPS(call, "sort_pieces.h", key_type(sort), 0,
                      p.pieces * DIVIDE_UP(p.lines, SORT_TILE >> p.bits), p, operand_of(to.values),
                      operand_of(to.positions), operand_of(from.values),
                      operand_of(from.positions));
    }
}

static RadixParameters radix_parameters(const Sort *sort) {
    dim_t part = part_length(sort->length, sort->lines, RADIX_TILE);
    return (RadixParameters){sort->order, sort->length, sort->first,
                             sort->count, part,         (int32_t)DIVIDE_UP(sort->length, part)};
}

static void radix_sort(Call *call, const Sort *sort) {
    RadixParameters p = radix_parameters(sort);
    dim_t groups = p.parts * sort->lines;
    Array *counts = array_allocate(call, u32, shape_of(p.parts, RADIX, sort->lines, 1));
    Array *totals = p.parts > 1 ? array_allocate(call, u32, counts->dims) : counts;
    Lines from = {sort->in}, result = {sort->values, sort->positions};
    Lines turns[2] = {allocate_lines(call, sort, sort->length), result};
    if (sort->count < sort->length) turns[1] = allocate_lines(call, sort, sort->length);
    for (int pass = 0, passes = type_size(sort->in->type); pass < passes; pass++) {
        Lines to = pass + 1 < passes ? turns[pass % 2] : result;
        p.shift = pass * RADIX_BITS;
        p.count = pass + 1 < passes ? sort->length : sort->count;
        LAUNCH_GROUPS(call, "radix_sort.h", key_type(sort), COUNT_DIGITS, groups, p,
                      operand_of(NULL), operand_of(NULL), operand_of(from.values), operand_of(NULL),
                      operand_of(counts));
        Scan scan = {REDUCE_SUM, true, 1, p.parts, RADIX * sort->lines, totals, counts};
        if (p.parts > 1 && !call->error) backend_scan(call, &scan);
        LAUNCH_GROUPS(call, "radix_sort.h", key_type(sort), to.positions ? MOVE_PAIRS : MOVE_KEYS,
                      groups, p, operand_of(to.values), operand_of(to.positions),
                      operand_of(from.values), operand_of(from.positions), operand_of(totals));
        from = to;
    }
}

static void radix_select(Call *call, const Sort *sort) {
    RadixParameters p = radix_parameters(sort);
    Array *passed = array_allocate(call, u32, sort->values->dims);
    Array *totals = cleared(call, u32, shape_of(RADIX, sort->count, sort->lines, 1));
    for (p.shift = (type_size(sort->in->type) - 1) * RADIX_BITS; p.shift >= 0;
         p.shift -= RADIX_BITS) {
        for (int choosing = 0; choosing < 2; choosing++) {
            LAUNCH_GROUPS(
                call, "radix_select.h", key_type(sort), choosing ? CHOOSE_DIGIT : COUNT_DIGITS,
                (choosing ? sort->count : p.parts) * sort->lines, p, operand_of(sort->values),
                operand_of(passed), operand_of(totals), operand_of(sort->in));
        }
    }
}

bool sort_in_groups(Call *call, const Sort *sort) {
    if (!can_cooperate(call) || sort->length > UINT32_MAX) return false;
    if (sort->length <= SORT_TILE || (!sort->first && sort->count <= SORT_TILE / 4))
        sort_pieces(call, sort);
    else if (sort->first) radix_select(call, sort);
    else radix_sort(call, sort);
    return true;
}
