// Sums Taylor series in line: the arguments are tame, and calls would cost three times as much.
// Types: f32 f64
#include "backend/cpu/launch.h"

#ifndef TYPE

OVERRIDE_LAUNCH { return true; }

#else

typedef union {
    T value;
    NAME(BITS) bits;
} NAME(Number);

INLINE T NAME(logarithm)(T x) {
    const int fraction = IS_SINGLE ? 23 : 52, last = IS_SINGLE ? 9 : 19;
    const NAME(Number) one = {1}, low = {(T)M_SQRT1_2}, whole = {1ULL << fraction};
    NAME(Number) rest = {x}, power;
    NAME(BITS) biased = (rest.bits + one.bits - low.bits) >> fraction;
    rest.bits += one.bits - (biased << fraction); // now within a factor of the root of 2 from 1
    power.bits = whole.bits + biased;
    T s = (rest.value - 1) / (rest.value + 1), sum = (T)(2.0 / last);
    for (int n = last - 2; n > 0; n -= 2) sum = MULTIPLY_ADD(sum, s * s, (T)(2.0 / n));
    return s * sum + (power.value - (whole.value + (T)(one.bits >> fraction))) * (T)M_LN2;
}

// The terms of a sine's or a cosine's series up to the power `last`, over the first of them.
INLINE T NAME(alternating_series)(T square, int last) {
    double factorial = 1;
    for (int n = 2; n <= last; n++) factorial *= n;
    T sum = (T)(1 / factorial);
    for (int n = last; n > 1; n -= 2) {
        factorial /= n * (n - 1);
        sum = MULTIPLY_ADD(sum, -square, (T)(1 / factorial));
    }
    return sum;
}

// `turn` is the angle over pi.
INLINE void NAME(box_muller)(T *first, T *second, T turn, T level) {
    const T rounder = IS_SINGLE ? 0x1.8p22 : 0x1.8p51; // its last bit counts quarters of a circle
    NAME(Number) quarters = {turn + rounder};
    T angle = (turn - (quarters.value - rounder)) * (T)M_PI;
    NAME(Number) radius = {MATH(sqrt)(-2 * NAME(logarithm)(level))};
    radius.bits ^= quarters.bits >> 1 << (8 * sizeof(T) - 1);
    T sine = radius.value * angle * NAME(alternating_series)(angle * angle, IS_SINGLE ? 9 : 15);
    T cosine = radius.value * NAME(alternating_series)(angle * angle, IS_SINGLE ? 8 : 16);
    *first = quarters.bits & 1 ? cosine : sine;
    *second = quarters.bits & 1 ? -sine : cosine;
}

OVERRIDE_ELEMENT {
    NAME(box_muller)
    (out + 2 * i, out + 2 * i + 1, NAME(turn)(bits[2 * i]), NAME(level)(bits[2 * i + 1]));
}

#endif
