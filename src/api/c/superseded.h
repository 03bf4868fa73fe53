// The value that an array had before an assignment in place, kept as an undo record.
//
// An assignment to shared data must leave `lhs` as it was, though nearly every caller releases it
// at once. So `lhs` comes to stand for a superseded array: the written array, and the elements
// that it lost. Only a call that reads it pays for a copy.
#pragma once

#include "ops/core/index.h"

// Lets the picked elements of `array` change without `handle`, its only one, showing it. The record
// takes over the handle's reference. With `flat`, the picks count through all elements.
void supersede(Call *call, af_array handle, Array *array, const Picks *picks, bool flat);

// Gives the handle and its twins an ordinary array of the superseded one's value, and returns that.
// It is marked as restored: having shared its data, it too is left as it was by assignments.
Array *restore(Call *call, af_array handle, Array *superseded);

// Whether the array is superseded, and depends on the buffer.
bool superseded_reads(const Array *array, const Buffer *buffer);

// reshape, which reads nothing. ArrayFire's C++ layer does this to `lhs` after a linear assignment.
Array *reshape_superseded(Call *call, Array *superseded, Shape dims);
