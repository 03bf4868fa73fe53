// Writing strings in JSON.
#include "backend/common/diagnostics/json.h"

// The length of the well-formed UTF-8 sequence of several bytes that starts here, or 0.
static int sequence_length(const unsigned char *text) {
    int length = *text >= 0xF5 ? 0 : *text >= 0xF0 ? 4 : *text >= 0xE0 ? 3 : *text >= 0xC2 ? 2 : 0;
    int low = *text == 0xE0 ? 0xA0 : *text == 0xF0 ? 0x90 : 0x80;
    int high = *text == 0xED ? 0x9F : *text == 0xF4 ? 0x8F : 0xBF;
    for (int i = 1; i < length; i++, low = 0x80, high = 0xBF) {
        if (text[i] < low || text[i] > high) return 0;
    }
    return length;
}

void json_member(Text *text, const char *before, const char *name, const char *value) {
    text_append(text, "%s\"%s\": %s", before, name, value ? "\"" : "null");
    if (!value) return;
    const unsigned char *run = (const unsigned char *)value, *at = run;
    while (*at) {
        bool plain = *at >= ' ' && *at < 0x80 && *at != '"' && *at != '\\';
        int length = plain ? 1 : sequence_length(at);
        if (!length) text_append(text, "%.*s\\u%04x", (int)(at - run), (const char *)run, *at);
        at += MAXIMUM(length, 1);
        if (!length) run = at;
    }
    text_append(text, "%s\"", (const char *)run);
}
