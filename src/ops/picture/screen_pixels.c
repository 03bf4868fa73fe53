// Images as a window takes them.
#include "ops/picture/screen_pixels.h"

#include <math.h>

#include "ops/core/elementwise.h"
#include "ops/core/layout.h"

// The conversion saturates, and takes NaN for 0.
static Array *as_bytes(Call *call, Array *a, double white) {
    if (a->type == u8) return a;
    a = scale(call, cast(call, a, f32), UINT8_MAX / white);
    return cast(call, add(call, a, number(call, a, 0.5)), u8);
}

Array *screen_pixels(Call *call, Array *a) {
    const dim_t channels = a->dims.n[2];
    const int bits = type_digits(a->type) - type_is(a->type, KIND_SIGNED);
    const double white = type_is(a->type, KIND_INTEGER) ? exp2(bits) - 1 : 1;
    if (channels == 1) return transpose(call, as_bytes(call, a, white));

    Array *alpha = channels == 4 ? as_bytes(call, slice(call, a, 2, 3, 1, 1), white) : NULL;
    Array *packed =
        alpha ? cast(call, alpha, u32) : constant(call, u32, shape_column(1), UINT8_MAX);
    for (int c = 0; c < 3; c++) {
        Array *level = as_bytes(call, slice(call, a, 2, c, 1, 1), white);
        if (alpha) level = as_bytes(call, multiply(call, cast(call, level, f32), alpha), 255 * 255);
        packed = binary(call, OP_SHIFT_LEFT, packed, number(call, packed, 8));
        packed = binary(call, OP_BIT_OR, packed, cast(call, level, u32));
    }
    return transpose(call, packed);
}
