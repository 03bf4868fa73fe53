// Tables of where each matrix of a batch lies, one after another. x and y count along the batch.
// Types: u64
#include "backend/kernels/support/element.h"

#ifndef TYPE

enum { MOST_TABLES = 3 };

typedef struct {
    uint64_t first, steps[2]; // in bytes
} Addresses;

typedef struct {
    Addresses of[MOST_TABLES];
    dim_t tables, length;
} AddressesParameters;

KERNEL(addresses);

#else

#define PARAMETERS AddressesParameters
#define BUFFERS(X) X(T, tables)

ELEMENT {
    UNROLL for (int k = 0; k < MOST_TABLES; k++) {
        if (k < p->tables)
            tables[k * p->length + i] =
                p->of[k].first + x * p->of[k].steps[0] + y * p->of[k].steps[1];
    }
}

#endif
