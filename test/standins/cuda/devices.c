// Two devices, shaped like an H100 and an A100 but with little memory, and their contexts.
#include <limits.h>
#include <stdio.h>

#include "cuda/driver.h"

Device devices[DEVICE_COUNT] = {{0, 90}, {1, 80}};
_Thread_local Device *current;

enum { DEEPEST = 16 };
static _Thread_local Device *pushed[DEEPEST];
static _Thread_local int depth;

#define ENTER_FOR(device)                                                                          \
    ENTER(NEEDS_INIT);                                                                             \
    DEMAND((device) >= 0 && (device) < DEVICE_COUNT, INVALID_DEVICE)

size_t device_capacity(void) { return (size_t)setting("STANDIN_MEMORY_MIB", 1024) << 20; }

int standin_current_device(void) { return current ? current->ordinal : -1; }

CUresult cuDeviceGetCount(int *count) {
    ENTER(NEEDS_INIT);
    *count = DEVICE_COUNT;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    ENTER_FOR(ordinal);
    if (!ordinal) devices->architecture = (int)setting("STANDIN_ARCHITECTURE", 90);
    *device = ordinal;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
    ENTER_FOR(device);
    snprintf(name, (size_t)length, "Emulated GPU %d", device);
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
    ENTER_FOR(device);
    *bytes = device_capacity();
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    ENTER_FOR(device);
#define CASE(name, answer)                                                                         \
    case CU_DEVICE_ATTRIBUTE_##name: *value = (answer); return CUDA_SUCCESS
    switch (attribute) {
        CASE(COMPUTE_CAPABILITY_MAJOR, devices[device].architecture / 10);
        CASE(COMPUTE_CAPABILITY_MINOR, devices[device].architecture % 10);
        CASE(MULTIPROCESSOR_COUNT, multiprocessors(device));
        CASE(MAX_THREADS_PER_BLOCK, MOST_THREADS);
        CASE(MAX_THREADS_PER_MULTIPROCESSOR, 2048);
        CASE(MAX_SHARED_MEMORY_PER_BLOCK, 48 << 10);
        CASE(MAX_GRID_DIM_X, INT_MAX);
        CASE(WARP_SIZE, 32);
        CASE(CLOCK_RATE, 1980000);
        CASE(UNIFIED_ADDRESSING, 1);
        CASE(INTEGRATED, 0);
        CASE(ECC_ENABLED, 1);
        CASE(COMPUTE_MODE, CU_COMPUTEMODE_DEFAULT);
        CASE(PCI_BUS_ID, 1 + device);
    default: return CUDA_ERROR_INVALID_VALUE;
    }
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    ENTER_FOR(device);
    devices[device].retains++;
    *context = &devices[device];
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    ENTER_FOR(device);
    DEMAND(devices[device].retains, INVALID_CONTEXT);
    devices[device].retains--;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
    ENTER(NEEDS_INIT);
    current = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
    ENTER(NEEDS_INIT);
    *context = current;
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
    ENTER(NEEDS_INIT);
    DEMAND(context && depth < DEEPEST, INVALID_VALUE);
    pushed[depth++] = current;
    current = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context) {
    ENTER(NEEDS_INIT);
    DEMAND(current, INVALID_CONTEXT);
    if (context) *context = current;
    current = depth ? pushed[--depth] : NULL;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device) {
    ENTER(NEEDS_CONTEXT);
    *device = current->ordinal;
    return CUDA_SUCCESS;
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
    ENTER(NEEDS_CONTEXT);
    DEMAND(peer && peer != current && peer->retains, INVALID_CONTEXT);
    DEMAND(!flags, INVALID_VALUE);
    DEMAND(!current->reaches_peer, PEER_ACCESS_ALREADY_ENABLED);
    current->reaches_peer = true;
    return CUDA_SUCCESS;
}
