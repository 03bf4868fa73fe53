// The cache of code tells the profiler of each compile. Here that is always off.
#include "backend/common/diagnostics/profile.h"

atomic_bool profile_is_on;

size_t profile_open_bytes(Cause cause, size_t bytes) { return 0; }

void profile_close(size_t span) {}
