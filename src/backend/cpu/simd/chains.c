// The loops behind chains.
#include "backend/cpu/simd/chains.h"

#include "backend/cpu/simd/vector.h"

// The running value is two halves of four vectors. No block is shorter than a half.
enum { VECTORS = 8, HALF_BYTES = VECTORS / 2 * VECTOR_BYTES };

#define EACH_VECTOR(v) _Pragma("GCC unroll 8") for (int v = 0; v < VECTORS; v++)
#define PLACE(start, apart, v) ((start) + (v) / 4 * (apart) + (v) % 4 * VECTOR_BYTES)

#define TYPE f32
#include "backend/cpu/simd/chains.inc"
#undef TYPE
#define TYPE f64
#include "backend/cpu/simd/chains.inc"
#undef TYPE

const Chains ISA_NAME(chains) = {{[f32] = chain_f32, [f64] = chain_f64}};
