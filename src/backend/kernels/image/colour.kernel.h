// Converts three channels to three others, reading each once.
// Types: f32 f64
#include "backend/kernels/image/frame.h"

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

// The hexcone model of Smith (1978). The channels of `out` are `plane` apart.
INLINE void NAME(to_hsv)(GLOBAL T *out, dim_t plane, T red, T green, T blue) {
    T value = NAME(greater)(NAME(greater)(red, green), blue);
    T chroma = value - NAME(lesser)(NAME(lesser)(red, green), blue);
    T sixths = (green - blue) + (green < blue ? 6 * chroma : 0);
    T if_green = (blue - red) + 2 * chroma, if_blue = (red - green) + 4 * chroma;
    sixths = value == green ? if_green : sixths;
    sixths = value == blue ? if_blue : sixths;
    T hue = sixths / (6 * chroma), saturation = chroma / value;
    out[0] = chroma != 0 ? hue : 0;
    out[plane] = value != 0 ? saturation : 0;
    out[2 * plane] = value;
}

// How much of a channel is gone at full saturation: none within a sixth of the circle from its own
// hue, and all from two.
INLINE T NAME(loss)(int channel, T hue) {
    T turn = hue - (T)channel / 3, sixths = 6 * MATH(fabs)(turn - MATH(rint)(turn));
    return NAME(lesser)(NAME(greater)(sixths - 1, 0), 1);
}

INLINE T NAME(affine)(const PARAMETERS *p, int channel, T a, T b, T c) {
    const uint64_t *weights = p->weights[channel];
    return (a + NAME(parameter)(p->before[0])) * NAME(parameter)(weights[0]) +
           (b + NAME(parameter)(p->before[1])) * NAME(parameter)(weights[1]) +
           (c + NAME(parameter)(p->before[2])) * NAME(parameter)(weights[2]) +
           NAME(parameter)(p->after[channel]);
}

ELEMENT {
    dim_t plane = p->in.dims.n[0] * p->in.dims.n[1];
    in += OFFSET(p->in.strides, x, y, 0, w);
    out += packed_offset(p->in.dims, x, y, 0, w);
    T a = in[0], b = in[p->in.strides.n[2]], c = in[2 * p->in.strides.n[2]];
    if (p->conversion == COLOUR_TO_HSV) {
        NAME(to_hsv)(out, plane, a, b, c);
        return;
    }
    for (int channel = 0; channel < 3; channel++) {
        out[channel * plane] = p->conversion == COLOUR_FROM_HSV
                                   ? c - c * (NAME(loss)(channel, a) * b)
                                   : NAME(affine)(p, channel, a, b, c);
    }
}

#endif
