// Finding and loading the backend libraries.
#include "unified/library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "base/environment.h"
#include "base/library_file.h"
#include "base/lock.h"
#include "base/output.h"
#include "base/selection.h"

static Lock lock = LOCK_INITIALIZER;
static Library libraries[BACKEND_COUNT];
static atomic_bool attempted[BACKEND_COUNT];

// The first place that holds the file decides: a copy that fails to load is reported, not passed
// over for some other version further on.
static void *open_file(const char *file, Text *reason) {
    char path[PATH_MAX];
    bool found = find_library_file(file, path);
    void *handle = dlopen(found ? path : file, RTLD_NOW | RTLD_LOCAL);
    if (handle) {
        Dl_info info;
        if (environment_flag("AF_SHOW_LOAD_PATH") && dladdr(dlsym(handle, "af_init"), &info)) {
            print_fully(stdout, "Using %s\n", info.dli_fname);
        }
        return handle;
    }
    const char *error = dlerror();
    if (strstr(error, "libcuda.so.1")) {
        text_append(reason, "no CUDA driver is installed (%s)", error);
    } else if (!found && strncmp(error, file, strlen(file)) == 0) {
        text_append(reason, "%s is not in %s, in AF_PATH or on the system's library path", file,
                    own_folder());
    } else {
        text_append(reason, "%s does not load: %s", file, error);
    }
    return NULL;
}

// Returns the name of a function that is missing, or null.
static const char *fill(Functions *functions, void *handle) {
    static const struct {
        const char *name;
        size_t offset;
    } entries[] = {
#define FORWARDED(name, ...) {#name, offsetof(Functions, name)},
#define BY_HANDLE FORWARDED
#define ROUTED(...)
#include "api/functions.def"
    };
    for (int i = 0; i < COUNT_OF(entries); i++) {
        void *symbol = dlsym(handle, entries[i].name);
        if (!symbol) return entries[i].name;
        memcpy((char *)functions + entries[i].offset, &symbol, sizeof symbol);
    }
    return NULL;
}

static af_err load(Library *library, const char *name) {
    char file[32];
    snprintf(file, sizeof file, "libaf%s.so.%d", name, AF_VERSION_MAJOR);
    void *handle = open_file(file, &library->reason);
    if (!handle) return AF_ERR_LOAD_LIB;

    library->link = dlsym(handle, "libaf_backend_link");
    if (!library->link || library->link->version != LINK_VERSION) {
        text_append(&library->reason, "the %s found is not from this version of libaf", file);
        return AF_ERR_LOAD_LIB;
    }
    const char *missing = fill(&library->functions, handle);
    if (missing) {
        text_append(&library->reason, "%s lacks %s; it is older than the loader", file, missing);
        return AF_ERR_LOAD_SYM;
    }
    library->link->introduce(free_anywhere);
    af_err error = library->link->probe(&library->accelerated);
    if (!error) return AF_SUCCESS;
    library->misconfigured = error == AF_ERR_ARG;
    Message *message = library->link->message();
    if (message && message->text.length) {
        text_append(&library->reason, "%s", message->text.data);
        message->text.length = 0;
    }
    return AF_ERR_LOAD_LIB;
}

const Library *library_load(int position) {
    Library *library = &libraries[position];
    lock_acquire(&lock);
    if (!atomic_load(&attempted[position])) {
        library->id = backend_names[position].id;
        library->error = load(library, backend_names[position].name);
        atomic_store(&attempted[position], true);
    }
    lock_release(&lock);
    return library;
}

const Library *library_if_running(int position) {
    bool running = position >= 0 && atomic_load(&attempted[position]) && !libraries[position].error;
    return running ? &libraries[position] : NULL;
}
