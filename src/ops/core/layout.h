// Views, copies and changes of shape, and moving arrays to and from the host.
#pragma once

#include "backend/common/expression/expression.h"

// Elements of a stored array's buffer, `offset` elements on from its first, by any strides.
Array *view(Call *call, Array *stored, Shape dims, dim_t offset, Shape strides);

// A view of `count` positions along `dim`, from `begin` and `step` apart. Evaluates `a`.
Array *slice(Call *call, Array *a, int dim, dim_t begin, dim_t count, dim_t step);

// A view whose dimension d is dimension order[d] of `a`. Evaluates `a`.
Array *permute(Call *call, Array *a, const int order[AF_MAX_DIMS]);

// The same elements with a stride of 1 along dimension 0: a view, a transposed copy, or pending.
Array *reorder(Call *call, Array *a, const int order[AF_MAX_DIMS]);

// A contiguous array with a buffer of its own.
Array *copy(Call *call, Array *a);

bool is_contiguous(const Array *a);

// `a` itself once evaluated, if it is then contiguous; otherwise a copy.
Array *contiguous(Call *call, Array *a);

// The same, but content with a stride of 1 along dimension 0.
Array *with_unit_stride(Call *call, Array *a);

// The same elements in a shape of as many.
Array *reshape(Call *call, Array *a, Shape dims);
Array *flatten(Call *call, Array *a);

Array *transpose(Call *call, Array *a);
Array *tile(Call *call, Array *a, Shape repeats);

// Writes `source`, converted and broadcast, to a stored array or a view of one. Only for arrays
// that the caller has made, or knows that nothing else shares; `source` must not read them.
void write_into(Call *call, Array *destination, Array *source);

Array *upload(Call *call, af_dtype type, Shape dims, const void *host);
void download(Call *call, void *host, Array *a);

// A copy of the elements in host memory that lasts until the call ends; null on failure.
void *download_scratch(Call *call, Array *a);

// Zero on failure. The array must not be empty.
Scalar first_element(Call *call, Array *a);

static inline af_cdouble first_number(Call *call, Array *a) {
    return scalar_to_complex(a->type, first_element(call, a));
}

// An element of what download_scratch has given.
static inline af_cdouble scalar_at(af_dtype type, const void *host, dim_t position) {
    return scalar_to_complex(type,
                             scalar_load(type, (const char *)host + position * type_size(type)));
}
