// Wrapping memory that someone else owns.
#include "api/c/wrap.h"

#include "backend/common/memory/sharing.h"
#include "backend/interface/backend.h"
#include "ops/core/layout.h"

// GPU kernels take a buffer's start to be aligned for their widest access.
enum { CUDA_ALIGNMENT = 16 };

static bool is_modest(dim_t count) { return count > -(1LL << 56) && count < 1LL << 56; }

// The positions of the lowest and highest elements, from `data`.
static void find_reach(Call *call, const Foreign *foreign, dim_t *low, dim_t *high) {
    bool fits = is_modest(foreign->offset);
    *low = *high = foreign->offset;
    for (int d = 0; d < AF_MAX_DIMS && fits; d++) {
        dim_t reach;
        fits = !__builtin_mul_overflow(foreign->dims.n[d] - 1, foreign->strides.n[d], &reach) &&
               is_modest(reach);
        if (fits) *(reach < 0 ? low : high) += reach;
    }
    CHECK(call, fits && is_modest(*high - *low), AF_ERR_SIZE,
          "the offset and strides reach too far");
}

static Layout wrap(Call *call, Foreign foreign) {
    // Producers give any stride to an extent of 1, and the operations expect the contiguous one.
    Shape strides = foreign.strides;
    if (shape_is_contiguous(foreign.dims, strides)) strides = shape_strides(foreign.dims);
    dim_t low, high, size = type_size(foreign.type);
    find_reach(call, &foreign, &low, &high);
    if (!arg_pointer(call, foreign.data, "data")) return (Layout){0};
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        if (foreign.dims.n[d] > 1) continue;
        strides.n[d] = d ? strides.n[d - 1] * foreign.dims.n[d - 1] : 1;
    }

    dim_t start = 0;
    if (backend_id == AF_BACKEND_OPENCL) {
        CHECK(call, low >= 0, AF_ERR_ARG, "the array begins %lld elements before its cl_mem", -low);
    } else {
        bool on_host = backend_id == AF_BACKEND_CPU;
        uintptr_t lowest = (uintptr_t)foreign.data + (uintptr_t)(low * size);
        CHECK(call, lowest % (on_host ? type_size(type_real(foreign.type)) : size) == 0, AF_ERR_ARG,
              "data (%p) is not aligned for %s", foreign.data, type_name(foreign.type));
        start = on_host ? low : low - (dim_t)(lowest % CUDA_ALIGNMENT) / size;
    }
    void *memory = (void *)((uintptr_t)foreign.data + (uintptr_t)(start * size));
    Buffer *buffer =
        sharing_wrap(call, memory, (size_t)((high + 1 - start) * size), foreign.is_read_only);
    return (Layout){buffer, foreign.offset - start, strides};
}

af_err call_return_wrapped(Call *call, af_array *out, Foreign foreign) {
    if (!arg_pointer(call, out, "out")) return call_end(call);
    if (!shape_elements(foreign.dims)) {
        af_err error = call_return(call, out, array_allocate(call, foreign.type, foreign.dims));
        if (!error && foreign.release) foreign.release(foreign.context);
        return error;
    }
    Layout layout = wrap(call, foreign);
    Array *array = array_over(call, foreign.type, foreign.dims, layout);
    if (!call->error) array->is_view = false;
    // Not call_return, which would copy it.
    af_array handle = handle_create(call, &array_handles, array);
    if (handle) {
        sharing_notify(layout.buffer, foreign.release, foreign.context);
        *out = handle;
    }
    return call_end(call);
}

// All that lies between the lowest element and the highest goes to the device.
static Array *copy_from_host(Call *call, Foreign foreign) {
    dim_t low, high, size = type_size(foreign.type);
    find_reach(call, &foreign, &low, &high);
    if (!arg_pointer(call, foreign.data, "data")) return array_failed();
    const char *lowest = (const char *)foreign.data + low * size;
    Array *span = upload(call, foreign.type, shape_column(high - low + 1), lowest);
    bool is_plain = shape_is_contiguous(foreign.dims, foreign.strides);
    Array *a = view(call, span, foreign.dims, foreign.offset - low,
                    is_plain ? shape_strides(foreign.dims) : foreign.strides);
    if (!call->error) a->is_view = false;
    return contiguous(call, a);
}

static bool is_aligned(const Foreign *foreign) {
    return (uintptr_t)foreign->data % (size_t)type_size(type_real(foreign->type)) == 0;
}

af_err call_return_copied(Call *call, af_array *out, Foreign foreign, bool on_host) {
    if (!shape_elements(foreign.dims)) return call_return_wrapped(call, out, foreign);
    Array *a = on_host && (backend_id != AF_BACKEND_CPU || !is_aligned(&foreign))
                   ? copy_from_host(call, foreign)
                   : copy(call, array_over(call, foreign.type, foreign.dims, wrap(call, foreign)));
    // The wrapping ends with the call, and waits for the copy.
    af_err error = call_return(call, out, a);
    if (!error && foreign.release) foreign.release(foreign.context);
    return error;
}

af_err afx_wrap_array(af_array *out, void *data, dim_t offset, unsigned int ndims,
                      const dim_t *dims, const dim_t *strides, af_dtype type,
                      afx_release_fn release, void *context) {
    Call call = call_begin(__func__);
    Shape shape = arg_shape(&call, ndims, dims, "dims"), steps = shape_strides(shape);
    for (unsigned d = 0; d < ndims && strides && !call.error; d++) steps.n[d] = strides[d];
    type = arg_type(&call, type, "type");
    return call_return_wrapped(&call, out,
                               (Foreign){data, type, shape, steps, offset, release, context});
}
