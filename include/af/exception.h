/**
 * @file
 * Error messages.
 */
#include <af/cxx.h>

#ifndef AF_EXCEPTION_H
#define AF_EXCEPTION_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Describes an error code, in a static string. */
AFAPI const char *af_err_to_string(af_err err);

/**
 * Hands over this thread's last message, once, for af_free_host(). With a null `msg`, only gives
 * the length.
 */
AFAPI void af_get_last_error(char **msg, dim_t *len);

#ifdef __cplusplus
}
#endif

#endif
