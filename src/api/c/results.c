// Ending an entry point.
#include "api/c/results.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/host_memory.h"
#include "ops/core/layout.h"

enum { MAX_RESULTS = 4 };

// A result must not share memory that the user can write to.
static Array *detached(Call *call, Array *result) {
    return array_is_exposed(result) ? copy(call, result) : result;
}

af_err call_return(Call *call, af_array *out, Array *result) {
    arg_pointer(call, out, "the output pointer");
    af_array handle = handle_create(call, &array_handles, detached(call, result));
    if (handle) *out = handle;
    return call_end(call);
}

af_err call_return_all(Call *call, int count, af_array *const *outs, Array *const *results) {
    af_array handles[MAX_RESULTS];
    for (int i = 0; i < count; i++) {
        CHECK(call, outs[i], AF_ERR_ARG, "output pointer %d of %d is null", i + 1, count);
        handles[i] = handle_create(call, &array_handles, detached(call, results[i]));
    }
    for (int i = 0; i < count; i++) {
        if (call->error) handle_destroy(call, &array_handles, handles[i], "an output");
        else *outs[i] = handles[i];
    }
    return call_end(call);
}

af_err call_return_replacing(Call *call, af_array handle, Array *result) {
    Array *old = arg_array(call, handle, "the array");
    if (old == result) return call_end(call);
    // The user's pointer to a locked array must go on showing its value.
    if (array_is_exposed(old) && old->type == result->type &&
        shape_equal(old->dims, result->dims)) {
        write_into(call, old, evaluate(call, detached(call, result)));
    } else if (result = detached(call, result), !call->error) {
        handle_rebind(&array_handles, handle, result, false);
    }
    return call_end(call);
}

af_err call_return_into(Call *call, af_array *out, Array *result) {
    if (!out || !*out) return call_return(call, out, result);
    Array *target = arg_array(call, *out, "the output array");
    bool same_type = target->type == result->type;
    CHECK(call, same_type && shape_equal(target->dims, result->dims),
          same_type ? AF_ERR_SIZE : AF_ERR_TYPE, "the output array is %s, but the result is %s",
          array_phrase(target).text, array_phrase(result).text);
    result = evaluate(call, result);
    if (call->error || target == result) return call_end(call);
    if (target->is_window || array_is_exposed(target)) {
        if (result->layout.buffer == target->layout.buffer) result = copy(call, result);
        evaluate_readers(call, target->layout.buffer);
        write_into(call, target, result);
    } else if (result = detached(call, result), !call->error) {
        handle_rebind(&array_handles, *out, result, true);
    }
    return call_end(call);
}

af_err call_return_number(Call *call, double *real, double *imag, Array *result) {
    arg_pointer(call, real, "real");
    if (type_is(result->type, KIND_COMPLEX)) arg_pointer(call, imag, "imag");
    af_cdouble value = scalar_to_complex(result->type, first_element(call, result));
    if (!call->error) {
        *real = value.real;
        if (imag) *imag = value.imag;
    }
    return call_end(call);
}

af_err call_return_text(Call *call, char **out, Text *text) {
    if (arg_pointer(call, out, "the output pointer")) {
        char *string = call_allocated(call, text->failed ? NULL : host_memory_string(text->data));
        if (string) *out = string;
    }
    free(text->data);
    return call_end(call);
}

af_err call_return_printed(Call *call, Text *text) {
    if (!call->error && call_allocated(call, text->failed ? NULL : text->data)) {
        fputs(text->data, stdout);
        fflush(stdout);
    }
    free(text->data);
    return call_end(call);
}
