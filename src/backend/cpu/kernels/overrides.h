// The members of backend_overrides that have files of their own.
#pragma once

#include "backend/interface/overrides.h"

bool convolve_in_tiles(Call *call, const Convolution *convolution);
bool convolve_layer_in_bands(Call *call, const Layer *layer);
bool radix_sort(Call *call, const Sort *sort, Array *values);
bool reduce_runs(Call *call, Array **out, Array **run_keys, Reducer reducer, Array *keys, Array *in,
                 int dim);
bool scatter_to_tables(Call *call, Array **out, Reducer reducer, Array *in, int dim, Array *list,
                       Array *values);
