// The traits of the element types.
#pragma once

#include <af/defines.h>

enum { TYPE_COUNT = s8 + 1 };

// Kinds of type, as bits.
typedef enum {
    KIND_BOOLEAN = 1,
    KIND_SIGNED = 2,
    KIND_UNSIGNED = 4,
    KIND_FLOAT = 8,
    KIND_COMPLEX = 16,
    KIND_INTEGER = KIND_SIGNED | KIND_UNSIGNED,
    KIND_FLOATING = KIND_FLOAT | KIND_COMPLEX,
    KIND_REAL = KIND_BOOLEAN | KIND_INTEGER | KIND_FLOAT,
    KIND_ANY = KIND_REAL | KIND_COMPLEX,
} Kinds;

typedef struct {
    const char *name;
    int size;
    Kinds kind;
    int rank;          // the higher of two ranks wins in mixed arithmetic
    af_dtype computed; // what its arithmetic is done in
    af_dtype summed;   // what its sums and products are held in: at least 32 bits
    int digits;        // the binary digits of an integer, or of a significand
} TypeTraits;

extern const TypeTraits type_traits[TYPE_COUNT];

static inline bool type_is_valid(af_dtype type) { return (unsigned)type < TYPE_COUNT; }
static inline const char *type_name(af_dtype type) { return type_traits[type].name; }
static inline int type_size(af_dtype type) { return type_traits[type].size; }
static inline bool type_is(af_dtype type, Kinds kinds) { return type_traits[type].kind & kinds; }
static inline af_dtype type_computed(af_dtype type) { return type_traits[type].computed; }
static inline af_dtype type_summed(af_dtype type) { return type_traits[type].summed; }
static inline int type_digits(af_dtype type) { return type_traits[type].digits; }
static inline bool type_is_double(af_dtype type) { return type == f64 || type == c64; }

// Whether the type only holds values, which are widened for every operation.
static inline bool type_is_storage_only(af_dtype type) { return type_computed(type) != type; }

// The type of a real or imaginary part.
static inline af_dtype type_real(af_dtype type) {
    return type == c32 ? f32 : type == c64 ? f64 : type;
}

static inline af_dtype type_complex(af_dtype type) { return type_is_double(type) ? c64 : c32; }

// The type of a result that mixes two types.
static inline af_dtype type_common(af_dtype a, af_dtype b) {
    af_dtype higher = type_traits[a].rank > type_traits[b].rank ? a : b;
    return higher == c32 && (a == f64 || b == f64) ? c64 : higher;
}

// Floating-point types stay; the others become f32.
static inline af_dtype type_floating(af_dtype type) {
    return type_is(type, KIND_FLOATING) ? type : f32;
}

// The type that stands for all of its size where data is only moved: u8, u16, u32, u64 or c64.
static inline af_dtype type_mover(af_dtype type) {
    int size = type_size(type);
    return size == 1 ? u8 : size == 2 ? u16 : size == 4 ? u32 : size == 8 ? u64 : c64;
}
