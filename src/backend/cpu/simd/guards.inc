// Template: keeps libmvec's functions of TYPE vectorised. libmvec runs scalar code for each lane
// whose argument or result is out of the ordinary, at ten times the cost. So those lanes are given
// a harmless argument, and their results are put right afterwards.
#include <float.h>

#include "backend/cpu/simd/loops.h"

#ifndef SIMD_GUARDS_INC
#define SIMD_GUARDS_INC

// clang-format off
#define GUARDED_FUNCTIONS(X)                                                                       \
    X(EXPM1) X(SINH) X(COSH) X(ASIN) X(ACOS) X(ASINH) X(ACOSH) X(ATANH) X(ERFC) X(CBRT)            \
    X(ATAN2) X(POWER)
// clang-format on

#ifdef HAVE_VECTOR_MATHS
#define PLAIN(name) NAME(library_##name)
#else
#define PLAIN(name) NAME(loop_##name)
#endif

#define SIZE MATH(fabs)
#define LEAST_NORMAL ((T)(IS_SINGLE ? FLT_MIN : DBL_MIN))
#define NEARLY_GREATEST ((T)(IS_SINGLE ? 0x1p120 : 0x1p990))
// e^x is infinite beyond this, even when halved.
#define OVERFLOWING ((T)(IS_SINGLE ? 90 : 711))
#define EACH_LANE INDEPENDENT for (int i = 0; i < BLOCK; i++)

// Defines the loop of an operation with B + 1 operands. `ordinary` tells from the operands a and b
// that the plain loop is quick. If any lane is not, each block goes to NAME(careful_##name), which
// must give the plain loop's results in ordinary lanes.
#define GUARDED_LOOP(name, B, ordinary)                                                            \
    static void NAME(quick_##name)(void *result, const Value *first, const Value *second,          \
                                   const Value *third, int blocks, const char *ahead) {            \
        const T *as = first->data, *bs = (B) ? second->data : as;                                  \
        size_t a_step = first->step, b_step = (B) ? second->step : a_step;                         \
        WRAPPING unusual[BLOCK] = {0}, any = 0;                                                    \
        for (int k = 0; k < blocks; k++) {                                                         \
            EACH_LANE {                                                                            \
                T a = as[k * a_step + i], b __attribute__((unused)) = bs[k * b_step + i];          \
                unusual[i] |= (ordinary) ? 0 : ~(WRAPPING)0;                                       \
            }                                                                                      \
        }                                                                                          \
        EACH_LANE                                                                                  \
            any |= unusual[i];                                                                     \
        if (!any) PLAIN(name)(result, first, second, third, blocks, ahead);                        \
        for (T *out = result; any && blocks > 0;                                                   \
             blocks--, out += BLOCK, as += a_step, bs += b_step)                                   \
            NAME(careful_##name)(out, as, bs);                                                     \
    }

// For a function of a. Where that is not ordinary, the plain loop gets `argument` and gives y, and
// the result is `value`.
#define GUARD(name, ordinary, argument, value)                                                     \
    static void NAME(careful_##name)(T * out, const T *as, const T *bs) {                          \
        T arguments[BLOCK], ys[BLOCK];                                                             \
        EACH_LANE {                                                                                \
            T a = as[i];                                                                           \
            arguments[i] = (ordinary) ? a : (T)(argument);                                         \
        }                                                                                          \
        NAME(run_block)(PLAIN(name), ys, arguments, arguments);                                    \
        EACH_LANE {                                                                                \
            T a = as[i], y = ys[i];                                                                \
            out[i] = (ordinary) ? y : (T)(value);                                                  \
        }                                                                                          \
    }                                                                                              \
    GUARDED_LOOP(name, 0, ordinary)

#endif

INLINE void NAME(run_block)(Loop *loop, T *out, const T *a, const T *b) {
    Value first = {a, 0}, second = {b, 0};
    loop(out, &first, &second, &second, 1, NULL);
}

// clang-format off
GUARD(EXPM1, (a > -40) & (a < OVERFLOWING), 1, a < 0 ? -1 : a * GREATEST)
GUARD(SINH, SIZE(a) < OVERFLOWING, 1, a * GREATEST)
GUARD(COSH, SIZE(a) < OVERFLOWING, 1, SIZE(a) * GREATEST)
GUARD(ASIN, SIZE(a) <= 1, 0.5, NAN)
GUARD(ACOS, SIZE(a) <= 1, 0.5, NAN)
GUARD(ASINH, SIZE(a) < GREATEST, 1, a)
GUARD(ACOSH, (a > 1) & (a < GREATEST), 2, a == 1 ? 0 : a > 1 ? a : NAN)
GUARD(ATANH, SIZE(a) < 1, 0.5, SIZE(a) == 1 ? a * GREATEST : NAN)
GUARD(ERFC, a < (T)(IS_SINGLE ? 10.06 : 27.23), 1, a == a ? 0 : a)
GUARD(CBRT, (SIZE(a) >= LEAST_NORMAL) & (SIZE(a) < GREATEST),
      ((a != 0) & (SIZE(a) < 1)) ? a * 0x1p60F : 1, ((a != 0) & (SIZE(a) < 1)) ? y * 0x1p-20F : a)
// clang-format on

// Beside an infinity, which counts as 1, any finite number counts as 0.
static void NAME(careful_ATAN2)(T *out, const T *a, const T *b) {
    T ys[BLOCK], xs[BLOCK], angles[BLOCK];
    EACH_LANE {
        T y = SIZE(a[i]), x = SIZE(b[i]),
          scale = ((y > NEARLY_GREATEST) | (x > NEARLY_GREATEST)) ? 0x1p-40F : 1;
        bool finite = (y < GREATEST) & (x < GREATEST);
        ys[i] = MATH(copysign)(finite ? y * scale : y == GREATEST ? 1 : 0, a[i]);
        xs[i] = MATH(copysign)(finite ? x * scale : x == GREATEST ? 1 : 0, b[i]);
    }
    NAME(run_block)(PLAIN(ATAN2), angles, ys, xs);
    EACH_LANE
        out[i] = ((a[i] == a[i]) & (b[i] == b[i])) ? angles[i] : NAN;
}
GUARDED_LOOP(ATAN2, 1, (SIZE(a) <= NEARLY_GREATEST) & (SIZE(b) <= NEARLY_GREATEST))

static Loop NAME(quick_LOG2);

// The power of |a|, unless its logarithm shows that it is 0 or infinite, and then the sign.
static void NAME(careful_POWER)(T *out, const T *a, const T *b) {
    const T least = IS_SINGLE ? -151 : -1076, most = IS_SINGLE ? 129 : 1025;
    T bases[BLOCK], exponents[BLOCK], logs[BLOCK], powers[BLOCK];
    EACH_LANE
        bases[i] = SIZE(a[i]);
    NAME(run_block)(NAME(quick_LOG2), logs, bases, bases);
    EACH_LANE {
        logs[i] *= b[i];
        bool in_range = (logs[i] > least) & (logs[i] < most);
        bases[i] = in_range ? bases[i] : 1;
        exponents[i] = in_range ? b[i] : 1;
    }
    NAME(run_block)(PLAIN(POWER), powers, bases, exponents);
    EACH_LANE {
        T x = a[i], y = b[i], power = logs[i] >= most ? GREATEST : powers[i];
        power = logs[i] <= least ? 0 : power;
        T half = MATH(trunc)(y / 2), odd = SIZE(y - half - half) == 1 ? x : 1;
        bool undefined = (x != x) | (y != y) | ((x < 0) & (x > LEAST) & (MATH(trunc)(y) != y));
        out[i] = (undefined & (x != 1) & (y != 0)) ? NAN : MATH(copysign)(power, odd);
    }
}

GUARDED_LOOP(POWER, 1, (a > 0x1p-25F) & (a < 0x1p25F) & (SIZE(b) <= (IS_SINGLE ? 5 : 40)))
