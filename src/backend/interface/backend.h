// What a backend supplies. Each backend library links exactly one implementation.
//
// The primitives run on call->device, in the order of their calls, and report failure through the
// call. They are never given an empty range or a call that has already failed.
#pragma once

#include "backend/common/expression/program.h"
#include "backend/common/runtime/call.h"
#include "backend/interface/tuning.h"

extern const af_backend backend_id;

// Devices

enum { MAX_DEVICES = 32 };

typedef struct {
    char name[128], platform[64], toolkit[64], compute[32];
    size_t memory; // bytes
    bool has_double;
    bool accelerated; // not the host's own processor
    bool removed;     // by the user, though arrays may remain on it
    // Identifies the device and its context, for caches: a number may pass to another context.
    int serial;
} DeviceFacts;

// Finds at least one device, best first, or fails. Not called again once it has succeeded.
bool backend_start(Call *call);
int backend_device_count(void);
const DeviceFacts *backend_device(int device);
void backend_synchronize(Call *call, int device);

// Memory. A block is a host pointer, a CUDA device pointer or a cl_mem; a pinned one is always a
// host pointer. Offsets count bytes.

PlacementRules backend_placement(bool pinned);

// Null, with the call still good, when the memory is not there to be had; *refusal may then name
// the driver's error.
void *backend_allocate(Call *call, size_t bytes, MemoryKind kind, const char **refusal);
void backend_free(int device, void *block, size_t bytes, bool pinned);

// The host memory may be used again when these return.
void backend_write(Call *call, void *block, size_t offset, const void *source, size_t bytes);
void backend_read(Call *call, void *destination, void *block, size_t offset, size_t bytes);
void backend_copy(Call *call, void *to, size_t to_offset, void *from, size_t from_offset,
                  size_t bytes);

// Copies from a block of another device to the start of one of call->device, in order with the work
// of both.
void backend_copy_from(Call *call, void *to, int device, void *from, size_t offset, size_t bytes);

// Primitives

// Writes each result of the program to its output.
void backend_evaluate(Call *call, const Program *program);

// Sums and products take types of 32 bits and more; the others take real types but f16, skip NaN,
// and give position 0 where nothing else is left.
typedef struct {
    Reducer reducer;
    Buffer *values;    // inner x outer, of the result's type
    Buffer *positions; // inner x outer, u32; for ARGMIN and ARGMAX only, which have no siblings
} Reduced;

enum { MAX_SIBLINGS = 8 };

// Reduces each result of a program that folds no lines, in one pass.
typedef struct {
    dim_t inner, length, outer; // the program's elements as three dimensions; the middle one goes
    Reduced results[MAX_SIBLINGS];
} Reduction;

void backend_reduce(Call *call, const Program *program, const Reduction *reduction);

// Copies elements of `type` between layouts that run in different directions: `to` has stride 1
// along dimension 0, and `from` along dimension 1.
void backend_transpose(Call *call, af_dtype type, Shape dims, Layout to, Layout from);

// c = alpha * op(a) * op(b) + beta * c, in f32, f64, c32 or c64, where c is m x n. Strides 1 to 3
// are a matrix's leading dimension and its two batch steps, which may be 0 in a and b. Where beta
// is 0, what c held is ignored, even NaN. Extents and leading dimensions fit an int.
typedef struct {
    af_dtype type;
    af_mat_prop op_a, op_b; // AF_MAT_NONE, AF_MAT_TRANS or AF_MAT_CTRANS
    dim_t m, n, k, batches[2];
    Scalar alpha, beta;
    Layout a, b, c;
    bool half_a, half_b, half_c; // in f32, operands may be f16: see Tuning
} Gemm;

void backend_gemm(Call *call, const Gemm *gemm);

// A per-element kernel from kernels/.
typedef struct Kernel Kernel;

enum { MAX_KERNEL_BUFFERS = 8 };

typedef struct {
    const Kernel *kernel;
    af_dtype type; // one of those that the kernel's file lists
    Shape range;   // the kernel runs once for each point
    // CPU threads split the range only at multiples of `grain` points, where it is not 0. They
    // weigh each point as `cost` simple operations, where that is not 0, to see if threads pay.
    dim_t grain, cost;
    const void *parameters;
    size_t parameter_bytes;
    int buffer_count;
    struct {
        Buffer *buffer; // may be null
        size_t offset;  // bytes
    } buffers[MAX_KERNEL_BUFFERS];
} Launch;

void backend_launch(Call *call, const Launch *launch);
