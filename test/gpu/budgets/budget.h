// Budgets: what one call at full size may ask of a GPU. Nothing runs, so arrays have no values.
//
//   BUDGET(sum_of_a_vector, af_sum(out, GIVEN(f32, 16 * M), 0), .launches = 2, .narrow = 1)
//
// The call may leave results in out[0] to out[3], which are then evaluated.
#pragma once

#include "support/support.h"

enum { K = 1 << 10, M = 1 << 20 };

// The most of each; standin.h defines the counts. What a row leaves out is 0, unless said here.
typedef struct {
    long launches, narrow, vendor, waits;
    long blocks;      // otherwise one for 128 elements of the largest array, so that few are empty
    long local;       // bytes; otherwise 64, which the reduction of a sine's argument takes
    long transferred; // bytes; otherwise 4,096
    double scratch;   // MiB at the peak besides arguments and results, to the nearest
    long long answer; // no limit, but what the host reads: see standin_answer
} Budget;

#define BUDGET(name, call, ...)                                                                    \
    Test(budgets, name) {                                                                          \
        const Budget budget = {__VA_ARGS__};                                                       \
        af_array out[4] = {NULL};                                                                  \
        budget_start(&budget);                                                                     \
        OK(call);                                                                                  \
        budget_check(&budget, out, LENGTH(out));                                                   \
    }

// A stored array, which is kept. Counting starts afresh after it.
#define GIVEN(type, ...) given(CALL(af_create_handle, 4, DIMS(__VA_ARGS__).n, type))
#define MATRIX_OF(type) GIVEN(type, 4 * K, 4 * K)

// The same for an argument that takes work to make, such as a sparse matrix.
af_array given(af_array array);

void budget_start(const Budget *budget);
void budget_check(const Budget *budget, const af_array *results, int count);
