// Resizing between two or four pixels along each dimension. Fetching pixels along dimension 0 is
// the costly part, so it is done on the input's columns or the output's, whichever are fewer.
// Types: u8 u16 f32 f64
#include "backend/kernels/image/warp.h"

#ifndef TYPE

// The bytes in a strip of pixels of this size. Long strips are written faster.
#define RESIZE_STRIP(size) ((size) < 4 ? 2048 * (size) : 8192)
#define LINE_ROOM (STRIP == 1 ? 2 : 16)

typedef struct {
    Frame in;
    Shape out_dims;
    dim_t strip; // so few output pixels that they start within a strip of the input
    dim_t band;  // the output columns of one point; 1 unless they outnumber the input's
    float slope; // of a cubic, which only floating-point types take; 0 for two pixels
} ResizeParameters;

KERNEL(resize);

#if defined(__AVX2__) && !defined(DEVICE_CODE)
#include <immintrin.h>

// The elements at eight places, each below 8 times `vectors`.
INLINE __m256 among(const float *from, __m256i places, int vectors) {
    __m256 found = _mm256_permutevar8x32_ps(_mm256_loadu_ps(from), places);
    for (dim_t v = 1; v < vectors; v++) {
        __m256i here = _mm256_cmpgt_epi32(places, _mm256_set1_epi32(8 * (int)v - 1));
        __m256 later = _mm256_permutevar8x32_ps(_mm256_loadu_ps(from + 8 * v), places);
        found = _mm256_blendv_ps(found, later, _mm256_castsi256_ps(here));
    }
    return found;
}

// Does as much of `along` as it can by shuffles, which need eight results to come from 32
// neighbours. Gives how much that is.
OUT_OF_LINE int shuffle_along(float *to, const float *line, int32_t top, const int32_t *places,
                              const float *shares, int count, float slope) {
    int k = 0;
    for (; k + 8 <= count && places[k + 7] - places[k] < 32; k += 8) {
        int vectors = (places[k + 7] - places[k]) / 8 + 1;
        const float *from = line + (places[k] - top);
        __m256i at = _mm256_sub_epi32(_mm256_loadu_si256((const __m256i *)(places + k)),
                                      _mm256_set1_epi32(places[k]));
        __m256 t = _mm256_loadu_ps(shares + k), b = among(from, at, vectors),
               c = among(from + 1, at, vectors);
        __m256 value = _mm256_fmadd_ps(t, c - b, b);
        if (slope) {
            value = _mm256_fmadd_ps(t * t * (3 - 2 * t), c - b, b);
            __m256 bend = slope * t * (1 - t), right = bend * t;
            value = _mm256_fmadd_ps(bend - right, c - among(from - 1, at, vectors), value);
            value = _mm256_fmadd_ps(right, b - among(from + 2, at, vectors), value);
        }
        _mm256_storeu_ps(to + k, value);
    }
    return k;
}
#endif

// Runs `statement` with each `value` that lies `share` of the way from lines[1] to lines[2].
#define EACH_ACROSS(lines, share, count, statement)                                                \
    if (IS_FLOAT && p->slope > 0) {                                                                \
        CUBIC_WEIGHTS(share, p->slope);                                                            \
        EACH_LANE (k, count) {                                                                     \
            SAMPLE value = CUBIC((SAMPLE)lines[0][k], (SAMPLE)lines[1][k], (SAMPLE)lines[2][k],    \
                                 (SAMPLE)lines[3][k], rise, left, right);                          \
            statement;                                                                             \
        }                                                                                          \
    } else {                                                                                       \
        EACH_LANE (k, count) {                                                                     \
            SAMPLE value = BLEND((SAMPLE)lines[1][k], (SAMPLE)lines[2][k], (SAMPLE)(share));       \
            statement;                                                                             \
        }                                                                                          \
    }

#else

#include "backend/kernels/signal/sample.h"

#define PARAMETERS ResizeParameters
// For each output row, and then each output column: the input's before it, and the next one's
// share.
#define BUFFERS(X) X(T, out) X(const T, in) X(const int32_t, places) X(const float, shares)

// Resizes a line that holds `length` rows from row `top`, and has room for LINE_ROOM more on both
// sides.
OUT_OF_LINE void NAME(along)(SAMPLE *to, SAMPLE *line, int32_t top, int length,
                             GLOBAL const int32_t *places, GLOBAL const float *shares, int count,
                             float slope) {
    LINED_UP SAMPLE early[2 * STRIP_OF(RESIZE_STRIP(sizeof(T)))],
        late[2 * STRIP_OF(RESIZE_STRIP(sizeof(T)))];
    line[-1] = line[0];
    line[length] = line[length + 1] = line[length - 1];
#if defined(__AVX2__) && !defined(DEVICE_CODE) && (IS_INTEGER || IS_SINGLE)
    int done = shuffle_along(to, line, top, places, shares, count, slope);
    to += done, places += done, shares += done, count -= done;
#endif
    bool cubic = IS_FLOAT && slope > 0;
    dim_t origin = (dim_t)top + cubic;
    FETCH(NAME(SAMPLE_PAIR), 2, early, line, places[k] - origin, count);
    if (!cubic) {
        EACH_LANE (k, count) to[k] = BLEND(early[2 * k], early[2 * k + 1], (SAMPLE)shares[k]);
        return;
    }
    FETCH(NAME(SAMPLE_PAIR), 2, late, line + 2, places[k] - origin, count);
    EACH_LANE (k, count) {
        CUBIC_WEIGHTS(shares[k], slope);
        to[k] =
            CUBIC(early[2 * k], early[2 * k + 1], late[2 * k], late[2 * k + 1], rise, left, right);
    }
}

ELEMENT {
    enum { STRIP = STRIP_OF(RESIZE_STRIP(sizeof(T))) };
    dim_t first = x * p->strip, rows = p->out_dims.n[0], last_column = p->in.dims.n[1] - 1;
    int count = STRIP == 1 ? 1 : strip_count((int)p->strip, first, rows), reach = p->slope != 0;
    int32_t top = places[first] > reach ? places[first] - reach : 0;
    int length = (int)within(places[first + count - 1] + 2 + reach, 0, p->in.dims.n[0]) - top;
    in += top + OFFSET(p->in.strides, 0, 0, z, w);
    out += packed_offset(p->out_dims, first, y * p->band, z, w);
    LINED_UP SAMPLE room[STRIP + 3 + 2 * LINE_ROOM], resized[4][STRIP], *line = room + LINE_ROOM;
    if (STRIP == 1 || p->band == 1) {
        GLOBAL const T *lines[4];
        for (int j = 0; j < 4; j++)
            lines[j] = in + within(places[rows + y] + j - 1, 0, last_column) * p->in.strides.n[1];
        float share = shares[rows + y];
        EACH_ACROSS(lines, share, length, line[k] = value)
        NAME(along)(resized[0], line, top, length, places + first, shares + first, count, p->slope);
        EACH_LANE (k, count) out[k] = (T)resized[0][k];
        return;
    }
    dim_t end = within((y + 1) * p->band, 0, p->out_dims.n[1]);
    dim_t next = within(places[rows + y * p->band] - reach, 0, last_column);
    for (dim_t column = y * p->band; column < end; column++, out += rows) {
        dim_t place = places[rows + column];
        for (; next <= within(place + 1 + reach, 0, last_column); next++) {
            GLOBAL const T *pixels = in + next * p->in.strides.n[1];
            EACH_LANE (k, length) line[k] = pixels[k];
            NAME(along)
            (resized[next % 4], line, top, length, places + first, shares + first, count, p->slope);
        }
        const SAMPLE *lines[4];
        for (int j = 0; j < 4; j++) lines[j] = resized[within(place + j - 1, 0, last_column) % 4];
        float share = shares[rows + column];
        EACH_ACROSS(lines, share, count, out[k] = (T)value)
    }
}

#endif
