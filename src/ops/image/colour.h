// Colour spaces. Images are real, with one or three channels along dimension 2, or are empty.
#pragma once

#include "backend/common/array/array.h"

// Both weight the channels.
Array *rgb_to_grey(Call *call, Array *a, double red, double green, double blue);
Array *grey_to_rgb(Call *call, Array *a, double red, double green, double blue);

Array *rgb_to_hsv(Call *call, Array *a);
Array *hsv_to_rgb(Call *call, Array *a);

// RGB is from 0 to 1, and YCbCr in the digital range of the ITU-R standard.
Array *rgb_to_ycbcr(Call *call, Array *a, af_ycc_std standard);
Array *ycbcr_to_rgb(Call *call, Array *a, af_ycc_std standard);

// By way of RGB. YCbCr follows BT.601, and grey is BT.709's luma.
Array *convert_colour_space(Call *call, Array *a, af_cspace_t to, af_cspace_t from);
