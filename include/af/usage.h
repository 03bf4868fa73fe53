/**
 * @file
 * Seeing and limiting the use of memory, and facts about devices. A `device` of -1 is the active
 * one.
 */
#ifndef AF_USAGE_H
#define AF_USAGE_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What afx_mem_statistic() can tell. Pinned and adopted memory is only where it is named. */
typedef enum {
    AFX_MEM_LIVE = 0,               /**< Bytes in use, workspaces included. */
    AFX_MEM_RESERVED = 1,           /**< Bytes held from the driver: live, and cached. */
    AFX_MEM_PEAK_LIVE = 2,          /**< The most that has been live. */
    AFX_MEM_PEAK_RESERVED = 3,      /**< The most that has been reserved. */
    AFX_MEM_LIMIT = 4,              /**< The most that may be reserved. */
    AFX_MEM_FREE = 5,               /**< Bytes that the device has left. Asks the system. */
    AFX_MEM_TOTAL = 6,              /**< The device's bytes. */
    AFX_MEM_DRIVER_ALLOCATIONS = 7, /**< Calls to the driver for memory, pinned included. */
    AFX_MEM_DRIVER_FREES = 8,       /**< Calls to give it back. */
    AFX_MEM_LIVE_BUFFERS = 9,       /**< The number of buffers behind AFX_MEM_LIVE. */
    AFX_MEM_PINNED = 10,            /**< Bytes of pinned memory in use. */
    /** Handles of every kind that are yet to be released, on all of the backend's devices. */
    AFX_MEM_LIVE_HANDLES = 11
} afx_statistic;

/** Gives one figure, in a time that does not depend on how much is live. */
AFAPI af_err afx_mem_statistic(size_t *value, int device, afx_statistic statistic);

/** Starts the peaks again from the present figures. */
AFAPI af_err afx_mem_reset_peaks(int device);

/**
 * Describes the active backend's memory as JSON, for af_free_host(): `live_bytes`,
 * `reserved_bytes`, `peak_live_bytes` and `peak_reserved_bytes`, summed over `devices`; the live
 * `buffers`, each with its `size`, `device` and the `call` that made it; and the live `handles` in
 * groups, each with its `count`, `bytes`, `shape` and `type`. With AF_LEAK_REPORT set, both name
 * their `caller`, and give its `stack`. Members may be added.
 */
AFAPI af_err afx_mem_snapshot(char **json);

/**
 * Limits the memory that is reserved on a device. 0 restores AF_MEM_LIMIT, or the device's size. A
 * limit below what is live frees nothing that is in use, but the pool cannot grow.
 */
AFAPI af_err afx_mem_set_limit(int device, size_t bytes);

/**
 * Called when `bytes` (0 if unknown) cannot be had although the cache has been freed. It should
 * release what it can, and compute nothing. It runs on the thread of the failing call, which then
 * tries once more.
 */
typedef void (*afx_out_of_memory_fn)(int device, size_t bytes, void *context);

/** Sets the active backend's hook. Null removes it. */
AFAPI af_err afx_mem_set_out_of_memory_hook(afx_out_of_memory_fn hook, void *context);

/** What a step of an estimate does. */
typedef enum { AFX_STEP_ALLOCATE = 0, AFX_STEP_FREE = 1 } afx_step_action;

/** One step of an estimate. */
typedef struct {
    afx_step_action action; /**< What happens to the buffer. */
    int buffer;             /**< Any number that no other live buffer has. */
    dim_t count;            /**< The elements to allocate. */
    af_dtype type;          /**< Their type. */
} afx_step;

/**
 * Gives the peaks that the steps would reach in an empty pool of the active backend, without
 * allocating. Null outputs are skipped. Freeing a buffer that is not live is AF_ERR_ARG.
 */
AFAPI af_err afx_mem_estimate(size_t *peak_live, size_t *peak_reserved, size_t count,
                              const afx_step *steps);

/** What afx_device_attribute() can tell. One that does not apply to a backend is 0. */
typedef enum {
    /** CUDA's compute capability, OpenCL's version, or on the CPU 4 for AVX-512, 3 for AVX2, or 1.
     */
    AFX_DEVICE_VERSION_MAJOR = 0,
    AFX_DEVICE_VERSION_MINOR = 1,  /**< The number after its point. */
    AFX_DEVICE_UNITS = 2,          /**< Multiprocessors, compute units or threads. */
    AFX_DEVICE_MAX_GROUP_SIZE = 3, /**< The most threads in a kernel's group. */
    AFX_DEVICE_SHARED_BYTES = 4,   /**< The memory that such a group can share. */
    AFX_DEVICE_MAX_ALLOCATION = 5, /**< The bytes of the largest buffer. */
    AFX_DEVICE_HAS_DOUBLE = 6,     /**< Boolean: it computes in f64. */
    AFX_DEVICE_HAS_HALF = 7,       /**< Boolean: it takes f16 arrays. */
    AFX_DEVICE_IS_ACCELERATOR = 8, /**< Boolean: it is not the host's own processor. */
    AFX_DEVICE_IS_INTEGRATED = 9   /**< Boolean: its memory is the host's. */
} afx_attribute;

/** Gives an integer attribute, or a boolean one as 0 or 1. */
AFAPI af_err afx_device_attribute(long long *value, int device, afx_attribute attribute);

/** Gives a device's whole name, for af_free_host(). */
AFAPI af_err afx_device_name(char **name, int device);

#ifdef __cplusplus
}
#endif

#endif
