// Calling a function that is known only by its signature, in a child process and a folder of its
// own.
#pragma once

#include "signature.h"

typedef union {
    void *pointer;
    long long whole;
    int narrow;
    double real;
    float single;
} Value;

Value whole_value(const Parameter *parameter, long long whole);
Value real_value(const Parameter *parameter, double real);

// Each of `values` points to a Value.
af_err call_function(const Signature *signature, void **values);

// By the name of the type. It makes no arrays, and ends those too.
void *make_handle(const char *type);
void end_handle(const char *type, void *handle);

// A cell for which a frame is drawn at once.
#define WHOLE_WINDOW ((af_cell){-1, -1, "title", AF_COLORMAP_HEAT})

// Zeros that the children of this process share with it.
void *shared_memory(size_t bytes);

// Makes a temporary folder the working directory, and the place for the frames of windows.
bool enter_folder(void);
void remove_folder(void);
