// Resizes a band of strips at each point. Fetching pixels along dimension 0 is the costly part, so
// it is done on the input's columns or the output's, whichever are fewer.
// Types: u8 u16 f32 f64
#include "backend/cpu/kernels/redo.h"
#include "backend/cpu/kernels/strip.h"

#ifndef TYPE

// The bytes in a strip of pixels of this size. Long strips are written faster.
#define RESIZE_STRIP(size) ((size) < 4 ? 2048 * (size) : 8192)

enum { LINE_ROOM = 16 };

// The output rows of one point: so few that they start within a strip of the input.
INLINE dim_t resize_strip(const ResizeParameters *p, dim_t size) {
    dim_t longest = RESIZE_STRIP(size) / size;
    return MINIMUM((longest - 1) * p->out_dims.n[0] / p->in.dims.n[0] + 1, longest);
}

// The output columns of one point.
INLINE dim_t resize_band(const ResizeParameters *p) {
    return p->out_dims.n[1] > p->in.dims.n[1] ? 64 : 1;
}

#ifdef __AVX2__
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

OVERRIDE_LAUNCH {
    const ResizeParameters *p = launch->parameters;
    dim_t size = type_size(launch->type), band = resize_band(p);
    in_runs(launch, 0, resize_strip(p, size));
    in_runs(launch, 1, band);
    launch->cost =
        2 * band * MINIMUM(RESIZE_STRIP(size) / size, p->out_dims.n[0] + p->in.dims.n[0]);
    return true;
}

#else

#if IS_INTEGER || IS_SINGLE
typedef PAIR_f32 NAME(SamplePair);
#else
typedef PAIR_f64 NAME(SamplePair);
#endif

INLINE SAMPLE NAME(quick_cubic)(SAMPLE a, SAMPLE b, SAMPLE c, SAMPLE d, SAMPLE share, float slope) {
    return CUBIC(a, b, c, d, NAME(cubic_rise)(share), NAME(cubic_left)(share, slope),
                 NAME(cubic_right)(share, slope));
}

// These two give the values that lie `share` of the way from lines[1] to lines[2].
INLINE void NAME(across_pixels)(SAMPLE *to, const T *const *lines, SAMPLE share, float slope,
                                int count) {
    const T *a = lines[0], *b = lines[1], *c = lines[2], *d = lines[3];
    if (IS_FLOAT && slope > 0) {
        EACH_LANE (k, count)
            to[k] = (SAMPLE)NAME(quick_cubic)(a[k], b[k], c[k], d[k], share, slope);
        return;
    }
    EACH_LANE (k, count) to[k] = (SAMPLE)BLEND((SAMPLE)b[k], (SAMPLE)c[k], share);
}

INLINE void NAME(across_samples)(T *to, const SAMPLE *const *lines, SAMPLE share, float slope,
                                 int count) {
    const SAMPLE *a = lines[0], *b = lines[1], *c = lines[2], *d = lines[3];
    if (IS_FLOAT && slope > 0) {
        EACH_LANE (k, count) to[k] = (T)NAME(quick_cubic)(a[k], b[k], c[k], d[k], share, slope);
        return;
    }
    EACH_LANE (k, count) to[k] = (T)BLEND((SAMPLE)b[k], (SAMPLE)c[k], share);
}

// Resizes a line that holds `length` rows from row `top`, and has room for LINE_ROOM more on both
// sides.
OUT_OF_LINE void NAME(along)(SAMPLE *to, SAMPLE *line, int32_t top, int length,
                             const int32_t *places, const float *shares, int count, float slope) {
    LINED_UP SAMPLE early[2 * STRIP_OF(RESIZE_STRIP(sizeof(T)))],
        late[2 * STRIP_OF(RESIZE_STRIP(sizeof(T)))];
    line[-1] = line[0];
    line[length] = line[length + 1] = line[length - 1];
#if defined(__AVX2__) && (IS_INTEGER || IS_SINGLE)
    int done = shuffle_along(to, line, top, places, shares, count, slope);
    to += done, places += done, shares += done, count -= done;
#endif
    bool cubic = IS_FLOAT && slope > 0;
    dim_t origin = (dim_t)top + cubic;
    FETCH(NAME(SamplePair), early, line, places, origin, count);
    if (!cubic) {
        EACH_LANE (k, count) to[k] = BLEND(early[2 * k], early[2 * k + 1], (SAMPLE)shares[k]);
        return;
    }
    FETCH(NAME(SamplePair), late, line + 2, places, origin, count);
    EACH_LANE (k, count)
        to[k] = NAME(quick_cubic)(early[2 * k], early[2 * k + 1], late[2 * k], late[2 * k + 1],
                                  shares[k], slope);
}

OVERRIDE_ELEMENT {
    enum { STRIP = STRIP_OF(RESIZE_STRIP(sizeof(T))) };
    dim_t strip = resize_strip(p, sizeof(T)), band = resize_band(p);
    dim_t first = x * strip, rows = p->out_dims.n[0], last_column = p->in.dims.n[1] - 1;
    int count = strip_count((int)strip, first, rows), reach = p->slope != 0;
    int32_t top = places[first] > reach ? places[first] - reach : 0;
    int length = (int)within(places[first + count - 1] + 2 + reach, 0, p->in.dims.n[0]) - top;
    const T *image = in + top + OFFSET(p->in.strides, 0, 0, z, w);
    out += packed_offset(p->out_dims, first, y * band, z, w);
    LINED_UP SAMPLE room[STRIP + 3 + 2 * LINE_ROOM], resized[4][STRIP], *line = room + LINE_ROOM;
    if (band == 1) {
        const T *lines[4];
        for (int j = 0; j < 4; j++)
            lines[j] =
                image + within(places[rows + y] + j - 1, 0, last_column) * p->in.strides.n[1];
        float share = shares[rows + y];
        NAME(across_pixels)(line, lines, share, p->slope, length);
        NAME(along)(resized[0], line, top, length, places + first, shares + first, count, p->slope);
        EACH_LANE (k, count) out[k] = (T)resized[0][k];
        REDO_UNLESS_FINITE(out, count, first, y, in, places, shares);
        return;
    }
    dim_t end = within((y + 1) * band, 0, p->out_dims.n[1]);
    dim_t next = within(places[rows + y * band] - reach, 0, last_column);
    for (dim_t column = y * band; column < end; column++, out += rows) {
        dim_t place = places[rows + column];
        for (; next <= within(place + 1 + reach, 0, last_column); next++) {
            const T *pixels = image + next * p->in.strides.n[1];
            EACH_LANE (k, length) line[k] = pixels[k];
            NAME(along)
            (resized[next % 4], line, top, length, places + first, shares + first, count, p->slope);
        }
        const SAMPLE *lines[4];
        for (int j = 0; j < 4; j++) lines[j] = resized[within(place + j - 1, 0, last_column) % 4];
        float share = shares[rows + column];
        NAME(across_samples)(out, lines, share, p->slope, count);
        REDO_UNLESS_FINITE(out, count, first, column, in, places, shares);
    }
}

#endif
