// Sets, as ascending columns of distinct real values.
#pragma once

#include "backend/common/array/array.h"

// The set of a column's values.
Array *set_of(Call *call, Array *a);

// These two take columns of one type, unless one is empty, in any order.

Array *set_union(Call *call, Array *a, Array *b);

// Neither column may repeat a value.
Array *set_intersection(Call *call, Array *a, Array *b);
