// Files of named arrays. docs/arrays.md gives the format.
#pragma once

#include "backend/common/array/array.h"

// Each reader checks the whole file. Of several arrays with one key, the first counts.
Array *array_file_read_index(Call *call, const char *path, unsigned index);
Array *array_file_read_key(Call *call, const char *path, const char *key);

// The index of the array with the key, or -1.
int array_file_find(Call *call, const char *path, const char *key);

// Gives the array's index. A failure, or a crash, leaves the arrays that the file had.
int array_file_save(Call *call, const char *path, const char *key, Array *a, bool append);
