// What INTRINSIC(name) means on aarch64: x86's intrinsic of that name, in NEON. A comparison gives
// a vector whose lanes are all ones or all zeros.
#pragma once

#include <arm_neon.h>

#define INTRINSIC(name) NEON_##name
#define NEON(name) JOIN(name, NAME(PACKED))
#define PACKED_f32 _f32
#define PACKED_f16 _f32
#define PACKED_f64 _f64

#define NEON_loadu NEON(vld1q)
#define NEON_storeu NEON(vst1q)
#define NEON_set1 NEON(vdupq_n)
#define NEON_add NEON(vaddq)
#define NEON_sub NEON(vsubq)
#define NEON_mul NEON(vmulq)
#define NEON_div NEON(vdivq)
#define NEON_sqrt NEON(vsqrtq)
#define NEON_fmadd(a, b, c) NEON(vfmaq)(c, a, b)
#define NEON_fmsub(a, b, c) NEON(vfmaq)(-(c), a, b)
#define NEON_fnmadd(a, b, c) NEON(vfmsq)(c, a, b)

// NEON's own give a NaN, or else the number, whichever operand that is.
#define NEON_min(a, b) NEON(vbslq)(NEON(vcltq)(a, b), a, b)
#define NEON_max(a, b) NEON(vbslq)(NEON(vcgtq)(a, b), a, b)

#define ON_BITS(operation, a, b) (__typeof__(a))operation((uint32x4_t)(a), (uint32x4_t)(b))
#define NEON_and(a, b) ON_BITS(vandq_u32, a, b)
#define NEON_or(a, b) ON_BITS(vorrq_u32, a, b)
#define NEON_xor(a, b) ON_BITS(veorq_u32, a, b)
#define NEON_andnot(a, b) ON_BITS(vbicq_u32, b, a)

#define NEON_cmp(a, b, relation) (__typeof__(a))NEON(NEON##relation)(a, b)
#define NEON_CMP_LT_OQ vcltq
#define NEON_CMP_LE_OQ vcleq
#define NEON_CMP_EQ_OQ vceqq
#define NEON_blendv(otherwise, chosen, mask)                                                       \
    (__typeof__(mask))vbslq_u32((uint32x4_t)(mask), (uint32x4_t)(chosen), (uint32x4_t)(otherwise))
#define NEON_movemask(mask)                                                                        \
    vaddvq_u32((uint32x4_t)(mask) &                                                                \
               (IS_SINGLE ? (uint32x4_t){1, 2, 4, 8} : (uint32x4_t){1, 0, 2, 0}))
