// Compiling a kernel's source for the host.
#include "nvrtc/host.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Optimising would take longer than most tests run. The checks trap: see the driver's queue.c.
#define COMMAND                                                                                    \
    "env -u LD_PRELOAD " STANDIN_COMPILER " -std=c++17 -O0 -w -pipe -shared -fPIC -nostdlib "      \
    "-fvisibility=hidden -fsigned-char -ffp-contract=off -fno-exceptions "                         \
    "-fno-asynchronous-unwind-tables -fsanitize=alignment,bounds "                                 \
    "-fsanitize-undefined-trap-on-error -s -o %s -x c++ %s -lm 2>&1"

extern const char standin_language[];

static void write_source(FILE *file, const char *source, const char *ptx) {
    fprintf(file, "%s#line 1 \"kernel.cu\"\n%s\n", standin_language, source);
    bool has_barriers = strstr(ptx, "bar.sync") || strstr(ptx, "barrier.sync");
    for (const char *entry = ptx; (entry = strstr(entry, ".entry "));) {
        entry += strlen(".entry ");
        const char *bound = strstr(entry, ".maxntid ");
        long threads = bound && bound < strchr(entry, '{')
                           ? strtol(bound + strlen(".maxntid "), NULL, 10)
                           : 1024;
        if (strncmp(entry, "_Z", 2) == 0) continue;
        fprintf(file, "STANDIN_KERNEL(%.*s, %ld, %d)\n", (int)strcspn(entry, "("), entry, threads,
                has_barriers);
    }
}

static StandinImage *read_image(const char *path) {
    struct stat facts;
    FILE *file = stat(path, &facts) == 0 ? fopen(path, "rbe") : NULL;
    if (!file) return NULL;
    StandinImage *image = malloc(sizeof *image + (size_t)facts.st_size);
    *image = (StandinImage){STANDIN_FORMAT};
    image->bytes = fread(image + 1, 1, (size_t)facts.st_size, file);
    fclose(file);
    return image;
}

StandinImage *compile_for_host(const char *source, const char *ptx, FILE *log) {
    char input[] = P_tmpdir "/libaf-source-XXXXXX", output[sizeof input + 3];
    char command[sizeof COMMAND + 2 * sizeof output];
    FILE *file = fdopen(mkstemp(input), "w");
    if (!file) return NULL;
    write_source(file, source, ptx);
    fclose(file);
    snprintf(output, sizeof output, "%s.so", input);
    snprintf(command, sizeof command, COMMAND, output, input);
    FILE *compiler = popen(command, "re");
    for (int letter; compiler && (letter = fgetc(compiler)) != EOF;) fputc(letter, log);
    if (compiler) pclose(compiler);
    StandinImage *image = read_image(output);
    unlink(input);
    unlink(output);
    return image;
}
