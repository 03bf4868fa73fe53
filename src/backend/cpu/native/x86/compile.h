// Compiles a routine for x86-64.
#pragma once

#include "backend/cpu/native/native.h"

// Code that can run at any multiple of 64 in this process.
typedef struct {
    void *bytes; // from malloc
    int size, entry;
    int instructions, strands;
    const char *failure; // why there are no bytes
} Image;

Image compile_routine(const Routine *routine, bool avx512, bool only_if_faster);
