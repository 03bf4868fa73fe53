// Writing that a signal cannot cut short.
#include "base/output.h"

#include <errno.h>
#include <poll.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

static void await_room(int descriptor) {
    TEMP_FAILURE_RETRY(poll(&(struct pollfd){descriptor, POLLOUT}, 1, -1));
}

bool write_fully(int descriptor, const void *from, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        errno = EIO;
        ssize_t written = write(descriptor, (const char *)from + done, bytes - done);
        if (written > 0) done += (size_t)written;
        else if (errno == EAGAIN) await_room(descriptor);
        else if (errno != EINTR) return false;
    }
    return true;
}

void put_fully(FILE *stream, const char *text) {
    flockfile(stream);
    int descriptor = fileno(stream); // a stream in memory has none
    if (descriptor < 0) fputs(text, stream);
    else if (__fpending(stream)) await_room(descriptor);
    fflush(stream);
    if (descriptor >= 0) write_fully(descriptor, text, strlen(text));
    funlockfile(stream);
}

void print_fully(FILE *stream, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_append_list(&text, format, arguments);
    va_end(arguments);
    if (!text.failed) put_fully(stream, text.data);
    free(text.data);
}
