// Loops that only move elements.
#include "backend/cpu/simd/moves.h"

#include "backend/cpu/simd/vector.h"

// The hardware does not fetch rows that lie so far apart, so a transposition does, so many ahead.
enum { FAR_BYTES = 2048, AHEAD = 16 };

typedef uint8_t Bytes __attribute__((vector_size(16)));

// The byte that goes to place i when the first halves of two vectors are interleaved, element by
// element; adding 8 takes the second halves.
#define MERGED(size, i) ((i) / (2 * (size)) * (size) + (i) % (size) + (i) / (size) % 2 * 16)
#define MERGED_4(size, i, add)                                                                     \
    MERGED(size, i) + (add), MERGED(size, (i) + 1) + (add), MERGED(size, (i) + 2) + (add),         \
        MERGED(size, (i) + 3) + (add)
#define PLACES(size, add)                                                                          \
    MERGED_4(size, 0, add), MERGED_4(size, 4, add), MERGED_4(size, 8, add), MERGED_4(size, 12, add)

INLINE Bytes interleave(Bytes a, Bytes b, int size, int half) {
#ifdef __clang__ // whose places must be written as constants
#define HALVES(size)                                                                               \
    (half ? __builtin_shufflevector(a, b, PLACES(size, 8))                                         \
          : __builtin_shufflevector(a, b, PLACES(size, 0)))
    return size == 1 ? HALVES(1) : size == 2 ? HALVES(2) : size == 4 ? HALVES(4) : HALVES(8);
#else
    return __builtin_shuffle(a, b, (Bytes){PLACES(size, 8 * half)});
#endif
}

// Transposes `side` rows of 16 bytes: log2(side) perfect shuffles do it.
INLINE void transpose_square(char *to, dim_t to_stride, const char *from, dim_t from_stride,
                             int side) {
    Bytes rows[16], next[16];
    UNROLLED for (int i = 0; i < side; i++) memcpy(&rows[i], from + i * from_stride, sizeof(Bytes));
    UNROLLED for (int round = 1; round < side; round *= 2) {
        UNROLLED for (int i = 0; i < side; i++) {
            next[i] = interleave(rows[i / 2], rows[i / 2 + side / 2], 16 / side, i % 2);
        }
        UNROLLED for (int i = 0; i < side; i++) rows[i] = next[i];
    }
    UNROLLED for (int i = 0; i < side; i++) memcpy(to + i * to_stride, &rows[i], sizeof(Bytes));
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
