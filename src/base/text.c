// Building strings.
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/c_locale.h"

void text_append_list(Text *text, const char *format, va_list arguments) {
    locale_t callers = uselocale(c_locale());
    while (!text->failed) {
        size_t room = text->capacity - text->length;
        va_list copy;
        va_copy(copy, arguments);
        int length = vsnprintf(room ? text->data + text->length : NULL, room, format, copy);
        va_end(copy);
        if (length >= 0 && (size_t)length < room) {
            text->length += (size_t)length;
            break;
        }
        size_t capacity = 2 * (text->length + (size_t)length) + 128;
        char *data = length < 0 ? NULL : realloc(text->data, capacity);
        text->failed = !data;
        if (data) {
            text->data = data;
            text->capacity = capacity;
        }
    }
    uselocale(callers);
}

void text_append(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_append_list(text, format, arguments);
    va_end(arguments);
}

Phrase bytes_phrase(size_t bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    Phrase phrase;
    double amount = (double)bytes / 1024;
    int unit = 0;
    for (; amount >= 1024 && unit + 1 < COUNT_OF(units); unit++) amount /= 1024;
    locale_t callers = uselocale(c_locale());
    if (bytes < 1024) {
        snprintf(phrase.text, sizeof phrase.text, "%zu bytes", bytes);
    } else {
        snprintf(phrase.text, sizeof phrase.text, "%.1f %s", amount, units[unit]);
    }
    uselocale(callers);
    return phrase;
}
