// Printing a program as source.
#pragma once

#include "backend/gpu/variant.h"

// An Emitter whose context is a Variant. It defines INDEX, WIDTH, the lists PARAMETERS and
// ARGUMENTS, the operations for every type in use, and functions for the `count` elements, at most
// WIDTH, from the linear position `i`:
//
//   void compute(INDEX i, int count, PARAMETERS)                    stores the results
//   void compute_0(INDEX i, int count, Total_0 *lanes, PARAMETERS)  gives them to be reduced
//
// A program that folds lines has a numbered function for each stage, and then one that stores.
// Before PARAMETERS they take `INDEX line, const Folded *folded`, and `i` counts along that line.
//
// HAS_REMAINDER says whether WIDTH may fail to divide the elements, and IS_SHORT_PROGRAM whether a
// loop is worth unrolling. The kernel around them is kernels/evaluate.h, reduce.h or lines.h.
void emit_program(Text *source, const void *context);
