// Instruction sets. The files in simd/, and the per-element kernels, are compiled once for each,
// with ISA defined as its name, and one is chosen when the backend starts.
#pragma once

#include "backend/kernels/support/types.h"

// Names a table in the code that is compiled for each instruction set.
#define ISA_NAME(name) JOIN(name##_, ISA)

// ISA_DECLARE declares every variant of a table, and ISA_VARIANTS lists them for an array that
// cpu_isa indexes.
#ifdef __x86_64__
enum { ISA_BASELINE, ISA_AVX2, ISA_AVX512, ISA_COUNT };
#define ISA_DECLARE(type, name) extern const type name##_baseline, name##_avx2, name##_avx512
#define ISA_VARIANTS(name) &name##_baseline, &name##_avx2, &name##_avx512
#else
enum { ISA_BASELINE, ISA_COUNT };
#define ISA_DECLARE(type, name) extern const type name##_baseline
#define ISA_VARIANTS(name) &name##_baseline
#endif

// A pointer to the variant in use.
#define ISA_CHOSEN(type, name) ((const type *const[]){ISA_VARIANTS(name)})[cpu_isa]

extern int cpu_isa;

// Before a loop whose turns do not depend on each other through memory, which unrolling would lose.
// Clang's lanes share any array that a turn declares and that stays in memory, so prefer scalars.
#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety) unroll(disable)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

// A build for one instruction set has only that variant, and never chooses another.
#if defined(ONLY_ISA) && defined(__x86_64__)
#undef ISA_VARIANTS
#define ONLY_VARIANT(name) &JOIN(name##_, ONLY_ISA)
#define ISA_VARIANTS(name) ONLY_VARIANT(name), ONLY_VARIANT(name), ONLY_VARIANT(name)
#endif

// UNROLLED goes before a loop whose count is a constant of at most 32 once its function is inlined.
// Given a number, Clang would unroll by that before it inlines. VECTOR_LOOP goes before one that
// must be vectorised, however short it is. For OpenMP's pragma, Clang would unroll it first.
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#define VECTOR_LOOP INDEPENDENT
#else
#define UNROLLED _Pragma("GCC unroll 32")
#define VECTOR_LOOP _Pragma("omp simd")
#endif
