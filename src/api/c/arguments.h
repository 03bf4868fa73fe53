// Checking an entry point's arguments. `name` is the argument's, for the message.
//
// Like the operations, these do nothing once the call has failed, and then give a harmless value:
// an empty array, f32, dimension 0.
#pragma once

#include <arrayfire.h>

#include "backend/common/array/array.h"
#include "backend/common/array/handles.h"

// The array, on the active device: one from another device moves there, or is copied if it is
// anchored.
Array *arg_array(Call *call, af_array handle, const char *name);

// The same, and AF_ERR_TYPE unless its type is of one of the kinds.
Array *arg_typed(Call *call, af_array handle, const char *name, Kinds kinds);

// The array where it is, to ask about or to read from. The call moves to its device.
Array *arg_inspected(Call *call, af_array handle, const char *name);

// The three above refuse a sparse array. These are arg_array and arg_inspected for either kind.
Array *arg_either(Call *call, af_array handle, const char *name);
Array *arg_either_inspected(Call *call, af_array handle, const char *name);

// arg_either_inspected and arg_array for a call that reads no element. The array may be superseded.
Array *arg_described(Call *call, af_array handle, const char *name);
Array *arg_reshaped(Call *call, af_array handle, const char *name);

// arg_array for one to be written to, except that the call moves to one that is anchored.
Array *arg_target(Call *call, af_array handle, const char *name);

// A copy on another device, which becomes the call's.
Array *moved(Call *call, Array *array, int device);

// Gives whether the call is still good.
bool arg_pointer(Call *call, const void *pointer, const char *name);

af_dtype arg_type(Call *call, af_dtype type, const char *name);

// A dimension from 0 to 3.
int arg_dim(Call *call, dim_t dim, const char *name);

Reducer arg_operator(Call *call, af_binary_op op);

// `ndims` extents, and 1 for the rest. No extents at all mean an empty array.
Shape arg_shape(Call *call, unsigned ndims, const dim_t *dims, const char *name);

// Fails with `error` unless the arrays have one type.
void check_same_type(Call *call, af_err error, const Array *a, const char *a_name, const Array *b,
                     const char *b_name);
