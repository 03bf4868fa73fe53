// What every test over the function list needs.
#include "harness.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

Value whole_value(const Parameter *parameter, long long whole) {
    return parameter->passed_as == &ffi_type_sint64 ? (Value){.whole = whole}
                                                    : (Value){.narrow = (int)whole};
}

Value real_value(const Parameter *parameter, double real) {
    return parameter->passed_as == &ffi_type_float ? (Value){.single = (float)real}
                                                   : (Value){.real = real};
}

af_err call_function(const Signature *signature, void **values) {
    ffi_type *types[MAX_PARAMETERS];
    for (int i = 0; i < signature->count; i++) types[i] = signature->parameters[i].passed_as;
    ffi_cif interface;
    ffi_arg result;
    ffi_prep_cif(&interface, FFI_DEFAULT_ABI, (unsigned)signature->count, &ffi_type_sint32, types);
    ffi_call(&interface, signature->function, &result, values);
    return (af_err)result;
}

void *make_handle(const char *type) {
    void *handle = NULL;
    if (matches(type, "af_event")) af_create_event(&handle);
    if (matches(type, "af_features")) af_create_features(&handle, 4);
    if (matches(type, "af_random_engine"))
        af_create_random_engine(&handle, AF_RANDOM_ENGINE_DEFAULT, 1);
    if (matches(type, "af_memory_manager")) af_create_memory_manager(&handle);
    if (matches(type, "afx_scope")) afx_scope_begin((afx_scope *)&handle, "scope", NULL);
    if (matches(type, "af_window")) af_create_window(&handle, 96, 72, "window");
    return handle;
}

void end_handle(const char *type, void *handle) {
    if (matches(type, "af_array")) af_release_array(handle);
    if (matches(type, "af_event")) af_delete_event(handle);
    if (matches(type, "af_features")) af_release_features(handle);
    if (matches(type, "af_random_engine")) af_release_random_engine(handle);
    if (matches(type, "af_memory_manager")) af_release_memory_manager(handle);
    if (matches(type, "afx_scope")) afx_scope_end(handle);
    if (matches(type, "af_window")) af_destroy_window(handle);
}

void *shared_memory(size_t bytes) {
    return mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

static char folder[] = "/tmp/libaf-test-XXXXXX";

bool enter_folder(void) {
    return mkdtemp(folder) && chdir(folder) == 0 && setenv("AF_WINDOW_OUTPUT", folder, true) == 0;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    return remove(path);
}

void remove_folder(void) { nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS); }
