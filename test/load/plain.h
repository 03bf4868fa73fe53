// What the plain test programs are written with.
#pragma once

#include <arrayfire.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define EXPECT(condition) ((condition) ? (void)0 : give_up(#condition, __LINE__))
#define OK(call) EXPECT((call) == AF_SUCCESS)

// Calls a function whose first argument receives an array, and gives that array.
#define CALL(function, ...)                                                                        \
    ({                                                                                             \
        af_array result_ = NULL;                                                                   \
        OK(function(&result_, __VA_ARGS__));                                                       \
        result_;                                                                                   \
    })

static inline void give_up(const char *what, int line) {
    char *message;
    af_get_last_error(&message, NULL);
    fprintf(stderr, "line %d: expected %s. %s\n", line, what, message ? message : "");
    _exit(1);
}

// Releases the array, and gives its sum.
static inline double consume(af_array array) {
    double real, imag;
    OK(af_sum_all(&real, &imag, array));
    OK(af_release_array(array));
    return real;
}

// Releases the variable's array in favour of another.
static inline void set(af_array *variable, af_array array) {
    OK(af_release_array(*variable));
    *variable = array;
}
