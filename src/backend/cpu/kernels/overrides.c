// The CPU's overrides, and the launching of the kernels that only it has.
#include "backend/cpu/kernels/overrides.h"

#include "backend/common/expression/expression.h"
#include "backend/cpu/kernels/counting_sort.kernel.h"
#include "backend/cpu/kernels/sparse_counting_sort.kernel.h"
#include "backend/cpu/kernels/sparse_scatter.kernel.h"
#include "backend/cpu/kernels/summed_area.kernel.h"
#include "backend/cpu/kernels/thin_edges.kernel.h"
#include "backend/cpu/launch.h"
#include "backend/host/pool.h"
#include "backend/interface/scan.h"

static bool launch_override(Call *call, const Launch *plain) {
    Launch launch = *plain;
    launch.kernel = plain->kernel->override;
    if (!launch.kernel || !launch.kernel->variants[cpu_isa]->loops[launch.type]) return false;
    if (!launch.kernel->adapt(call, &launch)) return false;
    if (!call->error) backend_launch(call, &launch);
    return true;
}

typedef Array *const Arrays[MAX_KERNEL_BUFFERS];

static void run(Call *call, Launch launch, const void *parameters, Arrays arrays) {
    launch.parameters = parameters;
    for (int i = 0; i < MAX_KERNEL_BUFFERS; i++)
        launch_append(&launch, arrays[i] ? evaluate(call, arrays[i]) : array_failed());
    if (!call->error && shape_elements(launch.range)) backend_launch(call, &launch);
}

// Faster than the sort primitive, and spares three arrays of four times the size.
static bool sort_bytes(Call *call, Array **out, Array *in, dim_t first, dim_t count,
                       bool ascending) {
    CountingSortParameters parameters = {in->dims.n[0], first, count,
                                         (in->type == s8 ? 0x80 : 0) ^ (ascending ? 0 : 0xFF)};
    if (parameters.length < 256) return false;
    *out = array_allocate(call, in->type, shape_with(in->dims, 0, count));
    Launch launch = {&kernel_counting_sort, u8, shape_with(in->dims, 0, 1),
                     .cost = 4 * parameters.length};
    run(call, launch, &parameters, (Arrays){*out, in});
    return true;
}

static bool group_by_columns(Call *call, Sparse *matrix) {
    enum { LINES_PER_ENTRY = 8 }; // beyond which counting them costs more than sorting
    enum { MANY_THREADS = 16, MANY_ENTRIES = 1 << 18 }; // which sort faster than one thread counts
    const Sparse from = *matrix;
    Shape entries = from.values->dims;
    SparseCountingSortParameters parameters = {shape_elements(entries), from.dims.n[1]};
    if (MAXIMUM(from.dims.n[0], from.dims.n[1]) > LINES_PER_ENTRY * parameters.entries)
        return false;
    if (pool_free_threads() >= MANY_THREADS && parameters.entries >= MANY_ENTRIES) return false;
    *matrix = (Sparse){AF_STORAGE_CSC, from.dims, array_allocate(call, from.values->type, entries),
                       array_allocate(call, s32, entries),
                       array_allocate(call, s32, shape_column(parameters.columns + 1))};
    run(call, (Launch){&kernel_sparse_counting_sort, from.values->type, shape_column(1)},
        &parameters,
        (Arrays){matrix->values, matrix->rows, matrix->columns, from.values, from.rows,
                 from.columns});
    return true;
}

// The parts depend on the matrix alone, so that the result does not depend on the threads.
static bool scatter_product(Call *call, Array **parts, Sparse matrix, Array *dense) {
    // More than a few parts must cost next to nothing to add up, for few threads' sake.
    enum {
        FEW_PARTS = 8,
        MOST_PARTS = 64,
        LEAST_PART = 1 << 15,
        TERMS_PER_SUM = 4,
        MANY_TERMS = 64
    };
    if (call->error) return false;
    dim_t rows = matrix.dims.n[0], width = shape_below(dense->dims, 3);
    dim_t entries = array_elements(matrix.values);
    dim_t strips = DIVIDE_UP(width * type_size(dense->type), SHORT_STRIP);
    dim_t count = entries / MAXIMUM(TERMS_PER_SUM * rows, LEAST_PART);
    dim_t most = MAXIMUM(FEW_PARTS / strips, entries / (MANY_TERMS * rows));
    count = MAXIMUM(MINIMUM(count, MINIMUM(most, MOST_PARTS / strips)), 1);
    bool compressed = matrix.storage == AF_STORAGE_CSC;
    dim_t lines = compressed ? matrix.dims.n[1] : entries;
    SparseScatterParameters parameters = {rows,      width, entries, lines, DIVIDE_UP(lines, count),
                                          compressed};
    *parts = array_allocate(call, dense->type, shape_of(width * rows, count, 1, 1));
    Launch launch = {&kernel_sparse_scatter, dense->type, shape_of(strips, count, 1, 1),
                     .cost = 4 * entries / count};
    run(call, launch, &parameters,
        (Arrays){*parts, matrix.values, matrix.rows, matrix.columns, dense});
    return true;
}

// Writes the table once, where two scans and the widening before them write it three times.
static bool summed_areas(Call *call, Array **out, Array *in) {
    enum { BAND = 64, FEWEST_ROWS = 16 }; // that repay the work for each column
    if (in->dims.n[0] < FEWEST_ROWS || !array_elements(in)) return false;
    dim_t band = pool_piece(in->dims.n[1], BAND, BAND / 4, shape_above(in->dims, 1));
    SummedAreaParameters parameters = {{in->dims, in->layout.strides}, band};
    Shape bands = shape_with(in->dims, 1, DIVIDE_UP(in->dims.n[1], band));
    Launch launch = {&kernel_summed_area, type_mover(in->type), shape_with(bands, 0, 1),
                     .cost = bands.n[0] * MINIMUM(band, in->dims.n[1])};
    Array *totals = array_allocate(call, u32, bands), *before = array_allocate(call, u32, bands);
    *out = array_allocate(call, type_summed(in->type), in->dims);
    run(call, launch, &parameters, (Arrays){NULL, totals, in});
    Scan scan = {REDUCE_SUM, false, bands.n[0], bands.n[1], shape_above(bands, 1), before, totals};
    if (!call->error) backend_scan(call, &scan);
    run(call, launch, &parameters, (Arrays){*out, before, in});
    return true;
}

static bool thin_edges(Call *call, Array **out, Array **peaks, Array *in, bool fast) {
    ThinEdgesParameters parameters = {{in->dims, in->layout.strides}, fast};
    Launch launch = {&kernel_thin_edges, in->type, in->dims, .cost = 8};
    in_runs(&launch, 0, EDGE_STRIP);
    in_runs(&launch, 1, EDGE_BAND);
    *out = array_allocate(call, f32, in->dims);
    *peaks = array_allocate(
        call, f32, shape_of(shape_below(launch.range, 2), 1, in->dims.n[2], in->dims.n[3]));
    run(call, launch, &parameters, (Arrays){*out, *peaks, in});
    return true;
}

const Overrides backend_overrides = {
    .launch = launch_override,
    .convolve = convolve_in_tiles,
    .convolve_layer = convolve_layer_in_bands,
    .sort_bytes = sort_bytes,
    .sort_pairs = radix_sort,
    .reduce_runs = reduce_runs,
    .scatter_reduce = scatter_to_tables,
    .group_by_columns = group_by_columns,
    .scatter_product = scatter_product,
    .summed_areas = summed_areas,
    .thin_edges = thin_edges,
};
