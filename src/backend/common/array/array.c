// Making and releasing arrays.
#include "backend/common/array/array.h"

#include <stdio.h>
#include <stdlib.h>

#include "backend/common/expression/deferred.h"
#include "backend/common/runtime/session.h"
#include "backend/interface/backend.h"
#include "base/shard.h"

static Array failed = {.type = f32, .dims = {{0, 1, 1, 1}}, .op = OP_LOAD};

Array *array_failed(void) { return &failed; }

bool array_shares_pass(const Array *a, const Array *b) {
    Operation first = array_operation(a), second = array_operation(b);
    if (first == OP_LOAD || second == OP_LOAD || a->device != b->device) return false;
    if (first != OP_REDUCE && second != OP_REDUCE) return shape_equal(a->dims, b->dims);
    return first == second && a->reduction.dim == b->reduction.dim &&
           shape_equal(a->reduction.domain, b->reduction.domain);
}

Phrase array_phrase(const Array *array) {
    Phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.88s %.3s", shape_phrase(array->dims).text,
             type_name(array->type));
    return phrase;
}

const char *storage_name(af_storage storage) {
    return storage == AF_STORAGE_CSR   ? "CSR"
           : storage == AF_STORAGE_CSC ? "CSC"
           : storage == AF_STORAGE_COO ? "COO"
                                       : "DENSE";
}

void array_retain(void *array) {
    atomic_fetch_add_explicit(&((Array *)array)->references, 1, memory_order_relaxed);
}

// The recursion is as deep as the graph, which expression.c keeps shallow.
void array_release(void *array) {
    Array *self = array;
    if (self == &failed) return;
    // The sole holder can skip the costlier decrement: no one else is left to add a reference.
    if (atomic_load_explicit(&self->references, memory_order_acquire) != 1 &&
        atomic_fetch_sub_explicit(&self->references, 1, memory_order_acq_rel) != 1) {
        return;
    }
    if (self->layout.buffer) buffer_release(self->layout.buffer);
    for (int i = 0; i < MAX_OPERANDS && self->inputs[i]; i++) array_release(self->inputs[i]);
    if (UNLIKELY(self->is_superseded)) self->undo.release(self->undo.object);
    for (int i = 0; i < COUNT_OF(self->by_rows) && array_is_sparse(self); i++) {
        if (self->by_rows[i]) array_release(self->by_rows[i]);
    }
    free(self);
}

Array *array_hold(Call *call, Array *array) {
    if (call->error) return &failed;
    array_retain(array);
    return call_own(call, array, array_release) ? array : &failed;
}

void array_unwind(Call *call, int mark, Array **kept, int count) {
    for (int i = 0; i < count; i++) array_retain(kept[i]);
    call_unwind(call, mark);
    for (int i = 0; i < count; i++) {
        if (!call_own(call, kept[i], array_release)) kept[i] = &failed;
    }
}

Array *array_make(Call *call, af_dtype type, Shape dims, Operation op) {
    CHECK(call, shape_fits(dims), AF_ERR_SIZE,
          "an array of %s is too large or has a negative extent", shape_phrase(dims).text);
    CHECK(call, !type_is_double(type) || backend_device(call->device)->has_double, AF_ERR_NO_DBL,
          "%s device %d has no double precision, which %s needs", backend_title(), call->device,
          type_name(type));
    Array *array = call->error ? NULL : call_allocated(call, malloc(sizeof *array));
    if (!array) return &failed;
    array->type = type;
    array->device = call->device;
    array->dims = dims;
    atomic_init(&array->references, 1);
    atomic_init(&array->op, shape_elements(dims) ? op : OP_LOAD);
    array->layout = (Layout){NULL, 0, shape_strides(dims)};
    array->is_view = array->remaps = array->computed = false;
    array->is_superseded = array->is_restored = false;
    array->storage = AF_STORAGE_DENSE;
    for (int i = 0; i < MAX_OPERANDS; i++) array->inputs[i] = NULL;
    array->claimed = array->deferred = array->reduces = false;
    array->visit = array->survey = 0;
    array->depth = 0;
    array->nodes = 1;
    array->input_bytes = array->unchecked_bytes = 0;
    array->shards = op == OP_LOAD ? 0 : shard_bit(shard_mine());
    return call_own(call, array, array_release) ? array : &failed;
}

Array *array_allocate(Call *call, af_dtype type, Shape dims) {
    Array *array = array_make(call, type, dims, OP_LOAD);
    size_t count = (size_t)array_elements(array);
    deferred_before_allocating(call, array_bytes(array), NULL, 0);
    if (count)
        array->layout.buffer = buffer_allocate_elements(call, count, (size_t)type_size(type));
    return call->error ? &failed : array;
}

Array *array_over(Call *call, af_dtype type, Shape dims, Layout layout) {
    Array *array = array_make(call, type, dims, OP_LOAD);
    if (array_elements(array)) {
        array->layout = layout;
        array->is_view = true;
        buffer_retain(layout.buffer);
    }
    return array;
}

Array *array_sparse(Call *call, af_storage storage, Shape dims, Array *const parts[MAX_OPERANDS]) {
    Array *array = array_make(call, parts[0]->type, dims, OP_LOAD);
    if (call->error) return &failed;
    array->storage = storage;
    for (int i = 0; i < COUNT_OF(array->by_rows); i++) atomic_init(&array->by_rows[i], NULL);
    for (int i = 0; i < MAX_OPERANDS; i++) array_retain(array->inputs[i] = parts[i]);
    return array;
}
