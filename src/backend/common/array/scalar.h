// One element of any type, on the host.
#pragma once

#include <af/complex.h>
#include <af/defines.h>
#include <stdint.h>

// The element is at the start, so the union's address is that of the element.
typedef union {
    af_cdouble c64;
    af_cfloat c32;
    double f64;
    float f32;
    int64_t s64;
    uint64_t u64;
    int32_t s32;
    uint32_t u32;
    int16_t s16;
    uint16_t u16; // also the bits of an f16
    int8_t s8;
    uint8_t u8; // also a b8
} Scalar;

// Integer types truncate and then wrap, so that -1 gives all ones. Real types drop `imag`.
// A b8 keeps a value that fits its byte, as it does in data from the host.
Scalar scalar_from_complex(af_dtype type, double real, double imag);
Scalar scalar_from_signed(af_dtype type, int64_t value);
Scalar scalar_from_unsigned(af_dtype type, uint64_t value);

static inline Scalar scalar_from_double(af_dtype type, double value) {
    return scalar_from_complex(type, value, 0);
}

af_cdouble scalar_to_complex(af_dtype type, Scalar value);

// The element at `address`, which need not be aligned.
Scalar scalar_load(af_dtype type, const void *address);
