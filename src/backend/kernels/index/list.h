// Reading a list of positions.
#ifndef KERNELS_LIST_H
#define KERNELS_LIST_H

#include "backend/kernels/support/element.h"

typedef enum { LIST_NONE, LIST_S32, LIST_U32, LIST_S64 } ListType;

// The k-th position of a list, folded back into the extent. Without a list, it is k.
INLINE dim_t list_position(GLOBAL const uint32_t *list, int type, dim_t k, dim_t extent) {
    if (type == LIST_NONE) return k;
    dim_t at = type == LIST_U32   ? (dim_t)list[k]
               : type == LIST_S32 ? (dim_t)(int32_t)list[k]
                                  : ((GLOBAL const int64_t *)list)[k];
    if (USUALLY((uint64_t)at < (uint64_t)extent)) return at;
    return at < 0 ? ~at % extent : extent - 1 - at % extent;
}

#endif
