// Ending an entry point. Each of these publishes its outputs only if the call has succeeded, ends
// the call, and returns its error.
#pragma once

#include "api/c/arguments.h"
#include "api/c/writes.h"

// Gives the array a new handle in *out.
af_err call_return(Call *call, af_array *out, Array *result);

// The same for several: all get handles, or none does.
af_err call_return_all(Call *call, int count, af_array *const *outs, Array *const *results);

#define CALL_RETURN_TWO(call, out1, result1, out2, result2)                                        \
    call_return_all(call, 2, (af_array *const[]){out1, out2}, (Array *const[]){result1, result2})

// The result becomes the value of an existing handle. Retained handles keep the old value.
af_err call_return_replacing(Call *call, af_array handle, Array *result);

// call_return where *out is null. Otherwise the result is written to that array, which must have
// its shape and type: retained handles see it, and so does the parent of a view.
af_err call_return_into(Call *call, af_array *out, Array *result);

// The array's first element. `imag` may be null unless the array is complex.
af_err call_return_number(Call *call, double *real, double *imag, Array *result);

// The same for a number on the host, that was worked out from an array of `type`.
af_err call_return_complex(Call *call, double *real, double *imag, af_dtype type, af_cdouble value);

// A copy of the text, for af_free_host. Frees the text.
af_err call_return_text(Call *call, char **out, Text *text);

// Writes the text to standard output. Frees the text.
af_err call_return_printed(Call *call, Text *text);

// Stores a value in *out. The value is computed only while the call is good.
#define CALL_RETURN_VALUE(call, out, value)                                                        \
    ((void)(arg_pointer(call, out, #out) && (*(out) = (value), true)), call_end(call))
