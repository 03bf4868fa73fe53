// What the stand-in CUDA driver offers to tests, and to the stand-ins for NVIDIA's libraries.
#pragma once

#include <cuda.h>
#include <stdbool.h>
#include <stddef.h>

// For tests. A function is named as it is written in a program, without a suffix such as _v2.

// Has the next `times` calls of a function do nothing and give `error`; -1 times means every call.
// STANDIN_FAIL=function=error in the environment does the latter from the start.
// "JacobiSweeps" stands for one matrix of a batched SVD or eigh, which then does not converge.
void standin_fail(const char *function, int error, int times);

// How often a function has been called.
long standin_calls(const char *function);

// The bytes that are allocated on a device.
size_t standin_allocated(int device);

// Device memory as cuMemMap makes it: `count` chunks in a row, at the start of a range of addresses
// that is twice as long. cuMemFree frees it.
CUresult standin_allocate_in_chunks(CUdeviceptr *address, size_t chunk, int count);

// What the devices were asked to do.
typedef struct {
    long launches; // of kernels, and copies within a device or to it
    long narrow;   // kernels with fewer blocks than the device has multiprocessors
    long vendor;   // calls of the maths libraries that queue work
    long waits;
    long blocks;      // the most in one launch
    long threads;     // in all launches together
    long local;       // the most bytes of local memory in one thread
    long transferred; // bytes to and from the host
    char lines[4096]; // one for each of those, as far as there is room
} StandinLog;

// Gives the log, and starts a new one.
StandinLog standin_take_log(void);

// Where work is skipped, a copy of 4 or 8 bytes to the host gives this integer, such as a count
// that a kernel would have found. Any other gives zeros.
void standin_answer(long long value);

// From the stand-in for NVRTC: the PTX of the program that was compiled last.
const char *standin_last_ptx(void);

// For stand-ins.

// What STANDIN_SKIP leaves out. Each also leaves out those before it.
typedef enum { SKIP_NOTHING, SKIP_WORK, SKIP_COMPILING } StandinSkip;
StandinSkip standin_skip(void);

// Counts a call of __func__, and gives the error that a test planned for it, or 0.
int standin_enter(const char *function);
#define STANDIN_ENTER()                                                                            \
    do {                                                                                           \
        int planned_ = standin_enter(__func__);                                                    \
        if (planned_) return planned_;                                                             \
    } while (0)

// The device whose context is current on this thread, or -1.
int standin_current_device(void);

// Whether the bytes lie in one allocation on the current device.
bool standin_is_device_memory(const void *address, size_t bytes);

// Queues `work`, to be run on a copy of the arguments once something waits for the stream, which
// must belong to the current context. Device memory can be touched only there, through its ordinary
// addresses. A stray access ruins the context, as on a GPU. This is also where the log counts a
// library's call, and where STANDIN_SKIP drops it.
CUresult standin_defer(CUstream stream, void (*work)(void *arguments), const void *arguments,
                       size_t bytes);
