// Replaces each pixel by its entry in a table of all that the type can hold.
// Types: u8 u16
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    dim_t pixels;
} LevelsParameters;

KERNEL(levels);

#else

#define PARAMETERS LevelsParameters
#define BUFFERS(X) X(T, out) X(const T, in) X(const T, table)

ELEMENT { out[i] = table[in[i]]; }

#endif
