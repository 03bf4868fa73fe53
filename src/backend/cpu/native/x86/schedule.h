// List scheduling, to keep few values alive at once.
#pragma once

#include "backend/cpu/native/native.h"

// Puts the positions of the used instructions other than loads in `order`, and gives their number.
int schedule(const Routine *routine, const bool *is_used, uint16_t *order);
