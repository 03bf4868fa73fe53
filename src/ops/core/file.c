// Reading a file, and replacing one: write another beside it, then rename that.
#include "ops/core/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output.h"

struct Replacement {
    const char *path; // as the user gave it
    int descriptor;
    FILE *stream;
    char target[PATH_MAX];
    char temporary[PATH_MAX + 64]; // empty unless there is a file to remove
};

bool file_fail(Call *call, const char *verb, const char *path) {
    int cause = errno ? errno : EIO;
    bool disk = cause == ENOSPC || cause == EDQUOT || cause == EFBIG || cause == EIO;
    return call_fail(call,
                     cause == ENOMEM ? AF_ERR_NO_MEM
                     : disk          ? AF_ERR_RUNTIME
                                     : AF_ERR_ARG,
                     "cannot %s \"%s\": %s", verb, path, strerror(cause));
}

FILE *file_open(const char *path) {
    FILE *stream;
    do stream = fopen(path, "rbe");
    while (!stream && errno == EINTR);
    return stream;
}

size_t file_read(FILE *stream, void *to, size_t bytes) {
    size_t done = 0;
    do {
        clearerr(stream);
        done += fread((char *)to + done, 1, bytes - done, stream);
    } while (ferror(stream) && errno == EINTR);
    return done;
}

static void abandon(void *object) {
    Replacement *self = object;
    if (self->stream) fclose(self->stream);
    if (self->descriptor >= 0) close(self->descriptor);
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
        descriptor = open(self->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    } while (descriptor < 0 && (errno == EEXIST || errno == EINTR));
    if (descriptor < 0) *self->temporary = 0;
    return descriptor;
}

// Negative, with errno set, on failure.
static int open_descriptor(Replacement *self) {
    struct stat old;
    bool exists = stat(self->path, &old) == 0;
    if (!exists && (errno != ENOENT || !*self->path)) return -1;
    if (exists && !S_ISREG(old.st_mode))
        return (int)TEMP_FAILURE_RETRY(open(self->path, O_WRONLY | O_CLOEXEC));
    if (!exists) snprintf(self->target, sizeof self->target, "%s", self->path);
    else if (access(self->path, W_OK) || !realpath(self->path, self->target)) return -1;
    int descriptor = create_temporary(self, exists ? 0600 : 0666);
    // Some file systems have no modes.
    if (exists && descriptor >= 0) TEMP_FAILURE_RETRY(fchmod(descriptor, old.st_mode & 0777));
    return descriptor;
}

static ssize_t write_stream(void *self, const char *from, size_t bytes) {
    return write_fully(((Replacement *)self)->descriptor, from, bytes) ? (ssize_t)bytes : 0;
}

Replacement *replacement_start(Call *call, const char *path) {
    Replacement *self = call->error ? NULL : call_allocated(call, calloc(1, sizeof *self));
    if (!self) return NULL;
    self->path = path;
    self->descriptor = open_descriptor(self);
    if (self->descriptor < 0) file_fail(call, "write", path);
    if (!call_own(call, self, abandon) || call->error) return NULL;
    self->stream = call_allocated(
        call, fopencookie(self, "w", (cookie_io_functions_t){.write = write_stream}));
    return call->error ? NULL : self;
}

FILE *replacement_stream(const Replacement *replacement) { return replacement->stream; }

int replacement_descriptor(const Replacement *replacement) { return replacement->descriptor; }

void replacement_finish(Call *call, Replacement *replacement) {
    if (call->error) return;
    FILE *stream = replacement->stream;
    bool done = !fflush(stream) && !ferror(stream);
    if (done && *replacement->temporary) {
        done = !TEMP_FAILURE_RETRY(fsync(replacement->descriptor)) &&
               !rename(replacement->temporary, replacement->target);
    }
    if (done) *replacement->temporary = 0;
    else file_fail(call, "write", replacement->path);
}
