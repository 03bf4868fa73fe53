// One thread's part of a product of matrices, or of a triangular solve.
#pragma once

#include <stdbool.h>

#include "backend/cpu/isa.h"

// A matrix whose element (i, j) is at data[i * down + j * over].
typedef struct {
    const char *data;
    dim_t down, over;
} Operand;

// c = alpha * a * b + beta * c, where a is m by k and b is k by n. With a beta of 0, c is not read.
// The order of each sum depends only on n and k.
typedef struct {
    dim_t m, n, k;
    double alpha, beta;
    Operand a, b;
    char *c;
    dim_t c_down, c_pitch; // only a NarrowMultiplier takes a c_down other than 1
    // For complex matrices alone, where `alpha` is the real part.
    double alpha_imag;
    bool conjugate_a, conjugate_b;
} Product;

// Triangular systems that share their coefficients: t(i, j) is that of unknown i in equation j.
// b(s, j) is the right side of equation j in system s, and becomes its unknown j.
typedef struct {
    dim_t systems, side;
    Operand t, b;                   // one of b's strides is 1
    bool backward, unit, conjugate; // the last, of a complex t
} Substitution;

enum {
    PRODUCT_DEPTH = 256,          // the real terms that are added in registers
    PRODUCT_BLOCK_BYTES = 512,    // of a column of a: the best m for `matrix`,
    PRODUCT_LARGE_PANELS = 8,     // unless n is large, when so many panels are
    PRODUCT_SUM_BYTES = 32 << 10, // of c, with m in whole panels: the most for `columns`
    PRODUCT_COLUMNS = 6,          // n is best a multiple of this
};

// The pairs of functions are for real and for complex matrices.
typedef struct {
    // `packed` has room for min(k, PRODUCT_DEPTH) columns of a, each with two panels to spare. A
    // complex term counts twice in k.
    void (*matrix[2])(const Product *product, void *packed);
    // Sets c to beta * c plus the sum of k contiguous m by n real matrices at a.
    void (*total)(const Product *product);
    // `packed` has room for a panel for each real unknown, of which there are at most
    // PRODUCT_DEPTH.
    void (*substitute[2])(const Substitution *substitution, void *packed);
} Multiplier;

typedef struct {
    Multiplier in_single, in_double;
    int panel_bytes; // m is best a multiple of this
} Multipliers;

ISA_DECLARE(Multipliers, multipliers);

// For a small n. Each wants a stride of 1 in a: `down`, or `over`. Unless b's `down` is 1 too,
// `rows` needs room in `packed` for min(k, product_row_terms(n)) rows of b.
typedef struct {
    void (*columns)(const Product *product, void *packed),
        (*rows)(const Product *product, void *packed);
} NarrowMultiplier;

// So many rows of b stay in the second-level cache.
static inline dim_t product_row_terms(dim_t n) { return (32 << 10) / n / 32 * 32; }

// By the type of a. With halves, b and c are in single precision.
typedef struct {
    NarrowMultiplier of_half, of_single, of_double;
} NarrowMultipliers;

ISA_DECLARE(NarrowMultipliers, narrow_multipliers);
