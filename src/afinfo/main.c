// afinfo: says what libaf can run on here, and what to do about the rest.
#include <arrayfire.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "afinfo/check.h"
#include "afinfo/report.h"
#include "base/macros.h"

static const char usage[] =
    "usage: afinfo [--json] [--check]\n"
    "Describes libaf's backends, devices and settings.\n"
    "  --json   write JSON\n"
    "  --check  also compute something small on each device\n"
    "The exit status is 1 if no backend would be chosen or a check fails.\n";

static const struct {
    af_backend id;
    const char *name;
} backends[] = {{AF_BACKEND_CUDA, "cuda"}, {AF_BACKEND_OPENCL, "opencl"}, {AF_BACKEND_CPU, "cpu"}};

// The first row whose words are in the reason applies.
static const struct {
    const char *words, *advice;
} remedies[] = {
    {"libafcuda.so.3 is not in",
     "install the libaf-cuda package, or build libaf with the CUDA toolkit, version 12 or later"},
    {"libafopencl.so.3 is not in", "install the libaf-opencl package, or build libaf with "
                                   "ocl-icd-opencl-dev, libclblast-dev and libvkfft-dev"},
    {"libafcpu.so.3 is not in",
     "build libaf with libopenblas-serial-dev, liblapacke-dev and libfftw3-dev"},
    {"no CUDA driver", "with an NVIDIA GPU, install its driver (Debian: nvidia-driver); in a "
                       "container, also pass the GPU through"},
    {"libnvrtc", "pip install 'libaf[cuda]', or install the CUDA toolkit that libaf was built with "
                 "and add its lib64 folder to LD_LIBRARY_PATH"},
    {"CUDA d", "check that nvidia-smi lists a GPU, and that CUDA_VISIBLE_DEVICES does not hide it"},
    {"libOpenCL", "install an OpenCL loader (Debian: ocl-icd-libopencl1)"},
    {"libclblast", "install CLBlast (Debian: libclblast1)"},
    {"libafblas", "install all of libaf's libraries from one build"},
    {"libgfortran", "install GCC's Fortran library (Debian: libgfortran5)"},
    {"libopenblas", "install OpenBLAS (Debian: libopenblas0)"},
    {"liblapacke", "install LAPACKE (Debian: liblapacke)"},
    {"libfftw3", "install FFTW (Debian: libfftw3-single3 and libfftw3-double3)"},
    {"cannot open shared object", "install the library that the reason names"},
    {"version of libaf", "install all of libaf's libraries from one build"},
    {"older than the loader", "install all of libaf's libraries from one build"},
    {" AF_", "correct or unset the variable that the reason names"},
    {"no OpenCL", "install the device's OpenCL driver (Debian: intel-opencl-icd, "
                  "nvidia-opencl-icd, mesa-opencl-icd 26 or later, or pocl-opencl-icd for the "
                  "processor)"},
};

static bool checking, has_failed;

static void report_reason(void) {
    // The function that failed is ours, and tells the reader nothing.
    const char *message = last_error(), *colon = strstr(message, ": ");
    const char *reason = colon ? colon + 1 : message;
    report_text("reason", reason + (colon != NULL));
    for (int i = 0; i < COUNT_OF(remedies); i++) {
        if (!strstr(reason, remedies[i].words)) continue;
        report_text("advice", remedies[i].advice);
        return;
    }
}

// The file of a library that is loaded already.
static void report_library(const char *backend) {
    char name[32], path[PATH_MAX];
    snprintf(name, sizeof name, "libaf%s.so.%d", backend, AF_VERSION_MAJOR);
    void *library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    if (!library) return;
    Dl_info info;
    if (dladdr(dlsym(library, "af_init"), &info) && realpath(info.dli_fname, path)) {
        report_text("library", path);
    }
    dlclose(library);
}

static void report_facts(int device) {
    static const struct {
        const char *key;
        afx_statistic statistic;
    } amounts[] = {{"total_memory", AFX_MEM_TOTAL},
                   {"free_memory", AFX_MEM_FREE},
                   {"memory_limit", AFX_MEM_LIMIT}};
    static const struct {
        const char *key;
        afx_attribute attribute;
        enum { NUMBER, BYTES, FLAG } form;
    } attributes[] = {{"largest_buffer", AFX_DEVICE_MAX_ALLOCATION, BYTES},
                      {"compute_units", AFX_DEVICE_UNITS, NUMBER},
                      {"largest_group", AFX_DEVICE_MAX_GROUP_SIZE, NUMBER},
                      {"shared_memory", AFX_DEVICE_SHARED_BYTES, BYTES},
                      {"double_precision", AFX_DEVICE_HAS_DOUBLE, FLAG},
                      {"half_precision", AFX_DEVICE_HAS_HALF, FLAG},
                      {"accelerator", AFX_DEVICE_IS_ACCELERATOR, FLAG}};

    char short_name[64], platform[10], toolkit[64], compute[10];
    if (!af_device_info(short_name, platform, toolkit, compute)) {
        report_text("toolkit", toolkit);
        report_text("compute", compute);
    }
    for (int i = 0; i < COUNT_OF(amounts); i++) {
        size_t bytes;
        if (afx_mem_statistic(&bytes, device, amounts[i].statistic)) continue;
        report_bytes(amounts[i].key, bytes);
    }
    for (int i = 0; i < COUNT_OF(attributes); i++) {
        long long value;
        if (afx_device_attribute(&value, device, attributes[i].attribute)) continue;
        if (attributes[i].form == FLAG) report_flag(attributes[i].key, value);
        else if (value && attributes[i].form == BYTES) report_bytes(attributes[i].key, value);
        else if (value) report_number(attributes[i].key, value);
    }
}

static void report_device(int device) {
    report_open_object(NULL);
    report_number("number", device);
    char *name = NULL;
    bool usable = !af_set_device(device) && !afx_device_name(&name, device);
    if (usable) {
        report_text("name", name);
        report_facts(device);
    } else {
        report_reason();
    }
    if (checking) {
        const char *fault = usable ? check_device() : "the device cannot be used";
        report_text("check", fault ? fault : "passed");
        has_failed |= fault != NULL;
    }
    af_free_host(name);
    report_close();
}

static void report_settings(af_backend backend) {
    int number;
    size_t bytes;
    char folder[PATH_MAX];
    if (!af_get_device(&number)) report_number("default_device", number);
    if (!af_get_max_jit_len(&number)) report_number("expression_depth", number);
    if (!af_get_mem_step_size(&bytes)) report_bytes("memory_step", bytes);
    bytes = sizeof folder;
    if (backend != AF_BACKEND_CPU && !af_get_kernel_cache_directory(&bytes, folder)) {
        report_text("kernel_cache", folder);
    }
}

static void report_backend(af_backend backend, const char *name) {
    report_open_object(NULL);
    report_text("name", name);
    int count = 0;
    bool available = !af_set_backend(backend) && !af_get_device_count(&count);
    report_flag("available", available);
    if (available) {
        report_library(name);
        report_settings(backend);
        report_open_list("devices");
        for (int device = 0; device < count; device++) report_device(device);
        report_close();
    } else {
        report_reason();
    }
    report_close();
}

static void report_choice(void) {
    af_backend chosen;
    if (af_get_active_backend(&chosen) || af_init()) {
        report_text("error", last_error());
        has_failed = true;
        return;
    }
    for (int i = 0; i < COUNT_OF(backends); i++) {
        if (backends[i].id == chosen) report_text("default_backend", backends[i].name);
    }
}

static void report_environment(void) {
    report_open_object("environment");
    for (char **entry = environ; *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        if (strncmp(*entry, "AF_", 3) != 0 || !equals) continue;
        char name[128];
        snprintf(name, sizeof name, "%.*s", (int)(equals - *entry), *entry);
        report_text(name, equals + 1);
    }
    report_close();
}

int main(int count, char **arguments) {
    bool as_json = false;
    for (int i = 1; i < count; i++) {
        if (strcmp(arguments[i], "--json") == 0) {
            as_json = true;
        } else if (strcmp(arguments[i], "--check") == 0) {
            checking = true;
        } else if (strcmp(arguments[i], "--help") == 0 || strcmp(arguments[i], "-h") == 0) {
            fputs(usage, stdout);
            return 0;
        } else {
            fprintf(stderr, "afinfo: unknown argument '%s'\n%s", arguments[i], usage);
            return 2;
        }
    }

    report_begin(as_json);
    report_text("version", af_get_revision());
    report_text("api", AF_VERSION);
    report_library("");
    report_environment();
    // The loader would print these in the middle of the report, which names each library anyway.
    unsetenv("AF_SHOW_LOAD_PATH");
    report_choice();
    report_open_list("backends");
    for (int i = 0; i < COUNT_OF(backends); i++) report_backend(backends[i].id, backends[i].name);
    report_close();
    report_end();
    return has_failed || fflush(stdout) != 0;
}
