// Scans: total each part, scan the totals, then scan each part from the total before it. Where
// whole lines fill the card, the last pass is the only one.
#include "backend/interface/scan.h"

#include "backend/common/expression/expression.h"
#include "backend/gpu/arguments.h"
#include "backend/gpu/cache.h"
#include "backend/gpu/groups.h"
#include "backend/gpu/kernels/scan_across.h"

// A thread's elements in a tile. An odd number spreads the threads over the banks of shared memory.
static int share_of(af_dtype type) { return type_size(type) > 8 ? 3 : 7; }

static void emit_scan(Text *source, const void *context) {
    af_dtype type = *(const af_dtype *)context;
    text_append(source,
                "#define TYPE %s\n#define SHARE %d\n#include \"backend/gpu/kernels/scan.h\"\n",
                type_name(type), share_of(type));
}

static af_dtype kernel_type(const Scan *scan) {
    af_dtype type = scan->in->type;
    return scan->reducer <= REDUCE_PRODUCT && type_is(type, KIND_SIGNED) ? type_mover(type) : type;
}

static void launch_parts(Call *call, const Scan *scan, const Array *out, const Scan *totals,
                         dim_t part) {
    af_dtype type = kernel_type(scan);
    void *kernel = call->error ? NULL : cached_kernel(call, emit_scan, &type, &type, sizeof type);
    if (!kernel) return;
    const Array *arrays[] = {out, scan->in, scan->heads, out ? totals->out : totals->in,
                             totals->heads};
    Arguments arguments;
    arguments_start(&arguments);
    for (int i = 0; i < COUNT_OF(arrays); i++) {
        arguments_add_buffer(&arguments, arrays[i] ? arrays[i]->layout.buffer : NULL);
    }
    arguments_add_index(&arguments, scan->in->layout.offset, true);
    arguments_add_index(&arguments, scan->heads ? scan->heads->layout.offset : 0, true);
    arguments_add_index(&arguments, array_elements(scan->in), true);
    arguments_add_index(&arguments, scan->length, true);
    arguments_add_index(&arguments, part, true);
    arguments_add_index(&arguments, scan->reducer, false);
    arguments_add_index(&arguments, scan->inclusive, false);
    driver_launch(call, kernel, totals->length, &arguments);
}

static void allocate_totals(Call *call, Scan *totals, af_dtype type, bool with_heads) {
    Shape dims = shape_of(totals->inner, totals->length, totals->outer, 1);
    totals->in = array_allocate(call, type, dims);
    totals->out = array_allocate(call, type, dims);
    totals->heads = with_heads ? array_allocate(call, u8, dims) : NULL;
}

static void scan_lines(Call *call, const Scan *scan) {
    enum { ENOUGH_LINES = 512, MOST_TILES = 64 }; // a part's tiles are added up one by one
    dim_t tile = driver_facts(call->device)->group_size * share_of(scan->in->type);
    dim_t count = array_elements(scan->in), length = scan->length;
    dim_t part = MINIMUM(part_length(count, 1, tile), MOST_TILES * tile);
    if (length <= tile) part = tile / length * length;
    else if (count / length >= ENOUGH_LINES && length <= MOST_TILES * tile) part = length;
    Scan totals = {scan->reducer, true, 1, DIVIDE_UP(count, part), 1};
    if (part % length && totals.length > 1) {
        allocate_totals(call, &totals, scan->in->type, true);
        launch_parts(call, scan, NULL, &totals, part);
        if (!call->error) scan_lines(call, &totals);
    }
    launch_parts(call, scan, scan->out, &totals, part);
}

static void scan_across(Call *call, const Scan *scan) {
    enum { RUN_LENGTH = 64, LONGEST_RUN = 256, ENOUGH_LINES = 1 << 16 };
    dim_t lines = scan->inner * scan->outer;
    dim_t run = lines >= ENOUGH_LINES && scan->length <= LONGEST_RUN ? LONGEST_RUN : RUN_LENGTH;
    Scan totals = {scan->reducer, true, scan->inner, DIVIDE_UP(scan->length, run), scan->outer};
    ScanAcrossParameters p = {scan->inner,   scan->length,  scan->outer,    run,
                              totals.length, scan->reducer, scan->inclusive};
    dim_t groups = DIVIDE_UP(lines * totals.length, FULL_GROUP);
    if (totals.length > 1) {
        allocate_totals(call, &totals, scan->in->type, scan->heads);
        LAUNCH_GROUPS(call, "scan_across.h", kernel_type(scan), 0, groups, p, operand_of(NULL),
                      operand_of(scan->in), operand_of(scan->heads), operand_of(totals.in),
                      operand_of(totals.heads));
        if (!call->error) scan_across(call, &totals);
    }
    LAUNCH_GROUPS(call, "scan_across.h", kernel_type(scan), 0, groups, p, operand_of(scan->out),
                  operand_of(scan->in), operand_of(scan->heads), operand_of(totals.out),
                  operand_of(NULL));
}

// Transposes each of `outer` matrices of `rows` x `columns`.
static Array *turn(Call *call, Array *to, const Array *from, dim_t rows, dim_t columns,
                   dim_t outer) {
    Shape dims = shape_of(columns, rows, outer, 1);
    Layout layout = from->layout;
    layout.strides = shape_swapped(shape_strides(shape_of(rows, columns, outer, 1)), 0, 1);
    if (!to) to = array_allocate(call, from->type, dims);
    evaluate_into(call, (Layout){to->layout.buffer, 0, shape_strides(dims)}, dims,
                  array_over(call, from->type, dims, layout));
    return to;
}

void backend_scan(Call *call, const Scan *scan) {
    dim_t inner = scan->inner, length = scan->length, outer = scan->outer;
    enum { SECTOR_BYTES = 32 }; // the least that a GPU reads from memory
    if (inner * type_size(scan->in->type) >= SECTOR_BYTES && can_cooperate(call)) {
        scan_across(call, scan);
        return;
    }
    Scan lines = *scan;
    if (inner > 1) {
        lines.in = turn(call, NULL, scan->in, inner, length, outer);
        if (scan->heads) lines.heads = turn(call, NULL, scan->heads, inner, length, outer);
        lines.out = array_allocate(call, scan->in->type, lines.in->dims);
    }
    if (!call->error) scan_lines(call, &lines);
    if (inner > 1) turn(call, scan->out, lines.out, length, inner, outer);
}
