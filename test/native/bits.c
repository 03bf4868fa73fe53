// Whole programs give the same bits with every routine native and with none, on any threads.
#include <sys/wait.h>
#include <unistd.h>

#include "support/fusions.h"

// The backend reads its settings once, so each run has a process of its own.
static uint64_t digest_with(const char *native, const char *threads) {
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    pid_t child = fork();
    if (!child) {
        setenv("AF_CPU_NATIVE", native, true);
        setenv("AF_NUM_THREADS", threads, true);
        uint64_t digest = 0;
        for (int seed = 0; seed < 2 * FUSION_SHAPES; seed++) digest = run_fusions(seed, 50, false);
        _exit(write(ends[1], &digest, sizeof digest) != sizeof digest);
    }
    uint64_t result = 0;
    close(ends[1]);
    cr_assert_eq(read(ends[0], &result, sizeof result), sizeof result);
    close(ends[0]);
    waitpid(child, NULL, 0);
    return result;
}

Test(bits, are_the_same_native_or_not_and_on_any_threads) {
    uint64_t interpreted = digest_with("off", "1");
    cr_expect_eq(digest_with("always", "3"), interpreted);
}
