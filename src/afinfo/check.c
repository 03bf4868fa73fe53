// Takes a device through an upload, a generated kernel, a product, a reduction and a download.
#include "afinfo/check.h"

#include <arrayfire.h>
#include <stdio.h>

enum { SIDE = 8 };

const char *last_error(void) {
    static char *message;
    af_free_host(message);
    message = NULL;
    af_get_last_error(&message, NULL);
    return message ? message : "out of memory";
}

const char *check_device(void) {
    // Small whole numbers, so that single precision is exact in any order.
    float values[SIDE][SIDE];
    double expected = 0, total = 0;
    for (int i = 0; i < SIDE * SIDE; i++) values[i / SIDE][i % SIDE] = (float)(i % 7);
    for (int i = 0; i < SIDE * SIDE; i++) {
        for (int k = 0; k < SIDE; k++) {
            expected += 2.0 * values[k][i / SIDE] * values[i % SIDE][k];
        }
    }

    af_array matrix = NULL, doubled = NULL, product = NULL;
    bool failed = af_create_array(&matrix, values, 2, (const dim_t[]){SIDE, SIDE}, f32) ||
                  af_add(&doubled, matrix, matrix, false) ||
                  af_matmul(&product, doubled, matrix, AF_MAT_NONE, AF_MAT_NONE) ||
                  af_sum_all(&total, NULL, product);
    const char *fault = failed ? last_error() : NULL;
    af_release_array(product);
    af_release_array(doubled);
    af_release_array(matrix);
    if (failed || total == expected) return fault;

    static char wrong[80];
    snprintf(wrong, sizeof wrong, "a sum came to %g instead of %g", total, expected);
    return wrong;
}
