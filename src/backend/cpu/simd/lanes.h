// The vocabulary of maths.inc, which defines maths functions once for the interpreter's loops and
// for native code, so that both give the same bits, but for the sign and payload of a NaN.
//
// Before including maths.inc for a TYPE, f32 or f64, the includer defines two types and the
// primitives below, as macros or functions. `Lanes` stands for some elements of TYPE, and `Mask`
// for a truth about each. maths.inc only passes them on, has no branch that depends on them, and
// may ask for the same constant twice. Apart from lanes_patch, each primitive is one instruction in
// both AVX2 and AVX-512.
//
// Constants. `like` is any Lanes, whose value is not used: it can carry the includer's context.
//   lanes_constant(like, value)     a T
//   lanes_bits(like, bits)          the bits of a T, as a WRAPPING
// Arithmetic, rounded once, to nearest:
//   lanes_add(a, b), lanes_subtract(a, b), lanes_multiply(a, b), lanes_divide(a, b), lanes_sqrt(a)
//   lanes_fma(a, b, c)              a b + c
//   lanes_fms(a, b, c)              a b - c
//   lanes_fnma(a, b, c)             c - a b
//   lanes_min(a, b)                 a < b ? a : b, and so b if either is a NaN
//   lanes_max(a, b)                 a > b ? a : b, likewise
// On the bits, as unsigned integers of T's width:
//   lanes_and(a, b), lanes_or(a, b), lanes_xor(a, b)
//   lanes_andnot(a, b)              ~a & b
//   lanes_add_bits(a, b), lanes_subtract_bits(a, b)
//   lanes_shift_left(a, count), lanes_shift_right(a, count)     by an int; zeros come in
// Comparisons of numbers, which give a Mask that is false for a NaN, and the uses of a Mask:
//   lanes_less(a, b), lanes_less_equal(a, b), lanes_equal(a, b)
//   lanes_select(mask, a, b)        mask ? a : b
//   lanes_patch(mask, x, y, fn)     mask ? fn(x) : y, where it is rare for any lane of the mask to
//                                   be set. For f64, fn is a C function `T fn(T)`. For f32 it is
//                                   FAR(name), the FarAngle of that name in loops.h.
#pragma once

// X(OPERATION, name): maths.inc defines `Lanes NAME(lanes_##name)(Lanes x)` for OP_##OPERATION.
// clang-format off
#define LANES_FUNCTIONS(X)                                                                         \
    X(EXP, exp) X(EXP2, exp2) X(LOG, log) X(LOG2, log2) X(LOG10, log10) X(LOG1P, log1p)            \
    X(TANH, tanh) X(ERF, erf) X(SIN, sin) X(COS, cos) X(TAN, tan)
// clang-format on
