// Template: kernels/image/exp_minus.h's function, for loops over strips.

#if IS_SINGLE
// In line, since a call would spill the vectors of the loop around it. The error is below 1e-6.
INLINE T NAME(fast_exp_minus)(T x) {
    const T rounder = 0x1.8p23F;
    const T to_power = -1.44269504F;
    union {
        T value;
        uint32_t bits;
    } whole = {MULTIPLY_ADD(x, to_power, rounder)}, result;
    T r = MULTIPLY_ADD(x, to_power, rounder - whole.value);
    T sum = MULTIPLY_ADD(MULTIPLY_ADD(0.00132647272F, r, 0.00967151263F), r, 0.0555073374F);
    result.value =
        MULTIPLY_ADD(MULTIPLY_ADD(MULTIPLY_ADD(sum, r, 0.240222421F), r, 0.693146978F), r, 1.0F);
    result.bits = (result.bits + (whole.bits << 23)) & -(uint32_t)(x < 60);
    return result.value;
}
#else
INLINE T NAME(fast_exp_minus)(T x) { return NAME(exp_minus)(x); }
#endif
