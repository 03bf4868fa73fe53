// Runs the kernels on the backend that AF_BACKEND names. `small` or `large`, with or without a
// family after it, runs only those cases of overrides.c.
// `plain` runs only the per-element kernels, with nothing in their place.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "kernels.h"

float values[MOST];

void expect(bool holds, const char *what, int line) {
    if (holds) return;
    char *message;
    af_get_last_error(&message, NULL);
    fprintf(stderr, "line %d: %s failed. %s\n", line, what, message ? message : "");
    exit(1);
}

af_array input(dim_t x, dim_t y, dim_t z) {
    af_array array;
    OK(af_create_array(&array, values, 3, (dim_t[]){x, y, z}, f32));
    return array;
}

int main(int count, char **words) {
    for (int i = 0; i < MOST; i++) values[i] = (float)((i * 7919 + i * i % 97) % 211);
    const char *part = count > 1 ? words[1] : "";
    bool plain = strcmp(part, "plain") == 0;
    if (plain) setenv("AF_NO_OVERRIDES", "1", 1);
    if (!*part) run_cooperative_kernels();
    if (!*part || plain) run_element_kernels();
    if (!plain) run_overrides(strcmp(part, "large") == 0, count > 2 ? words[2] : NULL);
    OK(af_sync(-1));
    // Oclgrind frees its per-thread state before exit handlers run, and libaf's handler calls it.
    _exit(0);
}
