// Writing Chrome traces.
#include "backend/common/diagnostics/timeline.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include "backend/common/diagnostics/json.h"
#include "base/environment.h"
#include "base/lock.h"
#include "base/output.h"

enum { WRITE_BYTES = 64 << 10, WRITE_NANOSECONDS = 100000000 };

#define OPENING                                                                                    \
    "{\"traceEvents\":[\n{\"name\":\"trace\",\"ph\":\"M\",\"pid\":0,\"args\":{\"name\":\"libaf\"}" \
    "}"
#define CLOSING "\n]}\n"

typedef struct {
    int file;
    Text unwritten;
    int64_t last_write;
} Timeline;

static Lock lock = LOCK_INITIALIZER;
static Timeline timelines[2];
static atomic_int opened; // Timelines
static pid_t process;
static bool exiting;

// Keeps other writers out, or lets them in again. This lock is independent of flock's.
static void exclude_writers(int file, bool excluded) {
    struct flock whole = {.l_type = excluded ? F_WRLCK : F_UNLCK};
    TEMP_FAILURE_RETRY(fcntl(file, F_OFD_SETLKW, &whole));
}

// Negative, with errno set, on failure.
static int open_file(const char *path) {
    int file = (int)TEMP_FAILURE_RETRY(open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
    if (file < 0) return file;
    exclude_writers(file, true);
    bool first = flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
    bool good = !first || (ftruncate(file, 0) == 0 && dprintf(file, OPENING CLOSING) > 0);
    int cause = errno;
    TEMP_FAILURE_RETRY(flock(file, LOCK_SH));
    exclude_writers(file, false);
    if (good) return file;
    close(file);
    errno = cause;
    return -1;
}

bool timeline_open(Call *call, Timelines which, const char *variable) {
    const Path path = environment_path(variable);
    if (timeline_is_open(which) ||
        !REQUIRE(call, (timelines[which / 2].file = open_file(path.text)) >= 0, AF_ERR_ARG,
                 "%s is \"%s\", which cannot be written: %s", variable, path.text,
                 strerror(errno))) {
        return !call->error;
    }
    process = getpid();
    opened |= which;
    return true;
}

bool timeline_is_open(Timelines any) { return opened & any; }

int64_t timeline_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int timeline_thread(void) {
    static _Thread_local int thread;
    return thread ? thread : (thread = gettid());
}

void timeline_start_event(Text *events, const char *name, char phase, int64_t time, int thread) {
    json_member(events, ",\n{", "name", name);
    text_append(events, ",\"ph\":\"%c\",\"ts\":%lld.%03lld,\"pid\":%d,\"tid\":%d", phase,
                (long long)time / 1000, (long long)time % 1000, process, thread);
}

// A forked child has a copy of its parent's unwritten events and locks, so it stays out.
static void write_out(Timeline *timeline) {
    int file = timeline->file;
    Text *unwritten = &timeline->unwritten;
    text_append(unwritten, CLOSING);
    if (!unwritten->failed && getpid() == process) {
        exclude_writers(file, true);
        off_t end = lseek(file, -(off_t)strlen(CLOSING), SEEK_END);
        bool whole = end < 0 || write_fully(file, unwritten->data, unwritten->length);
        // On a full disk, keep what there was.
        if (!whole && ftruncate(file, end) == 0 && lseek(file, end, SEEK_SET) == end) {
            dprintf(file, CLOSING);
        }
        exclude_writers(file, false);
    }
    free(unwritten->data);
    *unwritten = (Text){0};
}

void timeline_add(Timelines which, Text *events) {
    int64_t now = timeline_now();
    lock_acquire(&lock);
    for (int i = 0; i < COUNT_OF(timelines); i++) {
        Timeline *timeline = &timelines[i];
        if (!timeline_is_open(which & 1 << i)) continue;
        if (events->length && !events->failed)
            text_append(&timeline->unwritten, "%s", events->data);
        if (exiting || timeline->unwritten.length >= WRITE_BYTES ||
            now - timeline->last_write >= WRITE_NANOSECONDS) {
            write_out(timeline);
            timeline->last_write = now;
        }
    }
    lock_release(&lock);
    free(events->data);
}

__attribute__((destructor)) static void finish_timelines(void) {
    if (!opened) return;
    lock_acquire(&lock);
    exiting = true;
    lock_release(&lock);
    timeline_add(TIMELINE_MEMORY | TIMELINE_PROFILE, &(Text){0});
}
