// Template: vectorised loops for fmod and remainder of TYPE, which libmvec lacks. While a quotient
// is a small whole number, a fused multiply-add gives what is left exactly. A block with a larger
// one goes to the plain loop.

INLINE void NAME(leftovers)(T *out, Value first, Value second, int blocks, bool nearest) {
    const T *a = first.data, *b = second.data, most = IS_SINGLE ? 0x1p22 : 0x1p51;
    for (; blocks > 0; blocks--, out += BLOCK, a += first.step, b += second.step) {
        T results[BLOCK];
        WRAPPING hard = 0;
        for (int i = 0; i < BLOCK; i++) {
            T x = MATH(fabs)(a[i]), y = MATH(fabs)(b[i]), quotient = MATH(trunc)(x / y);
            quotient -= MATH(fma)(-quotient, y, x) < 0 ? 1 : 0; // the division rounded up
            T left = MATH(fma)(-quotient, y, x);
            bool odd = MATH(trunc)(quotient / 2) != quotient / 2;
            if (nearest) left -= (left + left > y) | ((left + left == y) & odd) ? y : 0;
            results[i] = MATH(copysign)(1, a[i]) * (((y == GREATEST) & (x < y)) ? x : left);
            hard |= (quotient >= most) & (x < GREATEST) & (y > 0);
        }
        Value x = {a, 0}, y = {b, 0};
        if (hard) (nearest ? NAME(loop_REMAINDER) : NAME(loop_MODULO))(out, &x, &y, &y, 1, NULL);
        else memcpy(out, results, sizeof results);
    }
}

static void NAME(quick_MODULO)(void *out, const Value *a, const Value *b, const Value *c,
                               int blocks, const char *ahead) {
    NAME(leftovers)(out, *a, *b, blocks, false);
}

static void NAME(quick_REMAINDER)(void *out, const Value *a, const Value *b, const Value *c,
                                  int blocks, const char *ahead) {
    NAME(leftovers)(out, *a, *b, blocks, true);
}
