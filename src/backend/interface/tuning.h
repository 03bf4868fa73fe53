// The figures by which shared code suits itself to a backend. They bear on speed, never on meaning.
#pragma once

#include <af/defines.h>

typedef struct {
    // Whether reading a result waits for nothing, so that a rare case may be looked for first.
    bool free_reads;
    // Whether f64 costs so little that it is the cheapest way to widen the range of f32.
    bool fast_double;

    // Expressions

    // The room for a program's layouts and constants: see LAYOUT_ARGUMENT_BYTES.
    int argument_bytes;
    // From this size a result is written over an input that ends with it, which spares fetching
    // the output's memory; 0 for never.
    size_t overwrite_bytes;
    // From so many elements, a program loads a much smaller operand that it could work out from
    // constants and positions alone; 0 for never.
    dim_t table_elements;
    // The longest line that a program may fold with the OP_LINE_ instructions; 0 for none.
    dim_t line_elements;

    // Indexing

    // The flags that one point of `where` counts, and then lists; below 2^16.
    dim_t where_block;
    // The bytes that can be copied in the time that it takes to start a copy.
    size_t copy_start_bytes;

    // Linear algebra

    // The plain kernel, rather than a library, solves triangular systems up to this side and,
    // beyond a side of 4, up to this many multiplications; 0 for any number.
    dim_t plain_solve_side, plain_solve_terms;
    // The size of the blocks of rows that TSQR cuts a very tall matrix into; 0 for no TSQR.
    dim_t tsqr_block_bytes;
    // The longest side that a batched SVD takes, to which QR reduces taller batches; 0 for none.
    dim_t batched_svd_side;
    // From this side, integers are multiplied in floating point where that is exact; 0 for never.
    dim_t integer_gemm_side;
    // With fewer elements than this, a product of long integer lines is done as a reduction.
    dim_t reduced_product_elements;
    // Whether the plain product repays a transposition that makes its inner loop contiguous.
    bool contiguous_products;
    // backend_gemm takes an f16 operand as it is where the result's other side is at most this.
    dim_t half_product_side;
    // It takes both as they are, whatever the sides, and can round its result to f16.
    bool half_products;

    // Signals

    // What a multiply-add of a direct convolution costs, where an FFT of n points costs n log2 n.
    double real_tap_cost, complex_tap_cost;
    // The fewest elements in a strip, where a signal is widened and convolved a strip at a time.
    dim_t strip_elements;
    // The elements of a network layer's windows that are unwrapped for one product.
    dim_t layer_elements;

    // Images

    // Template matching pads columns to a multiple of this, and nearest neighbours stores this much
    // of each feature together; 0 for no padding, and for all of a feature together.
    int strip_bytes;
    // The distances that nearest neighbours holds at once, unless one query has more.
    dim_t held_distances;
    // The taps along a side that one pass of dilation or erosion takes. More would spend longer in
    // the cache than another pass would in memory.
    int morph_taps;
    // One point of a histogram counts at least so many pixels, and so many for each bin.
    dim_t histogram_pixels, histogram_pixels_per_bin;
    // From so many rows, a histogram reads a view where it lies; 0 for always making a copy.
    dim_t histogram_view_rows;
    // The tiles whose connected regions are labelled apart: the most rows, and the pixels.
    dim_t label_tile_rows, label_tile_pixels;
} Tuning;

extern const Tuning backend_tuning;
