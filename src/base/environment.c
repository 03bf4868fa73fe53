// Reading settings from environment variables.
#include "base/environment.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/message.h"

#define SPACES " \t\r\n"

const char *environment_text(const char *name) {
    const char *text = getenv(name);
    return text && text[strspn(text, SPACES)] ? text : NULL;
}

size_t list_next_word(const char **cursor) {
    *cursor += strspn(*cursor, SPACES ",;");
    return strcspn(*cursor, SPACES ",;");
}

bool word_equals(const char *word, size_t length, const char *expected) {
    return strlen(expected) == length && strncasecmp(word, expected, length) == 0;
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
