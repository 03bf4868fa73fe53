// Runs the suite on the backend that AF_BACKEND names.
#include <stdio.h>

#include "support/support.h"

enum { SKIPPED = 77 };

int main(int argc, char **argv) {
    if (af_init() != AF_SUCCESS) {
        // Only a GPU may be missing: PoCL stands in for OpenCL everywhere.
        const char *backend = getenv("AF_BACKEND");
        puts(last_message());
        bool optional = backend && strcmp(backend, "cuda") == 0 && !getenv("AF_TEST_REQUIRE_GPU");
        return optional ? SKIPPED : 1;
    }
    struct criterion_test_set *tests = criterion_initialize();
    int passed = !criterion_handle_args(argc, argv, true) || criterion_run_all_tests(tests);
    criterion_finalize(tests);
    return !passed;
}
