// Two devices: the stand-in driver's, or two of PoCL's.
#include <pthread.h>

#include "gpu/helpers.h"

static void need_two(void) {
    int count;
    OK(af_get_device_count(&count));
    cr_assert_geq(count, 2);
}

static void finish_both(void) {
    for (int device = 0; device < 2; device++) {
        af_set_device(device);
        finish_test();
    }
}

TestSuite(devices, .init = need_two, .fini = finish_both);

static int device_of(af_array array) {
    int device;
    OK(af_get_device_id(&device, array));
    return device;
}

static size_t buffers_on(int device) {
    OK(af_set_device(device));
    return live_buffers();
}

Test(devices, arrays_and_frees_follow_their_own_device) {
    af_array first = VECTOR(f32, 1, 2);
    OK(af_set_device(1));
    af_array second = VECTOR(f32, 3, 4), third = VECTOR(f32, 5);
    void *pointer;
    OK(af_alloc_device_v2(&pointer, 100));
    cr_expect(device_of(first) == 0 && device_of(second) == 1);
    cr_expect(buffers_on(1) == 3 && buffers_on(0) == 1);
    drop(third);
    OK(af_free_device_v2(pointer));
    cr_expect(buffers_on(0) == 1 && buffers_on(1) == 1);
    drop(first);
    cr_expect(buffers_on(1) == 1 && buffers_on(0) == 0);
}

Test(devices, an_expression_is_evaluated_and_read_from_the_other_device) {
    af_array a = VECTOR(f32, 1, 2, 3), sum = CALL(af_add, a, a, false);
    OK(af_set_device(1));
    OK(af_eval(sum));
    EXPECT_VECTOR(sum, f32, 2, 4, 6);
    int active;
    OK(af_get_device(&active));
    cr_expect_eq(active, 1);
}

Test(devices, an_argument_moves_to_the_active_device) {
    af_array a = make(f32, DIMS(2, 2), NUMBERS(1, 2, 3, 4)), twice = CALL(af_add, a, a, false);
    af_array row = CALL(af_index, a, 2, (af_seq[]){{1, 1, 1}, af_span});
    OK(af_set_device(1));
    af_array b = make(f32, DIMS(2, 2), NUMBERS(10, 20, 30, 40));
    af_array sum = CALL(af_add, twice, b, false), product = CALL(af_matmul, row, b, 0, 0);
    cr_expect(device_of(sum) == 1 && device_of(product) == 1);
    EXPECT_ARRAY(sum, f32, DIMS(2, 2), NUMBERS(12, 24, 36, 48), 0);
    EXPECT_ARRAY(product, f32, DIMS(1, 2), NUMBERS(100, 220), 0);
    OK(af_set_device(0));
    af_array back = CALL(af_matmul, a, b, 0, 0);
    cr_expect_eq(device_of(back), 0);
    EXPECT_ARRAY(back, f32, DIMS(2, 2), NUMBERS(70, 100, 150, 220), 0);
}

Test(devices, assigning_takes_its_arguments_from_either_device) {
    af_array target = VECTOR(f32, 1, 2, 3);
    OK(af_set_device(1));
    af_array same = target;
    OK(af_assign_seq(&same, target, 1, &(af_seq){1, 1, 1}, VECTOR(f32, 9)));
    cr_assert(same == target);
    EXPECT_VECTOR(target, f32, 1, 9, 3);
}

Test(devices, a_bad_device_changes_nothing) {
    OK(af_set_device(1));
    FAILS(AF_ERR_ARG, af_set_device(99), "99");
    FAILS(AF_ERR_ARG, af_sync(99), "99");
    OK(af_sync(0));
    cr_expect_eq(device_of(VECTOR(f32, 1)), 1);
}

enum { ROUNDS = 200, THREADS = 4 };

typedef struct {
    int device;
    float step, total;
    bool good;
} Job;

static void *count_up(void *argument) {
    Job *job = argument;
    af_array step, total, next;
    bool good = !af_set_device(job->device) &&
                !af_create_array(&step, &job->step, 1, DIMS(1).n, f32) &&
                !af_create_array(&total, &job->total, 1, DIMS(1).n, f32);
    for (int round = 0, device; round < ROUNDS && good; round++, total = next) {
        good = !af_add(&next, total, step, false) && !af_release_array(total) &&
               !af_get_data_ptr(&job->total, next) && !af_get_device_id(&device, next) &&
               device == job->device;
    }
    job->good = good && !af_release_array(step) && !af_release_array(total);
    return NULL;
}

Test(devices, threads_drive_different_devices_at_once) {
    pthread_t threads[THREADS];
    Job jobs[THREADS];
    for (int i = 0; i < THREADS; i++) {
        jobs[i] = (Job){i % 2, (float)i + 1};
        cr_assert(!pthread_create(&threads[i], NULL, count_up, &jobs[i]));
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        cr_expect(jobs[i].good && jobs[i].total == ROUNDS * jobs[i].step, "thread %d", i);
    }
}
