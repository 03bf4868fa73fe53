// Diffuses a strip at each point, and finds the flux between two of its pixels once.
// Types: f32 f64
#include "backend/cpu/kernels/read_strip.h"

#ifndef TYPE

OVERRIDE_LAUNCH { return in_strips(launch, LONG_STRIP); }

#else

#include "backend/cpu/kernels/fast_exp.h"

// The fluxes through `count` faces between pixels, given the differences across and along each.
OUT_OF_LINE void NAME(fluxes)(T *flux, const T *across, const T *along, int count, T scale,
                              int flow) {
    EACH_LANE (k, count) flux[k] = across[k] * across[k] + along[k] * along[k] * (T)0.0625F;
    // NOLINTNEXTLINE(bugprone-branch-clone): it does not look inside the loops
    if (flow == FLOW_QUADRATIC) {
        EACH_LANE (k, count) flux[k] = across[k] / (1 + flux[k] * scale);
    } else if (flow == FLOW_EXPONENTIAL) {
        EACH_LANE (k, count) flux[k] = across[k] * NAME(fast_exp_minus)(flux[k] * scale);
    } else {
        EACH_LANE (k, count)
            flux[k] =
                across[k] / MATH(sqrt)(flux[k] + (T)1e-10F) * NAME(fast_exp_minus)(flux[k] * scale);
    }
}

OVERRIDE_ELEMENT {
    enum { STRIP = STRIP_OF(LONG_STRIP) };
    dim_t first = x * STRIP;
    int count = strip_count(STRIP, first, p->in.dims.n[0]);
    T spare[3][STRIP_OF(LONG_STRIP) + 4];
    NAME(Neighbours)
    near = NAME(read_neighbours)(spare, in + OFFSET(p->in.strides, 0, 0, z, w), &p->in,
                                 OUTSIDE_EDGE, first, y, count);
    const T *left = near.left, *middle = near.middle, *right = near.right;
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
        EACH_LANE (k, count)
            change[k] *= NAME(upwind_gradient)(change[k], left + k, middle + k, right + k);
    }
    out += packed_offset(p->in.dims, first, y, z, w);
    EACH_LANE (k, count) out[k] = middle[k + 1] + timestep * change[k];
}

#endif
