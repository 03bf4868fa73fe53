// An entry is a file: the binary's hash in 8 bytes, then the binary.
#include "backend/gpu/disk_cache.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "backend/common/runtime/cache_folder.h"
#include "base/output.h"

uint64_t hash_bytes(uint64_t seed, const void *data, size_t bytes) {
    uint64_t hash = seed ^ bytes;
    for (size_t i = 0; i < bytes; i += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)data + i, MINIMUM(sizeof word, bytes - i));
        hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
        hash = (hash ^ hash >> 29) * 0xBF58476D1CE4E5B9U;
        hash ^= hash >> 32;
    }
    return hash;
}

Phrase disk_cache_name(const char *identity, const char *source) {
    unsigned long long halves[2];
    for (int i = 0; i < 2; i++) {
        halves[i] =
            hash_bytes(hash_bytes((uint64_t)i, identity, strlen(identity)), source, strlen(source));
    }
    Phrase name;
    snprintf(name.text, sizeof name.text, "%016llx%016llx", halves[0], halves[1]);
    return name;
}

static bool entry_path(char path[PATH_MAX], const char *name, const char *suffix) {
    char folder[PATH_MAX];
    cache_folder_get(folder);
    return *folder && snprintf(path, PATH_MAX, "%s/%s.bin%s", folder, name, suffix) < PATH_MAX;
}

Binary disk_cache_read(const char *name) {
    enum { LARGEST = 256 << 20 };
    char path[PATH_MAX];
    FILE *file = entry_path(path, name, "") ? fopen(path, "rbe") : NULL;
    if (!file) return (Binary){0};
    Binary binary = {0};
    struct stat facts;
    uint64_t hash;
    if (fstat(fileno(file), &facts) == 0 && facts.st_size > (off_t)sizeof hash &&
        facts.st_size < LARGEST) {
        binary.bytes = (size_t)facts.st_size - sizeof hash;
        binary.data = malloc(binary.bytes);
    }
    bool whole = binary.data && fread(&hash, sizeof hash, 1, file) == 1 &&
                 fread(binary.data, binary.bytes, 1, file) == 1 &&
                 hash == hash_bytes(0, binary.data, binary.bytes);
    fclose(file);
    if (whole) return binary;
    free(binary.data);
    return (Binary){0};
}

static void make_folders(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

// Written under another name and then renamed, so that no process sees half an entry.
void disk_cache_write(const char *name, Binary binary) {
    char path[PATH_MAX], temporary[PATH_MAX];
    if (!entry_path(path, name, "") || !entry_path(temporary, name, ".XXXXXX")) return;
    make_folders(temporary);
    int descriptor = mkstemp(temporary);
    if (descriptor < 0) return;
    uint64_t hash = hash_bytes(0, binary.data, binary.bytes);
    bool written = write_fully(descriptor, &hash, sizeof hash) &&
                   write_fully(descriptor, binary.data, binary.bytes);
    if (close(descriptor) != 0 || !written || rename(temporary, path) != 0) unlink(temporary);
}
