// Template, for f32 and f64: the exponential function for weights that fall off.

// e to the power -x, for x of 0 or more. It is 0 from 60, which keeps its products from underflow.
INLINE T NAME(exp_minus)(T x) {
    T weight = MATH(exp)(x < 60 ? -x : -60);
    return x < 60 ? weight : 0;
}
