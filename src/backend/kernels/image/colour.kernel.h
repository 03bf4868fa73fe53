// Converts three channels to three others, reading each once.
// Types: f32 f64
#include "backend/kernels/support/strip.h"

#ifndef TYPE

typedef enum { COLOUR_AFFINE, COLOUR_TO_HSV, COLOUR_FROM_HSV } Conversion;

typedef struct {
    Frame in;
    uint64_t before[3], weights[3][3], after[3]; // T: of after + weights * (in + before)
    int32_t conversion;
} ColourParameters;

KERNEL(colour);

#else

#define PARAMETERS ColourParameters
#define BUFFERS(X) X(T, out) X(const T, in)

INLINE T NAME(greater)(T a, T b) { return a > b ? a : b; }
INLINE T NAME(lesser)(T a, T b) { return a < b ? a : b; }

ELEMENT {
    dim_t first = x * STRIP_OF(LONG_STRIP), plane = p->in.dims.n[0] * p->in.dims.n[1];
    int count = strip_count(STRIP_OF(LONG_STRIP), first, p->in.dims.n[0]);
    GLOBAL const T *a = in + OFFSET(p->in.strides, first, y, 0, w);
    GLOBAL const T *b = a + p->in.strides.n[2], *c = b + p->in.strides.n[2];
    out += packed_offset(p->in.dims, first, y, 0, w);
    if (p->conversion == COLOUR_TO_HSV) {
        EACH_LANE (k, count) {
            T red = a[k], green = b[k], blue = c[k];
            T value = NAME(greater)(NAME(greater)(red, green), blue);
            T chroma = value - NAME(lesser)(NAME(lesser)(red, green), blue);
            T sixths = (green - blue) + (green < blue ? 6 * chroma : 0);
            T if_green = (blue - red) + 2 * chroma, if_blue = (red - green) + 4 * chroma;
            sixths = value == green ? if_green : sixths;
            sixths = value == blue ? if_blue : sixths;
            T hue = sixths / (6 * chroma), saturation = chroma / value;
            out[k] = chroma != 0 ? hue : 0;
            out[plane + k] = value != 0 ? saturation : 0;
            out[2 * plane + k] = value;
        }
        return;
    }
    for (int channel = 0; channel < 3; channel++, out += plane) {
        if (p->conversion == COLOUR_FROM_HSV) {
            // A channel is full within a sixth of the circle from its own hue, and gone from two.
            T own_hue = (T)channel / 3;
            EACH_LANE (k, count) {
                T turn = a[k] - own_hue, sixths = 6 * MATH(fabs)(turn - MATH(rint)(turn));
                out[k] = c[k] - c[k] * (NAME(lesser)(NAME(greater)(sixths - 1, 0), 1) * b[k]);
            }
            continue;
        }
        T before[3], weights[3], after = NAME(parameter)(p->after[channel]);
        for (int j = 0; j < 3; j++) {
            before[j] = NAME(parameter)(p->before[j]);
            weights[j] = NAME(parameter)(p->weights[channel][j]);
        }
        EACH_LANE (k, count) {
            out[k] = (a[k] + before[0]) * weights[0] + (b[k] + before[1]) * weights[1] +
                     (c[k] + before[2]) * weights[2] + after;
        }
    }
}

#endif
