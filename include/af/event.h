/**
 * @file
 * Events on the device queue.
 */
#include <af/cxx.h>

#ifndef AF_EVENT_H
#define AF_EVENT_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A point in a device queue. */
typedef void *af_event;

/** Waits until the work queued before the event's mark is done. Returns at once if it has none. */
AFAPI af_err af_block_event(af_event eventHandle);

/** Makes an event with no mark. The handle fits in an int. */
AFAPI af_err af_create_event(af_event *eventHandle);

/** Ends an event. Null succeeds. */
AFAPI af_err af_delete_event(af_event eventHandle);

/** Holds back later work on the active device until the event has passed. */
AFAPI af_err af_enqueue_wait_event(af_event eventHandle);

/** Moves the event to the end of the active device's queue. */
AFAPI af_err af_mark_event(af_event eventHandle);

#ifdef __cplusplus
}
#endif

#endif
