// The gradient amid each 2x2 samples of square patches, as a magnitude and an angle in turns. It is
// one long loop, so those of a patch's last row and column mean nothing. One that is not finite
// counts as 0.
// Types: f32
#include "backend/kernels/vision/features.h"

#ifndef TYPE

typedef struct {
    dim_t side;
} PolarGradientsParameters;

KERNEL(polar_gradients);

#else

#define PARAMETERS PolarGradientsParameters
#define BUFFERS(X) X(T, magnitudes) X(T, angles) X(const T, patches)

ELEMENT {
    T falling = patches[i + p->side + 1] - patches[i],
      rising = patches[i + 1] - patches[i + p->side];
    T du = falling + rising, dv = falling - rising, square = du * du + dv * dv;
    T angle = turns_of(dv, du);
    magnitudes[i] = MATH(sqrt)(square < INFINITY ? square : 0);
    angles[i] = square < INFINITY ? angle : 0;
}

#endif
