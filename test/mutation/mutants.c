// Preloaded into a test program, stands before each function of the list and can make one wrong.
//
//   AF_TEST_TRACE   a file that receives "SUITE/TEST FUNCTION 0" for a function's first success in
//                   a test, and "SUITE/TEST FUNCTION N" when its Nth call is refused
//   AF_TEST_MUTANT  the function to make wrong, or "*" for all
//   AF_TEST_SPARE   its calls to leave alone, as ",N,N,"
//   AF_TEST_SHAM    if set, the results are read and written back unchanged
//
// A mutant changes each array, number and string that the function gives through a pointer. Where
// the function gives none, the mutant does nothing and reports success.
#include <criterion/criterion.h>
#include <dlfcn.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/everything.h"

typedef struct {
    const char *name;
    const char *parameters; // as written in the list
    atomic_uint calls;
    atomic_bool succeeded;
} Function;

static const char *trace_path, *mutant, *spared;
static bool sham;
static _Thread_local bool mutating; // this file's own calls pass straight through

__attribute__((constructor)) static void read_settings(void) {
    trace_path = getenv("AF_TEST_TRACE");
    mutant = getenv("AF_TEST_MUTANT");
    spared = getenv("AF_TEST_SPARE");
    sham = getenv("AF_TEST_SHAM") != NULL;
}

// The change depends on the value alone, so that libaf's results still agree with each other.
static void change_element(af_dtype type, unsigned char *element) {
    if (type == f32 || type == c32) *(float *)element += 1;
    else if (type == f64 || type == c64) *(double *)element += 1;
    else if (type == f16) element[1] ^= 0x80;
    else element[0] ^= 1;
}

static void change_dense(af_array array) {
    af_dtype type;
    dim_t count;
    size_t size;
    if (af_get_type(&type, array) || af_get_elements(&count, array) || af_get_size_of(&size, type))
        return;
    size_t bytes = (size_t)count * size;
    unsigned char *elements = malloc(bytes);
    if (elements && !af_get_data_ptr(elements, array)) {
        for (size_t at = 0; at < bytes && !sham; at += size) change_element(type, elements + at);
        af_write_array(array, elements, bytes, afHost);
    }
    free(elements);
}

// A sparse array cannot be written to, so another takes its place.
static void change_sparse(af_array *array) {
    af_array values, rows, columns, changed;
    af_storage storage;
    dim_t dims[4];
    if (af_get_dims(dims, dims + 1, dims + 2, dims + 3, *array) ||
        af_sparse_get_info(&values, &rows, &columns, &storage, *array))
        return;
    change_dense(values);
    if (!af_create_sparse_array(&changed, dims[0], dims[1], values, rows, columns, storage)) {
        af_release_array(*array);
        *array = changed;
    }
    af_release_array(values);
    af_release_array(rows);
    af_release_array(columns);
}

typedef enum { NO_RESULT, ARRAY, DOUBLE, FLOAT, FLAG, INTEGER, STRING } Result;

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static Result result_of(const char *parameter) {
    static const struct {
        const char *type;
        Result result;
    } types[] = {
        {"af_array *", ARRAY},     {"double *", DOUBLE},
        {"float *", FLOAT},        {"char **", STRING},
        {"bool *", FLAG},          {"int *", INTEGER},
        {"long long *", INTEGER},  {"unsigned int *", INTEGER},
        {"dim_t *", INTEGER},      {"unsigned long long *", INTEGER},
        {"size_t *", INTEGER},     {"af_dtype *", INTEGER},
        {"af_backend *", INTEGER}, {"af_random_engine_type *", INTEGER},
        {"af_storage *", INTEGER},
    };
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (starts_with(parameter, types[i].type)) return types[i].result;
    }
    return NO_RESULT;
}

static void change_result(Result result, void *pointer) {
    bool sparse;
    if (result == ARRAY && !af_is_sparse(&sparse, *(af_array *)pointer)) {
        if (sparse) change_sparse(pointer);
        else change_dense(*(af_array *)pointer);
    }
    if (sham) return;
    switch (result) {
    case DOUBLE: change_element(f64, pointer); break;
    case FLOAT: change_element(f32, pointer); break;
    case FLAG: change_element(b8, pointer); break;
    case INTEGER: ++*(unsigned char *)pointer; break;
    case STRING:
        for (char *letter = *(char **)pointer; letter && *letter; letter++) *letter = '?';
        break;
    default: break;
    }
}

// The text of the parameter after the one that `text` is in, or null after the last.
static const char *next_parameter(const char *text) {
    const char *comma = strchr(text, ',');
    return comma ? comma + 2 : NULL;
}

static bool has_result(const Function *function) {
    const char *parameter = function->parameters + 1;
    while (parameter && result_of(parameter) == NO_RESULT) parameter = next_parameter(parameter);
    return parameter != NULL;
}

// Takes the function's arguments. Each that is not floating-point fills the place of a pointer.
static void change_results(const Function *function, ...) {
    va_list arguments;
    va_start(arguments, function);
    mutating = true;
    for (const char *text = function->parameters + 1; text; text = next_parameter(text)) {
        Result result = result_of(text);
        if (!result && (starts_with(text, "double ") || starts_with(text, "float "))) {
            va_arg(arguments, double);
            continue;
        }
        void *pointer = va_arg(arguments, void *);
        if (pointer) change_result(result, pointer);
    }
    mutating = false;
    va_end(arguments);
}

static bool is_mutant(const Function *function, unsigned call) {
    if (!mutant || !criterion_current_test || fnmatch(mutant, function->name, 0) != 0) return false;
    char entry[16];
    snprintf(entry, sizeof entry, ",%u,", call);
    return !spared || !strstr(spared, entry);
}

static void trace(Function *function, unsigned call, af_err error) {
    if (!trace_path || !criterion_current_test) return;
    if (!error && atomic_exchange(&function->succeeded, true)) return;
    FILE *file = fopen(trace_path, "a");
    if (!file) abort();
    fprintf(file, "%s/%s %s %u\n", criterion_current_test->category, criterion_current_test->name,
            function->name, error ? call : 0);
    fclose(file);
}

#define AFTER_COMMA(...) __VA_OPT__(, ) __VA_ARGS__

#define FORWARDED(name, parameters, arguments)                                                     \
    __attribute__((visibility("default"))) af_err name parameters {                                \
        static Function function_ = {#name, #parameters, 0, false};                                \
        static __typeof__(&name) _Atomic real_;                                                    \
        if (!real_) real_ = (__typeof__(&name))dlsym(RTLD_NEXT, #name);                            \
        if (mutating) return real_ arguments;                                                      \
        unsigned call_ = ++function_.calls;                                                        \
        bool wrong_ = is_mutant(&function_, call_);                                                \
        if (wrong_ && !sham && !has_result(&function_)) return AF_SUCCESS;                         \
        af_err error_ = real_ arguments;                                                           \
        if (wrong_ && !error_) change_results(&function_ AFTER_COMMA arguments);                   \
        trace(&function_, call_, error_);                                                          \
        return error_;                                                                             \
    }
#define BY_HANDLE(name, parameters, arguments, handle) FORWARDED(name, parameters, arguments)
#define ROUTED FORWARDED
#include "api/functions.def"
