// A tile of a convolution along the first two dimensions, from a patch of the signal in shared
// memory. VARIANT is the number of taps along dimension 1, which a thread slides along in
// registers. With one such tap, a tile may be a single long column.
#include "backend/gpu/kernels/group.h"

#ifndef TYPE

#ifdef DEVICE_CODE // the host has it from interface/convolution.h
#include "backend/kernels/signal/convolve.kernel.h"
#endif

typedef struct {
    ConvolveParameters plain;
    Shape dims;
    int32_t rows, columns; // of a tile
    int32_t down, across;  // the tiles
} ConvolveTileParameters;

enum { CONVOLVE_ROWS = 32, PATCH_BYTES = 24 << 10, MOST_TAPS = 256 };
#define SUMS_BYTES 32 // a thread's

#else

#include "backend/kernels/support/operations.h"

#define OPERANDS(X) X(T, out) X(const T, signal) X(const T, filter)
#define SHARE (SUMS_BYTES / (int)sizeof(T))
#define IN_FLIGHT (SHARE / 2 + 1) // two rounds fetch the patch of a small filter
#define IS_SIGNAL(row, column)                                                                     \
    (((row) >= first_row) & ((row) < end_row) & ((column) >= first_column) &                       \
     ((column) < end_column))

INLINE bool is_nan(T value) {
#if IS_COMPLEX
    return value.real != value.real || value.imag != value.imag;
#else
    return value != value;
#endif
}

RUN(ConvolveTileParameters) {
    FIND_OPERANDS;
    SHARED T patch[PATCH_BYTES / sizeof(T)], taps[MOST_TAPS];
    const ConvolveParameters g = p.plain;
    const uint32_t strip = (uint32_t)GROUP_ID / p.down, image = strip / p.across;
    const dim_t x = (dim_t)((uint32_t)GROUP_ID % p.down) * p.rows;
    const dim_t y = (dim_t)(strip % p.across) * p.columns;
    const dim_t z = image % (uint32_t)p.dims.n[2], w = image / (uint32_t)p.dims.n[2];
    const int height = (int)g.taps.n[0];
    const uint32_t pitch = p.rows + height - 1, area = pitch * (p.columns + VARIANT - 1);
    const dim_t top = x + g.origin.n[0] - (height - 1), left = y + g.origin.n[1] - (VARIANT - 1);
    const dim_t corner = OFFSET(g.signal_strides, 0, left, z, w) + top;
    const uint32_t first_row = (uint32_t)within(-top, 0, area);
    const uint32_t end_row = (uint32_t)within(g.extents.n[0] - top, 0, area);
    const uint32_t first_column = (uint32_t)within(-left, 0, area);
    const uint32_t end_column = (uint32_t)within(g.extents.n[1] - left, 0, area);
    const T zero = {0};
    for (uint32_t first = thread; first < area; first += IN_FLIGHT * GROUP_SIZE) {
        T fetched[IN_FLIGHT];
        EACH (k, IN_FLIGHT) {
            const uint32_t at = first + k * GROUP_SIZE, column = at / pitch, row = at % pitch;
            fetched[k] = zero;
            if (at < area && IS_SIGNAL(row, column))
                fetched[k] = signal[corner + row + column * g.signal_strides.n[1]];
        }
        EACH (k, IN_FLIGHT) {
            if (first + k * GROUP_SIZE < area) patch[first + k * GROUP_SIZE] = fetched[k];
        }
    }
    if (thread < height * VARIANT) {
        taps[thread] = filter[OFFSET(g.batch_strides, 0, y, z, w) + thread / VARIANT +
                              thread % VARIANT * g.tap_strides.n[1]];
    }
    BARRIER;

    const bool is_column = VARIANT == 1 && p.columns == 1;
    const int row = is_column ? thread : thread % CONVOLVE_ROWS;
    const int column = is_column ? 0 : thread / CONVOLVE_ROWS * SHARE;
    const int step = is_column ? GROUP_SIZE : (int)pitch;
    T sums[SHARE];
    EACH (k, SHARE) sums[k] = zero;
    ROLLED for (int a = 0; a < height; a++) {
        T window[SHARE + VARIANT - 1];
        EACH (k, SHARE + VARIANT - 1) window[k] = patch[row + height - 1 - a + (column + k) * step];
        EACH (b, VARIANT) {
            const T tap = taps[a * VARIANT + b];
            EACH (k, SHARE)
                sums[k] = NAME(ADD)(sums[k], NAME(MULTIPLY)(window[k + VARIANT - 1 - b], tap));
        }
    }

    const dim_t own = x + row + p.dims.n[0] * (y + column + p.dims.n[1] * image);
    const dim_t stride = is_column ? GROUP_SIZE : p.dims.n[0], rest = p.dims.n[0] - x - row;
    const int count = rest <= 0   ? 0
                      : is_column ? at_most((rest + GROUP_SIZE - 1) / GROUP_SIZE, SHARE)
                                  : at_most(p.dims.n[1] - y - column, SHARE);
    bool has_nan = false;
    EACH (k, SHARE) {
        if (k < count) out[own + k * stride] = sums[k];
        has_nan |= is_nan(sums[k]);
    }
    // A tap that is not finite makes NaN of the zeros around the signal, which are not its terms.
    const bool is_inside = !first_row && !first_column && end_row >= pitch &&
                           end_column >= (uint32_t)p.columns + VARIANT - 1;
    ROLLED for (int k = 0; has_nan && !is_inside && k < count; k++) {
        T sum = zero;
        ROLLED for (int tap = 0; tap < height * VARIANT; tap++) {
            const uint32_t down = row + height - 1 - tap / VARIANT + (is_column ? k * step : 0);
            const uint32_t along = column + VARIANT - 1 - tap % VARIANT + (is_column ? 0 : k);
            if (IS_SIGNAL(down, along))
                sum = NAME(ADD)(sum, NAME(MULTIPLY)(patch[down + along * pitch], taps[tap]));
        }
        out[own + k * stride] = sum;
    }
}

#endif
