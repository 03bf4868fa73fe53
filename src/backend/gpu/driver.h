// What OpenCL and CUDA supply so that they can share the primitives in this folder. The device
// services and gemm of backend.h are also theirs.
#pragma once

#include "backend/interface/backend.h"

// The embedded file that adapts the kernels to the language: see kernels/support/prelude.h.
extern const char driver_prelude[];

typedef struct {
    int group_size;     // threads; a power of two, at most 256
    int units;          // multiprocessors
    int argument_bytes; // the room for a kernel's arguments; at least 1,024
    bool always_wide;   // for tests: positions have 64 bits even where 32 would do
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

// The most that a kernel's arguments come to, which is CUDA's limit, and what a reduction's own and
// a program's extents take of it. Each of the others is counted at 8 bytes or more.
enum { MOST_ARGUMENT_BYTES = 4096, FIXED_ARGUMENT_BYTES = 128 };
enum { MAX_ARGUMENTS = MOST_ARGUMENT_BYTES / 8, ARGUMENT_PLACE = 16 };

// A kernel's arguments by value. A buffer's value is its block.
typedef struct {
    int count;
    size_t used;
    void *values[MAX_ARGUMENTS];
    size_t sizes[MAX_ARGUMENTS];
    _Alignas(ARGUMENT_PLACE) char storage[MAX_ARGUMENTS * ARGUMENT_PLACE];
} Arguments;

// Queues `groups` groups of DriverFacts.group_size threads.
void driver_launch(Call *call, void *kernel, dim_t groups, Arguments *arguments);
