// ORB's orientation and descriptor of each feature, from its smoothed patch. It also takes the
// feature from its level of the pyramid to the picture.
// Types: f32
#include "backend/kernels/vision/features.h"

#ifndef TYPE

#define PATCH_RADIUS 15
#define PATCH_SIDE (2 * PATCH_RADIUS + 1)
#define BRIEF_TESTS 256

typedef struct {
    dim_t count;
    float x_scale, y_scale, size;
} SteeredBriefParameters;

KERNEL(steered_brief);

#else

#define PARAMETERS SteeredBriefParameters
// The pattern is the x of each test's first point, those of the second points, and the y likewise.
#define BUFFERS(X) X(uint32_t, descriptors) X(T, table) X(const T, patches) X(const T, pattern)

// The intensity centroid of the patch's disc, times its mass. Rows above and below the middle one
// are taken in pairs.
INLINE void NAME(moments)(GLOBAL const T *centre, T *along_x, T *along_y) {
    T xs[LANE_COUNT] = {0}, ys[LANE_COUNT] = {0};
    for (int dx = -PATCH_RADIUS; dx <= PATCH_RADIUS; dx++) {
        GLOBAL const T *column = centre + (dim_t)dx * PATCH_SIDE;
        EACH_OF_LANES (dy) {
            T below = column[dy] - *centre, above = column[-dy] - *centre;
            bool inside = dx * dx + dy * dy <= PATCH_RADIUS * (PATCH_RADIUS + 1);
            xs[dy] += inside ? (T)dx * (below + above) : 0;
            ys[dy] += inside ? (T)dy * (below - above) : 0;
        }
    }
    xs[0] /= 2;
    *along_x = sum_of_lanes(xs);
    *along_y = sum_of_lanes(ys);
}

ELEMENT {
    GLOBAL const T *patch = patches + i * PATCH_SIDE * PATCH_SIDE;
    T along_x, along_y;
    NAME(moments)(patch + PATCH_SIDE * PATCH_SIDE / 2, &along_x, &along_y);
    T largest = GREATER_OF(MATH(fabs)(along_x), MATH(fabs)(along_y));
    along_x /= largest, along_y /= largest;
    T norm = MATH(sqrt)(along_x * along_x + along_y * along_y);
    T cosine = norm > 0 ? along_x / norm : 1, sine = norm > 0 ? along_y / norm : 0; // not NaN
    for (int word = 0; word < BRIEF_TESTS / 32; word++) {
        uint32_t bits = 0;
        for (int shift = 0; shift < 32; shift += LANE_COUNT) {
            int places[2][LANE_COUNT];
            for (int end = 0; end < 2; end++) {
                GLOBAL const T *points = pattern + (dim_t)(end * BRIEF_TESTS + 32 * word + shift);
                EACH_OF_LANES (k) {
                    T u = points[k], v = points[k + 2 * BRIEF_TESTS], middle = PATCH_RADIUS + 0.5F;
                    places[end][k] = (int)(u * sine + v * cosine + middle) +
                                     (int)(u * cosine - v * sine + middle) * PATCH_SIDE;
                }
            }
            EACH_UNROLLED (k, LANE_COUNT)
                bits |= (uint32_t)(patch[places[0][k]] < patch[places[1][k]]) << (shift + k);
        }
        descriptors[i * (BRIEF_TESTS / 32) + word] = bits;
    }
    T turns = turns_of(sine, cosine);
    table[i + FEATURE_X * p->count] *= p->x_scale;
    table[i + FEATURE_Y * p->count] *= p->y_scale;
    table[i + FEATURE_ORIENTATION * p->count] = (turns > 0.5F ? turns - 1 : turns) * FULL_TURN;
    table[i + FEATURE_SIZE * p->count] = p->size;
}

#endif
