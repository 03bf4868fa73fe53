/**
 * @file
 * Raw device buffers, and scopes that free buffers and arrays together.
 *
 * A buffer is a host pointer, a CUDA pointer or a cl_mem. Besides those made here, the functions
 * take what af_alloc_device_v2() and af_get_device_ptr() give, on whichever device it is.
 */
#include <af/cxx.h>

#ifndef AF_BUFFER_H
#define AF_BUFFER_H

#include <af/defines.h>
#include <af/event.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What kernels will do with a buffer. OpenCL is told; the host can always do both. */
typedef enum {
    AFX_ACCESS_READ_WRITE = 0,
    AFX_ACCESS_READ_ONLY = 1,
    AFX_ACCESS_WRITE_ONLY = 2
} afx_access;

/**
 * Allocates on the active device, for af_free_device_v2(), and copies from `host` unless that is
 * null. Zero bytes gives null.
 */
AFAPI af_err afx_buffer_alloc(void **buffer, dim_t bytes, afx_access access, const void *host);

/**
 * Copies to a buffer, `offset` bytes in. With a null `event` it blocks. Otherwise it marks the
 * event and may return at once, and `host` must stay as it is until the event has passed. A range
 * outside the buffer is AF_ERR_SIZE.
 */
AFAPI af_err afx_buffer_upload(void *buffer, dim_t offset, const void *host, dim_t bytes,
                               af_event event);

/** Copies from a buffer, in the same way. */
AFAPI af_err afx_buffer_download(void *host, const void *buffer, dim_t offset, dim_t bytes,
                                 af_event event);

/** Prints a buffer's first `count` elements on one line, after `title`, which may be null. */
AFAPI af_err afx_buffer_print(const char *title, const void *buffer, dim_t count, af_dtype type);

/** A named owner of temporary buffers, and on request of arrays. */
typedef void *afx_scope;

/** Begins a scope on the active device, or else inside `parent`, on its device, as "parent/name".
 */
AFAPI af_err afx_scope_begin(afx_scope *scope, const char *name, afx_scope parent);

/** Allocates a buffer that lasts until the scope ends. Zero bytes gives null. */
AFAPI af_err afx_scope_alloc(void **buffer, afx_scope scope, dim_t bytes);

/** The same, holding a copy of `host`. */
AFAPI af_err afx_scope_replicate(void **buffer, afx_scope scope, const void *host, dim_t bytes);

/**
 * From now until it ends, the scope owns each af_array that the calling thread makes on its
 * backend, and then releases those that are left. Where a thread has several such scopes, the
 * latest gets the array. A scope owns the arrays of one thread: for a second this is AF_ERR_ARG.
 */
AFAPI af_err afx_scope_own_arrays(afx_scope scope);

/**
 * Lets an array outlive the scope. It passes to the thread's scope that owned arrays before this
 * one, or else to the caller. An array that the scope does not own stays as it is. With a null
 * `scope`, the array passes to the caller from whichever of the calling thread's scopes has it.
 */
AFAPI af_err afx_scope_keep(afx_scope scope, af_array array);

/** Waits for the work queued on the scope's device. The message of a failure names the scope. */
AFAPI af_err afx_scope_sync(afx_scope scope);

/**
 * Waits likewise, then ends the scope and those inside it and frees their buffers and arrays, even
 * if the work failed. A scope that owns arrays and nothing else does not wait. Null succeeds.
 */
AFAPI af_err afx_scope_end(afx_scope scope);

#ifdef __cplusplus
}
#endif

#endif
