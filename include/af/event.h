/**
 * @file
 * Events on the device queue.
 */
#ifndef AF_EVENT_H
#define AF_EVENT_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A point in a device queue. */
typedef void *af_event;

AFAPI af_err af_block_event(af_event eventHandle);
AFAPI af_err af_create_event(af_event *eventHandle);
AFAPI af_err af_delete_event(af_event eventHandle);
AFAPI af_err af_enqueue_wait_event(af_event eventHandle);
AFAPI af_err af_mark_event(af_event eventHandle);

#ifdef __cplusplus
}
#endif

#endif
