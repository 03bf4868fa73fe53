// The GPU backends run the plain kernels, whose point is one thread's work.
#include "backend/interface/overrides.h"

const Overrides backend_overrides = {0};
