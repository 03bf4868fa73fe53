// Changing an array's shape, or the order of its dimensions.
#include "api/c/results.h"
#include "api/c/superseded.h"
#include "ops/core/elementwise.h"
#include "ops/core/layout.h"

af_err af_flat(af_array *out, af_array in) {
    Call call = call_begin(__func__);
    return call_return(&call, out, flatten(&call, arg_array(&call, in, "in")));
}

af_err af_moddims(af_array *out, af_array in, unsigned int ndims, const dim_t *dims) {
    Call call = call_begin(__func__);
    Array *a = arg_reshaped(&call, in, "in");
    Shape shape = ndims ? arg_shape(&call, ndims, dims, "dims") : a->dims;
    CHECK(&call, shape_elements(shape) == array_elements(a), AF_ERR_SIZE,
          "in is %s, with %lld elements, but dims is %s, with %lld", shape_phrase(a->dims).text,
          array_elements(a), shape_phrase(shape).text, shape_elements(shape));
    return call_return(&call, out,
                       (a->is_superseded ? reshape_superseded : reshape)(&call, a, shape));
}

af_err af_tile(af_array *out, af_array in, unsigned int x, unsigned int y, unsigned int z,
               unsigned int w) {
    Call call = call_begin(__func__);
    return call_return(&call, out, tile(&call, arg_array(&call, in, "in"), shape_of(x, y, z, w)));
}

af_err af_reorder(af_array *out, af_array in, unsigned int x, unsigned int y, unsigned int z,
                  unsigned int w) {
    Call call = call_begin(__func__);
    Array *a = arg_array(&call, in, "in");
    if (!REQUIRE(&call, (x | y | z | w) < AF_MAX_DIMS && (1 << x | 1 << y | 1 << z | 1 << w) == 15,
                 AF_ERR_SIZE, "the order is %u, %u, %u, %u; it must name each of 0 to 3 once", x, y,
                 z, w)) {
        return call_end(&call);
    }
    const int order[] = {(int)x, (int)y, (int)z, (int)w};
    return call_return(&call, out, reorder(&call, a, order));
}

static Array *transposed(Call *call, af_array in, bool conjugated) {
    Array *a = transpose(call, arg_array(call, in, "in"));
    return conjugated ? conjugate(call, a) : a;
}

af_err af_transpose(af_array *out, af_array in, bool conjugate) {
    Call call = call_begin(__func__);
    return call_return(&call, out, transposed(&call, in, conjugate));
}

af_err af_transpose_inplace(af_array in, bool conjugate) {
    Call call = call_begin(__func__);
    return call_return_replacing(&call, in, transposed(&call, in, conjugate));
}
