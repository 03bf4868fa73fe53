// The calling thread's last error message.
#include "base/message.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/environment.h"
#include "base/output.h"

static pthread_key_t key;
static bool has_key;

static void destroy(void *pointer) {
    Message *message = pointer;
    free(message->text.data);
    free(message);
}

__attribute__((constructor)) static void make_key(void) {
    has_key = pthread_key_create(&key, destroy) == 0;
}

Message *message_of_thread(void) { return has_key ? pthread_getspecific(key) : NULL; }

af_err message_set_list(af_err error, const char *function, const char *format, va_list arguments) {
    Message *message = message_of_thread();
    if (!message) {
        message = has_key ? calloc(1, sizeof *message) : NULL;
        if (!message || pthread_setspecific(key, message) != 0) {
            free(message);
            return error;
        }
    }
    // Built apart, because the arguments may quote the previous message.
    Text text = {0};
    text_append(&text, "%s: ", function);
    text_append_list(&text, format, arguments);
    free(message->text.data);
    message->text = text;

    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    message->time = (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
    if (!text.failed && environment_flag("AF_PRINT_ERRORS")) print_fully(stderr, "%s\n", text.data);
    return error;
}

af_err message_set(af_err error, const char *function, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    message_set_list(error, function, format, arguments);
    va_end(arguments);
    return error;
}
