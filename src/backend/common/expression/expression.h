// Building pending arrays, and evaluating them. ops/core/elementwise.h adds the rules for types.
#pragma once

#include "backend/common/array/array.h"
#include "backend/interface/backend.h"

Array *expression_constant(Call *call, af_dtype type, Shape dims, Scalar value);

// An s64 array: the sum, over the dimensions, of each element's coordinate times a factor.
Array *expression_position(Call *call, Shape dims, Shape factors);

// An operation of kernels/support/operations.h on up to three inputs, the rest being null. Each
// input's extents must equal those of `dims` or be 1.
Array *expression_operation(Call *call, Operation op, af_dtype type, Shape dims, Array *a, Array *b,
                            Array *c);

// An array of `dims` whose elements are those of `a` that the map leads to. Each extent is a
// multiple of the one that it maps to.
Array *expression_remap(Call *call, Shape dims, Array *a, IndexMap map);

enum { EVERY_DIM = -1 };

// `a`, which is not empty, reduced along a dimension that exceeds 1 or along EVERY_DIM, by a
// reducer without positions. `type` has the bits of a's. A large one stays pending: see deferred.h.
Array *expression_reduction(Call *call, Reducer reducer, af_dtype type, Array *a, int dim);

// The depth at which a graph is evaluated early.
int expression_depth_limit(void);
void expression_set_depth_limit(int depth);

// Stores the array, in place, and returns it.
Array *evaluate(Call *call, Array *array);

// The same for several, in as few passes as their shapes allow.
void evaluate_together(Call *call, Array *const *arrays, int count);

// Writes `source`, broadcast to `dims`, to a layout that it does not read. The caller must be the
// only one who can see those elements.
void evaluate_into(Call *call, Layout to, Shape dims, Array *source);

// Runs a reduction over an array without storing it.
void evaluate_reduction(Call *call, Array *array, int dim, Reduced result);
