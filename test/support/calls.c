// Checking calls, and cleaning up after a test.
#include "support/support.h"

typedef struct {
    void **items;
    size_t count;
} List;

static List arrays, blocks;

static void *add(List *list, void *item) {
    if ((list->count & (list->count + 1)) == 0) {
        list->items = realloc(list->items, 2 * (list->count + 1) * sizeof(void *));
    }
    return list->items[list->count++] = item;
}

af_array keep(af_array array) { return add(&arrays, array); }

void drop(af_array array) {
    size_t i = arrays.count;
    while (i > 0 && arrays.items[i - 1] != array) i--;
    if (i) arrays.items[i - 1] = NULL;
    OK(af_release_array(array));
}

void *scratch(size_t bytes) { return add(&blocks, calloc(bytes + 1, 1)); }

// Criterion only warns about what goes wrong after a test's body, but a crash fails the run.
void finish_test(void) {
    bool clean = true;
    while (arrays.count) clean &= af_release_array(arrays.items[--arrays.count]) == AF_SUCCESS;
    while (blocks.count) free(blocks.items[--blocks.count]);
    size_t live = 0;
    af_device_mem_info(NULL, NULL, NULL, &live);
    if (clean && !live) return;
    cr_log_error("a kept array did not release, or %zu buffers are still live", live);
    abort();
}

const char *last_message(void) {
    char *message;
    dim_t length;
    af_get_last_error(&message, &length);
    char *copy = scratch((size_t)length);
    if (length) memcpy(copy, message, (size_t)length);
    af_free_host(message);
    return copy;
}

void expect_failure(af_err error, af_err expected, const char *words, const char *call) {
    const char *message = last_message();
    cr_expect(error == expected && *message && strstr(message, words),
              "%s gave %d \"%s\", not %d with \"%s\"", call, error, message, expected, words);
}

af_backend active_backend(void) {
    af_backend backend;
    OK(af_get_active_backend(&backend));
    return backend;
}

bool at_full_size(void) {
    return active_backend() == AF_BACKEND_CPU || getenv("AF_TEST_FULL_SIZE");
}

size_t live_bytes(void) {
    size_t bytes;
    OK(af_device_mem_info(NULL, NULL, &bytes, NULL));
    return bytes;
}

size_t live_buffers(void) {
    size_t buffers;
    OK(af_device_mem_info(NULL, NULL, NULL, &buffers));
    return buffers;
}

bool is_tested(af_dtype type, const int *listed) {
    while (*listed >= 0 && *listed != (int)type) listed++;
    return *listed >= 0 || active_backend() == AF_BACKEND_CPU || getenv("AF_TEST_ALL_TYPES");
}
