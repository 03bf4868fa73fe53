// The members of backend_overrides that have files of their own.
#pragma once

#include "backend/interface/overrides.h"

bool convolve_in_tiles(Call *call, const Convolution *convolution);
bool convolve_layer_in_bands(Call *call, const Layer *layer);
