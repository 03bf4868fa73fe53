// Replaces each pixel by its entry in a table of all that the type can hold.
// Types: u8 u16
#include "backend/kernels/support/strip.h"

#ifndef TYPE

typedef struct {
    dim_t pixels;
} LevelsParameters;

KERNEL(levels);

#else

#define PARAMETERS LevelsParameters
#define BUFFERS(X) X(T, out) X(const T, in) X(const T, table)

ELEMENT {
    dim_t first = x * STRIP_OF(LONG_STRIP);
    int count = strip_count(STRIP_OF(LONG_STRIP), first, p->pixels);
    FETCH(T, 1, out + first, table, in[first + k], count);
}

#endif
