// One thread's part of a product of real matrices.
#pragma once

#include <stdbool.h>

#include "backend/cpu/isa.h"

// A matrix whose element (i, j) is at data[i * down + j * over].
typedef struct {
    const char *data;
    dim_t down, over;
} Operand;

// c = alpha * a * b + beta * c, where a is m by k and b is k by n. With a beta of 0, c is not read.
// The order of each sum depends only on k.
typedef struct {
    dim_t m, n, k;
    double alpha, beta;
    Operand a, b;
    char *c;
    dim_t c_pitch;
} Product;

enum {
    PRODUCT_DEPTH = 256,             // the terms that are added in registers
    PRODUCT_BLOCK_BYTES = 512,       // of a column of a: the most that m may be for `matrix`
    PRODUCT_VECTOR_BYTES = 16 << 10, // and for `columns`, whose sums stay in the first-level cache
    PRODUCT_COLUMNS = 6,             // n is best a multiple of this
};

typedef struct {
    // `packed` has room for min(k, PRODUCT_DEPTH) columns of a, each with two panels to spare.
    void (*matrix)(const Product *product, void *packed);
    // For n of 1 and a contiguous b. Each wants a stride of 1 in a: `down`, or `over`.
    void (*columns)(const Product *product), (*rows)(const Product *product);
    // Sets c to beta * c plus the sum of k contiguous m by n matrices at a.
    void (*total)(const Product *product);
} Multiplier;

typedef struct {
    Multiplier in_single, in_double;
    int panel_bytes; // m is best a multiple of this
} Multipliers;

ISA_DECLARE(Multipliers, multipliers);
