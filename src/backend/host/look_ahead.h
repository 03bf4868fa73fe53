// A right-looking factorisation by blocks, with look-ahead: while one thread factors the next
// panel, the others go on applying the last.
#pragma once

#include "backend/host/blas.h"

// Blocks are named by their first column. Each is updated by every panel before it, in order, and
// is then factored.
typedef struct {
    int side, width;
    void (*factor)(void *context, Blas blas, int panel);
    void (*update)(void *context, Blas blas, int panel, int block);
    void *context;
} LookAhead;

// The width of the blocks for so many columns, or 0 where they are too few to share.
int look_ahead_width(int side);

void look_ahead(Blas blas, LookAhead factorisation);
