// The GPU backends leave every convolution to the composed operations.
#include "backend/interface/convolution.h"

bool backend_convolve(Call *call, const Convolution *convolution) { return false; }

bool backend_convolve_layer(Call *call, const Layer *layer) { return false; }
