// Scans: total each tile, scan the totals, then scan each tile from the total before it.
#include "backend/interface/scan.h"

#include "backend/common/expression/expression.h"
#include "backend/gpu/arguments.h"
#include "backend/gpu/cache.h"

// A thread's elements in a tile. An odd number spreads the threads over the banks of shared memory.
static int share_of(af_dtype type) { return type_size(type) > 8 ? 3 : 7; }

static void emit_scan(Text *source, const void *context) {
    af_dtype type = *(const af_dtype *)context;
    text_append(source,
                "#define TYPE %s\n#define SHARE %d\n#include \"backend/gpu/kernels/scan.h\"\n",
                type_name(type), share_of(type));
}

static void launch_tiles(Call *call, const Scan *scan, const Array *out, const Scan *totals) {
    af_dtype type = scan->in->type;
    if (scan->reducer <= REDUCE_PRODUCT && type_is(type, KIND_SIGNED)) type = type_mover(type);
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
    arguments_add_index(&arguments, scan->reducer, false);
    arguments_add_index(&arguments, scan->inclusive, false);
    driver_launch(call, kernel, totals->length, &arguments);
}

static void scan_lines(Call *call, const Scan *scan) {
    af_dtype type = scan->in->type;
    dim_t tile = driver_facts(call->device)->group_size * share_of(type);
    Scan totals = {scan->reducer, true, 1, DIVIDE_UP(array_elements(scan->in), tile), 1};
    if (totals.length > 1) {
        totals.in = array_allocate(call, type, shape_column(totals.length));
        totals.out = array_allocate(call, type, totals.in->dims);
        totals.heads = array_allocate(call, u8, totals.in->dims);
        launch_tiles(call, scan, NULL, &totals);
        if (!call->error) scan_lines(call, &totals);
    }
    launch_tiles(call, scan, scan->out, &totals);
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
    Scan lines = *scan;
    if (inner > 1) {
        lines.in = turn(call, NULL, scan->in, inner, length, outer);
        if (scan->heads) lines.heads = turn(call, NULL, scan->heads, inner, length, outer);
        lines.out = array_allocate(call, scan->in->type, lines.in->dims);
    }
    if (!call->error) scan_lines(call, &lines);
    if (inner > 1) turn(call, scan->out, lines.out, length, inner, outer);
}
