/**
 * @file
 * Making, reading and releasing arrays.
 */
#include <af/cxx.h>

#ifndef AF_ARRAY_H
#define AF_ARRAY_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Copies `in` to a contiguous array with memory of its own. */
AFAPI af_err af_copy_array(af_array *arr, af_array in);

/** Copies column-major host `data` to a new array. `dims` holds `ndims` (0 to 4) extents. */
AFAPI af_err af_create_array(af_array *arr, const void *data, unsigned int ndims, const dim_t *dims,
                             af_dtype type);

/** Makes an array whose elements are unspecified. */
AFAPI af_err af_create_handle(af_array *arr, unsigned int ndims, const dim_t *dims, af_dtype type);

/** Computes a pending array and keeps the result. A GPU may still be working on return. */
AFAPI af_err af_eval(af_array in);

/** Evaluates `num` arrays, those of one shape in one pass that shares their common parts. */
AFAPI af_err af_eval_multiple(int num, af_array *arrays);

/** Copies every element to host memory at `data`, in column-major order. */
AFAPI af_err af_get_data_ptr(void *data, af_array arr);

/**
 * Counts the handles, views and pending operations that share the data; 0 while `in` is pending.
 */
AFAPI af_err af_get_data_ref_count(int *use_count, af_array in);

/** Gives the four extents. */
AFAPI af_err af_get_dims(dim_t *d0, dim_t *d1, dim_t *d2, dim_t *d3, af_array arr);

/** Gives the number of elements. */
AFAPI af_err af_get_elements(dim_t *elems, af_array arr);

/** Gives this thread's manual-evaluation flag. */
AFAPI af_err af_get_manual_eval_flag(bool *flag);

/** Gives the number of dimensions up to the last that exceeds 1: 1 for one element, 0 for none. */
AFAPI af_err af_get_numdims(unsigned int *result, af_array arr);

/** Copies the first element, in the array's own type, to the host. An empty array is an error. */
AFAPI af_err af_get_scalar(void *output_value, af_array arr);

/** Gives the element type. */
AFAPI af_err af_get_type(af_dtype *type, af_array arr);

/** Whether the type is b8. */
AFAPI af_err af_is_bool(bool *result, af_array arr);

/** Whether only the first dimension exceeds 1. */
AFAPI af_err af_is_column(bool *result, af_array arr);

/** Whether the type is c32 or c64. */
AFAPI af_err af_is_complex(bool *result, af_array arr);

/** Whether the type is f64 or c64. */
AFAPI af_err af_is_double(bool *result, af_array arr);

/** Whether there are no elements. */
AFAPI af_err af_is_empty(bool *result, af_array arr);

/** Whether the type is floating-point, real or complex. */
AFAPI af_err af_is_floating(bool *result, af_array arr);

/** Whether the type is f16. */
AFAPI af_err af_is_half(bool *result, af_array arr);

/** Whether the type is an integer type, which b8 is not. */
AFAPI af_err af_is_integer(bool *result, af_array arr);

/** Whether the type is not complex. */
AFAPI af_err af_is_real(bool *result, af_array arr);

/** Whether the type is f16, f32 or f64. */
AFAPI af_err af_is_realfloating(bool *result, af_array arr);

/** Whether only the second dimension exceeds 1. */
AFAPI af_err af_is_row(bool *result, af_array arr);

/** Whether there is exactly one element. */
AFAPI af_err af_is_scalar(bool *result, af_array arr);

/** Whether the type is f32 or c32. */
AFAPI af_err af_is_single(bool *result, af_array arr);

/** Whether the storage is sparse. */
AFAPI af_err af_is_sparse(bool *result, af_array arr);

/** Whether exactly one dimension exceeds 1. */
AFAPI af_err af_is_vector(bool *result, af_array arr);

/** Ends a handle of any backend, from any thread. Null succeeds; a second release is an error. */
AFAPI af_err af_release_array(af_array arr);

/** Gives a second handle to the same data, to be released separately. */
AFAPI af_err af_retain_array(af_array *out, af_array in);

/** While set, this thread's expressions are evaluated early only when they outgrow one kernel. */
AFAPI af_err af_set_manual_eval_flag(bool flag);

/**
 * Overwrites the first `bytes` bytes. Retained handles see the new values; earlier results keep
 * the old.
 */
AFAPI af_err af_write_array(af_array arr, const void *data, size_t bytes, af_source src);

#ifdef __cplusplus
}
#endif

#endif
