// Also reads the background's parents, which are not set, so that there is no branch to mispredict.
// Types: u8
#include "backend/cpu/launch.h"

#ifndef TYPE

OVERRIDE_LAUNCH { return true; }

#else

OVERRIDE_ELEMENT { out[i] = (T)((mask[i] != 0) & (parents[i] == (uint32_t)i)); }

#endif
