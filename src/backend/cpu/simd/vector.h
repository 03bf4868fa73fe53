// The widest vector of the instruction set that is being compiled for, and storing one past the
// caches.
#pragma once

#include <string.h>

#include "backend/cpu/isa.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

// A file that defines NARROW_VECTORS first gets at most 32 bytes.
#if defined(__AVX512F__) && !defined(NARROW_VECTORS)
#define VECTOR_BYTES 64
#define VECTOR_BITS 512
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#define VECTOR_BITS 256
#else
#define VECTOR_BYTES 16
#endif

// INTRINSIC(name) is x86's intrinsic of that name, for vectors of what a template's TYPE is
// computed in: float or double. Where there is one, multiply-adds are fused.
#ifdef __AVX2__
#define HAS_INTRINSICS
#define INTRINSIC(name) JOIN(JOIN(_mm, VECTOR_BITS), JOIN(_##name, NAME(PACKED)))
#define PACKED_f16 _ps
#define PACKED_f32 _ps
#define PACKED_f64 _pd
#elif defined(__aarch64__)
#define HAS_INTRINSICS
#include "backend/cpu/simd/neon.h"
#endif

// Declares a vector of elements of the type, which may lie wherever such an element may.
#define VECTOR_OF(type)                                                                            \
    type __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(type)), may_alias))

typedef VECTOR_OF(char) AnyVector;

// `to` must be aligned to the vector's size.
INLINE void stream_vector(void *to, AnyVector value) {
#if VECTOR_BYTES == 64
    _mm512_stream_si512(to, (__m512i)value);
#elif VECTOR_BYTES == 32
    _mm256_stream_si256(to, (__m256i)value);
#elif defined(__x86_64__)
    _mm_stream_si128(to, (__m128i)value);
#else
    *(AnyVector *)to = value;
#endif
}
