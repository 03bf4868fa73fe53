// The GPU backends leave every convolution to the composed operations.
#include "backend/interface/convolution.h"

bool backend_convolve(Call *call, const Convolution *convolution) { return false; }

// An estimate from memory traffic, not a measurement: it puts the change at about 200 taps.
double backend_tap_cost(af_dtype type) { return 0.3; }

bool backend_convolve_layer(Call *call, const Layer *layer) { return false; }
