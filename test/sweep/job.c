// Following recipes, and hashing results.
#include "job.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/c_locale.h"
#include "base/macros.h"
#include "rules.h"

#define FIRST_FRAME "window1-000001.png"

static const char *const type_names[] = {
    [f32] = "f32", [c32] = "c32", [f64] = "f64", [c64] = "c64", [b8] = "b8",
    [s32] = "s32", [u32] = "u32", [u8] = "u8",   [s64] = "s64", [u64] = "u64",
    [s16] = "s16", [u16] = "u16", [f16] = "f16", [s8] = "s8"};

const char *workload_name(Workload w) {
    static char name[160];
    char batch[48] = "";
    if (w.batch[0]) snprintf(batch, sizeof batch, "x%lldx%lld", w.batch[0], w.batch[1]);
    snprintf(name, sizeof name, "%lldx%lld%s %s along %d by %lld", w.rows, w.columns, batch,
             type_names[w.type], w.dim, w.window);
    return name;
}

const char *last_message(void) {
    static char text[512];
    char *message = NULL;
    af_get_last_error(&message, NULL);
    snprintf(text, sizeof text, "%s", message ? message : "");
    af_free_host(message);
    return text;
}

static size_t size_of(af_dtype type) {
    size_t size = 0;
    af_get_size_of(&size, type);
    return size;
}

// Recipes

typedef enum {
    RANDOM,
    ZEROS,
    ONES,
    COUNTING,
    RUNS,
    HALVING,
    IDENTITY,
    DEFINITE,
    BANDED,
    SPARSE
} Fill;
typedef enum { HOST, DEVICE, LEGACY, PINNED, PICTURE, TENSOR, VERSIONED, NOWHERE } Place;

static const char *const fill_names[] = {"random",  "zeros",    "ones",     "counting", "runs",
                                         "halving", "identity", "definite", "banded",   "sparse"};
static const char *const place_names[] = {"host",    "device", "legacy",    "pinned",
                                          "picture", "tensor", "versioned", "null"};

typedef struct {
    double first; // of the numbers
    dim_t dims[4];
    int type, fill, place;
} Recipe;

static double number_named(const char *word, const Workload *w) {
    double m = (double)w->rows, n = (double)w->columns, all = m * n;
    double k = fmin((double)w->window, fmax(m, 1)), l = fmin((double)w->window, fmax(n, 1));
    switch (*word) {
    case 'm': return m;
    case 'n': return n;
    case 'a': return w->dim ? m : 1;
    case 'b': return w->dim ? 1 : n;
    case 'd': return w->dim;
    case 'L': return w->dim ? n : m;
    case 'k': return k;
    case 'l': return l;
    case 'x': return floor(k / 2);
    case 'y': return floor(l / 2);
    case 'N': return all;
    case 'B': return all * (double)size_of(w->type);
    case 's': return round(sqrt(all));
    case 't': return round(sqrt(all) * 5 / 8);
    case 'q': return round(cbrt(all));
    case 'c': return fmin(m, n);
    default: return strtod_l(word, NULL, c_locale());
    }
}

static bool look_up(int *found, const char *word, const char *const *names, int count) {
    for (int i = 0; i < count; i++) {
        if (strcmp(word, names[i]) == 0) return *found = i, true;
    }
    return false;
}

static Recipe read_recipe(const char *text, const Workload *workload) {
    Recipe recipe = {.dims = {1, 1, 1, 1}, .type = workload->type};
    char word[16];
    int count = 0;
    bool grows = false;
    for (int used; sscanf(text, "%15s%n", word, &used) == 1; text += used) {
        if (look_up(&recipe.type, word, type_names, COUNT_OF(type_names)) ||
            look_up(&recipe.fill, word, fill_names, COUNT_OF(fill_names)) ||
            look_up(&recipe.place, word, place_names, COUNT_OF(place_names)))
            continue;
        double number = number_named(word, workload);
        if (!count) recipe.first = number;
        grows |= strchr("mnabstq", *word) != NULL;
        recipe.dims[count++] = (dim_t)number;
    }
    for (int d = 2; d < 4 && grows && count > 1 && workload->batch[0]; d++)
        recipe.dims[MAXIMUM(d, count)] *= workload->batch[d - 2];
    return recipe;
}

// Arguments

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15;
    return hash ^ hash >> 29;
}

// Between 0 and 1, and neither.
static float noise(uint64_t seed, dim_t i) {
    return ((float)(int)(mix(mix(seed, (uint64_t)i), 1) >> 44) + 0.5F) / (1 << 20);
}

static float element(const Recipe *recipe, uint64_t seed, dim_t row, dim_t column) {
    dim_t rows = recipe->dims[0], i = row + column * rows;
    switch (recipe->fill) {
    case ZEROS: return 0;
    case ONES: return 1;
    case COUNTING: return (float)(i + 1);
    case RUNS: return (float)(i >> 3);
    case HALVING: return ldexpf(1, (int)-i);
    case IDENTITY: return row == column;
    case DEFINITE: return row == column ? (float)rows : noise(seed, (row + 1) * (column + 1));
    case BANDED:
    case SPARSE: return llabs(row - column) < rows / 8 ? noise(seed, i) : 0;
    default: break;
    }
    char initial = *type_names[recipe->type];
    if (recipe->type == b8) return noise(seed, i) < 0.5F;
    return noise(seed, i) * (initial == 's' || initial == 'u' ? 127.0F : 1);
}

static void replace(af_array *array, const af_array *successor, af_err error) {
    af_release_array(*array);
    *array = error ? NULL : *successor;
}

// The values are made on the host, so that a GPU compiles no kernel for them.
static af_array make_values(const Recipe *recipe, uint64_t seed) {
    const dim_t *dims = recipe->dims, columns = dims[1] * dims[2] * dims[3];
    float *values = malloc((size_t)(dims[0] * columns + 1) * sizeof *values), *value = values;
    for (dim_t column = 0; column < columns; column++) {
        for (dim_t row = 0; row < dims[0]; row++) *value++ = element(recipe, seed, row, column);
    }
    af_array array = NULL, next = NULL;
    af_create_array(&array, values, 4, dims, f32);
    free(values);
    replace(&array, &next, af_cast(&next, array, (af_dtype)recipe->type));
    af_eval(array);
    return array;
}

static af_array make_array(const Recipe *recipe, uint64_t seed, const Job *job) {
    af_array array = NULL, next = NULL;
    if (job->blank) af_create_handle(&array, 4, recipe->dims, (af_dtype)recipe->type);
    else array = make_values(recipe, seed);
    if (job->pending) {
        replace(&array, &next, af_flip(&next, array, 0));
        replace(&array, &next, af_flip(&next, array, 0));
    }
    if (recipe->fill == SPARSE)
        replace(&array, &next, af_create_sparse_array_from_dense(&next, array, AF_STORAGE_CSR));
    return array;
}

static size_t bytes_of(af_array array) {
    dim_t count = 0;
    af_dtype type = f32;
    bool sparse = false;
    af_is_sparse(&sparse, array);
    (sparse ? af_sparse_get_nnz : af_get_elements)(&count, array);
    af_get_type(&type, array);
    return (size_t)count * (size_of(type) + (sparse ? sizeof(int) : 0));
}

static void *make_memory(Argument *argument, const Recipe *recipe, uint64_t seed) {
    af_array array = make_values(recipe, seed);
    argument->bytes = bytes_of(array);
    argument->host = calloc(argument->bytes + 1, 1);
    af_get_data_ptr(argument->host, array);
    void *memory = recipe->place == HOST ? argument->host : NULL;
    if (recipe->place == DEVICE)
        afx_buffer_alloc(&memory, (dim_t)argument->bytes, AFX_ACCESS_READ_WRITE, argument->host);
    if (recipe->place == LEGACY) af_alloc_device(&memory, (dim_t)argument->bytes);
    if (recipe->place == PINNED) af_alloc_pinned(&memory, (dim_t)argument->bytes);
    if (recipe->place == PICTURE) af_save_image_memory(&memory, array, AF_FIF_BMP);
    if (recipe->place == TENSOR) afx_to_dlpack((struct DLManagedTensor **)&memory, array);
    if (recipe->place == VERSIONED)
        afx_to_dlpack_versioned((struct DLManagedTensorVersioned **)&memory, array,
                                AFX_EXPORT_SHARED);
    af_release_array(array);
    return memory;
}

static void make_file(const char *name, const Workload *workload) {
    bool picture = matches(name, "*.png");
    Recipe recipe = read_recipe(picture ? "u8 m n" : "m n", workload);
    af_array array = make_values(&recipe, 0);
    if (picture) af_save_image(name, array);
    else if (matches(name, "*.npy")) afx_save_npy(name, array);
    else af_save_array(&(int){0}, "key", array, name, false);
    af_release_array(array);
}

static void *make_any_handle(Argument *argument, const Job *job, int i, const Recipe *recipe) {
    const char *type = job->function->parameters[i].type;
    if (!matches(type, "af_array")) return make_handle(type);
    argument->array = make_array(recipe, (uint64_t)i << 40, job);
    argument->bytes = bytes_of(argument->array);
    return argument->array;
}

// All of the array, backwards along the workload's dimension.
static void make_indices(Argument *argument, const Parameter *p, const Workload *workload) {
    for (int d = 0; d < 2; d++) {
        af_seq seq = d == workload->dim ? af_make_seq(-1, 0, -1) : af_span;
        if (matches(p->type, "af_seq")) ((af_seq *)argument->room)[d] = seq;
        else ((af_index_t *)argument->room)[d] = (af_index_t){.idx.seq = seq, .isSeq = true};
    }
}

static Value make_number(const Parameter *p, Rule rule, const Recipe *recipe) {
    af_backend backend = AF_BACKEND_DEFAULT;
    if (matches(p->type, "af_backend") && !af_get_active_backend(&backend))
        return whole_value(p, backend);
    if (matches(p->type, "af_dtype") && !rule.functions) return whole_value(p, recipe->type);
    if (p->role == ROLE_REAL) return real_value(p, recipe->first);
    return whole_value(p, rule.recipe ? recipe->dims[0] : rule.constant);
}

static void make_argument(Job *job, int i) {
    Argument *argument = &job->arguments[i];
    const Parameter *p = &job->function->parameters[i];
    Rule rule = rule_for(job->function->name, p);
    Recipe recipe =
        read_recipe(rule.recipe && p->role != ROLE_TEXT ? rule.recipe : "", &job->workload);
    *argument = (Argument){.value.pointer = argument->room};
    void **pointer = &argument->value.pointer, **handles = (void **)argument->room;
    switch (p->role) {
    case ROLE_HANDLE: *pointer = make_any_handle(argument, job, i, &recipe); break;
    case ROLE_HANDLES: handles[0] = handles[1] = make_any_handle(argument, job, i, &recipe); break;
    case ROLE_OUTPUT:
    case ROLE_MEMORY:
    case ROLE_DATA:
        if (matches(p->type, "af_cell")) *(af_cell *)argument->room = WHOLE_WINDOW;
        else if (rule.recipe) *pointer = make_memory(argument, &recipe, (uint64_t)i << 40);
        break;
    case ROLE_EXTENTS: memcpy(argument->room, recipe.dims, sizeof recipe.dims); break;
    case ROLE_INDICES: make_indices(argument, p, &job->workload); break;
    case ROLE_TEXT:
        *pointer = (void *)rule.recipe;
        if (matches(*pointer, "given.*")) make_file(rule.recipe, &job->workload);
        if (matches(*pointer, "saved.*")) unlink(rule.recipe);
        break;
    case ROLE_CALLBACK: *pointer = NULL; break;
    default: argument->value = make_number(p, rule, &recipe);
    }
}

void job_prepare(Job *job) {
    job->called = false;
    unlink(FIRST_FRAME);
    for (int i = 0; i < job->function->count; i++) make_argument(job, i);
    af_sync(-1);
}

// Results

static af_array output_of(const Job *job, int i) {
    const Parameter *p = &job->function->parameters[i];
    return p->role == ROLE_OUTPUT && strcmp(p->type, "af_array") == 0
               ? *(const af_array *)job->arguments[i].room
               : NULL;
}

static af_features features_of(const Job *job, int i) {
    const Parameter *p = &job->function->parameters[i];
    return p->role == ROLE_OUTPUT && strcmp(p->type, "af_features") == 0
               ? *(const af_features *)job->arguments[i].room
               : NULL;
}

af_err job_run(Job *job) {
    void *values[MAX_PARAMETERS];
    for (int i = 0; i < job->function->count; i++) values[i] = &job->arguments[i].value;
    af_err error = job->called ? AF_SUCCESS : call_function(job->function, values);
    job->called = !error;
    for (int i = 0; i < job->function->count && !error; i++) {
        if (output_of(job, i)) error = af_eval(output_of(job, i));
    }
    return error ? error : af_sync(-1);
}

void job_rewind(Job *job) {
    job->called = false;
    for (int i = 0; i < job->function->count; i++) {
        if (!output_of(job, i)) continue;
        af_release_array(output_of(job, i));
        *(af_array *)job->arguments[i].room = NULL;
    }
}

static uint64_t hash_bytes(uint64_t hash, const void *data, size_t bytes) {
    uint64_t word = 0;
    for (const char *at = data; bytes >= sizeof word; at += sizeof word, bytes -= sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = mix(hash, word);
        data = at + sizeof word;
    }
    memcpy(&word, data, bytes);
    return mix(hash, word);
}

// The sign and payload of a NaN are unspecified.
#define UNIFY_NANS(T, values, bytes)                                                               \
    for (T *x = (values), *end = x + (bytes) / sizeof(T); x < end; x++) *x = *x != *x ? NAN : *x

static uint64_t hash_array(uint64_t hash, af_array array) {
    dim_t dims[4];
    af_dtype type;
    bool sparse;
    if (af_is_sparse(&sparse, array)) return hash; // the function has released it
    if (sparse) af_sparse_to_dense(&array, array);
    af_get_type(&type, array);
    af_get_dims(dims, dims + 1, dims + 2, dims + 3, array);
    size_t bytes = bytes_of(array);
    void *values = calloc(bytes + 1, 1);
    hash = mix(hash_bytes(mix(hash, type), dims, sizeof dims), af_get_data_ptr(values, array));
    if (type == f32 || type == c32) UNIFY_NANS(float, values, bytes);
    if (type == f64 || type == c64) UNIFY_NANS(double, values, bytes);
    for (uint16_t *x = values; type == f16 && x < (uint16_t *)values + bytes / 2; x++)
        *x = (*x & 0x7FFF) > 0x7C00 ? 0x7FFF : *x;
    hash = hash_bytes(hash, values, bytes);
    free(values);
    return hash;
}

static uint64_t hash_features(uint64_t hash, af_features features) {
    af_err (*const columns[])(af_array *, af_features) = {
        af_get_features_xpos, af_get_features_ypos, af_get_features_score,
        af_get_features_orientation, af_get_features_size};
    for (int i = 0; i < COUNT_OF(columns); i++) {
        af_array lent;
        if (!columns[i](&lent, features)) hash = hash_array(hash, lent);
    }
    return hash;
}

static uint64_t hash_file(uint64_t hash, const char *name) {
    FILE *file = fopen(name, "rb");
    char block[4096];
    for (size_t bytes; file && (bytes = fread(block, 1, sizeof block, file));)
        hash = hash_bytes(hash, block, bytes);
    if (file) fclose(file);
    return hash;
}

static uint64_t hash_output(uint64_t hash, const Job *job, int i) {
    const char *type = job->function->parameters[i].type, *room = job->arguments[i].room;
    const char *pointer = *(const char *const *)room;
    if (output_of(job, i)) return hash_array(hash, output_of(job, i));
    if (features_of(job, i)) return hash_features(hash, features_of(job, i));
    if (matches(job->function->name, "*_string afx_device_name"))
        return hash_bytes(hash, pointer, strlen(pointer));
    if (matches(type, "void struct* af_event af_random_engine af_memory_manager afx_scope"))
        return mix(hash, pointer != NULL);
    return hash_bytes(hash, room, ROOM);
}

uint64_t job_digest(Job *job) {
    fflush(stdout);
    uint64_t hash = hash_file(hash_file(0, "printed"), FIRST_FRAME);
    for (int i = 0; i < job->function->count; i++) {
        const Argument *argument = &job->arguments[i];
        Role role = job->function->parameters[i].role;
        if (argument->array) hash = hash_array(hash, argument->array);
        else if (argument->host) hash = hash_bytes(hash, argument->host, argument->bytes);
        else if (role == ROLE_OUTPUT) hash = hash_output(hash, job, i);
        else if (role == ROLE_TEXT) hash = hash_file(hash, argument->value.pointer);
    }
    return hash;
}

size_t job_bytes(const Job *job) {
    size_t bytes = 0;
    for (int i = 0; i < job->function->count; i++)
        bytes += output_of(job, i) ? bytes_of(output_of(job, i)) : job->arguments[i].bytes;
    return bytes;
}

dim_t job_elements(const Job *job) {
    dim_t most = 0;
    for (int i = 0; i < job->function->count; i++) {
        af_array array = output_of(job, i) ? output_of(job, i) : job->arguments[i].array;
        dim_t count = 0;
        if (array && !af_get_elements(&count, array)) most = MAXIMUM(most, count);
    }
    return most;
}

void job_end(Job *job) {
    for (int i = 0; i < job->function->count; i++) {
        af_release_array(output_of(job, i) ? output_of(job, i) : job->arguments[i].array);
        if (features_of(job, i)) af_release_features(features_of(job, i));
        free(job->arguments[i].host);
    }
}
