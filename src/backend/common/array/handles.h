// The handles by which the user holds arrays.
#pragma once

#include "backend/common/runtime/handle.h"

extern HandleTable array_handles;
