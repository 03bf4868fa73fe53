// Launching the cooperative kernels that kernels/group.h gives the form of.
#pragma once

#include "backend/common/array/array.h"
#include "backend/gpu/driver.h"
#include "backend/gpu/kernels/group.h"
#include "backend/interface/overrides.h"

// Whether those kernels may run. Otherwise the plain ones do the work.
static inline bool can_cooperate(const Call *call) {
    return !overrides_are_off && driver_facts(call->device)->group_size == FULL_GROUP;
}

// The elements that a group takes of each of `lines` lines: whole tiles, and so many that the card
// is filled about once.
dim_t part_length(dim_t length, dim_t lines, dim_t tile);

typedef struct {
    const char *file; // in kernels/
    af_dtype type;
    int variant;
} GroupKernel;

typedef struct {
    Buffer *buffer; // may be null
    size_t offset;  // bytes
} Operand;

static inline Operand operand_at(Layout layout, af_dtype type) {
    return (Operand){layout.buffer, (size_t)layout.offset * (size_t)type_size(type)};
}

// The array is stored, or null.
static inline Operand operand_of(const Array *array) {
    return array ? operand_at(array->layout, array->type) : (Operand){0};
}

static inline Operand operand_in(const Launch *launch, int i) {
    return (Operand){launch->buffers[i].buffer, launch->buffers[i].offset};
}

// The Operands follow in the order of the kernel's OPERANDS. Does nothing once the call has failed.
#define LAUNCH_GROUPS(call, file, type, variant, groups, parameters, ...)                          \
    launch_groups(call, (GroupKernel){file, type, variant}, groups, &(parameters),                 \
                  sizeof(parameters), (Operand[]){__VA_ARGS__},                                    \
                  (int)(sizeof((Operand[]){__VA_ARGS__}) / sizeof(Operand)))

void launch_groups(Call *call, GroupKernel kernel, dim_t groups, const void *parameters,
                   size_t parameter_bytes, const Operand *operands, int count);

// A stored array of zeros, for atomics to add to.
Array *cleared(Call *call, af_dtype type, Shape dims);
