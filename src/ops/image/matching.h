// Finding a template in an image, and the samples nearest to a query. Nothing may be empty.
#pragma once

#include "backend/common/array/array.h"

// See af_match_template. `measure` is any but AF_SHD.
Array *match_template(Call *call, Array *image, Array *pattern, af_match_type measure);

// See af_nearest_neighbour. Features run along dimension 0. `measure` is AF_SAD, AF_SSD or AF_SHD.
Array *nearest_distances(Call *call, Array *queries, Array *samples, dim_t count,
                         af_match_type measure, Array **positions);
