// One explicit step of anisotropic diffusion: Perona and Malik's, or Whitaker and Xue's modified
// curvature equation. Nothing flows across the image's border.
// Types: f32 f64
#include "backend/kernels/image/frame.h"

#ifndef TYPE

typedef enum { FLOW_EXPONENTIAL, FLOW_QUADRATIC, FLOW_CURVATURE } Flow;

typedef struct {
    Frame in;
    float timestep;
    int32_t flow;
} DiffuseParameters;

KERNEL(diffuse);

#else

#include "backend/kernels/image/exp_minus.h"

#define PARAMETERS DiffuseParameters
// `contrast` is one number: the squared gradient at which the conductance falls off.
#define BUFFERS(X) X(T, out) X(const T, in) X(const T, contrast)

// The flux through a face between pixels, given the difference across it and four times that along.
INLINE T NAME(flux)(T across, T along, T scale, int flow) {
    T square = across * across + along * along * (T)0.0625F;
    if (flow == FLOW_QUADRATIC) return across / (1 + square * scale);
    if (flow == FLOW_CURVATURE) across /= MATH(sqrt)(square + (T)1e-10F);
    return across * NAME(exp_minus)(square * scale);
}

INLINE T NAME(positive_square)(T slope) { return slope > 0 ? slope * slope : 0; }

// The magnitude of the gradient at middle[1], by the upwind scheme of Osher and Sethian (1988).
INLINE T NAME(upwind_gradient)(T change, const T *left, const T *middle, const T *right) {
    T sign = change > 0 ? 1 : -1, here = middle[1];
    return MATH(sqrt)(NAME(positive_square)(sign * (middle[0] - here)) +
                      NAME(positive_square)(sign * (middle[2] - here)) +
                      NAME(positive_square)(sign * (left[1] - here)) +
                      NAME(positive_square)(sign * (right[1] - here)));
}

ELEMENT {
    T square[9], down[2], sides[2], scale = *contrast > 0 ? 1 / *contrast : 0;
    NAME(read_square)
    (square, 3, in + OFFSET(p->in.strides, 0, 0, z, w), &p->in, OUTSIDE_EDGE, x, y);
    const T *left = square, *middle = square + 3, *right = square + 6;
    for (int k = 0; k < 2; k++) {
        const T *from = square + 3 * k, *to = from + 3;
        down[k] = NAME(flux)(middle[k + 1] - middle[k],
                             (right[k] - left[k]) + (right[k + 1] - left[k + 1]), scale, p->flow);
        sides[k] =
            NAME(flux)(to[1] - from[1], (from[2] - from[0]) + (to[2] - to[0]), scale, p->flow);
    }
    T change = (down[1] - down[0]) + (sides[1] - sides[0]);
    if (p->flow == FLOW_CURVATURE) change *= NAME(upwind_gradient)(change, left, middle, right);
    out[i] = middle[1] + p->timestep * change;
}

#endif
