// A network's convolutional layer, and its gradients, in a real product_type. A gradient may be in
// the type_computed of that.
//
// The signal is width x height x channels x images, the filter taps x taps x channels x filters,
// and the result windows x windows x filters x images. The filter is flipped, as in any
// convolution. None of them may be empty.
#pragma once

#include "ops/signal/windows.h"

Array *convolve_layer(Call *call, Array *signal, Array *filter, const Windows along[2]);

// `gradient` has the shape of the layer's result.
Array *layer_signal_gradient(Call *call, Array *gradient, Array *filter, const Windows along[2]);
Array *layer_filter_gradient(Call *call, Array *gradient, Array *signal, const Windows along[2]);
