/**
 * @file
 * C++'s names for the enumerations. af/defines.h includes it.
 */
#ifndef AF_CPP_TYPES_HPP
#define AF_CPP_TYPES_HPP

#include <af/compilers.h>
#include <stdlib.h>

typedef long long intl;
typedef unsigned long long uintl;

namespace af {

typedef af_backend Backend;
typedef af_binary_op binaryOp;
typedef af_border_type borderType;
typedef af_canny_threshold cannyThreshold;
typedef af_colormap ColorMap;
typedef af_connectivity connectivity;
typedef af_conv_domain convDomain;
typedef af_conv_gradient_type convGradientType;
typedef af_conv_mode convMode;
typedef af_cspace_t CSpace;
typedef af_diffusion_eq diffusionEq;
typedef af_dtype dtype;
typedef af_flux_function fluxFunction;
typedef af_image_format imageFormat;
typedef af_interp_type interpType;
typedef af_inverse_deconv_algo inverseDeconvAlgo;
typedef af_iterative_deconv_algo iterativeDeconvAlgo;
typedef af_marker_type markerType;
typedef af_mat_prop matProp;
typedef af_mat_prop trans;
typedef af_match_type matchType;
typedef af_moment_type momentType;
typedef af_norm_type normType;
typedef af_random_engine_type randomEngineType;
typedef af_someenum_t SomeEnum;
typedef af_source source;
typedef af_storage storage;
typedef af_topk_function topkFunction;
typedef af_var_bias varBias;
typedef af_ycc_std YCCStd;

} // namespace af

#endif
