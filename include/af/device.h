/**
 * @file
 * Devices and their memory.
 */
#include <af/cxx.h>

#ifndef AF_DEVICE_H
#define AF_DEVICE_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/** As af_alloc_device_v2(), except that OpenCL gives a pointer to the cl_mem. */
AFAPI af_err af_alloc_device(void **ptr, dim_t bytes);

/**
 * Allocates on the active device: a host pointer, a CUDA pointer or a cl_mem. Zero bytes gives
 * null.
 */
AFAPI af_err af_alloc_device_v2(void **ptr, dim_t bytes);

/** Allocates ordinary host memory, for af_free_host(). Zero bytes gives null. */
AFAPI af_err af_alloc_host(void **ptr, dim_t bytes);

/** Allocates host memory for fast transfers, for af_free_pinned(). Zero bytes gives null. */
AFAPI af_err af_alloc_pinned(void **ptr, dim_t bytes);

/** Returns the active device's cached memory to the system. */
AFAPI af_err af_device_gc(void);

/** Describes the active device in buffers of at least 64, 10, 64 and 10 bytes. */
AFAPI af_err af_device_info(char *d_name, char *d_platform, char *d_toolkit, char *d_compute);

/**
 * Counts the active device's memory: `lock_*` is in use, `alloc_*` adds the cache. Null outputs
 * are skipped.
 */
AFAPI af_err af_device_mem_info(size_t *alloc_bytes, size_t *alloc_buffers, size_t *lock_bytes,
                                size_t *lock_buffers);

/** Frees what af_alloc_device() gave. */
AFAPI af_err af_free_device(void *ptr);

/**
 * Frees what af_alloc_device_v2() gave, or unlocks what af_get_device_ptr() gave, whichever backend
 * and device are active. Null succeeds; any other pointer is AF_ERR_ARG.
 */
AFAPI af_err af_free_device_v2(void *ptr);

/**
 * Frees what af_alloc_host() gave, or a string from libaf. Null succeeds; any other pointer is
 * AF_ERR_ARG.
 */
AFAPI af_err af_free_host(void *ptr);

/** Frees what af_alloc_pinned() gave. Null succeeds; any other pointer is AF_ERR_ARG. */
AFAPI af_err af_free_pinned(void *ptr);

/** Whether a device computes in f64 and c64. */
AFAPI af_err af_get_dbl_support(bool *available, int device);

/** Gives this thread's active device. */
AFAPI af_err af_get_device(int *device);

/** Counts the active backend's devices. */
AFAPI af_err af_get_device_count(int *num_of_devices);

/** Whether a device takes f16 arrays, which every device does. */
AFAPI af_err af_get_half_support(bool *available, int device);

/**
 * With a null `path`, sets `*length` to the bytes that the folder's name needs; otherwise fills
 * `path`, which holds `*length` bytes.
 */
AFAPI af_err af_get_kernel_cache_directory(size_t *length, char *path);

/** Prints af_info_string(). */
AFAPI af_err af_info(void);

/** Describes the library and the backend's devices, in a string for af_free_host(). */
AFAPI af_err af_info_string(char **str, bool verbose);

/** Starts the active backend, which otherwise happens at its first use. */
AFAPI af_err af_init(void);

/** Makes `device` this thread's active device. An unknown one is AF_ERR_ARG. */
AFAPI af_err af_set_device(int device);

/**
 * Sets the folder for compiled kernels. AF_JIT_KERNEL_CACHE_DIRECTORY wins unless `override_env`
 * is set.
 */
AFAPI af_err af_set_kernel_cache_directory(const char *path, int override_env);

/** Waits for the work queued on `device`; -1 is the active one. */
AFAPI af_err af_sync(int device);

/**
 * Makes an array over device memory, without copying. Memory from malloc(), cudaMalloc() or
 * clCreateBuffer() is freed with the last array, unless it is locked. What af_alloc_device_v2()
 * gives is locked from the start: free it as usual, or hand it over with af_unlock_array().
 */
AFAPI af_err af_device_array(af_array *arr, void *data, unsigned int ndims, const dim_t *dims,
                             af_dtype type);

/**
 * Evaluates the array, gives it its own copy if it is shared or a view, locks it, and gives its
 * memory to read and write: a host pointer, a CUDA pointer or a cl_mem. Null if it is empty.
 */
AFAPI af_err af_get_device_ptr(void **ptr, af_array arr);

/** Gives the step to which sizes are rounded up. AF_ERR_NOT_SUPPORTED under a custom manager. */
AFAPI af_err af_get_mem_step_size(size_t *step_bytes);

/** Whether the user's lock is on the array's memory. */
AFAPI af_err af_is_locked_array(bool *res, af_array arr);

/** Keeps the array's memory from being freed, even after its last handle. Locks do not nest. */
AFAPI af_err af_lock_array(af_array arr);

/** The older name of af_lock_array(). */
AFAPI af_err af_lock_device_ptr(af_array arr);

/** Prints `msg`, a device's figures and its live buffers; -1 is the active device. */
AFAPI af_err af_print_mem_info(const char *msg, int device_id);

/** Sets the step, from 1 byte to 1 GiB, for all the backend's devices. It starts as 1,024. */
AFAPI af_err af_set_mem_step_size(size_t step_bytes);

/** Ends the user's lock, and with it the use of any pointer to the array's memory. */
AFAPI af_err af_unlock_array(af_array arr);

/** The older name of af_unlock_array(). */
AFAPI af_err af_unlock_device_ptr(af_array arr);

#ifdef __cplusplus
}
#endif

#endif
