// An array: a value that is either stored in a buffer or pending, as an operation on other arrays.
//
// A value never changes while anything else can see it. Evaluation turns a pending array into a
// stored one in place, for all who hold it. Every function here returns a reference that the call
// owns; after a failure that is an empty array, never null.
#pragma once

#include "backend/common/expression/program.h"
#include "backend/common/runtime/call.h"
#include "base/type.h"

// Leads from an array's coordinates to those of another. Along its dimension d, of extent n, the
// other is read at (x + starts[d]) % n, counted from the end if reversed[d], where x is the
// coordinate along sources[d].
typedef struct {
    Shape starts;
    uint8_t sources[AF_MAX_DIMS];
    bool reversed[AF_MAX_DIMS];
} IndexMap;

#define INDEX_MAP_IDENTITY ((IndexMap){.sources = {0, 1, 2, 3}})

typedef struct Array {
    af_dtype type;
    int device;
    Shape dims;
    atomic_int references;
    _Atomic(Operation) op; // OP_LOAD once stored
    Layout layout;         // when stored; an empty array has no buffer
    bool is_view;
    bool remaps; // while pending: it reads through an index map, such as a shift
    // For api/c/superseded.h. No operation meets a superseded array.
    bool is_superseded, is_restored;

    // Anything but dense makes this a sparse matrix: stored, without a buffer, and with its values,
    // row indices and column indices as `inputs`. Only ops/linalg/sparse.h can compute with one.
    af_storage storage;

    // While pending. Once the array is shared, these need the locks of expression/walk.h.
    bool computed; // it has been part of a program before
    bool claimed;  // a thread is computing it over its inputs: see overwrite.h
    bool deferred; // it is listed: see deferred.h
    struct Array *inputs[MAX_OPERANDS];
    union {
        Scalar value;  // OP_CONSTANT
        Shape factors; // OP_POSITION: what a step along each dimension adds
        IndexMap map;  // OP_REMAP
        struct {
            Shape domain; // the input's shape
            Reducer reducer;
            int dim;    // or EVERY_DIM
        } reduction;    // OP_REDUCE
        Temporary undo; // when superseded; released with the array
        // When sparse: itself and its transpose as CSR, once a product has had to make them.
        _Atomic(struct Array *) by_rows[2];
    };
    uint64_t visit; // the last walk to get here
    int note;       // and what it wrote down
    int edges;      // the same for surveys
    uint64_t survey;

    // Upper bounds on the graph below, fixed when the array is made.
    int depth, nodes;
    size_t input_bytes;
    size_t unchecked_bytes; // those of them not since found to have other holders
    bool reduces;           // it has a pending reduction
    uint64_t shards;        // by bit, those of the threads that made it and its pending operations
} Array;

static inline dim_t array_elements(const Array *array) { return shape_elements(array->dims); }

static inline size_t array_bytes(const Array *array) {
    return (size_t)array_elements(array) * (size_t)type_size(array->type);
}

static inline Operation array_operation(const Array *array) {
    return atomic_load_explicit(&array->op, memory_order_acquire);
}

static inline bool array_is_stored(const Array *array) { return array_operation(array) == OP_LOAD; }

static inline bool array_is_sparse(const Array *array) {
    return array->storage != AF_STORAGE_DENSE;
}

static inline int array_depth(const Array *array) {
    return array_is_stored(array) ? 0 : array->depth;
}

static inline bool array_is_exposed(const Array *array) {
    return array_is_stored(array) && array->layout.buffer &&
           atomic_load(&array->layout.buffer->exposed);
}

// Whether both are pending, and can be stored by one program.
bool array_shares_pass(const Array *a, const Array *b);

// "3x17 f32".
Phrase array_phrase(const Array *array);

// "CSR".
const char *storage_name(af_storage storage);

// What an operation returns once the call has failed.
Array *array_failed(void);

// A contiguous array with unspecified elements.
Array *array_allocate(Call *call, af_dtype type, Shape dims);

// A stored array that shares the layout's buffer.
Array *array_over(Call *call, af_dtype type, Shape dims, Layout layout);

// A sparse matrix of three stored, contiguous parts.
Array *array_sparse(Call *call, af_storage storage, Shape dims, Array *const parts[MAX_OPERANDS]);

// The makings of any array: checks the shape and type, and leaves the rest to the caller, who must
// look at call->error first. An empty array is stored, whatever `op` is.
Array *array_make(Call *call, af_dtype type, Shape dims, Operation op);

// References that outlast the call. The argument is an Array.
void array_retain(void *array);
void array_release(void *array);

// Adds a reference that the call owns.
Array *array_hold(Call *call, Array *array);

// call_unwind, except that the `count` arrays at `kept` stay held.
void array_unwind(Call *call, int mark, Array **kept, int count);
