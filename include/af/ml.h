/**
 * @file
 * Gradients for neural networks.
 */
#include <af/cxx.h>

#ifndef AF_ML_H
#define AF_ML_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * A gradient of af_convolve2_nn(), given the one for its result and the arguments of that call.
 * AF_CONV_GRADIENT_DATA, which is also the default, has the shape of the signal, and
 * AF_CONV_GRADIENT_FILTER that of the filter. AF_CONV_GRADIENT_BIAS is 1 x 1 x filters. Only the
 * shape of `convolved_output` is used.
 */
AFAPI af_err af_convolve2_gradient_nn(af_array *out, af_array incoming_gradient,
                                      af_array original_signal, af_array original_filter,
                                      af_array convolved_output, unsigned int stride_dims,
                                      const dim_t *strides, unsigned int padding_dims,
                                      const dim_t *paddings, unsigned int dilation_dims,
                                      const dim_t *dilations, af_conv_gradient_type grad_type);

#ifdef __cplusplus
}
#endif

#endif
