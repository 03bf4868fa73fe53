// A wrapper around NVIDIA's NVRTC. A program must first compile there, with the caller's options
// and without spilling registers. The caller then gets an image of it for the host.
#include <dlfcn.h>
#include <nvrtc.h>
#include <stdlib.h>
#include <string.h>

#include "nvrtc/host.h"
#include "standin.h"

struct _nvrtcProgram {
    nvrtcProgram real;
    char *source, *log;
    size_t log_length;
    StandinImage *image;
};

static void *real_function(const char *name) {
    void *library = dlopen(STANDIN_REAL_NVRTC, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    void *function = library ? dlsym(library, name) : NULL;
    if (function) return function;
    fprintf(stderr, "stand-in for NVRTC: %s\n", dlerror());
    abort();
}

#define REAL(function) ((__typeof__(&(function)))real_function(#function))

// Known without loading the library, which most processes never need.
nvrtcResult nvrtcVersion(int *major, int *minor) {
    *major = CUDA_VERSION / 1000;
    *minor = CUDA_VERSION % 1000 / 10;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count) { return REAL(nvrtcGetNumSupportedArchs)(count); }
nvrtcResult nvrtcGetSupportedArchs(int *list) { return REAL(nvrtcGetSupportedArchs)(list); }
const char *nvrtcGetErrorString(nvrtcResult result) { return REAL(nvrtcGetErrorString)(result); }

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int header_count, const char *const *headers,
                               const char *const *header_names) {
    STANDIN_ENTER();
    nvrtcProgram real;
    nvrtcResult result =
        REAL(nvrtcCreateProgram)(&real, source, name, header_count, headers, header_names);
    if (result) return result;
    *program = malloc(sizeof **program);
    **program = (struct _nvrtcProgram){real, strdup(source)};
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
    nvrtcResult result = REAL(nvrtcDestroyProgram)(&(*program)->real);
    free((*program)->source);
    free((*program)->log);
    free((*program)->image);
    free(*program);
    *program = NULL;
    return result;
}

// The log or the PTX, from malloc.
static char *text_of(nvrtcProgram real, nvrtcResult (*measure)(nvrtcProgram, size_t *),
                     nvrtcResult (*get)(nvrtcProgram, char *)) {
    size_t bytes = 0;
    measure(real, &bytes);
    char *text = calloc(bytes + 1, 1);
    get(real, text);
    return text;
}

static _Thread_local char *last_ptx;

const char *standin_last_ptx(void) { return last_ptx ? last_ptx : ""; }

static bool reports_spills(const char *report) {
    for (const char *at = report; (at = strstr(at, " bytes spill ")); at++) {
        if (at[-1] != '0' || at[-2] != ' ') return true;
    }
    return false;
}

static int local_bytes(const char *report) {
    long most = 0;
    for (const char *at = report; (at = strstr(at, " bytes stack frame")); at++) {
        const char *number = at;
        while (number[-1] != ' ') number--;
        long bytes = strtol(number, NULL, 10);
        if (bytes > most) most = bytes;
    }
    return (int)most;
}

// After the last file that went into the source, not counting the wrapper of per-element kernels.
static void name_image(StandinImage *image, const char *source) {
    strcpy(image->name, "kernel");
    char name[sizeof image->name];
    for (const char *at = source; (at = strstr(at, "\n#line ")); at++) {
        const char *slash = memrchr(at, '/', strcspn(at + 1, "\n"));
        if (slash && sscanf(slash, "/%63[^.]", name) == 1 && strcmp(name, "launch") != 0)
            strcpy(image->name, name);
    }
}

static StandinImage *empty_image(void) {
    StandinImage *image = malloc(sizeof *image);
    *image = (StandinImage){STANDIN_FORMAT, .skipped = (int)standin_skip()};
    return image;
}

static StandinImage *image_of(nvrtcProgram program, const char *report, FILE *log) {
    size_t cubin_bytes = 0;
    REAL(nvrtcGetCUBINSize)(program->real, &cubin_bytes);
    if (cubin_bytes && (!strstr(report, " bytes spill ") || reports_spills(report))) {
        fputs("stand-in for NVRTC: the report above must show that no register spills\n", log);
        return NULL;
    }
    char *ptx = text_of(program->real, REAL(nvrtcGetPTXSize), REAL(nvrtcGetPTX));
    StandinImage *image =
        standin_skip() ? empty_image() : compile_for_host(program->source, ptx, log);
    const char *target = strstr(ptx, ".target sm_");
    if (image) image->architecture = (int)strtol(target + strlen(".target sm_"), NULL, 10);
    if (image) image->is_portable = !cubin_bytes;
    if (image) image->local_bytes = local_bytes(report);
    if (image) name_image(image, program->source);
    free(last_ptx);
    last_ptx = ptx;
    return image;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options) {
    STANDIN_ENTER();
    if (standin_skip() == SKIP_COMPILING) {
        name_image(program->image = empty_image(), program->source);
        program->image->architecture = (int)strtol(strrchr(options[0], '_') + 1, NULL, 10);
        return NVRTC_SUCCESS;
    }
    const char *all[count + 2];
    for (int i = 0; i < count; i++) all[i] = options[i];
    all[count++] = "--ptxas-options=--verbose";
    // NVRTC's own cache goes through private functions of the driver.
    if (CUDA_VERSION >= 12090) all[count++] = "--no-cache";
    nvrtcResult result = REAL(nvrtcCompileProgram)(program->real, count, all);
    char *report = text_of(program->real, REAL(nvrtcGetProgramLogSize), REAL(nvrtcGetProgramLog));
    FILE *log = open_memstream(&program->log, &program->log_length);
    fputs(report, log);
    if (!result && !(program->image = image_of(program, report, log)))
        result = NVRTC_ERROR_COMPILATION;
    fclose(log);
    if (getenv("STANDIN_SHOW_REPORT")) fputs(report, stderr);
    free(report);
    return result;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *bytes) {
    *bytes = program->log_length + 1;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log) {
    memcpy(log, program->log ? program->log : "", program->log_length + 1);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *bytes) {
    if (!program->image) return NVRTC_ERROR_INVALID_PROGRAM;
    *bytes = sizeof *program->image + program->image->bytes;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *data) {
    if (!program->image) return NVRTC_ERROR_INVALID_PROGRAM;
    memcpy(data, program->image, sizeof *program->image + program->image->bytes);
    return NVRTC_SUCCESS;
}

// There is no cubin for a virtual architecture.
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *bytes) {
    *bytes = 0;
    bool portable = program->image && program->image->is_portable;
    return portable ? NVRTC_SUCCESS : nvrtcGetPTXSize(program, bytes);
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *data) {
    bool portable = program->image && program->image->is_portable;
    return portable ? NVRTC_SUCCESS : nvrtcGetPTX(program, data);
}
