// For each row of a resized image, and then each column: the input's before it, and the next one's
// share. In integers, so that a position that is whole, or a half, is exactly that.
// Types: s32
#include "backend/kernels/image/warp.h"

#ifndef TYPE

typedef struct {
    dim_t from[2], to[2];
    int32_t nearest, cosine;
} ResizePlacesParameters;

KERNEL(resize_places);

#else

#define PARAMETERS ResizePlacesParameters
#define BUFFERS(X) X(T, places) X(float, shares)

ELEMENT {
    bool is_row = i < p->to[0];
    dim_t from = is_row ? p->from[0] : p->from[1], to = is_row ? p->to[0] : p->to[1];
    dim_t scaled = (is_row ? i : i - p->to[0]) * from, place = scaled / to, rest = scaled % to;
    places[i] = (T)within(place + (p->nearest && 2 * rest >= to), 0, from - 1);
    float share = (float)rest / (float)to;
    shares[i] = p->cosine ? cosine_share(share) : share;
}

#endif
