// What a backend supplies so that users can work beside it: their own memory, events and kernels.
#pragma once

#include <af/kernel.h>
#include <af/usage.h>

#include "backend/interface/backend.h"

// Facts about call->device

// For those attributes that DeviceFacts does not settle. 0 where one does not apply.
long long backend_attribute(Call *call, afx_attribute attribute);

// What the system could still give. Where the driver does not tell, all but what we have
// `reserved`.
size_t backend_available_memory(Call *call, size_t reserved);

// Makes call->device the one that the user's own calls to the driver go to, on this thread.
void backend_select(Call *call);

// Memory that the user allocated

// Fails the call if the driver can tell that the block is not `bytes` of call->device's memory.
void backend_check_adopted(Call *call, void *block, size_t bytes);
void backend_free_adopted(int device, void *block);

// Transfers that may return before they have used the host memory

void backend_start_write(Call *call, void *block, size_t offset, const void *source, size_t bytes);
void backend_start_read(Call *call, void *destination, void *block, size_t offset, size_t bytes);

// Markers: points in a queue

// The present end of call->device's queue. Null on failure, and where there is nothing to wait for.
void *backend_mark(Call *call);
void backend_marker_free(int device, void *marker);

// Waits on the host, for a marker of call->device.
void backend_marker_block(Call *call, void *marker);

// Has call->device's queue wait for a marker of `device`.
void backend_marker_await(Call *call, int device, void *marker);

// Users' kernels

// Compiles for call->device, with `options` for the compiler. Null on failure.
void *backend_program_build(Call *call, const char *source, const char *options);
void backend_program_free(int device, void *program);

typedef struct {
    enum { PASS_BLOCK, PASS_VALUE, PASS_SHARED } passing;
    void *block;       // may be null
    const void *value; // null for shared memory
    size_t bytes;
} UserArgument;

typedef struct {
    const char *name;
    unsigned rank;
    size_t global[3], local[3]; // in threads, and 1 past the rank; local[0] is 0 for any
    int count;
    UserArgument *arguments;
} UserLaunch;

void backend_program_launch(Call *call, void *program, const UserLaunch *launch);
