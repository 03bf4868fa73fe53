// Sites: the places in the user's program from which libaf is called.
#pragma once

#include <stdint.h>

#include "base/text.h"

// Equal frames have one address, and last as long as the process. So do sites.
typedef struct {
    const char *function, *file; // null where the program has no symbols, or no debug information
    const char *module;          // where there is no file: the program or library,
    uintptr_t position;          // and the address within it; otherwise the line
} Frame;

enum { SITE_FRAMES = 8 };

// The innermost comes first, and null follows the last. libaf's C++ headers and the bindings are
// left out.
typedef struct {
    const Frame *frames[SITE_FRAMES + 1];
} Site;

// The calling thread's; null when memory ran out. It may run Python's collector, and so call libaf:
// no lock may be held.
const Site *site_capture(void);

// "step at /src/heat.c:31", or "/bin/heat+0x11d3". `brief` leaves out folders.
void frame_describe(Text *text, const Frame *frame, bool brief);

// For the makers of frames. The strings are copied. Null when memory ran out.
const Frame *frame_intern(Frame frame);

// From python_frames.c: up to `most` frames of the thread's Python code, if it has any. Gives their
// number.
int python_frames(const Frame **frames, int most);
