// Histogram equalisation.
#pragma once

#include "backend/common/array/array.h"

// Maps each level of a real array through the cumulative sum of `counts`, a column.
Array *equalise_histogram(Call *call, Array *a, Array *counts);
