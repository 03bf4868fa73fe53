// Choosing and finding backends. Each test is a fresh process that opens the libraries by hand.
#include <arrayfire.h>
#include <criterion/criterion.h>
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *loader;

#define IN(library, function) ((__typeof__(&(function)))dlsym(library, #function))
#define AF(function) IN(loader, function)

static void *open_library(const char *folder, const char *name) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.so.3", folder, name);
    void *library = dlopen(path, RTLD_NOW);
    cr_assert_not_null(library, "%s", dlerror());
    return library;
}

static bool is_loaded(const char *file) { return dlopen(file, RTLD_NOW | RTLD_NOLOAD) != NULL; }

static void start(const char *backends) {
    setenv("AF_BACKEND", backends, 1);
    // The choices below must come out the same on a machine with a GPU.
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    setenv("AF_OPENCL_DEVICE_TYPE", "CPU", 1);
    loader = open_library(LIBRARIES, "libaf");
}

static af_backend active(void) {
    af_backend backend = AF_BACKEND_DEFAULT;
    AF(af_get_active_backend)(&backend);
    return backend;
}

static void expect_error(void *library, af_err error, af_err expected, const char *words) {
    char *message;
    IN(library, af_get_last_error)(&message, NULL);
    cr_expect(error == expected && message && strstr(message, words), "%d \"%s\" is not %d \"%s\"",
              error, message, expected, words);
    cr_expect_eq(IN(library, af_free_host)(message), AF_SUCCESS);
}

Test(loader, every_library_exports_every_function) {
    static const char *const names[] = {
#define FORWARDED(name, ...) #name,
#define BY_HANDLE FORWARDED
#define ROUTED FORWARDED
#include "api/functions.def"
        "af_alloc_host",
        "af_err_to_string",
        "af_free_host",
        "af_get_last_error",
        "af_get_revision",
        "af_get_size_of",
        "af_get_version",
        "af_make_seq",
        "af_set_enable_stacktrace",
        "af_create_indexers",
        "af_release_indexers",
        "af_set_array_indexer",
        "af_set_seq_indexer",
        "af_set_seq_param_indexer"};
    void *libraries[] = {open_library(LIBRARIES, "libaf"),
                         open_library(LIBRARIES, HAS_OPENCL ? "libafopencl" : "libaf"),
                         open_library(LIBRARIES, "libafcpu")};
    int of_arrayfire = 0;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        of_arrayfire += strncmp(names[i], "afx_", 4) != 0;
        for (int l = 0; l < 3; l++)
            cr_expect_not_null(dlsym(libraries[l], names[i]), "%s", names[i]);
    }
    cr_expect_eq(of_arrayfire, 514);
    cr_expect_null(dlsym(libraries[2], "call_begin"));
}

Test(loader, a_backend_is_loaded_only_when_it_is_needed) {
    start("  CpU ");
    cr_expect(AF(af_get_version)(&(int){0}, &(int){0}, &(int){0}) == AF_SUCCESS &&
              !is_loaded("libafcpu.so.3"));
    cr_expect_eq(active(), AF_BACKEND_CPU);
    cr_expect(is_loaded("libafcpu.so.3") && !is_loaded("libafopencl.so.3"));
}

Test(loader, by_default_the_cpu_comes_before_opencl_on_the_cpu) {
    start("");
    cr_expect_eq(active(), AF_BACKEND_CPU);
}

Test(loader, a_list_gives_the_first_that_runs) {
    start("cuda , OpenCL,cpu");
    cr_expect_eq(active(), HAS_OPENCL ? AF_BACKEND_OPENCL : AF_BACKEND_CPU);
}

Test(loader, a_backend_that_cannot_run_is_an_error_and_not_a_fallback) {
    start("cuda");
    expect_error(loader, AF(af_init)(), AF_ERR_LOAD_LIB,
                 HAS_CUDA ? "no CUDA d" : "libafcuda.so.3 is not in");
    cr_expect(!is_loaded("libafcpu.so.3"));
    cr_expect_eq(AF(af_set_backend)(AF_BACKEND_CPU), AF_SUCCESS);
    expect_error(loader, AF(af_set_backend)(AF_BACKEND_CUDA), AF_ERR_LOAD_LIB,
                 "the CUDA backend cannot run");
    cr_expect(AF(af_init)() == AF_SUCCESS && active() == AF_BACKEND_CPU);
}

Test(loader, a_misspelt_name_lists_the_right_ones) {
    start("cpu,opncl");
    expect_error(loader, AF(af_init)(), AF_ERR_ARG,
                 "\"opncl\", which is not a backend; use cpu, opencl or cuda");
}

Test(loader, bad_settings_are_explained) {
    start("cpu");
    setenv("AF_DEVICE", "1", 1);
    expect_error(loader, AF(af_init)(), AF_ERR_ARG,
                 "AF_DEVICE is 1, but the CPU backend's devices are 0 to 0");
    setenv("AF_DEVICE", "first", 1);
    expect_error(loader, AF(af_init)(), AF_ERR_ARG, "AF_DEVICE is \"first\"");
    setenv("AF_DEVICE", " 0 ", 1);
    cr_expect_eq(AF(af_init)(), AF_SUCCESS);
}

Test(loader, a_bad_number_of_threads_is_explained) {
    setenv("AF_NUM_THREADS", "0", 1);
    start("cpu");
    expect_error(loader, AF(af_init)(), AF_ERR_LOAD_LIB, "AF_NUM_THREADS is \"0\"");
}

Test(loader, a_bad_setting_does_not_lead_to_another_backend) {
    setenv("AF_NUM_THREADS", "all", 1);
    start("");
    expect_error(loader, AF(af_init)(), AF_ERR_LOAD_LIB, "AF_NUM_THREADS is \"all\"");
    setenv("AF_BACKEND", "cpu,opencl", 1);
    expect_error(loader, AF(af_init)(), AF_ERR_LOAD_LIB, "AF_NUM_THREADS is \"all\"");
}

Test(loader, a_library_called_directly_obeys_the_variable) {
    start("opencl");
    void *cpu = open_library(LIBRARIES, "libafcpu");
    expect_error(cpu, IN(cpu, af_init)(), AF_ERR_LOAD_LIB, "excludes this library");
    int available;
    AF(af_get_available_backends)(&available);
    cr_expect_eq(available, AF_BACKEND_CPU | (HAS_OPENCL ? AF_BACKEND_OPENCL : 0));
    expect_error(cpu, IN(cpu, af_init)(), AF_ERR_LOAD_LIB, "excludes this library");
    cr_expect(AF(af_set_backend)(AF_BACKEND_CPU) == AF_SUCCESS && AF(af_init)() == AF_SUCCESS);
}

Test(loader, a_backend_library_works_alone) {
    unsetenv("AF_BACKEND");
    loader = open_library(LIBRARIES, "libafcpu");
    af_array a;
    double total;
    cr_assert(!AF(af_range)(&a, 1, &(dim_t){5}, 0, f32) && !AF(af_sum_all)(&total, NULL, a) &&
              !AF(af_release_array)(a));
    cr_expect(total == 10 && active() == AF_BACKEND_CPU && !is_loaded("libaf.so.3"));
}

static void *report_active(void *backend) {
    *(af_backend *)backend = active();
    return NULL;
}

Test(loader, backends_switch_for_one_thread_and_keep_their_arrays, .disabled = !HAS_OPENCL) {
    start("cpu");
    af_array a, out;
    af_backend owner, elsewhere;
    void *host;
    cr_assert(!AF(af_constant)(&a, 1, 1, &(dim_t){1}, f32) && !AF(af_alloc_host)(&host, 8));
    cr_assert_eq(AF(af_set_backend)(AF_BACKEND_OPENCL), AF_SUCCESS);
    pthread_t thread;
    pthread_create(&thread, NULL, report_active, &elsewhere);
    pthread_join(thread, NULL);
    cr_expect(active() == AF_BACKEND_OPENCL && elsewhere == AF_BACKEND_CPU);
    expect_error(loader, AF(af_sin)(&out, a), AF_ERR_ARR_BKND_MISMATCH,
                 "belongs to the CPU backend");
    cr_expect(!AF(af_get_backend_id)(&owner, a) && owner == AF_BACKEND_CPU);
    cr_expect(!AF(af_release_array)(a) && !AF(af_free_host)(host));
    expect_error(loader, AF(af_release_array)(a), AF_ERR_INVALID_ARRAY, "already been released");
}

// Opens a copy of the loader that has no backend beside it, from the folder that holds them all.
static void start_apart(void) {
    char folder[] = "/tmp/libaf-test-XXXXXX", path[PATH_MAX], bytes[4096];
    cr_assert(mkdtemp(folder) && chdir(LIBRARIES) == 0);
    snprintf(path, sizeof path, "%s/libaf.so.3", folder);
    FILE *from = fopen("libaf.so.3", "rb"), *to = fopen(path, "wb");
    for (size_t count; (count = fread(bytes, 1, sizeof bytes, from));) fwrite(bytes, 1, count, to);
    fclose(from);
    fclose(to);
    setenv("AF_BACKEND", "cpu", 1);
    loader = open_library(folder, "libaf");
    unlink(path);
    rmdir(folder);
}

Test(loader, the_working_directory_is_never_searched) {
    unsetenv("AF_PATH");
    if (dlopen("libafcpu.so.3", RTLD_NOW)) cr_skip("a libafcpu is installed on this system");
    start_apart();
    expect_error(loader, AF(af_init)(), AF_ERR_LOAD_LIB, "libafcpu.so.3 is not in");
}

Test(loader, af_path_is_searched) {
    setenv("AF_PATH", LIBRARIES "/..", 1);
    start_apart();
    cr_expect_eq(active(), AF_BACKEND_CPU);
}
