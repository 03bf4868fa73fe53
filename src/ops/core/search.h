// Searching a sorted vector.
#pragma once

#include "backend/common/array/array.h"

// For each value, the number (u32) of elements that are less or, with `right`, not greater. The
// arrays are real, and `sorted` is in the order that `sort` gives.
Array *search_sorted(Call *call, Array *sorted, Array *values, bool right);
