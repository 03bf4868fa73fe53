// Loops that only move elements.
#include "backend/cpu/simd/moves.h"

#include "backend/cpu/simd/vector.h"

// The hardware does not fetch rows that lie so far apart, so a transposition does, so many ahead.
enum { FAR_BYTES = 2048, AHEAD = 16 };

typedef uint8_t Bytes __attribute__((vector_size(16)));

// The byte that goes to place i when the first halves of two vectors are interleaved, element by
// element; adding 8 takes the second halves.
#define MERGED(i) ((i) / (2 * size) * size + (i) % size + (i) / size % 2 * 16)
#define MERGED_4(i) MERGED(i), MERGED((i) + 1), MERGED((i) + 2), MERGED((i) + 3)

INLINE Bytes interleave(Bytes a, Bytes b, int size, int half) {
    Bytes places =
        (Bytes){MERGED_4(0), MERGED_4(4), MERGED_4(8), MERGED_4(12)} + (uint8_t)(8 * half);
#ifdef __clang__
    Bytes merged;
    for (int i = 0; i < 16; i++) merged[i] = places[i] < 16 ? a[places[i]] : b[places[i] - 16];
    return merged;
#else
    return __builtin_shuffle(a, b, places);
#endif
}

// Transposes `side` rows of 16 bytes: log2(side) perfect shuffles do it.
INLINE void transpose_square(char *to, dim_t to_stride, const char *from, dim_t from_stride,
                             int side) {
    Bytes rows[16], next[16];
#pragma GCC unroll 16
    for (int i = 0; i < side; i++) memcpy(&rows[i], from + i * from_stride, sizeof(Bytes));
#pragma GCC unroll 4
    for (int round = 1; round < side; round *= 2) {
#pragma GCC unroll 16
        for (int i = 0; i < side; i++) {
            next[i] = interleave(rows[i / 2], rows[i / 2 + side / 2], 16 / side, i % 2);
        }
#pragma GCC unroll 16
        for (int i = 0; i < side; i++) rows[i] = next[i];
    }
#pragma GCC unroll 16
    for (int i = 0; i < side; i++) memcpy(to + i * to_stride, &rows[i], sizeof(Bytes));
}

#define TYPE u8
#include "backend/cpu/simd/moves.inc"
#undef TYPE
#define TYPE u16
#include "backend/cpu/simd/moves.inc"
#undef TYPE
#define TYPE u32
#include "backend/cpu/simd/moves.inc"
#undef TYPE
#define TYPE u64
#include "backend/cpu/simd/moves.inc"
#undef TYPE
#define TYPE c64
#include "backend/cpu/simd/moves.inc"
#undef TYPE

// Only whole lines go past the cache: a line that is written both ways is very slow.
static void stream(void *to, const void *from, size_t bytes) {
    size_t done = MINIMUM(-(uintptr_t)to % CACHE_LINE, bytes);
    if (done) memcpy(to, from, done);
    for (; done + CACHE_LINE <= bytes; done += CACHE_LINE) {
        for (size_t i = 0; i < CACHE_LINE; i += VECTOR_BYTES) {
            stream_vector((char *)to + done + i,
                          *(const AnyVector *)((const char *)from + done + i));
        }
    }
    if (done < bytes) memcpy((char *)to + done, (const char *)from + done, bytes - done);
}

static void fence(void) {
#ifdef __x86_64__
    _mm_sfence();
#endif
}

const Moves ISA_NAME(moves) = {
    {{copy_u8, transpose_u8, fill_u8},
     {copy_u16, transpose_u16, fill_u16},
     {copy_u32, transpose_u32, fill_u32},
     {copy_u64, transpose_u64, fill_u64},
     {copy_c64, transpose_c64, fill_c64}},
    stream,
    fence,
};
