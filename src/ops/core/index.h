// Reading and writing the elements that sequences and lists of positions pick.
#pragma once

#include "backend/common/array/array.h"

// What is picked along one dimension: a list of positions, or else a sequence inside the array.
typedef struct {
    Array *list; // of any real type and shape; a position outside the array is mirrored into it
    dim_t begin, count, step;
} Pick;

typedef struct {
    Pick along[AF_MAX_DIMS];
} Picks;

// The whole of an array of this shape.
Picks picks_all(Shape dims);

// The shape of what is picked.
Shape picks_shape(const Picks *picks);

// A list of positions along a dimension of `a`, as kernels read it: contiguous s32, u32 or s64.
Array *stored_list(Call *call, Array *list, const Array *a, int dim);

// A view where there is no list.
Array *gather(Call *call, Array *a, const Picks *picks);

// `source` broadcasts to the shape of the picks. See write_into for what may be written to.
// On the CPU, the last of several writes to one place wins.
void scatter(Call *call, Array *destination, const Picks *picks, Array *source);

// Whether the strides may bring two of the array's elements to one place.
bool overlaps_itself(const Array *a);

// scatter, to a stored array of any strides. With `flat`, the picks count through all elements.
// Where elements share a place, the last wins as in scatter.
void scatter_anywhere(Call *call, Array *destination, const Picks *picks, bool flat, Array *source);

// A copy for scatter to complete: the picked elements may be left unspecified.
Array *copy_around(Call *call, Array *a, const Picks *picks);

// gather with a list along one dimension.
Array *take(Call *call, Array *a, int dim, Array *list);

// The linear positions of the non-zero elements, as a u32 column.
Array *where(Call *call, Array *a);
