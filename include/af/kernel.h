/**
 * @file
 * Users' own kernels: OpenCL C on OpenCL, CUDA C++ on CUDA. The CPU backend has no compiler, and
 * answers AF_ERR_NOT_SUPPORTED.
 */
#ifndef AF_KERNEL_H
#define AF_KERNEL_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Compiled source, with any number of kernels, for one device. */
typedef void *afx_program;

/**
 * Compiles for the active device, with the compiler's own `options`, which may be null. If the
 * source does not compile, that is AF_ERR_ARG and the message holds the compiler's log. Declare
 * CUDA kernels `extern "C"`. A kernel may use `AFX_PRINT("title", pointer, count)` to print
 * integers, floats or doubles.
 */
AFAPI af_err afx_program_compile(afx_program *program, const char *source, const char *options);

/** What an argument of a kernel is. */
typedef enum {
    AFX_ARGUMENT_VALUE = 0,  /**< `bytes` at `data`, passed by value. */
    AFX_ARGUMENT_BUFFER = 1, /**< `data` is a raw buffer, or null. */
    AFX_ARGUMENT_INPUT = 2,  /**< `data` is an af_array, whose elements the kernel only reads. */
    /** `data` is an af_array that the kernel may write. No other handle sees the change. */
    AFX_ARGUMENT_OUTPUT = 3,
    /** `bytes` for each group: a `__local` parameter, or on CUDA the dynamic shared memory. */
    AFX_ARGUMENT_SHARED = 4
} afx_argument_kind;

/** An argument of a kernel. An array arrives as a pointer to its elements, in column-major order.
 */
typedef struct {
    afx_argument_kind kind; /**< What it is. */
    const void *data;       /**< See the kind. */
    size_t bytes;           /**< Only for values and shared memory. */
} afx_argument;

/**
 * Queues the kernel called `name`, in order with libaf's own work. `global` and `local` hold 1 to 3
 * counts of threads: in all, and in a group. Each of the first must be a multiple of the second. A
 * null `local` leaves the choice to the backend.
 */
AFAPI af_err afx_program_launch(afx_program program, const char *name, unsigned int ndims,
                                const dim_t *global, const dim_t *local, unsigned int count,
                                const afx_argument *arguments);

/** Ends a program. Its queued kernels still run. Null succeeds. */
AFAPI af_err afx_program_release(afx_program program);

#ifdef __cplusplus
}
#endif

#endif
