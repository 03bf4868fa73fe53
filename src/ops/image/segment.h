// Histograms, sums, edges and connected regions. Images are real, and fill dimensions 0 and 1.
#pragma once

#include "backend/common/array/array.h"

// A u32 column for each image. Values beyond the range count in the outer bins, and NaN in none.
Array *histogram(Call *call, Array *a, dim_t bins, double least, double most);

// The element of a column of the same type that each pixel is the position of, as `take` finds it.
Array *map_levels(Call *call, Array *a, Array *levels);

// Each pixel plus all those above it and to its left, in the type of a sum.
Array *summed_areas(Call *call, Array *a);

// Numbers the regions of non-zero pixels in one image from 1, in the order of their first pixels,
// as u32. *count receives how many there are. With `diagonal`, corners connect.
Array *label_regions(Call *call, Array *mask, bool diagonal, dim_t *count);

// b8: the regions of a b8 mask that hold a seed. Corners connect. Seeds must be in the mask.
Array *seeded_regions(Call *call, Array *mask, Array *seeds);

// See af_canny.
Array *canny(Call *call, Array *a, bool otsu, double low, double high, unsigned sobel_size,
             bool fast);

// b8: see af_confidence_cc. The seeds are rows and columns inside the one image.
Array *confidence_region(Call *call, Array *a, const int64_t *rows, const int64_t *columns,
                         dim_t seeds, dim_t radius, double multiplier, int iterations);
