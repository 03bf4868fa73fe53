// The CPU's tuning figures.
#include "backend/interface/tuning.h"

const Tuning backend_tuning = {
    .free_reads = true,
    .fast_double = true,
    .argument_bytes = 1 << 20,
    .overwrite_bytes = 128 << 10,
    .table_elements = 1 << 15,
    .line_elements = 1 << 15,
    .where_block = 4096,
    .copy_start_bytes = 4 << 10,
    .plain_solve_side = 20,
    .plain_solve_terms = 4096, // BLAS has vectors across the right-hand sides
    .tsqr_block_bytes = 1 << 18,
    .integer_gemm_side = 8,
    .contiguous_products = true,
    .half_product_side = 32,
    // Measured on AVX2: see docs/signal.md.
    .real_tap_cost = 0.17,
    .complex_tap_cost = 0.3,
    .strip_elements = 1 << 17,
    .layer_elements = 1 << 22,
    .strip_bytes = 256,
    .held_distances = 1 << 22,
    .morph_taps = 8,
    .histogram_pixels = 1 << 17,
    .histogram_pixels_per_bin = 16,
    .histogram_view_rows = 64,
    .label_tile_rows = 1 << 12,
    .label_tile_pixels = 1 << 16,
};
