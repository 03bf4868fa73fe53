// Marks the first pixel of each region in one image.
// Types: u8
#include "backend/kernels/image/union_find.h"

#ifndef TYPE

KERNEL(mark_roots);

#else

#define PARAMETERS UnionFindParameters
#define BUFFERS(X) X(T, out) X(const uint32_t, parents) X(const T, mask)

ELEMENT { out[i] = (T)(mask[i] && parents[i] == (uint32_t)i); }

#endif
