/**
 * @file
 * Generating and rearranging data.
 */
#include <af/cxx.h>

#ifndef AF_DATA_H
#define AF_DATA_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/** An array filled with `val`. It takes no device memory until it is evaluated. */
AFAPI af_err af_constant(af_array *arr, double val, unsigned int ndims, const dim_t *dims,
                         af_dtype type);

/** af_constant() for c32 and c64. */
AFAPI af_err af_constant_complex(af_array *arr, double real, double imag, unsigned int ndims,
                                 const dim_t *dims, af_dtype type);

/** af_constant() for s64, exact over the whole range. */
AFAPI af_err af_constant_long(af_array *arr, long long val, unsigned int ndims, const dim_t *dims);

/** af_constant() for u64, exact over the whole range. */
AFAPI af_err af_constant_ulong(af_array *arr, unsigned long long val, unsigned int ndims,
                               const dim_t *dims);

/** All elements as one column. */
AFAPI af_err af_flat(af_array *out, af_array in);

/** Ones on the diagonal of each matrix, zeros elsewhere. */
AFAPI af_err af_identity(af_array *out, unsigned int ndims, const dim_t *dims, af_dtype type);

/**
 * Numbers the elements of `dims` from 0 in column-major order, then repeats them `tdims` times.
 */
AFAPI af_err af_iota(af_array *out, unsigned int ndims, const dim_t *dims, unsigned int t_ndims,
                     const dim_t *tdims, af_dtype type);

/** The same elements in another shape. Contiguous data is shared, not copied. */
AFAPI af_err af_moddims(af_array *out, af_array in, unsigned int ndims, const dim_t *dims);

/** Each element is its position along `seq_dim`; a negative `seq_dim` means 0. */
AFAPI af_err af_range(af_array *out, unsigned int ndims, const dim_t *dims, int seq_dim,
                      af_dtype type);

/** Permutes the dimensions: dimension 0 of the result is dimension `x` of `in`, and so on. */
AFAPI af_err af_reorder(af_array *out, af_array in, unsigned int x, unsigned int y, unsigned int z,
                        unsigned int w);

/**
 * Keeps `a` where `cond` (b8) holds and takes `b` elsewhere, replacing the value of the handle
 * `a`.
 */
AFAPI af_err af_replace(af_array a, af_array cond, af_array b);

/** af_replace() with a number for `b`, converted to the type of `a`. */
AFAPI af_err af_replace_scalar(af_array a, af_array cond, double b);

/** af_replace() with a signed 64-bit integer for `b`, converted to the type of `a`. */
AFAPI af_err af_replace_scalar_long(af_array a, af_array cond, long long b);

/** af_replace() with an unsigned 64-bit integer for `b`, converted to the type of `a`. */
AFAPI af_err af_replace_scalar_ulong(af_array a, af_array cond, unsigned long long b);

/**
 * Takes `a` where `cond` (b8) holds and `b` elsewhere. `a` and `b` have one type; shapes
 * broadcast.
 */
AFAPI af_err af_select(af_array *out, af_array cond, af_array a, af_array b);

/** af_select() with a number for `a`, converted to the type of `b`. */
AFAPI af_err af_select_scalar_l(af_array *out, af_array cond, double a, af_array b);

/** af_select() with a signed 64-bit integer for `a`, converted to the type of `b`. */
AFAPI af_err af_select_scalar_l_long(af_array *out, af_array cond, long long a, af_array b);

/** af_select() with an unsigned 64-bit integer for `a`, converted to the type of `b`. */
AFAPI af_err af_select_scalar_l_ulong(af_array *out, af_array cond, unsigned long long a,
                                      af_array b);

/** af_select() with a number for `b`, converted to the type of `a`. */
AFAPI af_err af_select_scalar_r(af_array *out, af_array cond, af_array a, double b);

/** af_select() with a signed 64-bit integer for `b`, converted to the type of `a`. */
AFAPI af_err af_select_scalar_r_long(af_array *out, af_array cond, af_array a, long long b);

/** af_select() with an unsigned 64-bit integer for `b`, converted to the type of `a`. */
AFAPI af_err af_select_scalar_r_ulong(af_array *out, af_array cond, af_array a,
                                      unsigned long long b);

/** Repeats `in` the given number of times along each dimension. */
AFAPI af_err af_tile(af_array *out, af_array in, unsigned int x, unsigned int y, unsigned int z,
                     unsigned int w);

/**
 * A square matrix for each column of `in`, with that column on the diagonal `num` places above the
 * main one, or below it if negative. The matrices lie along dimension 2.
 */
AFAPI af_err af_diag_create(af_array *out, af_array in, int num);

/**
 * The diagonal `num` places above the main one, or below it if negative, as a column for each
 * matrix. Empty if it lies outside.
 */
AFAPI af_err af_diag_extract(af_array *out, af_array in, int num);

/** Reverses the order along `dim`. */
AFAPI af_err af_flip(af_array *out, af_array in, unsigned int dim);

/**
 * `first` and then `second` along `dim`. They have one type, and the same other extents. An empty
 * array is left out.
 */
AFAPI af_err af_join(af_array *out, int dim, af_array first, af_array second);

/** af_join() for any number of arrays. */
AFAPI af_err af_join_many(af_array *out, int dim, unsigned int n_arrays, const af_array *inputs);

/** Each matrix with zeros above its diagonal, and with ones on it if `is_unit_diag`. */
AFAPI af_err af_lower(af_array *out, af_array in, bool is_unit_diag);

/**
 * Adds borders of the given widths before and after the first 1 to 4 dimensions. They may be wider
 * than the array. AF_PAD_SYM repeats the edge: b a | a b c | c b.
 */
AFAPI af_err af_pad(af_array *out, af_array in, unsigned int begin_ndims, const dim_t *begin_dims,
                    unsigned int end_ndims, const dim_t *end_dims, af_border_type pad_fill_type);

/**
 * Moves the elements forward by the given amount along each dimension, wrapping round at the ends.
 */
AFAPI af_err af_shift(af_array *out, af_array in, int x, int y, int z, int w);

/** Each matrix with zeros below its diagonal, and with ones on it if `is_unit_diag`. */
AFAPI af_err af_upper(af_array *out, af_array in, bool is_unit_diag);

#ifdef __cplusplus
}
#endif

#endif
