// Making arguments, calling through libffi, and checking what a failed call left behind.
#include "trial.h"

#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "faults.h"
#include "harness.h"

#define LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum { ROOM = 4096, UNTOUCHED = 0xAB, SPARSE = -1 };

const char *const badness_names[] = {
    "",         "null", "released", "junk", "of the wrong kind", "of another backend",
    "negative", "huge", "NaN"};

static const struct {
    int type;
    dim_t dims[4];
    bool ones;
} arrays[] = {
    {f32, {4, 4, 1, 1}}, {f32, {4, 1, 1, 1}},    {s32, {4, 1, 1, 1}}, {b8, {4, 4, 1, 1}},
    {c32, {4, 4, 1, 1}}, {f32, {4, 4, 3, 1}},    {f32, {3, 3, 1, 1}}, {f32, {1, 1, 1, 1}},
    {u32, {1, 1, 1, 1}}, {u32, {4, 1, 1, 1}},    {u8, {4, 4, 1, 1}},  {f32, {1, 16, 1, 1}},
    {u32, {1, 4, 1, 1}}, {SPARSE, {4, 4, 1, 1}}, {c32, {4, 4, 3, 1}}, {s32, {4, 1, 1, 1}, true},
    {f32, {0, 1, 1, 1}}, {f32, {8, 8, 1, 1}},
};
static const int integers[] = {1, 0, 2, 3, 4, 5};
static const int enumerators[] = {0, 1, 2, 3, 4, 13, 100, 601};
static const double reals[] = {0.5, 1, 0, 2};
static const dim_t extents[][4] = {{1, 1, 1, 1}, {0, 0, 0, 0}, {4, 4, 1, 1}, {16, 1, 1, 1}};
static const char *const texts[] = {"key", "arrays.bin", "picture.png", "array.npy"};

// As function:parameter, first candidates with which the feature detectors find something, so that
// all their allocations are reached. For an array it is the side of a square of noise, or if it is
// negative, the length of a vector.
static const struct {
    const char *places;
    double value;
} firsts[] = {
    {"af_fast:in af_harris:in af_susan:in af_orb:in", 52},
    {"af_sift:in af_gloh:in", 26},
    {"af_homography:?_src af_homography:?_dst", -9},
    {"*:arc_length *:edge_thr *:geom_thr *:max_feat", 10},
    {"*:block_size *:n_layers af_orb:levels af_susan:radius", 3},
    {"*:scl_fctr *:init_sigma", 1.25},
};

static double first_candidate(const char *function, const Parameter *p) {
    char place[128];
    snprintf(place, sizeof place, "%s:%s", function, p->name);
    for (int i = 0; i < LENGTH(firsts); i++) {
        if (matches(place, firsts[i].places)) return firsts[i].value;
    }
    return 0;
}

static af_array foreign;

int candidate_count(const Parameter *p) {
    switch (p->role) {
    case ROLE_HANDLE:
    case ROLE_HANDLES: return matches(p->type, "af_array") ? LENGTH(arrays) : 1;
    case ROLE_INTEGER: return LENGTH(integers);
    case ROLE_ENUM: return matches(p->type, "af_source") ? 1 : LENGTH(enumerators);
    case ROLE_REAL: return LENGTH(reals);
    case ROLE_EXTENTS: return LENGTH(extents);
    case ROLE_TEXT: return LENGTH(texts);
    case ROLE_FLAG:
    case ROLE_MEMORY: return 2;
    default: return 1;
    }
}

// Matrices are the identity and vectors count from 0, which suits most functions.
static af_array make_array(int candidate) {
    af_array array = NULL, dense = NULL;
    af_dtype type = arrays[candidate].type == SPARSE ? f32 : (af_dtype)arrays[candidate].type;
    const dim_t *dims = arrays[candidate].dims;
    if (arrays[candidate].ones) af_constant(&dense, 1, 4, dims, type);
    else if (dims[1] > 1) af_identity(&dense, 4, dims, type);
    else af_range(&dense, 4, dims, 0, type);
    af_eval(dense);
    if (arrays[candidate].type != SPARSE ||
        af_create_sparse_array_from_dense(&array, dense, AF_STORAGE_CSR))
        return dense;
    af_release_array(dense);
    return array;
}

static af_array make_noise(dim_t side, const char *name) {
    unsigned char bytes[ROOM];
    unsigned state = (unsigned)(name[0] * name[strlen(name) - 1]);
    for (int i = 0; i < ROOM; i++) bytes[i] = (unsigned char)((state = state * 69069 + 1) >> 24);
    af_array array = NULL;
    af_create_array(&array, bytes, 2, (dim_t[]){side < 0 ? -side : side, side < 0 ? 1 : side}, u8);
    return array;
}

typedef struct {
    Value value;
    void *handle, *buffer; // to be ended and freed
    const char *handle_type;
    _Alignas(16) unsigned char room[ROOM], before[ROOM];
} Argument;

static void *bad_or_good_handle(Argument *argument, const Parameter *p, int choice) {
    if (choice == BAD_NULL) return NULL;
    if (choice == BAD_JUNK) return argument->room;
    if (choice == BAD_BACKEND) return foreign;
    argument->handle_type = choice != BAD_KIND             ? p->type
                            : matches(p->type, "af_array") ? "af_random_engine"
                                                           : "af_array";
    void *handle = matches(argument->handle_type, "af_array") ? make_array(choice < 0 ? 0 : choice)
                                                              : make_handle(argument->handle_type);
    if (choice == BAD_RELEASED) end_handle(p->type, handle);
    else argument->handle = handle;
    return handle;
}

static void make_number(Argument *argument, const Parameter *p, int choice) {
    if (p->role == ROLE_REAL) {
        double real = choice >= 0          ? reals[choice]
                      : choice == BAD_NAN  ? NAN
                      : choice == BAD_HUGE ? 1e30
                                           : -3;
        argument->value = real_value(p, real);
        return;
    }
    bool wide = p->passed_as == &ffi_type_sint64;
    long long whole = choice == BAD_NEGATIVE          ? -7
                      : choice == BAD_HUGE            ? (wide ? (1LL << 62) + 99 : INT_MAX)
                      : p->role == ROLE_FLAG          ? choice
                      : p->role != ROLE_ENUM          ? integers[choice]
                      : matches(p->type, "af_source") ? afHost
                                                      : enumerators[choice];
    argument->value = whole_value(p, whole);
}

static void make_argument(Argument *argument, const char *function, const Parameter *p,
                          int choice) {
    memset(argument, 0, sizeof *argument);
    argument->value.pointer = choice == BAD_NULL ? NULL : argument->room;
    double first = choice ? 0 : first_candidate(function, p);
    if (first != 0 && p->role == ROLE_HANDLE) {
        argument->value.pointer = argument->handle = make_noise((dim_t)first, p->name);
        argument->handle_type = p->type;
        return;
    }
    if (first != 0) {
        argument->value =
            p->role == ROLE_REAL ? real_value(p, first) : whole_value(p, (long long)first);
        return;
    }
    switch (p->role) {
    case ROLE_HANDLE: argument->value.pointer = bad_or_good_handle(argument, p, choice); break;
    case ROLE_HANDLES:
        ((void **)argument->room)[0] = bad_or_good_handle(argument, p, choice);
        for (int i = 1; i < 8; i++) ((void **)argument->room)[i] = ((void **)argument->room)[0];
        break;
    case ROLE_OUTPUT:
        // Some functions write into the array that the output already holds, if there is one.
        if (!matches(p->type, "af_array") || !matches(function, "af_gemm *_v2"))
            memset(argument->room, UNTOUCHED, ROOM);
        break;
    case ROLE_MEMORY:
        af_alloc_device_v2(&argument->buffer, ROOM);
        memset(argument->buffer, 0, ROOM);
        argument->value.pointer = choice == 0 ? argument->buffer : NULL;
        break;
    case ROLE_EXTENTS:
        for (int d = 0; d < 4; d++) {
            ((dim_t *)argument->room)[d] = choice >= 0          ? extents[choice][d]
                                           : choice == BAD_HUGE ? (1LL << 62) + 1
                                                                : -7;
        }
        break;
    case ROLE_INDICES:
        for (int d = 0; d < 4; d++) {
            if (matches(p->type, "af_seq")) ((af_seq *)argument->room)[d] = af_span;
            else
                ((af_index_t *)argument->room)[d] = (af_index_t){.idx.seq = af_span, .isSeq = true};
        }
        break;
    case ROLE_TEXT: argument->value.pointer = choice < 0 ? NULL : (void *)texts[choice]; break;
    case ROLE_CALLBACK: argument->value.pointer = NULL; break;
    case ROLE_DATA:
        if (matches(p->type, "af_cell")) *(af_cell *)argument->room = WHOLE_WINDOW;
        break;
    default: make_number(argument, p, choice);
    }
}

// What a failed call must leave as it was: an array's elements, or else the memory pointed to.
static void observe(const Argument *argument, const Parameter *p, unsigned char *state) {
    memcpy(state, argument->room, ROOM);
    if (p->role == ROLE_HANDLE && argument->handle && matches(argument->handle_type, "af_array")) {
        state[ROOM - 1] = (unsigned char)af_get_data_ptr(state, argument->handle);
    }
}

static void take_message(char *text, size_t room) {
    char *message;
    af_get_last_error(&message, NULL);
    snprintf(text, room, "%s", message ? message : "");
    af_free_host(message);
}

static size_t live_buffers(void) {
    size_t count = 0;
    af_device_mem_info(NULL, NULL, NULL, &count);
    return count;
}

Outcome trial_run(const Signature *signature, Choices choices, long granted) {
    static Argument arguments[MAX_PARAMETERS];
    const Parameter *parameters = signature->parameters;
    void *values[MAX_PARAMETERS];
    Outcome outcome = {0};
    if (granted >= 0) af_device_gc();
    long blocks = blocks_in_use();
    size_t buffers = live_buffers();
    for (int i = 0; i < signature->count; i++) {
        make_argument(&arguments[i], signature->name, &parameters[i], choices.of[i]);
        observe(&arguments[i], &parameters[i], arguments[i].before);
        values[i] = &arguments[i].value;
    }
    take_message(outcome.message, sizeof outcome.message);

    fail_after(granted);
    outcome.error = call_function(signature, values);
    fail_after(-1);
    outcome.starved = granted >= 0 && has_failed();
    take_message(outcome.message, sizeof outcome.message);

    for (int i = 0; i < signature->count; i++) {
        unsigned char after[ROOM];
        observe(&arguments[i], &parameters[i], after);
        if (memcmp(after, arguments[i].before, ROOM) != 0)
            outcome.fault = "changed an input or an output";
        if (!outcome.error && parameters[i].role == ROLE_OUTPUT && arguments[i].value.pointer) {
            end_handle(parameters[i].type, *(void **)arguments[i].room);
        }
    }
    for (int i = 0; i < signature->count; i++) {
        if (arguments[i].handle) end_handle(arguments[i].handle_type, arguments[i].handle);
        af_free_device_v2(arguments[i].buffer);
    }
    if (live_buffers() != buffers) outcome.fault = "leaked a buffer";
    if (!*outcome.message && !outcome.starved) outcome.fault = "left no message";
    if (outcome.error == AF_ERR_INTERNAL || outcome.error == AF_ERR_UNKNOWN)
        outcome.fault = "blamed the library";
    if (!outcome.error) outcome.fault = NULL;
    if (granted >= 0) af_device_gc();
    outcome.blocks = blocks_in_use() - blocks;
    return outcome;
}

bool trials_prepare(void) {
    bool has_other =
        !af_set_backend(AF_BACKEND_OPENCL) && !af_constant(&foreign, 1, 1, &(dim_t){4}, f32);
    af_set_backend(AF_BACKEND_CPU);
    af_array array = make_array(0);
    af_save_array(&(int){0}, "key", array, "arrays.bin", false);
    af_save_image("picture.png", array);
    afx_save_npy("array.npy", array);
    af_release_array(array);
    return has_other;
}

bool chooses_nothing(const Signature *signature, Choices choices) {
    for (int i = 0; i < signature->count; i++) {
        const Parameter *p = &signature->parameters[i];
        if (matches(p->type, "af_array") && !arrays[choices.of[i]].dims[0]) return true;
        if (p->role == ROLE_INTEGER && matches(p->name, "*dims num n_arrays") &&
            !integers[choices.of[i]])
            return true;
    }
    return false;
}
