// Images as a window takes them.
#pragma once

#include "backend/common/array/array.h"

// By rows: u8 for one channel, and for three or four, u32 0xAARRGGBB with premultiplied alpha.
// White is 1, or an integer type's greatest value.
Array *screen_pixels(Call *call, Array *a);
