// When routines are compiled, how long their code is kept, and what memory it lies in.
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/macros.h"
#include "routines.h"

static _Atomic int protections;
static int refusal;

// Takes the place of the C library's.
int mprotect(void *address, size_t bytes, int protection) {
    protections += !!(protection & PROT_EXEC);
    if (!refusal || !(protection & PROT_EXEC))
        return (int)syscall(SYS_mprotect, address, bytes, protection);
    errno = refusal;
    return -1;
}

// Criterion makes such calls too, to start a test.
static void start_counting(void) { protections = 0; }

TestSuite(cache, .init = start_counting);

// The bytes of executable memory that belongs to no file.
static size_t code_bytes(void) {
    FILE *maps = fopen("/proc/self/maps", "re");
    size_t total = 0, start, end;
    char line[512], access[5];
    while (fgets(line, sizeof line, maps)) {
        if (sscanf(line, "%zx-%zx %4s", &start, &end, access) != 3 || access[2] != 'x') continue;
        cr_assert_neq(access[1], 'w', "%s", line);
        if (!strpbrk(line, "/[")) total += end - start;
    }
    fclose(maps);
    return total;
}

// A different routine for each number.
static const Routine *numbered(int number) {
    static _Thread_local Routine routine;
    routine.length = routine.slot_count = routine.sink_count = 0;
    int a = add_load(&routine, f32, false), value = add_load(&routine, f32, true);
    for (int bit = 0; bit < 20; bit++)
        value = add_operation(&routine, number >> bit & 1 ? OP_ADD : OP_MULTIPLY, value, a, 0);
    add_sink(&routine, SINK_STORE, value, false);
    return &routine;
}

static bool has_code(const Routine *routine, dim_t elements) {
    NativeCode *code = native_borrow(routine, elements);
    if (code) native_give_back(code);
    return code;
}

static bool works(int number) {
    NativeCode *code = native_borrow(numbered(number), BLOCK);
    if (!code) return false;
    bool agrees = !disagreement(numbered(number), code, 1);
    native_give_back(code);
    return agrees;
}

Test(cache, compiles_once_the_runs_repay_it) {
    start_native(ISA_COUNT, NATIVE_AUTO);
    cr_assert(!native_may_pay(4, 10) && native_may_pay(4, 100000));
    int runs = 1;
    while (runs < 10000 && !has_code(numbered(0), 1000)) runs++;
    cr_assert(runs > 10 && runs < 1000, "%d runs", runs);
    for (dim_t elements = 1; elements < 1000; elements++)
        cr_assert(has_code(numbered(0), elements));
    cr_assert_eq(protections, 1);
    cr_assert(has_code(numbered(1), INT64_MAX));
}

Test(cache, finds_a_hot_routine_among_cold_ones) {
    start_native(ISA_COUNT, NATIVE_AUTO);
    for (int number = 1; number < 50000; number++) {
        if (has_code(numbered(number), 1000)) cr_assert_fail("compiled for one short run");
        if (number % 50 == 0) has_code(numbered(0), 1000);
    }
    cr_assert(has_code(numbered(0), 1));
    cr_assert_eq(protections, 1);
}

static bool is_chosen(af_dtype type, Operation op, int repeats) {
    Routine routine = {0};
    int a = add_load(&routine, type, false), value = a;
    for (int i = 0; i < repeats; i++) value = add_operation(&routine, op, value, a, 0);
    add_sink(&routine, SINK_STORE, value, false);
    return has_code(&routine, 1 << 30);
}

Test(cache, leaves_to_the_interpreter_what_that_does_faster) {
    start_native(ISA_COUNT, NATIVE_AUTO);
    cr_assert(is_chosen(s32, OP_ADD, 2) && is_chosen(u8, OP_ADD, 2));
    cr_assert(is_chosen(f64, OP_EXP, 5) && !is_chosen(f64, OP_EXP, 50));
    cr_assert(!is_chosen(f64, OP_EXP, 500));
}

Test(cache, can_be_turned_off) {
    start_native(ISA_COUNT, NATIVE_OFF);
    cr_assert(!native_may_pay(100, 1 << 30) && !has_code(numbered(0), 1 << 30));
    cpu_isa = ISA_BASELINE;
    native_start(NATIVE_ALWAYS);
    cr_assert(!native_may_pay(100, 1 << 30) && !has_code(numbered(0), 1 << 30));
}

Test(cache, is_bounded_and_spares_what_is_borrowed_or_in_use) {
    start_native(ISA_COUNT, NATIVE_ALWAYS);
    enum { ROUTINES = 3000 };
    size_t before = code_bytes();
    NativeCode *borrowed = native_borrow(numbered(0), BLOCK);
    for (int number = 1; number < ROUTINES; number++) {
        if (!has_code(numbered(number), BLOCK) || !has_code(numbered(1), BLOCK)) cr_assert_fail();
    }
    cr_assert_eq(protections, ROUTINES);
    size_t held = code_bytes() - before;
    cr_assert(held > 0 && held <= 4 << 20);
    cr_assert_null(disagreement(numbered(0), borrowed, 1));
    native_give_back(borrowed);
    cr_assert_lt(code_bytes() - before, held);
}

Test(cache, stops_asking_once_executable_memory_is_refused, .init = cr_redirect_stderr) {
    start_native(ISA_COUNT, NATIVE_ALWAYS);
    refusal = ENOMEM; // which may pass
    cr_assert(!has_code(numbered(0), BLOCK));
    refusal = 0;
    cr_assert(works(1));
    refusal = EACCES;
    cr_assert(!has_code(numbered(2), BLOCK) && !has_code(numbered(3), BLOCK));
    cr_assert(!native_may_pay(100, 1 << 30));
    cr_assert_eq(protections, 3);
    cr_assert_stderr_eq_str("");
}

Test(cache, does_without_code_where_the_system_forbids_it) {
    enum { SET_MDWE = 65, REFUSE_EXEC_GAIN = 1 }; // from Linux 6.3
    start_native(ISA_COUNT, NATIVE_ALWAYS);
    if (prctl(SET_MDWE, (long)REFUSE_EXEC_GAIN, 0L, 0L, 0L) != 0)
        cr_skip_test("the kernel cannot forbid it");
    size_t before = code_bytes();
    cr_assert(!has_code(numbered(0), BLOCK) && !native_may_pay(100, 1 << 30));
    cr_assert_eq(code_bytes(), before);
}

Test(cache, is_traced_on_request, .init = cr_redirect_stderr) {
    setenv("AF_TRACE", "kernel", 1);
    start_native(ISA_COUNT, NATIVE_ALWAYS);
    cr_assert(works(0) && works(0));
    fclose(stderr);
    char text[256] = "";
    cr_assert_gt(fread(text, 1, sizeof text - 1, cr_get_redirected_stderr()), 0);
    cr_assert_eq(strstr(text, "[kernel] compiled 22 steps"), text, "%s", text);
    cr_assert_str_eq(strstr(text, " us"), " us\n");
}

// Enough routines to evict some, which the threads reach at about the same time.
static void *churn(void *failures) {
    for (int number = 0; number < 1200; number++) *(int *)failures += !works(number);
    return NULL;
}

Test(cache, serves_threads_and_forked_children, .timeout = 120) {
    start_native(ISA_COUNT, NATIVE_ALWAYS);
    pthread_t threads[3];
    int failures[COUNT_OF(threads)] = {0};
    cr_assert(works(0));
    for (int i = 0; i < COUNT_OF(threads); i++)
        pthread_create(&threads[i], NULL, churn, &failures[i]);
// AddressSanitizer's own malloc may stay locked in the child.
#ifndef __SANITIZE_ADDRESS__
    for (int i = 0; i < 10; i++) {
        pid_t child = fork();
        if (child == 0) _exit(!works(0) || !works(5000));
        int status;
        cr_assert(waitpid(child, &status, 0) == child && status == 0);
    }
#endif
    for (int i = 0; i < COUNT_OF(threads); i++) {
        pthread_join(threads[i], NULL);
        cr_assert_eq(failures[i], 0);
    }
}
