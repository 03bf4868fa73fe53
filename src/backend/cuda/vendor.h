// NVIDIA's maths libraries, which are loaded at first use because they are so large.
#pragma once

#include <library_types.h>

#include "backend/common/runtime/call.h"

// Of a floating-point type.
static inline cudaDataType vendor_type(af_dtype type) {
    return type == f16   ? CUDA_R_16F
           : type == f32 ? CUDA_R_32F
           : type == f64 ? CUDA_R_64F
           : type == c32 ? CUDA_C_32F
                         : CUDA_C_64F;
}

typedef struct {
    const char *name;
    void *pointer; // the address of a pointer to the function
} VendorFunction;

// For a struct of function pointers, and the list that fills the one named `table`. NVIDIA's
// headers rename some functions with macros, which these follow.
#define VENDOR_POINTER(function) __typeof__(&(function)) function
#define VENDOR_QUOTE(function) #function
#define VENDOR_FUNCTION(table, function)                                                           \
    { VENDOR_QUOTE(function), &(table).function }

// Fails the call for a library's error, which `status` names. A library reports a ruined context in
// its own vague words, so the driver is asked first.
void vendor_fail(Call *call, bool out_of_memory, const char *what, const char *status);

// Loads lib<name>.so.<version> and fills in the pointers. The caller does the locking.
bool vendor_load(Call *call, const char *name, int version, const VendorFunction *functions,
                 int count);

// vendor_load with the VENDOR_FUNCTIONs given, until it has succeeded once at this place.
#define VENDOR_LOAD(call, name, version, ...)                                                      \
    do {                                                                                           \
        static bool loaded_;                                                                       \
        static const VendorFunction functions_[] = {__VA_ARGS__};                                  \
        if (!loaded_)                                                                              \
            loaded_ = vendor_load(call, name, version, functions_, COUNT_OF(functions_));          \
    } while (0)
