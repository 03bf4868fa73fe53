// The log of what the devices were asked to do. Its writers hold the driver's lock.
#include <stdarg.h>
#include <stdio.h>

#include "cuda/driver.h"

static StandinLog book;

__attribute__((format(printf, 1, 2))) static void add_line(const char *format, ...) {
    char line[160];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    if (getenv("STANDIN_SHOW_LOG")) fprintf(stderr, "%s\n", line);
    size_t used = strlen(book.lines);
    if (used + sizeof line < sizeof book.lines) sprintf(book.lines + used, "%s\n", line);
}

void log_launch(const char *name, size_t blocks, size_t threads, int local_bytes) {
    book.launches++;
    book.narrow += blocks < (size_t)multiprocessors(current->ordinal);
    book.threads += (long)(blocks * threads);
    if ((long)blocks > book.blocks) book.blocks = (long)blocks;
    if (local_bytes > book.local) book.local = local_bytes;
    if (local_bytes) add_line("%s: %zu blocks, %d bytes local", name, blocks, local_bytes);
    else add_line("%s: %zu blocks", name, blocks);
}

void log_copy(size_t bytes, bool to_device, bool from_device) {
    book.launches += to_device;
    if (to_device != from_device) book.transferred += (long)bytes;
    add_line("%s: %zu bytes", !to_device ? "download" : from_device ? "copy" : "upload", bytes);
}

void log_vendor_call(const char *name) {
    book.vendor++;
    add_line("%s", name);
}

void log_wait(void) {
    book.waits++;
    add_line("wait");
}

StandinLog standin_take_log(void) {
    const CUresult entered = driver_enter(__func__, NEEDS_NOTHING);
    StandinLog taken = book;
    book = (StandinLog){0};
    driver_leave(&entered);
    return taken;
}
