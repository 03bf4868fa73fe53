// Scattering with a reduction, and no sort. A long list is cut into parts, each with a table of its
// own. The parts depend on the shapes alone, so that the result does not depend on the threads.
#include "backend/common/expression/expression.h"
#include "backend/cpu/kernels/overrides.h"
#include "backend/cpu/kernels/scatter_table.kernel.h"

static dim_t part_count(const ScatterTableParameters *p, dim_t others) {
    enum { MOST_PARTS = 16, LEAST_PART = 1 << 15, VALUES_PER_TOTAL = 4 };
    dim_t least = MAXIMUM(VALUES_PER_TOTAL * p->extent, LEAST_PART / p->inner), count = 1;
    while (2 * count * others <= MOST_PARTS && 2 * count * least <= p->length) count *= 2;
    return count;
}

static Array *converted(Call *call, Array *a, af_dtype type) {
    Operation conversion = type == f64 ? OP_TO_F64 : OP_TO_F32;
    return a->type == type ? a
                           : expression_operation(call, conversion, type, a->dims, a, NULL, NULL);
}

bool scatter_to_tables(Call *call, Array **out, Reducer reducer, Array *in, int dim, Array *list,
                       Array *values) {
    if (call->error || type_is(in->type, KIND_COMPLEX)) return false;
    ScatterTableParameters p = {
        .inner = shape_below(in->dims, dim),
        .extent = in->dims.n[dim],
        .length = array_elements(list),
        .outer = shape_above(in->dims, dim),
        .step = array_elements(values) > 1,
        .list = list->type == s32   ? LIST_S32
                : list->type == u32 ? LIST_U32
                                    : LIST_S64,
        .reducer = reducer,
    };
    // With few values for each position, a wider table would take longer than they do.
    p.widens =
        in->type == f32 && reducer == REDUCE_SUM && p.length >= MINIMUM(4 * p.extent, 1 << 24);
    af_dtype type = p.widens ? f64 : in->type;
    dim_t strips = DIVIDE_UP(p.inner * type_size(in->type), LONG_STRIP);
    dim_t parts = part_count(&p, strips * p.outer), size = array_elements(in);
    p.part = DIVIDE_UP(p.length, parts);

    // Every table starts as `in`, except that a sum or product must count it once. Adding -0
    // changes nothing.
    Array *tables = array_allocate(call, type, parts > 1 ? shape_column(parts * size) : in->dims);
    Array *start = converted(call, in, type);
    Array *identity = expression_constant(
        call, type, in->dims, scalar_from_double(type, reducer == REDUCE_PRODUCT ? 1 : -0.0));
    Layout table = {tables->layout.buffer, 0, shape_strides(in->dims)};
    for (dim_t i = 0; i < parts; i++) {
        table.offset = i * size;
        evaluate_into(call, table, in->dims, i && reducer <= REDUCE_PRODUCT ? identity : start);
    }
    Launch launch = {&kernel_scatter_table, in->type, shape_of(strips, parts, p.outer, 1),
                     .cost = 2 * p.part * p.inner / strips, .parameters = &p};
    launch_append(&launch, tables);
    launch_append(&launch, list);
    launch_append(&launch, values);
    if (!call->error) backend_launch(call, &launch);

    Operation merge = reducer == REDUCE_SUM       ? OP_ADD
                      : reducer == REDUCE_PRODUCT ? OP_MULTIPLY
                      : reducer == REDUCE_MIN     ? OP_LESSER
                                                  : OP_GREATER;
    Array *total = parts > 1 ? array_over(call, type, in->dims, table) : tables;
    for (dim_t i = 0; i < parts - 1; i++) {
        table.offset = i * size;
        total = expression_operation(call, merge, type, in->dims, total,
                                     array_over(call, type, in->dims, table), NULL);
    }
    *out = converted(call, total, in->type);
    return true;
}
