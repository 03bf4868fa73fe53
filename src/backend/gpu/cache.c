// The kernel cache in memory, and putting a kernel's source together.
#include "backend/gpu/cache.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/common/diagnostics/profile.h"
#include "backend/gpu/disk_cache.h"
#include "backend/gpu/embedded.h"
#include "base/environment.h"
#include "base/lock.h"
#include "base/output.h"

typedef struct Entry {
    struct Entry *next;
    void *kernel;
    Emitter *emit;
    int serial; // the device's
    size_t key_bytes;
    char key[];
} Entry;

enum { BUCKETS = 4096 };

// Entries are only ever added, at the head of a bucket, so readers need no lock.
static _Atomic(Entry *) buckets[BUCKETS];
static Lock building = LOCK_INITIALIZER;

static const EmbeddedFile *embedded_file(const char *path, size_t length) {
    const EmbeddedFile *file = embedded_files;
    while (file->path && !word_equals(path, length, file->path)) file++;
    return file->path ? file : NULL;
}

// Copies the text with each embedded file in place of the line that includes it, so that the source
// alone identifies a kernel. Files that are not embedded are for the host, and are left out. The
// #line marks let compilers and checkers name the real place.
static void expand(Text *out, const EmbeddedFile *file, int depth) {
    static const char directive[] = "#include \"";
    enum { DEEPEST = 16 };
    text_append(out, "#line 1 \"%s\"\n", file->path);
    int line = 1;
    for (const char *text = file->text; *text; line++) {
        size_t length = strcspn(text, "\n");
        if (strncmp(text, directive, sizeof directive - 1) == 0) {
            const char *path = text + sizeof directive - 1;
            const EmbeddedFile *included = embedded_file(path, strcspn(path, "\""));
            if (included && depth < DEEPEST) expand(out, included, depth + 1);
            text_append(out, "#line %d \"%s\"\n", line + 1, file->path);
        } else {
            text_append(out, "%.*s\n", strncmp(text, "//", 2) == 0 ? 0 : (int)length, text);
        }
        text += length + (text[length] != '\0');
    }
}

static Text whole_source(int device, Emitter *emit, const void *context) {
    Text brief = {0}, source = {0};
    text_append(
        &brief,
        "#define DEVICE_CODE\n#define HAS_DOUBLE %d\n#define GROUP_SIZE %d\n#include \"%s\"\n",
        backend_device(device)->has_double, driver_facts(device)->group_size, driver_prelude);
    emit(&brief, context);
    source.failed = brief.failed;
    if (!brief.failed) expand(&source, &(EmbeddedFile){"emitted", brief.data}, 0);
    free(brief.data);
    return source;
}

// AF_JIT_KERNEL_TRACE is stdout, stderr, or a folder that gets a file for each kernel.
static void trace_source(const char *name, const char *source) {
    const Path setting = environment_path("AF_JIT_KERNEL_TRACE");
    const char *where = setting.text;
    if (!*where) return;
    FILE *stream = strcmp(where, "stdout") == 0   ? stdout
                   : strcmp(where, "stderr") == 0 ? stderr
                                                  : NULL;
    char path[sizeof setting + sizeof(Phrase) + sizeof "/.cu"];
    snprintf(path, sizeof path, "%s/%s.%s", where, name,
             backend_id == AF_BACKEND_CUDA ? "cu" : "cl");
    FILE *file = stream ? stream : fopen(path, "we");
    if (file) put_fully(file, source);
    if (file && !stream) fclose(file);
}

static void *build(Call *call, Emitter *emit, const void *context) {
    PROFILE_BYTES(COMPILE_KERNEL, 0);
    Text source = whole_source(call->device, emit, context);
    void *kernel = NULL;
    if (call_allocated(call, source.failed ? NULL : source.data)) {
        Phrase name = disk_cache_name(driver_facts(call->device)->identity, source.data);
        trace_source(name.text, source.data);
        Binary binary = disk_cache_read(name.text);
        kernel = binary.data ? driver_load(call, binary) : NULL;
        bool loaded = kernel != NULL;
        free(binary.data);
        binary = (Binary){0};
        if (!kernel && !call->error) kernel = driver_build(call, source.data, &binary);
        if (kernel && binary.data) disk_cache_write(name.text, binary);
        free(binary.data);
        if (kernel && (environment_traces("kernel") || environment_traces("jit"))) {
            print_fully(stderr, "[kernel] %s %s for %s\n", loaded ? "loaded" : "compiled",
                        name.text, call->name);
        }
    }
    free(source.data);
    return kernel;
}

static void *find(const Entry *entry, int serial, Emitter *emit, const void *key,
                  size_t key_bytes) {
    while (entry && !(entry->emit == emit && entry->serial == serial &&
                      entry->key_bytes == key_bytes && memcmp(entry->key, key, key_bytes) == 0)) {
        entry = entry->next;
    }
    return entry ? entry->kernel : NULL;
}

void *cached_kernel(Call *call, Emitter *emit, const void *context, const void *key,
                    size_t key_bytes) {
    if (call->error) return NULL;
    _Atomic(Entry *) *bucket = &buckets[hash_bytes(0, key, key_bytes) % BUCKETS];
    int serial = backend_device(call->device)->serial;
    void *kernel = find(atomic_load(bucket), serial, emit, key, key_bytes);
    if (kernel) return kernel;

    Entry *entry = call_allocated(call, malloc(sizeof *entry + key_bytes));
    if (!entry) return NULL;
    lock_acquire(&building);
    kernel = find(atomic_load(bucket), serial, emit, key, key_bytes);
    if (!kernel && (kernel = build(call, emit, context))) {
        *entry = (Entry){atomic_load(bucket), kernel, emit, serial, key_bytes};
        memcpy(entry->key, key, key_bytes);
        atomic_store(bucket, entry);
        entry = NULL;
    }
    lock_release(&building);
    free(entry);
    return kernel;
}
