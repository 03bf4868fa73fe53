// One call of any function, with the arguments that rules.h describes.
#pragma once

#include <stdint.h>

#include "misuse/harness.h"

typedef struct {
    dim_t rows, columns;
    af_dtype type;
    int dim;      // along which to work
    dim_t window; // the side of a filter, where the array is at least as large
    // How many there are of each matrix that grows with the workload, along dimensions 2 and 3.
    // 0 is as 1.
    dim_t batch[2];
} Workload;

// "520x520 f32 along 0 by 5".
const char *workload_name(Workload workload);

enum { ROOM = 256 };

typedef struct {
    Value value;
    af_array array; // that is given
    void *host;     // memory that is given
    size_t bytes;   // of either
    _Alignas(16) char room[ROOM];
} Argument;

typedef struct {
    const Signature *function;
    Workload workload;
    bool pending; // the arrays are given unevaluated
    bool blank;   // they have no values, for a device that skips its work
    bool called;
    Argument arguments[MAX_PARAMETERS];
} Job;

// Makes the arguments, and the files that they name in the working directory.
void job_prepare(Job *job);

// Calls the function and evaluates what it gives. After a failure, it goes on from there.
af_err job_run(Job *job);

// Releases the arrays that came out, so that the next job_run calls the function again.
void job_rewind(Job *job);

// A hash of the results: outputs, arguments, the files written and what was printed to `printed`.
uint64_t job_digest(Job *job);

// Of the arrays and memory that go in, and the arrays that come out.
size_t job_bytes(const Job *job);

// The most in any one of those arrays.
dim_t job_elements(const Job *job);

// Releases the arrays. All else lasts as long as the process.
void job_end(Job *job);

// Until the next call.
const char *last_message(void);
