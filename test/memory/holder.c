// For settings.py: uses some memory, prints a snapshot, and leaks.
#include <arrayfire.h>
#include <stdio.h>

static af_err use_memory(void) {
    const dim_t length = 3000;
    af_array leaked;
    afx_scope scope;
    void *freed, *host, *scoped;
    char *json;
    af_err error = af_alloc_device_v2(&freed, 5000);
    if (!error) error = af_create_handle(&leaked, 1, &length, f32);
    if (!error) error = af_free_device_v2(freed);
    if (!error) error = af_alloc_host(&host, 77);
    if (!error) error = afx_scope_begin(&scope, "\"odd\\\n\xff é", NULL);
    if (!error) error = afx_scope_alloc(&scoped, scope, 1);
    if (!error) error = afx_mem_snapshot(&json);
    if (!error) error = af_device_gc();
    if (error) return error;
    puts(json);
    return af_free_host(json);
}

int main(void) {
    if (!use_memory()) return 0;
    char *message;
    af_get_last_error(&message, NULL);
    puts(message);
    return 1;
}
