// For reports.py: leaks in several ways, and prints a snapshot. A comment marks each line to be
// found.
#include <arrayfire.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define OK(call) ((call) ? exit(2) : (void)0)

static const dim_t dims[] = {37, 41}, large[] = {1000, 1000};

static void leak_sums(af_array x) {
    for (int i = 0; i < 100; i++) {
        af_array sum;
        OK(af_add(&sum, x, x, false)); // sums
        OK(af_eval(sum));
    }
}

static void leak_products(af_array x) {
    for (int i = 0; i < 200; i++) {
        af_array product;
        OK(af_mul(&product, x, x, false)); // products
        OK(af_eval(product));
    }
}

static void *leak_constants(void *unused) {
    af_array constant, noise;
    for (int i = 0; i < 2500; i++) OK(af_constant(&constant, i, 1, dims, s16)); // constants
    OK(af_randu(&noise, 1, dims, f32) || af_release_array(noise));
    return NULL;
}

// Neither has memory of its own, yet each keeps a large buffer.
static void leak_dependents(void) {
    af_array parent, view, pending;
    OK(af_randu(&parent, 2, large, f64));
    OK(af_index(&view, parent, 2, (const af_seq[]){{0, 2, 1}, {0, 1, 1}})); // view
    OK(af_release_array(parent) || af_randu(&parent, 2, large, f32));
    OK(af_exp(&pending, parent)); // pending
    OK(af_release_array(parent));
}

static void leak_others(void) {
    af_random_engine engine;
    af_event event;
    af_array array;
    void *pointer;
    OK(af_get_default_random_engine(&engine));
    OK(af_create_random_engine(&engine, AF_RANDOM_ENGINE_PHILOX, 1)); // engine
    OK(af_create_event(&event));                                      // event
    OK(af_randu(&array, 1, large, f32));
    OK(af_get_device_ptr(&pointer, array)); // lock
    OK(af_release_array(array));
    for (dim_t n = 1; n <= 9; n++) OK(af_create_handle(&array, 1, &n, u8)); // shapes
}

static void leak_features_and_a_window(af_array image) {
    af_features features;
    af_array lent;
    af_window windows[2];
    OK(af_fast(&features, image, 0.2F, 9, true, 0.05F, 3) || af_get_features_xpos(&lent, features));
    af_err error = af_create_window(&windows[0], 64, 64, "left");
    if (error == AF_ERR_NO_GFX) exit(77);
    OK(error || af_create_window(&windows[1], 64, 64, "ended") || af_destroy_window(windows[1]));
}

int main(int count, char **arguments) {
    af_array x;
    OK(af_randu(&x, 2, dims, f32));
    if (count == 1) {
        leak_sums(x);
        leak_products(x);
        leak_dependents();
        leak_others();
        pthread_t threads[4];
        for (int i = 0; i < 4; i++) OK(pthread_create(&threads[i], NULL, leak_constants, NULL));
        for (int i = 0; i < 4; i++) OK(pthread_join(threads[i], NULL));
    }
    if (count == 4) {
        leak_sums(x);
        OK(setenv("AF_LEAK_REPORT", "1", true));
    }
    if (count == 3) leak_features_and_a_window(x);
    char *json;
    OK(af_release_array(x) || afx_mem_snapshot(&json));
    puts(json);
    return af_free_host(json);
}
