// Logging allocations and frees: as lines for AF_TRACE, and as a timeline for AF_MEM_TRACE.
//
// The timeline is whole JSON after every write, so that it survives a crash. Backends and processes
// that have the file open together share it; the first to come starts it afresh.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include "backend/common/memory/ledger.h"
#include "backend/common/runtime/session.h"
#include "base/output.h"

enum { WRITE_BYTES = 64 << 10, WRITE_MICROSECONDS = 100000 };

#define OPENING                                                                                    \
    "{\"traceEvents\":[\n{\"name\":\"trace\",\"ph\":\"M\",\"pid\":0,\"args\":{\"name\":\"libaf\"}" \
    "}"
#define CLOSING "\n]}\n"

// All under the ledger's lock.
static bool logging, exiting;
static int file = -1;
static pid_t process;
static Text unwritten;
static long long last_write;

// Keeps other writers out, or lets them in again. This lock is independent of flock's.
static void exclude_writers(bool excluded) {
    struct flock whole = {.l_type = excluded ? F_WRLCK : F_UNLCK};
    TEMP_FAILURE_RETRY(fcntl(file, F_OFD_SETLKW, &whole));
}

static bool open_timeline(const char *path) {
    file = (int)TEMP_FAILURE_RETRY(open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
    if (file < 0) return false;
    process = getpid();
    exclude_writers(true);
    bool first = flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
    bool good = !first || (ftruncate(file, 0) == 0 && dprintf(file, OPENING CLOSING) > 0);
    int cause = errno;
    TEMP_FAILURE_RETRY(flock(file, LOCK_SH));
    exclude_writers(false);
    if (good) return true;
    close(file);
    file = -1;
    errno = cause;
    return false;
}

bool trace_start(Call *call) {
    const char *path = environment_text("AF_MEM_TRACE");
    CHECK(call, !path || open_timeline(path), AF_ERR_ARG,
          "AF_MEM_TRACE is \"%s\", which cannot be written: %s", path, strerror(errno));
    logging = environment_traces("mem");
    return logging || file >= 0;
}

// A forked child has a copy of its parent's unwritten events and locks, so it stays out.
static void write_timeline(void) {
    text_append(&unwritten, CLOSING);
    if (!unwritten.failed && getpid() == process) {
        exclude_writers(true);
        off_t end = lseek(file, -(off_t)strlen(CLOSING), SEEK_END);
        bool whole = end < 0 || write_fully(file, unwritten.data, unwritten.length);
        // On a full disk, keep what there was.
        if (!whole && ftruncate(file, end) == 0 && lseek(file, end, SEEK_SET) == end) {
            dprintf(file, CLOSING);
        }
        exclude_writers(false);
    }
    free(unwritten.data);
    unwritten = (Text){0};
}

// The device's totals, after what happened to a buffer unless that is null.
static void add_events(int device, const Buffer *buffer, const char *action) {
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    long long now = clock.tv_sec * 1000000LL + clock.tv_nsec / 1000,
              fraction = clock.tv_nsec % 1000;
    if (buffer) {
        text_append(&unwritten,
                    ",\n{\"name\":\"%s %s\",\"ph\":\"i\",\"s\":\"t\",\"ts\":%lld.%03lld,\"pid\":%d,"
                    "\"tid\":%d,\"args\":{\"bytes\":%zu,\"pointer\":\"%p\",\"device\":%d}}",
                    action, buffer->origin, now, fraction, process, gettid(), buffer->bytes,
                    buffer->memory, device);
    }
    text_append(&unwritten,
                ",\n{\"name\":\"%s device %d memory\",\"ph\":\"C\",\"ts\":%lld.%03lld,\"pid\":%d,"
                "\"args\":{\"live_bytes\":%zu,\"reserved_bytes\":%zu}}",
                backend_title(), device, now, fraction, process, ledger_live(device),
                ledger_reserved(device));
    if (exiting || unwritten.length >= WRITE_BYTES || now - last_write >= WRITE_MICROSECONDS) {
        write_timeline();
        last_write = now;
    }
}

void trace_totals(int device) {
    if (file >= 0) add_events(device, NULL, NULL);
}

void trace_buffer(const Buffer *buffer, bool allocated) {
    const char *action = allocated ? "alloc" : "free";
    if (logging) {
        print_fully(
            stderr,
            "[mem] %s %zu bytes at %p from %s on %s device %d; total %zu live, %zu reserved\n",
            action, buffer->bytes, buffer->memory, buffer->origin, backend_title(), buffer->device,
            ledger_live(buffer->device), ledger_reserved(buffer->device));
    }
    if (file >= 0) add_events(buffer->device, buffer, action);
}

__attribute__((destructor)) static void finish_timeline(void) {
    if (file < 0) return;
    lock_acquire(&ledger.lock);
    exiting = true;
    write_timeline();
    lock_release(&ledger.lock);
}
