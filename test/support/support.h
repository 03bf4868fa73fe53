// What the tests are written with. They see libaf only through its public API.
#pragma once

#include <arrayfire.h>
#include <complex.h>
#include <criterion/criterion.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifndef CMPLXL // glibc defines it only for GCC
#define CMPLXL(real, imag) __builtin_complex((long double)(real), (long double)(imag))
#endif

// Declares a suite whose tests release what they kept, and then fail if any buffer is still live.
#define SUITE(name) TestSuite(name, .fini = finish_test)
void finish_test(void);

#define LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

// Calls

// The last error's message, until the test ends.
const char *last_message(void);

#define OK(call)                                                                                   \
    do {                                                                                           \
        af_err error_ = (call);                                                                    \
        if (error_) cr_assert_fail("%s gave %d: %s", #call, error_, last_message());               \
    } while (0)

// Expects the error, and a message that contains `words`.
#define FAILS(code, call, words) expect_failure(call, code, words, #call)
void expect_failure(af_err error, af_err expected, const char *words, const char *call);

// Calls a function whose first argument receives an array, and gives that array, kept.
#define CALL(function, ...)                                                                        \
    ({                                                                                             \
        af_array result_ = NULL;                                                                   \
        OK(function(&result_, __VA_ARGS__));                                                       \
        keep(result_);                                                                             \
    })

// A kept array is released when the test ends, or earlier by `drop`.
af_array keep(af_array array);
void drop(af_array array);

// Zeroed memory until the test ends.
void *scratch(size_t bytes);

af_backend active_backend(void);

// True on the CPU, or with AF_TEST_FULL_SIZE set, as on a real GPU. Elsewhere tests leave out what
// would take long to emulate or to compile.
bool at_full_size(void);

size_t live_bytes(void);
size_t live_buffers(void);

// Types and shapes

// Holds any element exactly, 64-bit integers included.
typedef long double complex Number;

#define NUMBERS(...) ((const Number[]){__VA_ARGS__})

enum { TYPE_COUNT = 14 };
#define EACH_TYPE(type) for (af_dtype type = 0; (int)type < TYPE_COUNT; type++)

// Every type on the CPU, or with AF_TEST_ALL_TYPES set. Elsewhere, since each kernel takes a second
// to compile, only the types listed.
#define EACH_TESTED_TYPE(type, ...)                                                                \
    EACH_TYPE (type)                                                                               \
        if (is_tested(type, (const int[]){__VA_ARGS__, -1}))
bool is_tested(af_dtype type, const int *listed);

const char *name_of(af_dtype type);
size_t size_of(af_dtype type);
bool is_complex_type(af_dtype type);
bool is_floating_type(af_dtype type); // real or complex
bool is_signed_type(af_dtype type);   // an integer type with a sign

// The distance from 1 to the next number of the type; 0 for integers.
double epsilon_of(af_dtype type);

// What the type holds of a value: rounded if floating-point, else truncated and wrapped.
Number rounded(af_dtype type, Number value);

typedef struct {
    dim_t n[4];
} Dims;

// One to four extents.
#define DIMS(...) FOUR_DIMS(__VA_ARGS__, 1, 1, 1, 0)
#define FOUR_DIMS(a, b, c, d, ...) ((Dims){{a, b, c, d}})

static inline dim_t count_of(Dims dims) { return dims.n[0] * dims.n[1] * dims.n[2] * dims.n[3]; }

// The coordinates of a linear position, and back. Along an extent of 1, any coordinate means 0.
Dims coordinates_of(Dims dims, dim_t position);
dim_t position_of(Dims dims, Dims at);

// Arrays

af_dtype type_of(af_array array);
Dims dims_of(af_array array);

// Kept arrays.
af_array make(af_dtype type, Dims dims, const Number *values);
af_array filled(af_dtype type, Dims dims, double value);

#define VECTOR(type, ...) make(type, DIMS(LENGTH(NUMBERS(__VA_ARGS__))), NUMBERS(__VA_ARGS__))

// Values of the type from `low` to `high`, in both parts if complex. The same in every run.
Number *random_numbers(af_dtype type, dim_t count, double low, double high);
af_array random_array(af_dtype type, Dims dims, double low, double high);

// The elements, in scratch memory.
Number *values_of(af_array array);

// Expects the type, the shape and the values. Each may be off by `tolerance` times its magnitude,
// or times 1 if that is more. NaN matches NaN.
#define EXPECT_ARRAY(array, type, dims, values, tolerance)                                         \
    expect_array(array, type, dims, values, tolerance, #array, __LINE__)
#define EXPECT_VECTOR(array, type, ...)                                                            \
    EXPECT_ARRAY(array, type, DIMS(LENGTH(NUMBERS(__VA_ARGS__))), NUMBERS(__VA_ARGS__), 0)
void expect_array(af_array array, af_dtype type, Dims dims, const Number *values, double tolerance,
                  const char *what, int line);
