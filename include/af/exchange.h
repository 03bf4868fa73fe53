/**
 * @file
 * Sharing memory with other libraries, with no copy.
 *
 * Either side may write to shared memory, so what is computed from it is evaluated at once, and
 * indexing it copies. On a GPU, call af_sync() before the other side touches the memory again, and
 * let its own work finish before libaf's.
 */
#ifndef AF_EXCHANGE_H
#define AF_EXCHANGE_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Tells the owner of some memory that libaf has finished with it. It may call the API. */
typedef void (*afx_release_fn)(void *context);

/**
 * Makes an array over memory of the active device that stays its owner's: a host pointer, a CUDA
 * pointer or a cl_mem. The first element is `offset` elements on from `data`. `strides` count
 * elements and may be negative, so long as nothing lies before a cl_mem's start; null means
 * contiguous and column-major.
 *
 * `release(context)`, unless null, is called once, when the last use has ended and queued work is
 * done, on the thread that ended it. It is not called if this function fails, and is called at once
 * for an empty array. af_lock_array() does not delay it.
 */
AFAPI af_err afx_wrap_array(af_array *out, void *data, dim_t offset, unsigned int ndims,
                            const dim_t *dims, const dim_t *strides, af_dtype type,
                            afx_release_fn release, void *context);

struct DLManagedTensor;

/**
 * Makes an array over a DLPack tensor of up to four dimensions on the active backend, and calls its
 * deleter as afx_wrap_array() calls `release`. Dimension `d` of the tensor is dimension `d` of the
 * array. After a failure the tensor is still the caller's. On CUDA, first have the producer's work
 * come before the legacy default stream, or before the one from afcu_get_stream().
 */
AFAPI af_err afx_from_dlpack(af_array *out, struct DLManagedTensor *tensor);

/**
 * Gives a DLPack tensor over the array's memory, once queued work is done. The tensor and the
 * array may be released in either order. An array whose memory other arrays read gets its own copy
 * first, so that they never change, and so does one over read-only memory. Trailing extents of 1
 * are left out.
 */
AFAPI af_err afx_to_dlpack(struct DLManagedTensor **tensor, af_array in);

struct DLManagedTensorVersioned;

/**
 * afx_from_dlpack() for a tensor of DLPack 1. Memory that is marked read-only is never written: the
 * first write to the array, or af_get_device_ptr(), gives the array a copy of its own.
 *
 * With `copy`, the array has its own memory from the start, and the deleter is called before this
 * returns. The tensor may then be in the host's memory on any backend.
 */
AFAPI af_err afx_from_dlpack_versioned(af_array *out, struct DLManagedTensorVersioned *tensor,
                                       bool copy);

/** The memory that an exported tensor has. */
typedef enum {
    AFX_EXPORT_SHARED = 0,   /**< The array's own. */
    AFX_EXPORT_COPY = 1,     /**< A copy on the array's device. */
    AFX_EXPORT_HOST_COPY = 2 /**< A copy in the host's memory. */
} afx_export;

/**
 * afx_to_dlpack() for a tensor of DLPack 1.0, whose flags say whether it is a copy. It may be
 * written, unless it shares an array that was itself imported as read-only.
 */
AFAPI af_err afx_to_dlpack_versioned(struct DLManagedTensorVersioned **tensor, af_array in,
                                     afx_export how);

#ifdef __cplusplus
}
#endif

#endif
