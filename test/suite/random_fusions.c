// Random programs on large arrays. AF_TEST_SECONDS runs further seeds for that long.
#include <time.h>

#include "support/fusions.h"

SUITE(random_fusions);

// A GPU compiles a kernel for nearly every step, and so gets few.
Test(random_fusions, agree_with_a_model) {
    bool is_cpu = active_backend() == AF_BACKEND_CPU;
    const char *seconds = getenv("AF_TEST_SECONDS");
    time_t end = time(NULL) + (seconds ? strtol(seconds, NULL, 10) : 0);
    for (int seed = 0; seed < (is_cpu ? 2 * FUSION_SHAPES : 1) || time(NULL) < end; seed++)
        run_fusions(seed, is_cpu ? 70 : 25, true);
}
