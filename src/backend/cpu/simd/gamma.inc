// Loops for the gamma function and its logarithm, after maths.inc. f32 is computed as f64, which
// absorbs the roundings of a long product and what the reflection formula loses to cancellation.
#include <float.h>

#define TYPE f64

// For x above -2. Below 8, ln gamma(u + 1) = u (u - 1) / w, where w is a rational minimax fit
// made as those of maths.inc are. From there on it is Stirling's series.
INLINE Lanes log_gamma_direct(Lanes x) {
    Lanes one = NUMBER(1), half = NUMBER(0.5);
    // Below 1/2, gamma(x) is gamma(u + 1) over the product of x, x + 1 and so on up to u.
    Mask small = lanes_less(x, half);
    Lanes u = lanes_select(small, x, lanes_subtract(x, one)), product = x;
    for (int step = 1; step <= 2; step++) {
        Mask lower = lanes_less(u, NUMBER(-0.5));
        u = lanes_select(lower, lanes_add(u, one), u);
        product = lanes_select(lower, lanes_multiply(product, u), product);
    }
    Lanes log_size = NAME(lanes_log)(lanes_andnot(PATTERN(SIGN_BIT), product));
    Lanes t = lanes_add(u, one);
    Lanes p =
        POLYNOMIAL(t, 1.0004572164776437, 38.52623717267848, 325.0671610016944, 944.6567255367858,
                   1114.9120723778901, 560.3549444620714, 113.23805766115223, 6.354332535460382,
                   -0.2988399179030499, -0.02373171609882957, -0.00021591875256217477);
    Lanes q =
        POLYNOMIAL(t, 1.0, 47.47352905054592, 501.3467685674041, 1886.5570915174637,
                   3026.299838867189, 2229.342397998317, 772.0300445782883, 122.88197774286124,
                   8.300966978305336, 0.19821703231735432, 0.0010415568029249526);
    // The line, which starts at the reciprocal of Euler's constant, leaves the quotient less to
    // add.
    Lanes w =
        lanes_fma(u, lanes_divide(p, q), lanes_fma(u, NUMBER(0.375), NUMBER(1.7324547146006335)));
    Lanes near = lanes_divide(lanes_fms(u, u, u), w);
    near = lanes_select(small, lanes_subtract(near, log_size), near);
    Mask is_near = lanes_less(x, NUMBER(8));
    if (NAME(set_lanes)(is_near) == UINT32_MAX >> (32 - VECTORS * WIDTH)) return near;

    Lanes reciprocal = lanes_divide(one, x);
    Lanes series = POLYNOMIAL(lanes_multiply(reciprocal, reciprocal), 1. / 12, -1. / 360, 1. / 1260,
                              -1. / 1680, 1. / 1188, -691. / 360360, 1. / 156, -3617. / 122400);
    series = lanes_fma(series, reciprocal, NUMBER(0.41893853320467274)); // (ln 2 pi - 1) / 2
    Lanes far = lanes_fma(lanes_subtract(x, half), lanes_subtract(log_size, one), series);
    return lanes_select(is_near, near, far);
}

// With `exact`, the C library takes over where the reflection would lose digits of an f64.
INLINE Lanes log_gamma_lanes(Lanes x, bool exact) {
    Lanes sign = PATTERN(SIGN_BIT), size = lanes_andnot(sign, x);
    Mask reflected = lanes_less_equal(x, NUMBER(-2));
    Lanes y = log_gamma_direct(lanes_select(reflected, size, x));
    if (!NAME(any)(reflected)) return y;

    // |gamma(x) gamma(-x)| = pi / |x sin(pi x)|. From 2^52 on every number is whole, and a pole.
    Lanes rounder = NUMBER(0x1p52), bounded = lanes_min(size, rounder);
    Lanes fraction = lanes_subtract(bounded, lanes_subtract(lanes_add(bounded, rounder), rounder));
    Lanes sine = NAME(lanes_sin)(lanes_multiply(lanes_andnot(sign, fraction), NUMBER(M_PI)));
    Lanes term = NAME(lanes_log)(lanes_multiply(lanes_multiply(bounded, sine), NUMBER(M_1_PI)));
    Lanes negated = lanes_add(term, lanes_min(y, NUMBER(DBL_MAX)));
    Lanes result = lanes_select(reflected, lanes_xor(negated, sign), y);
    if (!exact) return result;
    Lanes least = lanes_fma(y, NUMBER(0.8), NUMBER(2));
    Mask cancelled = lanes_less(lanes_andnot(sign, negated), lanes_select(reflected, least, sign));
    return lanes_patch(cancelled, x, result, log_gamma);
}

// The recurrence takes x to 1 + u, with |u| at most 1/2, by factors that are all exact. With
// `exact` their product is compensated, for an f64. Either way factorials are exact where they fit.
INLINE Lanes gamma_lanes(Lanes x, bool exact) {
    Lanes zero = NUMBER(0), one = NUMBER(1), sign_bit = PATTERN(SIGN_BIT), rounder = NUMBER(0x1p52);
    Lanes sign = lanes_and(x, sign_bit), size = lanes_min(rounder, lanes_xor(x, sign));
    Lanes biased = lanes_add(size, rounder);
    Lanes u = lanes_xor(lanes_subtract(size, lanes_subtract(biased, rounder)), sign);
    // Beyond this the result is out of range, and from 100 on the product might be.
    Mask far = lanes_less(NUMBER(exact ? 190 : 50), size), rises = lanes_less(NUMBER(0.5), x);
    Lanes scale = lanes_select(lanes_less(NUMBER(100), size), NUMBER(0x1p-256), one);
    Lanes factor = lanes_select(rises, lanes_subtract(x, one), lanes_xor(x, sign_bit));
    Lanes last = lanes_select(rises, lanes_add(u, one), lanes_xor(u, sign_bit));
    Lanes high = scale, low = zero;
    factor = lanes_select(far, NUMBER(-1), factor);
    for (Mask left; NAME(any)(left = lanes_less_equal(last, factor));
         factor = lanes_subtract(factor, one)) {
        Lanes by = lanes_select(left, factor, one), product = lanes_multiply(high, by);
        if (exact) low = lanes_fma(low, by, lanes_fms(high, by, product));
        high = product;
    }
    Lanes product =
        lanes_select(far, NUMBER(INFINITY), lanes_andnot(sign_bit, lanes_add(high, low)));
    // 1 / gamma(1 + u), as 1 plus u times a Chebyshev fit.
    Lanes reciprocal = POLYNOMIAL(
        u, 1, 0.5772156649015329, -0.6558780715202539, -0.042002635034095515, 0.1665386113822915,
        -0.04219773455552084, -0.00962197152787899, 0.007218943245911072, -0.0011651675917944975,
        -0.00021524166229467653, 0.0001280502813722699, -2.01349556850396e-05,
        -1.250484796492716e-06, 1.1335045480626792e-06, -2.056750434568255e-07,
        4.939580133523849e-09, 5.1041498417163275e-09);
    Lanes y = lanes_divide(lanes_select(rises, product, one),
                           lanes_multiply(reciprocal, lanes_select(rises, one, product)));
    Lanes unscale = lanes_subtract_bits(PATTERN(EXPONENT_FIELD(2 * EXPONENT_BIAS)), scale);
    y = lanes_multiply(y, lanes_select(rises, unscale, scale));
    // The sign changes at each pole.
    sign = lanes_xor(lanes_and(u, sign_bit), lanes_shift_left(biased, SIGN_PLACE));
    Mask is_pole = lanes_equal(lanes_select(lanes_less(x, zero), u, one), zero);
    return lanes_select(rises, y, lanes_select(is_pole, NUMBER(NAN), lanes_or(y, sign)));
}

#define GAMMA_LOOPS(OPERATION, function)                                                           \
    static void quick_##OPERATION##_f64(void *result, const Value *first, const Value *second,     \
                                        const Value *third, int blocks, const char *ahead) {       \
        for (int i = 0; i < blocks * BLOCK; i += VECTORS * WIDTH)                                  \
            NAME(store)((T *)result + i, function(NAME(load)((const T *)first->data + i), true));  \
    }                                                                                              \
    static void quick_##OPERATION##_f32(void *result, const Value *first, const Value *second,     \
                                        const Value *third, int blocks, const char *ahead) {       \
        const float *in = first->data;                                                             \
        float *out = result;                                                                       \
        for (int i = 0; i < blocks * BLOCK; i += VECTORS * WIDTH) {                                \
            T wide[VECTORS * WIDTH];                                                               \
            for (int k = 0; k < VECTORS * WIDTH; k++) wide[k] = in[i + k];                         \
            NAME(store)(wide, function(NAME(load)(wide), false));                                  \
            for (int k = 0; k < VECTORS * WIDTH; k++) out[i + k] = (float)wide[k];                 \
        }                                                                                          \
    }
GAMMA_LOOPS(LGAMMA, log_gamma_lanes)
GAMMA_LOOPS(TGAMMA, gamma_lanes)

#undef TYPE
