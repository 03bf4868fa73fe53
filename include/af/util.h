/**
 * @file
 * Printing, array files and version facts.
 */
#include <af/cxx.h>

#ifndef AF_UTIL_H
#define AF_UTIL_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * What af_print_array_gen() prints, as a string for af_free_host(). Without `transpose`, a line is
 * a column.
 */
AFAPI af_err af_array_to_string(char **output, const char *exp, af_array arr, int precision,
                                bool transpose);

/** ArrayFire's template for new functions, which doubles `in`. */
AFAPI af_err af_example_function(af_array *out, af_array in, af_someenum_t param);

/** Names the build of libaf, in a static string. */
AFAPI const char *af_get_revision(void);

/** Gives the bytes in one element of `type`. */
AFAPI af_err af_get_size_of(size_t *size, af_dtype type);

/** Gives the level of the ArrayFire API that the library implements. */
AFAPI af_err af_get_version(int *major, int *minor, int *patch);

/** Prints an array to standard output with four decimals. */
AFAPI af_err af_print_array(af_array arr);

/** Prints an array to standard output under the title `exp`, with `precision` decimals. */
AFAPI af_err af_print_array_gen(const char *exp, af_array arr, int precision);

/** Accepted and ignored: messages name the cause instead of a stack. */
AFAPI af_err af_set_enable_stacktrace(int is_enabled);

/**
 * Reads the array at a place in a file from af_save_array(). A file that is damaged anywhere is
 * AF_ERR_ARG.
 */
AFAPI af_err af_read_array_index(af_array *out, const char *filename, unsigned int index);

/** af_read_array_index() for the first array with the key; AF_ERR_INVALID_ARRAY if none has it. */
AFAPI af_err af_read_array_key(af_array *out, const char *filename, const char *key);

/** Gives the place of the first array with the key, or -1. */
AFAPI af_err af_read_array_key_check(int *index, const char *filename, const char *key);

/**
 * Saves an array under `key`, replacing the file or adding to it, and gives its place in `index`. A
 * failure leaves the old file as it was.
 */
AFAPI af_err af_save_array(int *index, const char *key, af_array arr, const char *filename,
                           bool append);

/**
 * Loads a file from `numpy.save`, whose element `[i, j]` becomes element (i, j), in either memory
 * order and either byte order. Objects, records and other types that no af_dtype is give
 * AF_ERR_TYPE, more than four dimensions AF_ERR_SIZE, and a damaged file AF_ERR_ARG.
 */
AFAPI af_err afx_load_npy(af_array *out, const char *path);

/**
 * Saves an array for `numpy.load`, under exactly this name. Trailing extents of 1 are left out. A
 * failure leaves the old file as it was.
 */
AFAPI af_err afx_save_npy(const char *path, af_array in);

#ifdef __cplusplus
}
#endif

#endif
