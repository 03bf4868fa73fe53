// Finding the file of another of libaf's libraries.
#pragma once

#include <limits.h>
#include <stdbool.h>

// The folder of the library that holds this code.
const char *own_folder(void);

// Looks there and then under AF_PATH. Where it gives false, the name is left to the system's
// search.
bool find_library_file(const char *file, char path[PATH_MAX]);
