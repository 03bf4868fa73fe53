// The work that cooperative kernels do in place of the plain ones. Each function is an override, as
// interface/overrides.h describes them.
#pragma once

#include "backend/gpu/groups.h"

bool convolve_in_tiles(Call *call, const Convolution *job);
bool count_bins(Call *call, Array **out, Array *in, const struct HistogramParameters *plain);
bool unite_in_tiles(Call *call, Array *parents, Array *mask, bool diagonal);
bool list_flags(Call *call, Array **out, Array *flags);
bool philox_normal(Call *call, Array *out, af_dtype part, uint64_t seed, uint64_t counter);

// For launches of the plain kernels, where can_cooperate.
bool median_in_tiles(Call *call, const Launch *launch);
bool iir_in_blocks(Call *call, const Launch *launch);

// For backend_sort.
bool sort_in_groups(Call *call, const Sort *sort);
