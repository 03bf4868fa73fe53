// Replacing a file: write another beside it, then rename that.
#include "ops/core/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct Replacement {
    const char *path; // as the user gave it
    FILE *stream;
    char target[PATH_MAX];
    char temporary[PATH_MAX + 64]; // empty unless there is a file to remove
};

bool file_fail(Call *call, const char *verb, const char *path) {
    int cause = errno ? errno : EIO;
    bool disk = cause == ENOSPC || cause == EDQUOT || cause == EFBIG || cause == EIO;
    return call_fail(call, disk ? AF_ERR_RUNTIME : AF_ERR_ARG, "cannot %s \"%s\": %s", verb, path,
                     strerror(cause));
}

static void abandon(void *object) {
    Replacement *self = object;
    if (self->stream) fclose(self->stream);
    if (*self->temporary) unlink(self->temporary);
    free(self);
}

// A name of its own in the target's folder. Unlike mkstemp, this lets the umask set the mode.
static int create_temporary(Replacement *self, mode_t mode) {
    static atomic_uint serial;
    const char *slash = strrchr(self->target, '/');
    int descriptor;
    do {
        snprintf(self->temporary, sizeof self->temporary, "%.*s.libaf-%d-%u",
                 slash ? (int)(slash + 1 - self->target) : 0, self->target, (int)getpid(),
                 atomic_fetch_add(&serial, 1));
        descriptor = open(self->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    } while (descriptor < 0 && errno == EEXIST);
    if (descriptor < 0) *self->temporary = 0;
    return descriptor;
}

// Null, with errno set, on failure.
static FILE *open_stream(Replacement *self) {
    struct stat old;
    bool exists = stat(self->path, &old) == 0;
    if (!exists && (errno != ENOENT || !*self->path)) return NULL;
    if (exists && !S_ISREG(old.st_mode)) return fopen(self->path, "wbe");
    if (!exists) snprintf(self->target, sizeof self->target, "%s", self->path);
    else if (access(self->path, W_OK) || !realpath(self->path, self->target)) return NULL;
    int descriptor = create_temporary(self, exists ? 0600 : 0666);
    if (descriptor < 0) return NULL;
    if (exists) fchmod(descriptor, old.st_mode & 0777); // some file systems have no modes
    FILE *stream = fdopen(descriptor, "w+b");
    if (!stream) close(descriptor);
    return stream;
}

Replacement *replacement_start(Call *call, const char *path) {
    Replacement *self = call->error ? NULL : call_allocated(call, calloc(1, sizeof *self));
    if (!self || !call_own(call, self, abandon)) return NULL;
    self->path = path;
    self->stream = open_stream(self);
    if (!self->stream) file_fail(call, "write", path);
    return call->error ? NULL : self;
}

FILE *replacement_stream(const Replacement *replacement) { return replacement->stream; }

void replacement_finish(Call *call, Replacement *replacement) {
    if (call->error) return;
    FILE *stream = replacement->stream;
    bool done = !fflush(stream) && !ferror(stream);
    if (done && *replacement->temporary) {
        done = !fsync(fileno(stream)) && !rename(replacement->temporary, replacement->target);
    }
    if (done) *replacement->temporary = 0;
    else file_fail(call, "write", replacement->path);
}
