// Convolution of arrays of any types: what to sum in, and how to get back.
#include "ops/signal/convolve_types.h"

#include "ops/core/elementwise.h"
#include "ops/signal/strips.h"

static bool is_whole(af_dtype type) { return !type_is(type, KIND_FLOATING); }

// The signal's type, unless that would drop an imaginary part.
static af_dtype result_type(af_dtype signal, af_dtype filter) {
    return type_is(filter, KIND_COMPLEX) ? type_complex(signal) : signal;
}

// What the sums are held in. Integers get a type that holds them exactly, where there is one.
static af_dtype working_type(const Call *call, af_dtype signal, af_dtype filter,
                             af_conv_domain domain) {
    af_dtype type = result_type(signal, filter);
    if (!is_whole(type)) return type_computed(type);
    bool has_double = backend_device(call->device)->has_double;
    if (domain != AF_CONV_FREQ && is_whole(filter) && (type_size(type) == 8 || !has_double)) {
        return u64;
    }
    return has_double && (is_whole(filter) || type_size(type) >= 4) ? f64 : f32;
}

// Integers wrap. A spectrum gives whole numbers only nearly, so those are rounded.
static Array *narrowed(Call *call, Array *sums, af_dtype type, bool rounded) {
    if (is_whole(type) && !is_whole(sums->type)) {
        if (rounded) sums = unary(call, OP_ROUND, sums);
        if (type != u64) sums = cast(call, sums, s64);
    }
    return cast(call, sums, type);
}

typedef struct {
    Array *filter, *second_filter;
    int rank;
    ConvolvePart part;
    af_conv_domain domain;
} Request;

static Array *convolve_strip(Call *call, Array *signal, const void *context) {
    const Request *request = context;
    Array *filter = request->filter;
    af_conv_domain domain = request->domain;
    af_dtype type = result_type(signal->type, filter->type);
    af_dtype working = working_type(call, signal->type, filter->type, domain);
    // Whether fractions are cut off or rounded must not depend on the automatic choice.
    if (domain == AF_CONV_AUTO && is_whole(type) && (working == u64 || !is_whole(filter->type))) {
        domain = AF_CONV_SPATIAL;
    }
    int digits = is_whole(type) ? type_digits(signal->type) + type_digits(filter->type) : 0;
    Array *sums = convolve(call, cast(call, signal, working), cast(call, filter, working),
                           request->rank, request->part, domain, digits);
    return narrowed(call, sums, type, domain != AF_CONV_SPATIAL);
}

Array *convolve_any_types(Call *call, Array *signal, Array *filter, int rank, ConvolvePart part,
                          af_conv_domain domain) {
    if (!array_elements(signal) || !array_elements(filter)) return signal;
    return convolve_by_strips(call, signal, filter->dims, rank, part, convolve_strip,
                              &(Request){filter, NULL, rank, part, domain});
}

static Array *convolve_strip_separably(Call *call, Array *signal, const void *context) {
    const Request *request = context;
    Array *along_0 = request->filter, *along_1 = request->second_filter;
    af_dtype filter = type_common(along_0->type, along_1->type);
    af_dtype working = working_type(call, signal->type, filter, AF_CONV_SPATIAL);
    Array *sums =
        convolve_separable(call, cast(call, signal, working), cast(call, along_0, working),
                           cast(call, along_1, working), request->part);
    return narrowed(call, sums, result_type(signal->type, filter), false);
}

Array *convolve_separable_any_types(Call *call, Array *signal, Array *along_0, Array *along_1,
                                    ConvolvePart part) {
    if (call->error || !array_elements(signal)) return signal;
    Shape taps = shape_of(array_elements(along_0), array_elements(along_1), 1, 1);
    return convolve_by_strips(call, signal, taps, 2, part, convolve_strip_separably,
                              &(Request){along_0, along_1, .part = part});
}
