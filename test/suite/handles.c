// Handles, error messages, devices, threads and fork.
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/support.h"

SUITE(handles);

Test(handles, bad_handles_are_errors) {
    af_array good = VECTOR(f32, 1), released = VECTOR(f32, 2), out = NULL;
    drop(released);
    VECTOR(f32, 3); // takes the released handle's slot
    FAILS(AF_ERR_ARG, af_add(&out, good, NULL, false), "af_add: rhs is null");
    FAILS(AF_ERR_INVALID_ARRAY, af_add(&out, released, good, false),
          "lhs has already been released");
    FAILS(AF_ERR_INVALID_ARRAY, af_sin(&out, &out), "is not an array");
    FAILS(AF_ERR_INVALID_ARRAY, af_retain_array(&out, (af_array)-1), "is not an array");
    FAILS(AF_ERR_INVALID_ARRAY, af_release_array(released), "already been released");
    FAILS(AF_ERR_ARG, af_sin(NULL, good), "null");
    FAILS(AF_ERR_ARG, af_imax(&out, NULL, good, 0), "null");
    FAILS(AF_ERR_ARG, af_get_type(NULL, good), "null");
    cr_expect_null(out);
    OK(af_release_array(NULL));
}

Test(handles, a_message_is_handed_over_once) {
    char *message = (char *)"untouched";
    dim_t length;
    cr_assert_neq(af_set_device(99), AF_SUCCESS);
    af_get_last_error(NULL, &length);
    cr_expect_eq(strlen(last_message()), length);
    af_get_last_error(&message, &length);
    cr_expect(!message && !length);
    cr_expect_str_neq(af_err_to_string(AF_ERR_SIZE), af_err_to_string(12345));
}

Test(handles, the_device_is_described) {
    char name[64], platform[10], toolkit[64], compute[10], *text;
    int major, minor, patch, count, device;
    bool supported;
    af_backend owner;
    OK(af_get_version(&major, &minor, &patch));
    OK(af_device_info(name, platform, toolkit, compute));
    OK(af_info_string(&text, true));
    cr_expect(major == 3 && minor == 10 && patch == 0 && *name && strstr(text, name) &&
              strstr(text, af_get_revision()));
    OK(af_free_host(text));
    OK(af_get_device_count(&count));
    OK(af_get_device_id(&device, VECTOR(f32, 1)));
    OK(af_get_backend_id(&owner, VECTOR(f32, 1)));
    OK(af_get_half_support(&supported, device));
    cr_expect(device >= 0 && device < count && owner == active_backend() && supported);
    FAILS(AF_ERR_ARG, af_set_device(count), "devices are 0 to");
    FAILS(AF_ERR_ARG, af_sync(-2), "-2");
}

Test(handles, the_kernel_cache_can_be_moved) {
    char path[16];
    size_t length;
    OK(af_set_kernel_cache_directory("elsewhere", true));
    OK(af_get_kernel_cache_directory(&length, NULL));
    OK(af_get_kernel_cache_directory(&length, path));
    cr_expect(length == 10 && strcmp(path, "elsewhere") == 0);
    FAILS(AF_ERR_SIZE, af_get_kernel_cache_directory(&(size_t){3}, path), "needs 10");
}

// Gives whether twice the array sums to `expected`.
static bool sums_to(af_array a, double expected) {
    af_array twice = NULL;
    double total = 0;
    bool right =
        !af_add(&twice, a, a, false) && !af_sum_all(&total, NULL, twice) && total == expected;
    return !af_release_array(twice) && right;
}

static void *share(void *pending) {
    bool right = true;
    for (int i = 0; i < 20; i++) right = right && sums_to(pending, 600000);
    return right ? pending : NULL;
}

Test(handles, threads_share_a_pending_array) {
    af_array ones = filled(f32, DIMS(100000), 1);
    OK(af_eval(ones));
    af_array pending = CALL(af_add, CALL(af_add, ones, ones, false), ones, false);
    pthread_t threads[4];
    for (int i = 0; i < LENGTH(threads); i++) pthread_create(&threads[i], NULL, share, pending);
    for (int i = 0; i < LENGTH(threads); i++) {
        void *result;
        pthread_join(threads[i], &result);
        cr_expect_not_null(result);
    }
}

Test(handles, a_forked_child_computes_or_is_told_why_not) {
    bool on_cpu = active_backend() == AF_BACKEND_CPU;
    af_array ones = filled(f32, DIMS(600, 600), 1), product;
    OK(af_eval(ones));
    cr_assert(sums_to(on_cpu ? CALL(af_matmul, ones, ones, 0, 0) : ones, on_cpu ? 432e6 : 72e4));
    pid_t child = fork();
    if (!child) {
        alarm(60);
        bool right = on_cpu ? !af_matmul(&product, ones, ones, 0, 0) && sums_to(product, 432e6)
                            : !sums_to(ones, 72e4) && strstr(last_message(), "fork");
        _exit(!right);
    }
    int status;
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_expect_eq(status, 0);
}
