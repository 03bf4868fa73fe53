/**
 * @file
 * Choosing the backend.
 */
#include <af/cxx.h>

#ifndef AF_BACKEND_H
#define AF_BACKEND_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Gives the backend that this thread's calls go to. */
AFAPI af_err af_get_active_backend(af_backend *backend);

/** Gives the backends that can run here, as af_backend bits. Loads each of them. */
AFAPI af_err af_get_available_backends(int *backends);

/** Counts the backends that can run here. Loads each of them. */
AFAPI af_err af_get_backend_count(unsigned int *num_backends);

/** Gives the backend that made an array, whichever is active. */
AFAPI af_err af_get_backend_id(af_backend *backend, af_array in);

/** Gives the device that holds an array. */
AFAPI af_err af_get_device_id(int *device, af_array in);

/**
 * Sends this thread's calls to `bknd`, overriding AF_BACKEND. AF_ERR_LOAD_LIB says why it cannot
 * run.
 */
AFAPI af_err af_set_backend(af_backend bknd);

#ifdef __cplusplus
}
#endif

#endif
