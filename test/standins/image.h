// What the stand-in for NVRTC hands out in place of a cubin, and the stand-in driver loads.
#pragma once

// Followed by a shared library for the host, unless something was skipped.
typedef struct {
    char format[64]; // STANDIN_FORMAT, which changes with the code that makes images
    int architecture;
    int is_portable; // stands for PTX, which also loads on later architectures
    int skipped;     // a StandinSkip
    int local_bytes; // of a thread
    char name[64];   // for the log
    unsigned long bytes;
} StandinImage;

typedef struct {
    unsigned x, y, z;
} StandinTriple;

// The library's variable `standin_thread`, which the driver fills in.
typedef struct {
    StandinTriple thread, block, block_extents, grid_extents;
    void (*barrier)(void);
} StandinThread;

// The library's variables `standin_kernel_NAME`.
typedef struct {
    void (*call)(void **parameters);
    const unsigned *sizes; // of the parameters; 0 ends the list
    unsigned most_threads;
    int has_barriers;
    char *shared, *shared_end;
} StandinKernel;
