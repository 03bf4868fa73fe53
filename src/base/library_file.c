// Finding the file of another of libaf's libraries.
#include "base/library_file.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/environment.h"
#include "base/macros.h"

// Found at load time, because the name may be relative and the program may change directory.
static char folder[PATH_MAX];

__attribute__((constructor)) static void find_own_folder(void) {
    Dl_info info;
    char *slash = NULL;
    if (dladdr(folder, &info) && realpath(info.dli_fname, folder)) slash = strrchr(folder, '/');
    *(slash ? slash : folder) = '\0';
}

const char *own_folder(void) { return folder; }

bool find_library_file(const char *file, char path[PATH_MAX]) {
    const Path prefix = environment_path("AF_PATH");
    const char *const places[][2] = {
        {folder, ""}, {prefix.text, "/lib64"}, {prefix.text, "/lib"}, {prefix.text, ""}};
    for (int i = 0; i < COUNT_OF(places); i++) {
        const char *start = places[i][0];
        if (*start && snprintf(path, PATH_MAX, "%s%s/%s", start, places[i][1], file) < PATH_MAX &&
            access(path, F_OK) == 0)
            return true;
    }
    return false;
}
