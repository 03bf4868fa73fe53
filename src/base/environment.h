// Reading settings from environment variables.
#pragma once

#include <af/defines.h>
#include <limits.h>

// The value, or null when the variable is unset or blank.
const char *environment_text(const char *name);

// A path that is cut to fit is still too long for the system.
typedef struct {
    char text[PATH_MAX + 1];
} Path;

// The value without white space at its end, such as a file of settings from Windows leaves there.
// It is empty when the variable is unset.
Path environment_path(const char *name);

// Whether the variable is set to anything but 0, false, no or off.
bool environment_flag(const char *name);

// Leaves *value alone when the variable is unset. Anything but a whole number of at least `least`
// is AF_ERR_ARG, with a message from `function`.
af_err environment_integer(const char *function, const char *name, int least, int *value);

// An amount of memory: bytes, or else a share of some whole.
typedef struct {
    size_t bytes;
    double share;
} Amount;

// Like environment_integer, for "2G", "200 MiB", "1.5gb", "50%" or plain bytes.
af_err environment_amount(const char *function, const char *name, Amount *value);

// Splits a list at commas, semicolons and white space: moves *cursor to the next word and returns
// its length, which is 0 at the end.
size_t list_next_word(const char **cursor);

// Compares in any letter case.
bool word_equals(const char *word, size_t length, const char *expected);

// Whether AF_TRACE lists `topic`, or "all".
bool environment_traces(const char *topic);
