/**
 * @file
 * The layout of arrays in memory.
 */
#include <af/cxx.h>

#ifndef AF_INTERNAL_H
#define AF_INTERNAL_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Gives the depth at which a pending expression is evaluated. */
AFAPI af_err af_get_max_jit_len(int *jit_len);

/** Sets the depth, at least 1, at which a pending expression is evaluated. */
AFAPI af_err af_set_max_jit_len(int jit_len);

/**
 * Makes an array from `data` with the given layout, in elements. Host data is copied; device data
 * is adopted, as by af_device_array().
 */
AFAPI af_err af_create_strided_array(af_array *arr, const void *data, dim_t offset,
                                     unsigned int ndims, const dim_t *dims, const dim_t *strides,
                                     af_dtype ty, af_source location);

/** Gives the position of the first element in its buffer, in elements. */
AFAPI af_err af_get_offset(dim_t *offset, af_array arr);

/** Gives the distance between neighbours along each dimension, in elements. */
AFAPI af_err af_get_strides(dim_t *s0, dim_t *s1, dim_t *s2, dim_t *s3, af_array arr);

/** Whether the elements are contiguous and in column-major order. */
AFAPI af_err af_is_linear(bool *result, af_array arr);

/** Whether the array is not a view of another. */
AFAPI af_err af_is_owner(bool *result, af_array arr);

/** Gives the size of the array's whole buffer, which views share; 0 while it is pending. */
AFAPI af_err af_get_allocated_bytes(size_t *bytes, af_array arr);

/**
 * Gives the start of the array's buffer, to read, without copying or locking it. A pending array
 * is evaluated first. Null if the array is empty.
 */
AFAPI af_err af_get_raw_ptr(void **ptr, af_array arr);

#ifdef __cplusplus
}
#endif

#endif
