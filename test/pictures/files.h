// Picture files in a folder that lasts as long as one test.
#pragma once

#include <dirent.h>
#include <stdio.h>
#include <unistd.h>

#include "support/support.h"

static char folder[] = "/tmp/libaf-pictures-XXXXXX";

static inline void enter_folder(void) { cr_assert(mkdtemp(folder) && !chdir(folder)); }

// Gives how many files there are.
static inline int each_file(int (*action)(const char *name)) {
    int count = 0;
    DIR *listing = opendir(".");
    for (struct dirent *entry; (entry = readdir(listing));) {
        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")) continue;
        if (action) action(entry->d_name);
        count++;
    }
    closedir(listing);
    return count;
}

static inline void leave_folder(void) {
    each_file(remove);
    rmdir(folder);
    finish_test();
}

#define FILE_SUITE(name) TestSuite(name, .init = enter_folder, .fini = leave_folder)

static inline const char *file_of(const char *name, const void *bytes, size_t size) {
    FILE *file = fopen(name, "wb");
    cr_assert(file && fwrite(bytes, 1, size, file) == size && !fclose(file));
    return name;
}

static inline uint8_t *contents_of(const char *name, size_t *size) {
    enum { MOST = 1 << 20 };
    uint8_t *bytes = scratch(MOST);
    FILE *file = fopen(name, "rb");
    cr_assert(file);
    *size = fread(bytes, 1, MOST, file);
    fclose(file);
    return bytes;
}

// From the order of a file (channels, then columns, then rows) to that of an array.
static inline Number *planar(Dims dims, const Number *interleaved) {
    Number *values = scratch(sizeof *values * (size_t)count_of(dims));
    for (dim_t i = 0; i < count_of(dims); i++) {
        Dims at = coordinates_of(dims, i);
        values[i] = interleaved[at.n[2] + dims.n[2] * (at.n[1] + dims.n[1] * at.n[0])];
    }
    return values;
}

#define EXPECT_PICTURE(name, type, dims, interleaved)                                              \
    EXPECT_ARRAY(CALL(af_load_image_native, name), type, dims, planar(dims, interleaved), 0)
