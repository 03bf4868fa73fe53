// Affine and perspective transforms, as mappings for `warp`.
//
// Images are not empty. `dims` is the shape of the result.
#pragma once

#include "backend/common/array/array.h"

// `matrices` is a batch of f32, 3x2 or 3x3. They take the result's pixels to the image's if
// `inverse`. Otherwise they go the other way, and a singular one is AF_ERR_ARG.
Array *transform_image(Call *call, Array *a, Array *matrices, bool inverse, Shape dims,
                       af_interp_type method);

Array *translate_image(Call *call, Array *a, float rows, float columns, Shape dims,
                       af_interp_type method);

// What holds an image of this shape once it is scaled.
Shape scaled_shape(Shape dims, float scale0, float scale1);

// If either factor is 0, the image fills the result.
Array *scale_image(Call *call, Array *a, float scale0, float scale1, Shape dims,
                   af_interp_type method);

// Angles are in radians.
Array *skew_image(Call *call, Array *a, float skew0, float skew1, bool inverse, Shape dims,
                  af_interp_type method);
Array *rotate_image(Call *call, Array *a, float theta, bool crop, af_interp_type method);

// Where a 3x3 matrix takes the corners of a rectangle: see af_transform_coordinates.
Array *transform_corners(Call *call, Array *matrix, float d0, float d1);
