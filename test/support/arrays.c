// Making and reading arrays, with conversions that share nothing with the library's.
#include "support/support.h"

static const struct {
    const char *name;
    size_t size;
} types[TYPE_COUNT] = {{"f32", 4}, {"c32", 8}, {"f64", 8}, {"c64", 16}, {"b8", 1},
                       {"s32", 4}, {"u32", 4}, {"u8", 1},  {"s64", 8},  {"u64", 8},
                       {"s16", 2}, {"u16", 2}, {"f16", 2}, {"s8", 1}};

const char *name_of(af_dtype type) { return types[type].name; }
size_t size_of(af_dtype type) { return types[type].size; }
bool is_complex_type(af_dtype type) { return *name_of(type) == 'c'; }
bool is_floating_type(af_dtype type) { return *name_of(type) == 'f' || is_complex_type(type); }
bool is_signed_type(af_dtype type) { return *name_of(type) == 's'; }

double epsilon_of(af_dtype type) {
    if (!is_floating_type(type)) return 0;
    return type == f16 ? 0x1p-10 : type == f32 || type == c32 ? 0x1p-23 : 0x1p-52;
}

static uint16_t half_bits(long double value) {
    unsigned sign = signbit(value) ? 0x8000 : 0;
    long double size = fabsl(value);
    if (!(size < 65520)) return (uint16_t)(sign | (isnan(value) ? 0x7E00 : 0x7C00));
    int exponent = size < 0x1p-14 ? -14 : ilogbl(size);
    return (uint16_t)(sign | (((exponent + 14) << 10) + lrintl(ldexpl(size, 10 - exponent))));
}

static long double half_value(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    long double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                       : exponent     ? ldexpl(1024 + fraction, exponent - 25)
                                      : ldexpl(fraction, -24);
    return bits & 0x8000 ? -size : size;
}

static void store(af_dtype type, void *elements, dim_t i, Number value) {
    long double real = creall(value);
    switch (type) {
    case f32: ((float *)elements)[i] = (float)real; break;
    case f64: ((double *)elements)[i] = (double)real; break;
    case c32: ((float complex *)elements)[i] = (float complex)value; break;
    case c64: ((double complex *)elements)[i] = (double complex)value; break;
    case f16: ((uint16_t *)elements)[i] = half_bits(real); break;
    case b8: ((uint8_t *)elements)[i] = value != 0; break;
    default: {
        uint64_t bits = (uint64_t)fmodl(fabsl(real), 0x1p64L);
        if (real < 0) bits = -bits;
        memcpy((char *)elements + (size_t)i * size_of(type), &bits, size_of(type));
    }
    }
}

static Number load(af_dtype type, const void *elements, dim_t i) {
    switch (type) {
    case f32: return ((const float *)elements)[i];
    case f64: return ((const double *)elements)[i];
    case c32: return ((const float complex *)elements)[i];
    case c64: return ((const double complex *)elements)[i];
    case f16: return half_value(((const uint16_t *)elements)[i]);
    case s8: return ((const int8_t *)elements)[i];
    case s16: return ((const int16_t *)elements)[i];
    case s32: return ((const int32_t *)elements)[i];
    case s64: return ((const int64_t *)elements)[i];
    case u16: return ((const uint16_t *)elements)[i];
    case u32: return ((const uint32_t *)elements)[i];
    case u64: return ((const uint64_t *)elements)[i];
    default: return ((const uint8_t *)elements)[i];
    }
}

Number rounded(af_dtype type, Number value) {
    static void *element;
    if (!element) element = malloc(sizeof(double complex));
    store(type, element, 0, value);
    return load(type, element, 0);
}

Dims coordinates_of(Dims dims, dim_t position) {
    Dims at;
    for (int d = 0; d < 4; position /= dims.n[d++]) at.n[d] = position % dims.n[d];
    return at;
}

dim_t position_of(Dims dims, Dims at) {
    dim_t position = 0;
    for (int d = 3; d >= 0; d--) position = position * dims.n[d] + (dims.n[d] == 1 ? 0 : at.n[d]);
    return position;
}

af_dtype type_of(af_array array) {
    af_dtype type;
    OK(af_get_type(&type, array));
    return type;
}

Dims dims_of(af_array array) {
    Dims dims;
    OK(af_get_dims(&dims.n[0], &dims.n[1], &dims.n[2], &dims.n[3], array));
    return dims;
}

af_array make(af_dtype type, Dims dims, const Number *values) {
    void *elements = scratch((size_t)count_of(dims) * size_of(type));
    for (dim_t i = 0; i < count_of(dims); i++) store(type, elements, i, values[i]);
    return CALL(af_create_array, elements, 4, dims.n, type);
}

af_array filled(af_dtype type, Dims dims, double value) {
    return CALL(af_constant, value, 4, dims.n, type);
}

Number *random_numbers(af_dtype type, dim_t count, double low, double high) {
    static unsigned short state[3] = {1, 2, 3};
    Number *values = scratch((size_t)count * sizeof(Number));
    for (dim_t i = 0; i < count; i++) {
        double real = low + (high - low) * erand48(state),
               imag = low + (high - low) * erand48(state);
        values[i] = type == b8 ? real > (low + high) / 2 : rounded(type, real + imag * I);
    }
    return values;
}

af_array random_array(af_dtype type, Dims dims, double low, double high) {
    return make(type, dims, random_numbers(type, count_of(dims), low, high));
}

Number *values_of(af_array array) {
    af_dtype type = type_of(array);
    dim_t count = count_of(dims_of(array));
    void *elements = scratch((size_t)count * size_of(type));
    OK(af_get_data_ptr(elements, array));
    Number *values = scratch((size_t)count * sizeof(Number));
    for (dim_t i = 0; i < count; i++) values[i] = load(type, elements, i);
    return values;
}

static bool part_matches(long double found, long double wanted, long double limit) {
    return isfinite(wanted) ? fabsl(found - wanted) <= limit
                            : found == wanted || (isnan(found) && isnan(wanted));
}

void expect_array(af_array array, af_dtype type, Dims dims, const Number *values, double tolerance,
                  const char *what, int line) {
    Dims found = dims_of(array);
    cr_assert(type_of(array) == type && memcmp(&found, &dims, sizeof dims) == 0,
              "line %d: %s is %s %lldx%lldx%lldx%lld, not %s %lldx%lldx%lldx%lld", line, what,
              name_of(type_of(array)), found.n[0], found.n[1], found.n[2], found.n[3],
              name_of(type), dims.n[0], dims.n[1], dims.n[2], dims.n[3]);
    const Number *elements = values_of(array);
    for (dim_t i = 0; i < count_of(dims); i++) {
        Number a = elements[i], b = values[i];
        if (a == b) continue;
        long double limit = tolerance ? tolerance * fmaxl(cabsl(b), 1) : 0;
        if (part_matches(creall(a), creall(b), limit) && part_matches(cimagl(a), cimagl(b), limit))
            continue;
        cr_expect_fail("line %d: element %lld of %s (%s) is %.20Lg%+.20Lgi, not %.20Lg%+.20Lgi",
                       line, i, what, name_of(type), creall(a), cimagl(a), creall(b), cimagl(b));
        return;
    }
}
