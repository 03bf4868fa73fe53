// A user's program, which succeeds if libaf adds up the squares of 0 to 9.
#include <arrayfire.h>
#include <stdio.h>

int main(void) {
    af_array numbers, squares;
    double sum = 0;
    if (af_range(&numbers, 1, &(dim_t){10}, 0, f32) || af_mul(&squares, numbers, numbers, false) ||
        af_sum_all(&sum, NULL, squares)) {
        char *message;
        af_get_last_error(&message, NULL);
        fprintf(stderr, "%s\n", message);
    }
    return sum != 285;
}
