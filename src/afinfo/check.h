// A small computation with a known answer.
#pragma once

// Runs it on the active device. Gives null if the answer is right, and otherwise what went wrong,
// which lasts until the next call.
const char *check_device(void);

// The thread's last error, which lasts until the next call.
const char *last_error(void);
