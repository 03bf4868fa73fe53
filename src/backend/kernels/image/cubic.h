// Template, after sample.h: the weights of warp.h's CUBIC at `t`, which make a cubic Hermite
// spline. `slope` is the curve's at a pixel, over the difference of that pixel's neighbours.

INLINE SAMPLE NAME(cubic_rise)(SAMPLE t) { return t * t * (3 - 2 * t); }
INLINE SAMPLE NAME(cubic_right)(SAMPLE t, float slope) { return slope * t * (1 - t) * t; }
INLINE SAMPLE NAME(cubic_left)(SAMPLE t, float slope) {
    return slope * t * (1 - t) - NAME(cubic_right)(t, slope);
}

// CUBIC and BLEND subtract pixels, and multiply them by weights that may be 0. Where that gives no
// finite result, these take the weighted sum instead.

INLINE SAMPLE NAME(careful_cubic)(SAMPLE a, SAMPLE b, SAMPLE c, SAMPLE d, SAMPLE rise, SAMPLE left,
                                  SAMPLE right) {
    SAMPLE value = CUBIC(a, b, c, d, rise, left, right);
    if (USUALLY(SAMPLE_MATH(fabs)(value) < INFINITY)) return value;
    SAMPLE outer = NAME(sample_add)(NAME(sample_add)(0, -left, a), -right, d);
    return NAME(sample_add)(NAME(sample_add)(outer, 1 - rise + right, b), rise + left, c);
}

INLINE SAMPLE NAME(careful_blend)(SAMPLE from, SAMPLE to, SAMPLE share) {
    SAMPLE value = BLEND(from, to, share);
    if (IS_INTEGER || USUALLY(SAMPLE_MATH(fabs)(value) < INFINITY)) return value;
    return NAME(sample_add)(NAME(sample_add)(0, 1 - share, from), share, to);
}
