// Showing where the memory is.
#pragma once

#include "base/text.h"

// The JSON of afx_mem_snapshot, for all devices.
Text memory_snapshot(void);

// A device's figures and its live buffers, for people.
void memory_describe(Text *text, int device);
