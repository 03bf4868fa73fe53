// A program that runs each shared kernel at a small, awkward size and checks the results. It is for
// Oclgrind and compute-sanitizer, which are too slow for the suite.
#pragma once

#include <arrayfire.h>

enum { MOST = 40000 };

// Small whole numbers with repeats, whose sums are exact in any order.
extern float values[MOST];

// The first of `values`.
af_array input(dim_t x, dim_t y, dim_t z);

// Ends the program unless it holds.
void expect(bool holds, const char *what, int line);
#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) expect((call) == AF_SUCCESS, #call, __LINE__)

#define MADE(function, ...)                                                                        \
    ({                                                                                             \
        af_array made_;                                                                            \
        OK(function(&made_, __VA_ARGS__));                                                         \
        made_;                                                                                     \
    })

void run_cooperative_kernels(void);
void run_element_kernels(void);

// Every family, or only the one of that name.
void run_overrides(bool large, const char *only);
