// The loops of a quicksort of ordinals.
#include "backend/cpu/simd/sorter.h"

#include <string.h>

#include "base/macros.h"

#ifdef __AVX2__
#include "backend/cpu/simd/sorting_network.h"
#endif

#define TYPE s32
#include "backend/cpu/simd/sorter.inc"
#undef TYPE
#define TYPE s64
#include "backend/cpu/simd/sorter.inc"
#undef TYPE

const Sorters ISA_NAME(sorters) = {
    {INT32_MIN, INT32_MAX, split_s32, finish_s32, is_in_order_s32, encode_s32, decode_s32, tag_s32,
     untag_s32, minima_s32, collect_s32, sieve_s32, sort_short_s32},
    {INT64_MIN, INT64_MAX, split_s64, finish_s64, is_in_order_s64, encode_s64, decode_s64, tag_s64,
     untag_s64, minima_s64, collect_s64, sieve_s64, sort_short_s64},
};
