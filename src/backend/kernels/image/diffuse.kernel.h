// One explicit step of anisotropic diffusion: Perona and Malik's, or Whitaker and Xue's modified
// curvature equation. Nothing flows across the image's border.
// Types: f32 f64
#include "backend/kernels/support/strip.h"

#ifndef TYPE

typedef enum { FLOW_EXPONENTIAL, FLOW_QUADRATIC, FLOW_CURVATURE } Flow;

typedef struct {
    Frame in;
    float timestep;
    int32_t flow;
} DiffuseParameters;

KERNEL(diffuse);

#else

#include "backend/kernels/support/falloff.h"

#define PARAMETERS DiffuseParameters
// `contrast` is one number: the squared gradient at which the conductance falls off.
#define BUFFERS(X) X(T, out) X(const T, in) X(const T, contrast)

// The fluxes through `count` faces between pixels, given the differences across and along each.
OUT_OF_LINE void NAME(fluxes)(T *flux, const T *across, const T *along, int count, T scale,
                              int flow) {
    EACH_LANE (k, count) flux[k] = across[k] * across[k] + along[k] * along[k] * (T)0.0625F;
    // NOLINTNEXTLINE(bugprone-branch-clone): it does not look inside the loops
    if (flow == FLOW_QUADRATIC) {
        EACH_LANE (k, count) flux[k] = across[k] / (1 + flux[k] * scale);
    } else if (flow == FLOW_EXPONENTIAL) {
        EACH_LANE (k, count) flux[k] = across[k] * NAME(exp_minus)(flux[k] * scale);
    } else {
        EACH_LANE (k, count)
            flux[k] =
                across[k] / MATH(sqrt)(flux[k] + (T)1e-10F) * NAME(exp_minus)(flux[k] * scale);
    }
}

// The square of the part of a slope that lies upwind.
INLINE T NAME(upwind)(T slope) { return slope > 0 ? slope * slope : 0; }

ELEMENT {
    enum { STRIP = STRIP_OF(LONG_STRIP) };
    dim_t first = x * STRIP;
    int count = strip_count(STRIP, first, p->in.dims.n[0]);
    READ_NEIGHBOURS(in + OFFSET(p->in.strides, 0, 0, z, w), &p->in, OUTSIDE_EDGE, first, y, count);
    T scale = *contrast > 0 ? 1 / *contrast : 0;
    T across[STRIP + 1], along[STRIP + 1], down[STRIP + 1], sides[2][STRIP];
    EACH_LANE (k, count + 1) {
        across[k] = middle[k + 1] - middle[k];
        along[k] = (right[k] - left[k]) + (right[k + 1] - left[k + 1]);
    }
    NAME(fluxes)(down, across, along, count + 1, scale, p->flow);
    for (int side = 0; side < 2; side++) {
        const T *from = side ? middle : left, *to = side ? right : middle;
        EACH_LANE (k, count) {
            across[k] = to[k + 1] - from[k + 1];
            along[k] = (from[k + 2] - from[k]) + (to[k + 2] - to[k]);
        }
        NAME(fluxes)(sides[side], across, along, count, scale, p->flow);
    }
    T *change = across, timestep = p->timestep;
    EACH_LANE (k, count) change[k] = (down[k + 1] - down[k]) + (sides[1][k] - sides[0][k]);
    if (p->flow == FLOW_CURVATURE) {
        EACH_LANE (k, count) {
            T sign = change[k] > 0 ? 1 : -1, here = middle[k + 1];
            change[k] *= MATH(sqrt)(NAME(upwind)(sign * (middle[k] - here)) +
                                    NAME(upwind)(sign * (middle[k + 2] - here)) +
                                    NAME(upwind)(sign * (left[k + 1] - here)) +
                                    NAME(upwind)(sign * (right[k + 1] - here)));
        }
    }
    out += packed_offset(p->in.dims, first, y, z, w);
    EACH_LANE (k, count) out[k] = middle[k + 1] + timestep * change[k];
}

#endif
