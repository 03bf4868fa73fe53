// Loop peeling for shifts along dimension 0. A seam near the end of a row leaves a tile of an
// element or two, which costs as much as a long one. The ends of all rows become programs of their
// own instead, and what lies between them has no seam.
#pragma once

#include "backend/common/expression/program.h"

enum { PEELED_PARTS = 3 };

// Gives whether the program is worth peeling. Part i of each row is from cuts[i] to cuts[i + 1].
bool peeling_find_cuts(const Program *program, dim_t cuts[PEELED_PARTS + 1]);

// Makes `part` the program for the elements from `begin` up to `end` of each row.
void peeling_take(Program *part, const Program *program, dim_t begin, dim_t end);
