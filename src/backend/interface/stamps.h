// Stamps: markers that note the device's own time. backend_marker_free frees them. The profiler
// uses them, so a failure is nobody's error.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// At the present end of the queue of a device that is open. Null where it cannot tell the time.
void *backend_stamp(int device);

typedef enum { STAMP_PASSED, STAMP_AHEAD, STAMP_LOST } StampState;

// The state of the later stamp, which is never ahead if this `waits`. Where it has passed, gives
// the time between the two.
StampState backend_stamps_apart(int device, void *earlier, void *later, bool waits,
                                int64_t *nanoseconds);
