// For the scripts here: scales and shifts arrays of many shapes by many numbers, and checks them.
#include <arrayfire.h>
#include <stdio.h>

enum { ROUNDS = 30, MOST = 4096 };

static bool scales(const dim_t dims[2], float factor) {
    static float values[MOST], results[MOST];
    for (int i = 0; i < MOST; i++) values[i] = (float)i;
    af_array array, scalar, product, sum;
    bool good = !af_create_array(&array, values, 2, dims, f32) &&
                !af_constant(&scalar, factor, 2, dims, f32) &&
                !af_mul(&product, array, scalar, false) && !af_add(&sum, product, array, false) &&
                !af_get_data_ptr(results, sum) && !af_release_array(array) &&
                !af_release_array(scalar) && !af_release_array(product) && !af_release_array(sum);
    for (int i = 0; i < dims[0] * dims[1] && good; i++)
        good = results[i] == (factor + 1) * values[i];
    return good;
}

int main(void) {
    for (int round = 0; round < ROUNDS; round++) {
        if (scales((dim_t[]){1 + 7 * round % 61, 1 + round}, (float)round - 2)) continue;
        char *message;
        af_get_last_error(&message, NULL);
        printf("round %d failed: %s\n", round, message);
        return 1;
    }
    return 0;
}
