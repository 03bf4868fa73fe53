// What OpenCL and CUDA supply so that they can share the primitives in this folder. The device
// services and gemm of backend.h are also theirs.
#pragma once

#include "backend/interface/backend.h"

// The embedded file that adapts the kernels to the language: see kernels/support/prelude.h.
extern const char driver_prelude[];

typedef struct {
    int group_size; // threads; a power of two, at most 256
    int units;      // multiprocessors
    // Everything besides the source that a compiled kernel depends on.
    char identity[512];
} DriverFacts;

const DriverFacts *driver_facts(int device);

typedef struct {
    void *data; // from malloc
    size_t bytes;
} Binary;

// Compiles and loads the kernel named `run`. Fills *binary if the driver can give one.
void *driver_build(Call *call, const char *source, Binary *binary);

// Loads what driver_build once gave. Null, with the call still good, if the driver rejects it.
void *driver_load(Call *call, Binary binary);

enum { MAX_ARGUMENTS = 256, ARGUMENT_STORAGE = 4096 };

// A kernel's arguments by value. A buffer's value is its block.
typedef struct {
    int count;
    size_t used;
    void *values[MAX_ARGUMENTS];
    size_t sizes[MAX_ARGUMENTS];
    _Alignas(16) char storage[ARGUMENT_STORAGE];
} Arguments;

// Queues `groups` groups of DriverFacts.group_size threads.
void driver_launch(Call *call, void *kernel, dim_t groups, Arguments *arguments);
