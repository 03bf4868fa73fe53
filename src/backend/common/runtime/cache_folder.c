// Where compiled kernels are kept.
#include "backend/common/runtime/cache_folder.h"

#include <stdio.h>

#include "base/environment.h"
#include "base/lock.h"

#define VARIABLE "AF_JIT_KERNEL_CACHE_DIRECTORY"

static Lock lock = LOCK_INITIALIZER;
static char chosen[PATH_MAX];

void cache_folder_get(char folder[PATH_MAX]) {
    const Path given = environment_path(VARIABLE);
    lock_acquire(&lock);
    const char *const places[][2] = {{*chosen ? chosen : NULL, ""},
                                     {*given.text ? given.text : NULL, ""},
                                     {environment_text("XDG_CACHE_HOME"), "/libaf"},
                                     {environment_text("HOME"), "/.cache/libaf"},
                                     {"", ""}};
    int i = 0;
    while (!places[i][0]) i++;
    if (snprintf(folder, PATH_MAX, "%s%s", places[i][0], places[i][1]) >= PATH_MAX) *folder = '\0';
    lock_release(&lock);
}

void cache_folder_set(const char *folder, bool overriding) {
    if (!overriding && environment_text(VARIABLE)) return;
    lock_acquire(&lock);
    snprintf(chosen, sizeof chosen, "%s", folder);
    lock_release(&lock);
}
