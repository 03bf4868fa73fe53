// The two forms of the report.
#include "afinfo/report.h"

#include <ctype.h>
#include <stdio.h>

enum { MAX_DEPTH = 8 };

static bool json;
static int depth;
static struct { bool is_list, is_entry, has_members; } levels[MAX_DEPTH];

// The length of the UTF-8 sequence that starts here, or 0 if it is not a valid one.
static int character_length(const unsigned char *text) {
    if (*text < 0x80) return 1;
    int length = *text < 0xc2 || *text > 0xf4 ? 0 : *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) return 0;
    }
    return length;
}

// Paths and variables may hold any bytes, and JSON may not.
static void put_quoted(const char *text) {
    putchar('"');
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        int length = character_length(at);
        if (!length) fputs("\\ufffd", stdout);
        else if (*at < ' ' || *at == '"' || *at == '\\') printf("\\u%04x", *at);
        else fwrite(at, 1, (size_t)length, stdout);
        at += length ? length : 1;
    }
    putchar('"');
}

static void put_key(const char *key) {
    bool first = !levels[depth].has_members;
    levels[depth].has_members = true;
    if (json) {
        printf("%s\n%*s", first ? "" : ",", 2 * depth + 2, "");
        if (!key) return;
        put_quoted(key);
        fputs(": ", stdout);
    } else if (key) {
        printf("%*s", 2 * depth, first && levels[depth].is_entry ? "- " : "");
        bool is_variable = isupper((unsigned char)*key);
        for (; *key; key++) putchar(*key == '_' && !is_variable ? ' ' : *key);
        putchar(':');
    }
}

static void open_level(const char *key, bool is_list) {
    bool follows_heading = !json && !key && !levels[depth].has_members;
    if (follows_heading) putchar('\n');
    put_key(key);
    if (json) putchar(is_list ? '[' : '{');
    depth++;
    levels[depth].is_list = is_list;
    levels[depth].is_entry = !key;
    levels[depth].has_members = false;
}

// A heading's line stays open until it is known whether anything follows.
static void put_member(const char *key) {
    if (!json && depth && !levels[depth].is_entry && !levels[depth].has_members) putchar('\n');
    put_key(key);
}

void report_begin(bool as_json) {
    json = as_json;
    if (json) putchar('{');
}

void report_end(void) {
    if (json) puts("\n}");
}

void report_open_object(const char *key) { open_level(key, false); }

void report_open_list(const char *key) { open_level(key, true); }

void report_close(void) {
    if (json) printf("\n%*s%c", 2 * depth, "", levels[depth].is_list ? ']' : '}');
    else if (!levels[depth].has_members) puts(" none");
    depth--;
}

void report_text(const char *key, const char *value) {
    put_member(key);
    if (json) put_quoted(value);
    else printf(" %s\n", value);
}

void report_number(const char *key, long long value) {
    put_member(key);
    printf(json ? "%lld" : " %lld\n", value);
}

void report_flag(const char *key, bool value) {
    put_member(key);
    if (json) fputs(value ? "true" : "false", stdout);
    else puts(value ? " yes" : " no");
}

void report_bytes(const char *key, size_t value) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    if (json) {
        report_number(key, (long long)value);
        return;
    }
    double amount = (double)value;
    int unit = 0;
    for (; amount >= 1024 && unit < 4; unit++) amount /= 1024;
    put_member(key);
    printf(" %.*f %s\n", unit > 0, amount, units[unit]);
}
