// Ending an entry point.
#include "api/c/results.h"

#include <stdio.h>
#include <stdlib.h>

#include "api/c/eviction.h"
#include "backend/common/diagnostics/profile.h"
#include "backend/common/expression/deferred.h"
#include "backend/common/runtime/observe.h"
#include "base/host_memory.h"
#include "base/output.h"
#include "ops/core/index.h"
#include "ops/core/layout.h"

enum { MAX_RESULTS = 4 };

// A result must not share memory that the user can write to.
static Array *detached(Call *call, Array *result) {
    return array_is_exposed(result) ? copy(call, result) : result;
}

static inline af_array publish(Call *call, Array *result) {
    result = detached(call, result);
    af_array handle = handle_create(call, &array_handles, result);
    if (UNLIKELY(needs_watching(result))) handle_watch(&array_handles, handle);
    return handle;
}

af_err call_return(Call *call, af_array *out, Array *result) {
    arg_pointer(call, out, "the output pointer");
    af_array handle = publish(call, result);
    if (handle) *out = handle;
    return call_end(call);
}

af_err call_return_all(Call *call, int count, af_array *const *outs, Array *const *results) {
    af_array handles[MAX_RESULTS];
    for (int i = 0; i < count; i++) {
        CHECK(call, outs[i], AF_ERR_ARG, "output pointer %d of %d is null", i + 1, count);
        handles[i] = publish(call, results[i]);
    }
    for (int i = 0; i < count; i++) {
        if (call->error) handle_destroy(call, &array_handles, handles[i], "an output");
        else *outs[i] = handles[i];
    }
    return call_end(call);
}

// Ends the call by giving the handle the result.
static af_err return_rebound(Call *call, af_array handle, Array *result, bool with_twins) {
    result = detached(call, result);
    if (call->error) return call_end(call);
    profile_array(result, true);
    handle_rebind(&array_handles, handle, result, with_twins);
    if (needs_watching(result)) handle_watch(&array_handles, handle);
    return call_end(call);
}

// Ends the call by writing the result to the memory of `target`, which is the handle's array.
static af_err return_written(Call *call, af_array handle, const Array *target, Array *result,
                             Relation seen_by) {
    if (result->device != target->device) result = moved(call, result, target->device);
    result = apart_from(call, evaluate(call, result), target);
    if (call->error) return call_end(call);
    // The call starts afresh, since whatever it holds would look like a stranger to the memory.
    array_retain(result);
    call_start_afresh(call);
    call_own(call, result, array_release);
    Array *array = arg_inspected(call, handle, "the output array");
    if (!array_is_exposed(array)) array = evict_strangers(call, array, handle, seen_by);
    Picks all = picks_all(array->dims);
    scatter_anywhere(call, array, &all, false, result);
    if (!call->error && seen_by == RELATION_TWINS)
        handle_replace(&array_handles, handle, array, array);
    return call_end(call);
}

af_err call_return_replacing(Call *call, af_array handle, Array *result) {
    Array *old = arg_target(call, handle, "the array");
    if (old == result) return call_end(call);
    bool stays = old->type == result->type && shape_equal(old->dims, result->dims) &&
                 is_anchored(old, handle) &&
                 (array_is_exposed(old) || handle_twin_count(&array_handles, handle) == 1);
    return stays ? return_written(call, handle, old, result, RELATION_TWINS)
                 : return_rebound(call, handle, result, false);
}

af_err call_return_into(Call *call, af_array *out, Array *result) {
    if (!out || !*out) return call_return(call, out, result);
    Array *target = arg_target(call, *out, "the output array");
    bool same_type = target->type == result->type;
    CHECK(call, same_type && shape_equal(target->dims, result->dims),
          same_type ? AF_ERR_SIZE : AF_ERR_TYPE, "the output array is %s, but the result is %s",
          array_phrase(target).text, array_phrase(result).text);
    result = evaluate(call, result);
    if (call->error || target == result) return call_end(call);
    if (array_elements(target) && handle_has_mark(&array_handles, *out, MARK_VIEW))
        return return_written(call, *out, target, result, RELATION_FAMILY);
    return is_anchored(target, *out) ? return_written(call, *out, target, result, RELATION_TWINS)
                                     : return_rebound(call, *out, result, true);
}

af_err call_return_number(Call *call, double *real, double *imag, Array *result) {
    return call_return_complex(call, real, imag, result->type, first_number(call, result));
}

af_err call_return_complex(Call *call, double *real, double *imag, af_dtype type,
                           af_cdouble value) {
    arg_pointer(call, real, "real");
    if (type_is(type, KIND_COMPLEX)) arg_pointer(call, imag, "imag");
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
    if (!call->error && call_allocated(call, text->failed ? NULL : text->data))
        put_fully(stdout, text->data);
    free(text->data);
    return call_end(call);
}
