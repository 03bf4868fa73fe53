// Template, after sample.h: the weights of warp.h's CUBIC at `t`, which make a cubic Hermite
// spline. `slope` is the curve's at a pixel, over the difference of that pixel's neighbours.

INLINE SAMPLE NAME(cubic_rise)(SAMPLE t) { return t * t * (3 - 2 * t); }
INLINE SAMPLE NAME(cubic_right)(SAMPLE t, float slope) { return slope * t * (1 - t) * t; }
INLINE SAMPLE NAME(cubic_left)(SAMPLE t, float slope) {
    return slope * t * (1 - t) - NAME(cubic_right)(t, slope);
}
