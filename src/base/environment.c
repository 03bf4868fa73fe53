// Reading settings from environment variables.
#include "base/environment.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/c_locale.h"
#include "base/message.h"

#define SPACES " \t\r\n"

const char *environment_text(const char *name) {
    const char *text = getenv(name);
    return text && text[strspn(text, SPACES)] ? text : NULL;
}

Path environment_path(const char *name) {
    Path path = {""};
    const char *text = environment_text(name);
    size_t length = text ? strlen(text) : 0;
    while (length && strchr(SPACES, text[length - 1])) length--;
    if (length) memcpy(path.text, text, MINIMUM(length, PATH_MAX));
    return path;
}

size_t list_next_word(const char **cursor) {
    *cursor += strspn(*cursor, SPACES ",;");
    return strcspn(*cursor, SPACES ",;");
}

bool word_equals(const char *word, size_t length, const char *expected) {
    return strlen(expected) == length && strncasecmp_l(word, expected, length, c_locale()) == 0;
}

static bool lists(const char *list, const char *expected) {
    for (size_t length; list && (length = list_next_word(&list)); list += length) {
        if (word_equals(list, length, expected)) return true;
    }
    return false;
}

bool environment_flag(const char *name) {
    const char *text = environment_text(name);
    return text && !lists(text, "0") && !lists(text, "false") && !lists(text, "no") &&
           !lists(text, "off");
}

bool environment_traces(const char *topic) {
    const char *text = environment_text("AF_TRACE");
    return lists(text, topic) || lists(text, "all");
}

af_err environment_integer(const char *function, const char *name, int least, int *value) {
    const char *text = environment_text(name);
    if (!text) return AF_SUCCESS;
    char *end;
    long number = strtol(text, &end, 10);
    if (end[strspn(end, SPACES)] || number < least || number > INT_MAX) {
        return message_set(AF_ERR_ARG, function,
                           "%s is \"%s\"; it must be a whole number from %d up", name, text, least);
    }
    *value = (int)number;
    return AF_SUCCESS;
}

// Reads digits with an optional point. strtod would follow the locale, and take much else besides.
static const char *read_decimal(const char *text, long double *number) {
    long double scale = 1;
    for (*number = 0; *text >= '0' && *text <= '9'; text++) *number = 10 * *number + (*text - '0');
    if (*text != '.') return text;
    for (text++; *text >= '0' && *text <= '9'; text++, scale *= 10)
        *number = 10 * *number + (*text - '0');
    *number /= scale;
    return text;
}

// The bytes in a unit, or 0 if it is none.
static size_t unit_bytes(const char *unit, size_t length) {
    static const char *const names[][4] = {{"", "b", "byte", "bytes"},
                                           {"k", "kb", "ki", "kib"},
                                           {"m", "mb", "mi", "mib"},
                                           {"g", "gb", "gi", "gib"},
                                           {"t", "tb", "ti", "tib"}};
    for (int power = 0; power < COUNT_OF(names); power++) {
        for (int i = 0; i < COUNT_OF(names[power]); i++) {
            if (word_equals(unit, length, names[power][i])) return (size_t)1 << 10 * power;
        }
    }
    return 0;
}

af_err environment_amount(const char *function, const char *name, Amount *value) {
    const char *text = environment_text(name);
    if (!text) return AF_SUCCESS;
    long double number;
    const char *unit = read_decimal(text + strspn(text, SPACES), &number);
    unit += strspn(unit, SPACES);
    size_t length = strcspn(unit, SPACES), scale = unit_bytes(unit, length);
    bool ends = !unit[length + strspn(unit + length, SPACES)];
    long double bytes = number * (long double)scale;
    if (ends && word_equals(unit, length, "%") && number > 0 && number <= 100) {
        *value = (Amount){.share = (double)number / 100};
    } else if (ends && bytes >= 1 && bytes <= LLONG_MAX &&
               (scale > 1 || (long double)(size_t)bytes == bytes)) {
        *value = (Amount){.bytes = (size_t)bytes};
    } else {
        return message_set(AF_ERR_ARG, function,
                           "%s is \"%s\"; it must be a positive amount such as 2G, 200 MiB, 1.5gb, "
                           "50%% (of the device's memory) or plain bytes, 1048576",
                           name, text);
    }
    return AF_SUCCESS;
}
