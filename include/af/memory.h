/**
 * @file
 * Custom memory managers.
 */
#ifndef AF_MEMORY_H
#define AF_MEMORY_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A set of callbacks that replaces the built-in memory manager. */
typedef void *af_memory_manager;

/** Called when the manager is installed. */
typedef af_err (*af_memory_manager_initialize_fn)(af_memory_manager handle);

/** Called when the manager is removed, once with each device active. */
typedef af_err (*af_memory_manager_shutdown_fn)(af_memory_manager handle);

/** Allocates the product of `dims` elements. */
typedef af_err (*af_memory_manager_alloc_fn)(af_memory_manager handle, void **ptr, int user_lock,
                                             const unsigned ndims, dim_t *dims,
                                             const unsigned element_size);

/** Gives the size of an allocation. */
typedef af_err (*af_memory_manager_allocated_fn)(af_memory_manager handle, size_t *size, void *ptr);

/** Ends the user's hold on an allocation, or the array's. */
typedef af_err (*af_memory_manager_unlock_fn)(af_memory_manager handle, void *ptr, int user_unlock);

/** Asks for cached memory to be freed. */
typedef af_err (*af_memory_manager_signal_memory_cleanup_fn)(af_memory_manager handle);

/** Prints the state of device `id` under a heading. */
typedef af_err (*af_memory_manager_print_info_fn)(af_memory_manager handle, char *buffer, int id);

/** Starts the user's hold on an allocation. */
typedef af_err (*af_memory_manager_user_lock_fn)(af_memory_manager handle, void *ptr);

/** Ends the user's hold on an allocation. */
typedef af_err (*af_memory_manager_user_unlock_fn)(af_memory_manager handle, void *ptr);

/** Whether the user holds an allocation. */
typedef af_err (*af_memory_manager_is_user_locked_fn)(af_memory_manager handle, int *out,
                                                      void *ptr);

/** Gives how full the device is, from 0 to 1. */
typedef af_err (*af_memory_manager_get_memory_pressure_fn)(af_memory_manager handle,
                                                           float *pressure);

/** Whether a pending expression that holds `size` bytes should be evaluated. */
typedef af_err (*af_memory_manager_jit_tree_exceeds_memory_pressure_fn)(af_memory_manager handle,
                                                                        int *out, size_t size);

/** Called when a device is added. */
typedef void (*af_memory_manager_add_memory_management_fn)(af_memory_manager handle, int id);

/** Called when a device is removed. */
typedef void (*af_memory_manager_remove_memory_management_fn)(af_memory_manager handle, int id);

/** Makes a manager for the active backend, with no callbacks yet. */
AFAPI af_err af_create_memory_manager(af_memory_manager *out);

/** Gives the active device; in a callback, the device that it is about. */
AFAPI af_err af_memory_manager_get_active_device_id(af_memory_manager handle, int *id);

/**
 * Gives the limit of device `id`: its size, unless a lower one is set. A custom manager must keep
 * to it by itself.
 */
AFAPI af_err af_memory_manager_get_max_memory_size(af_memory_manager handle, size_t *size, int id);

/** Gives the threshold, which starts as 1. */
AFAPI af_err af_memory_manager_get_memory_pressure_threshold(af_memory_manager handle,
                                                             float *value);

/** Gives the payload, which starts as null. */
AFAPI af_err af_memory_manager_get_payload(af_memory_manager handle, void **payload);

/** Allocates from the driver on the active device; pinned memory if the manager is for that. */
AFAPI af_err af_memory_manager_native_alloc(af_memory_manager handle, void **ptr, size_t size);

/** Frees what af_memory_manager_native_alloc() gave. Any other pointer but null is AF_ERR_ARG. */
AFAPI af_err af_memory_manager_native_free(af_memory_manager handle, void *ptr);

/** Sets the add_memory_management callback. */
AFAPI af_err af_memory_manager_set_add_memory_management_fn(
    af_memory_manager handle, af_memory_manager_add_memory_management_fn fn);

/** Sets the alloc callback, which every manager needs. */
AFAPI af_err af_memory_manager_set_alloc_fn(af_memory_manager handle,
                                            af_memory_manager_alloc_fn fn);

/** Sets the allocated callback. */
AFAPI af_err af_memory_manager_set_allocated_fn(af_memory_manager handle,
                                                af_memory_manager_allocated_fn fn);

/** Sets the get_memory_pressure callback. */
AFAPI af_err af_memory_manager_set_get_memory_pressure_fn(
    af_memory_manager handle, af_memory_manager_get_memory_pressure_fn fn);

/** Sets the initialize callback. */
AFAPI af_err af_memory_manager_set_initialize_fn(af_memory_manager handle,
                                                 af_memory_manager_initialize_fn fn);

/** Sets the is_user_locked callback. */
AFAPI af_err af_memory_manager_set_is_user_locked_fn(af_memory_manager handle,
                                                     af_memory_manager_is_user_locked_fn fn);

/** Sets the jit_tree_exceeds_memory_pressure callback. */
AFAPI af_err af_memory_manager_set_jit_tree_exceeds_memory_pressure_fn(
    af_memory_manager handle, af_memory_manager_jit_tree_exceeds_memory_pressure_fn fn);

/** Sets the pressure from which the manager is asked whether to evaluate expressions. */
AFAPI af_err af_memory_manager_set_memory_pressure_threshold(af_memory_manager handle, float value);

/** Stores a pointer for the callbacks' own use. */
AFAPI af_err af_memory_manager_set_payload(af_memory_manager handle, void *payload);

/** Sets the print_info callback. */
AFAPI af_err af_memory_manager_set_print_info_fn(af_memory_manager handle,
                                                 af_memory_manager_print_info_fn fn);

/** Sets the remove_memory_management callback. */
AFAPI af_err af_memory_manager_set_remove_memory_management_fn(
    af_memory_manager handle, af_memory_manager_remove_memory_management_fn fn);

/** Sets the shutdown callback. */
AFAPI af_err af_memory_manager_set_shutdown_fn(af_memory_manager handle,
                                               af_memory_manager_shutdown_fn fn);

/** Sets the signal_memory_cleanup callback. */
AFAPI af_err af_memory_manager_set_signal_memory_cleanup_fn(
    af_memory_manager handle, af_memory_manager_signal_memory_cleanup_fn fn);

/** Sets the unlock callback, which every manager needs. */
AFAPI af_err af_memory_manager_set_unlock_fn(af_memory_manager handle,
                                             af_memory_manager_unlock_fn fn);

/** Sets the user_lock callback. */
AFAPI af_err af_memory_manager_set_user_lock_fn(af_memory_manager handle,
                                                af_memory_manager_user_lock_fn fn);

/** Sets the user_unlock callback. */
AFAPI af_err af_memory_manager_set_user_unlock_fn(af_memory_manager handle,
                                                  af_memory_manager_user_unlock_fn fn);

/** Ends a manager, removing it first if it is installed. Null succeeds. */
AFAPI af_err af_release_memory_manager(af_memory_manager handle);

/** Installs a manager for device memory. Buffers that exist go back to where they came from. */
AFAPI af_err af_set_memory_manager(af_memory_manager handle);

/** Installs a manager for pinned memory. */
AFAPI af_err af_set_memory_manager_pinned(af_memory_manager handle);

/**
 * Shuts the manager down and goes back to the built-in one. It is not called again, even for
 * buffers that it still has out.
 */
AFAPI af_err af_unset_memory_manager(void);

/** The same for pinned memory. */
AFAPI af_err af_unset_memory_manager_pinned(void);

#ifdef __cplusplus
}
#endif

#endif
