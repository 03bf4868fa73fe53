// A LapackJob whose operands are in a device's memory.
#include <stdint.h>

#include "backend/host/lapack.h"
#include "backend/interface/backend.h"

// Some of OpenBLAS's kernels add in an order that depends on the alignment.
static void *allocate(Call *call, size_t bytes) {
    char *memory = call_scratch(call, bytes + 64);
    return memory ? memory + -(uintptr_t)memory % 64 : NULL;
}

// Host memory for an operand, with its elements if they are `read`.
static char *fetch(Call *call, const Array *operand, bool read) {
    if (!operand) return NULL;
    size_t spare_column = (size_t)operand->dims.n[0] * (size_t)type_size(operand->type);
    char *host = allocate(call, array_bytes(operand) + spare_column);
    if (host && read) {
        backend_read(call, host, operand->layout.buffer->memory, matrix_offset(operand, 0),
                     array_bytes(operand));
    }
    return host;
}

static void put_back(Call *call, const Array *operand, const char *host) {
    if (!operand || call->error) return;
    backend_write(call, operand->layout.buffer->memory, matrix_offset(operand, 0), host,
                  array_bytes(operand));
}

int staged_lapack(Call *call, const LapackJob *job) {
    Routine routine = job->routine;
    bool reads_vector = routine == ROUTINE_FORM_Q || routine == ROUTINE_APPLY_Q;
    char *a = fetch(call, job->a, true), *vector = fetch(call, job->vector, reads_vector);
    char *b = fetch(call, job->b, routine == ROUTINE_APPLY_Q), *c = fetch(call, job->c, false);
    int first = host_lapack(call, job, (HostMatrices){a, vector, b, c}, NULL, allocate);
    if (!reads_vector) put_back(call, job->vector, vector);
    put_back(call, job->b, b);
    put_back(call, job->c, c);
    if (routine != ROUTINE_APPLY_Q && routine != ROUTINE_SVD && routine != ROUTINE_EIG)
        put_back(call, job->a, a);
    return first;
}
