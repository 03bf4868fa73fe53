// What the tests of the GPU backends share. Each test is a new process, so it can set variables
// before libaf starts.
#pragma once

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/support.h"

// Runs a kernel on new data and checks its result.
static inline void expect_to_work(void) {
    af_array a = VECTOR(f32, 1, 2, 3), sum = CALL(af_add, a, a, false);
    EXPECT_VECTOR(sum, f32, 2, 4, 6);
    drop(a);
    drop(sum);
}

// A pending sum whose kernel is already loaded.
static inline af_array pending_sum(void) {
    expect_to_work();
    af_array a = VECTOR(f32, 1, 2, 3);
    return CALL(af_add, a, a, false);
}

// Leaves a freed buffer in libaf's cache.
static inline void cache_memory(size_t bytes) {
    void *pointer;
    OK(af_alloc_device_v2(&pointer, (dim_t)bytes));
    OK(af_free_device_v2(pointer));
}

static inline bool gives(af_err error, af_err expected, const char *words) {
    return error == expected && strstr(last_message(), words);
}

// Whether `check` holds in a forked child, and the child then exits cleanly.
static inline bool holds_in_child(bool (*check)(af_array), af_array array) {
    pid_t child = fork();
    if (!child) _exit(!check(array));
    int status;
    return waitpid(child, &status, 0) == child && status == 0;
}
