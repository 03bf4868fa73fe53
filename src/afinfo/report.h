// Writes one tree of facts to standard output, as indented text or as JSON.
//
// A key is a JSON name; in text its underscores become spaces. A list's entries have null keys.
#pragma once

#include <stdbool.h>
#include <stddef.h>

void report_begin(bool as_json);
void report_end(void);

void report_open_object(const char *key);
void report_open_list(const char *key);
void report_close(void);

void report_text(const char *key, const char *value);
void report_number(const char *key, long long value);
void report_flag(const char *key, bool value);

// A count of bytes, which text rounds.
void report_bytes(const char *key, size_t value);
