// For reports.py: slow idioms. With an argument, only one kernel and a transfer; with two, a loop
// whose shape never repeats.
#include <arrayfire.h>
#include <pthread.h>
#include <stdlib.h>

#define OK(call) ((call) ? exit(2) : (void)0)

static const dim_t dims[] = {300, 200};
static af_array x, y;

static af_array number(double value) {
    af_array constant;
    OK(af_constant(&constant, value, 1, &(dim_t){1}, f32));
    return constant;
}

static void fuse(double offset) {
    af_array a, b, c, d;
    OK(af_add(&a, x, y, false) || af_mul(&b, a, number(2), false) || af_exp(&c, b));
    OK(af_sub(&d, c, number(offset), false));
    static float host[300 * 200];
    OK(af_get_data_ptr(host, d)); // forcing
}

static void write_to_shared(void) {
    for (int i = 0; i < 5; i++) {
        af_array before;
        OK(af_retain_array(&before, x));
        OK(af_assign_seq(&x, x, 2, (const af_seq[]){{0, 0, 1}, {0, 0, 1}}, number(i)));
        OK(af_release_array(before));
    }
}

static void write_in_place(void) {
    OK(af_assign_seq(&y, y, 2, (const af_seq[]){{0, 0, 1}, {0, 0, 1}}, number(1)));
}

static void chain(void) {
    af_array a = x;
    for (int i = 0; i < 150; i++) OK(af_sin(&a, a));
}

static void reshape_pending(void) {
    af_array root, flat;
    OK(af_sqrt(&root, y) || af_flat(&flat, root));
}

static void *multiply(void *unused) {
    af_array a, product;
    OK(af_randu(&a, 2, dims, f32));
    for (int i = 0; i < 3; i++) OK(af_matmul(&product, a, a, AF_MAT_TRANS, AF_MAT_NONE));
    return NULL;
}

static void grow(void) {
    for (dim_t n = 1; n <= 1500; n++) OK(af_constant(&x, 0, 1, &n, u8) || af_release_array(x));
}

int main(int count, char **arguments) {
    if (count == 3) {
        grow();
        return 0;
    }
    static const float zeros[300 * 200];
    afx_scope scope;
    OK(afx_scope_begin(&scope, "all", NULL) || afx_scope_own_arrays(scope));
    OK(af_create_array(&x, zeros, 2, dims, f32) || af_create_array(&y, zeros, 2, dims, f32));
    for (int i = 0; i < 4; i++) fuse(i);
    if (count > 1) return af_eval(number(1)); // and leaves it queued
    OK(afx_scope_end(scope) || af_randu(&x, 2, dims, f32) || af_randu(&y, 2, dims, f32));
    write_in_place();
    write_to_shared();
    chain();
    reshape_pending();
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) OK(pthread_create(&threads[i], NULL, multiply, NULL));
    for (int i = 0; i < 2; i++) OK(pthread_join(threads[i], NULL));
}
