// Files in the Chrome trace format.
//
// One is whole JSON after every write, so that it survives a crash. Backends and processes that
// have it open together share it; the first to come starts it afresh.
#pragma once

#include <stdint.h>

#include "backend/common/runtime/call.h"
#include "base/text.h"

// By bit: the files of AF_MEM_TRACE and AF_PROFILE.
typedef enum { TIMELINE_MEMORY = 1, TIMELINE_PROFILE = 2 } Timelines;

// Opens the file that the variable names, unless it is open. Gives whether the call is still good.
bool timeline_open(Call *call, Timelines which, const char *variable);

bool timeline_is_open(Timelines any);

// Nanoseconds, on the timelines' clock.
int64_t timeline_now(void);

// The calling thread's track.
int timeline_thread(void);

// Starts an event of this process, and leaves its object open. `phase` is the format's letter.
void timeline_start_event(Text *events, const char *name, char phase, int64_t time, int thread);

// Adds the events to those of the files that are open, and frees them.
void timeline_add(Timelines which, Text *events);
