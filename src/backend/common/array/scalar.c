// Conversions of single elements on the host.
#include "backend/common/array/scalar.h"

#include <string.h>

#include "backend/kernels/support/half.h"
#include "base/type.h"

Scalar scalar_from_complex(af_dtype type, double real, double imag) {
    Scalar scalar = {{0, 0}};
    switch (type) {
    case c64: scalar.c64 = (af_cdouble){real, imag}; break;
    case c32: scalar.c32 = (af_cfloat){(float)real, (float)imag}; break;
    case f64: scalar.f64 = real; break;
    case f32: scalar.f32 = (float)real; break;
    case f16: scalar.u16 = half_from_float((float)round_to_odd(real)); break;
    case b8: scalar.u8 = real >= 1 && real <= UINT8_MAX ? (uint8_t)real : real != 0; break;
    default:
        if (real >= 0x1p63) {
            uint64_t most = type == s64 ? INT64_MAX : UINT64_MAX;
            return scalar_from_unsigned(type,
                                        real >= 0x1p64 || type == s64 ? most : (uint64_t)real);
        }
        if (real >= -0x1p63) return scalar_from_signed(type, (int64_t)real);
        if (real < 0) return scalar_from_signed(type, INT64_MIN);
    }
    return scalar;
}

Scalar scalar_from_unsigned(af_dtype type, uint64_t value) {
    if (!type_is(type, KIND_INTEGER))
        return scalar_from_double(type, type_is_double(type) ? (double)value : (float)value);
    Scalar scalar = {{0, 0}};
    switch (type_size(type)) {
    case 1: scalar.u8 = (uint8_t)value; break;
    case 2: scalar.u16 = (uint16_t)value; break;
    case 4: scalar.u32 = (uint32_t)value; break;
    default: scalar.u64 = value;
    }
    return scalar;
}

Scalar scalar_from_signed(af_dtype type, int64_t value) {
    if (type_is(type, KIND_INTEGER)) return scalar_from_unsigned(type, (uint64_t)value);
    return scalar_from_double(type, type_is_double(type) ? (double)value : (float)value);
}

af_cdouble scalar_to_complex(af_dtype type, Scalar value) {
    switch (type) {
    case c64: return value.c64;
    case c32: return (af_cdouble){value.c32.real, value.c32.imag};
    case f64: return (af_cdouble){value.f64, 0};
    case f32: return (af_cdouble){value.f32, 0};
    case f16: return (af_cdouble){half_to_float(value.u16), 0};
    case s64: return (af_cdouble){(double)value.s64, 0};
    case u64: return (af_cdouble){(double)value.u64, 0};
    case s32: return (af_cdouble){value.s32, 0};
    case u32: return (af_cdouble){value.u32, 0};
    case s16: return (af_cdouble){value.s16, 0};
    case u16: return (af_cdouble){value.u16, 0};
    case s8: return (af_cdouble){value.s8, 0};
    default: return (af_cdouble){value.u8, 0};
    }
}

Scalar scalar_load(af_dtype type, const void *address) {
    Scalar scalar = {{0, 0}};
    memcpy(&scalar, address, (size_t)type_size(type));
    return scalar;
}
