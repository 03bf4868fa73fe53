// Importing and exporting DLPack tensors.
#include "api/c/wrap.h"

#ifdef HAVE_DLPACK
#include <dlpack/dlpack.h>
#include <stdlib.h>

#include "api/c/eviction.h"
#include "backend/common/memory/pointers.h"
#include "backend/common/memory/sharing.h"
#include "backend/common/runtime/session.h"
#include "backend/interface/backend.h"
#include "ops/core/layout.h"

enum { CODE_BOOLEAN = 6 }; // kDLBool, which headers before DLPack 0.8 lack

static DLDataType data_type_of(af_dtype type) {
    uint8_t code = type_is(type, KIND_BOOLEAN)    ? CODE_BOOLEAN
                   : type_is(type, KIND_SIGNED)   ? kDLInt
                   : type_is(type, KIND_UNSIGNED) ? kDLUInt
                   : type_is(type, KIND_FLOAT)    ? kDLFloat
                                                  : kDLComplex;
    return (DLDataType){code, (uint8_t)(8 * type_size(type)), 1};
}

static DLDeviceType own_device_type(void) {
    if (backend_id == AF_BACKEND_CPU) return kDLCPU;
    return backend_id == AF_BACKEND_CUDA ? kDLCUDA : kDLOpenCL;
}

// Importing

static af_dtype imported_type(Call *call, DLDataType given) {
    for (af_dtype type = 0; type_is_valid(type); type++) {
        DLDataType own = data_type_of(type);
        if (own.code == given.code && own.bits == given.bits && given.lanes == 1) return type;
    }
    call_fail(call, AF_ERR_TYPE, "no af_dtype is DLPack's type code %d with %d bits and %d lanes",
              given.code, given.bits, given.lanes);
    return f32;
}

// Moves the call to the tensor's device.
static void visit_device(Call *call, DLDevice device) {
    DLDeviceType type = device.device_type;
    if (type == kDLCUDAHost) type = kDLCPU;
    if (type == kDLCUDAManaged) type = kDLCUDA;
    CHECK(call, type == kDLCPU || type == kDLCUDA || type == kDLOpenCL, AF_ERR_NOT_SUPPORTED,
          "no backend has DLPack's device type %d", type);
    CHECK(call, type == own_device_type(), AF_ERR_ARR_BKND_MISMATCH,
          "the tensor is in %s memory, but the active backend is %s",
          type == kDLCPU ? "CPU" : (type == kDLCUDA ? "CUDA" : "OpenCL"), backend_title());
    if (type != kDLCPU && check_device(call, device.device_id, "the tensor's device")) {
        call->device = device.device_id;
    }
}

static void delete_imported(void *context) {
    DLManagedTensor *tensor = context;
    if (tensor->deleter) tensor->deleter(tensor);
}

af_err afx_from_dlpack(af_array *out, DLManagedTensor *tensor) {
    Call call = call_begin(__func__);
    if (!arg_pointer(&call, tensor, "tensor")) return call_end(&call);
    const DLTensor *given = &tensor->dl_tensor;
    visit_device(&call, given->device);
    af_dtype type = imported_type(&call, given->dtype);
    CHECK(&call, given->ndim >= 0 && given->ndim <= AF_MAX_DIMS, AF_ERR_SIZE,
          "the tensor has %d dimensions; an array has at most 4", given->ndim);
    CHECK(&call, given->shape || !given->ndim, AF_ERR_ARG, "the tensor's shape is null");
    uint64_t size = (uint64_t)type_size(type);
    bool is_address = backend_id != AF_BACKEND_OPENCL;
    CHECK(&call, is_address || given->byte_offset % size == 0, AF_ERR_ARG,
          "the tensor's byte_offset is not a whole number of %s elements", type_name(type));
    if (call.error) return call_end(&call);

    Foreign foreign = {given->data, type, .release = delete_imported, .context = tensor};
    if (!is_address) foreign.offset = (dim_t)(given->byte_offset / size);
    else if (given->data) foreign.data = (void *)((uintptr_t)given->data + given->byte_offset);
    Shape dims = shape_column(1);
    for (int d = 0; d < given->ndim; d++) dims.n[d] = given->shape[d];
    foreign.dims = arg_shape(&call, AF_MAX_DIMS, dims.n, "the tensor's shape");
    // A tensor without strides is row-major.
    for (int d = 0; d < given->ndim; d++) {
        foreign.strides.n[d] = given->strides ? given->strides[d] : shape_above(foreign.dims, d);
    }
    return call_return_wrapped(&call, out, foreign);
}

// Exporting

typedef struct {
    DLManagedTensor tensor; // its context is the buffer, or null if it is empty
    int64_t shape[AF_MAX_DIMS], strides[AF_MAX_DIMS];
} Export;

static void delete_exported(DLManagedTensor *tensor) {
    if (tensor->manager_ctx) sharing_end(tensor->manager_ctx);
    free(tensor);
}

static void describe(Export *export, const Array *array) {
    Buffer *buffer = array->layout.buffer;
    DLTensor described = {.device = {own_device_type(), array->device},
                          .ndim = 1,
                          .dtype = data_type_of(array->type),
                          .shape = export->shape,
                          .strides = export->strides};
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        export->shape[d] = array->dims.n[d];
        export->strides[d] = array->layout.strides.n[d];
        if (array->dims.n[d] != 1) described.ndim = d + 1;
    }
    // Many consumers ignore byte_offset, so it is used only where there is no address to move.
    size_t offset = (size_t)array->layout.offset * (size_t)type_size(array->type);
    if (buffer && backend_id == AF_BACKEND_OPENCL) described.byte_offset = offset;
    if (buffer) described.data = (char *)buffer->memory + (offset - described.byte_offset);
    export->tensor = (DLManagedTensor){described, buffer, delete_exported};
}

af_err afx_to_dlpack(DLManagedTensor **tensor, af_array in) {
    Call call = call_begin(__func__);
    arg_pointer(&call, tensor, "tensor");
    Array *array = evaluate(&call, arg_inspected(&call, in, "in"));
    bool parts =
        array_elements(array) && !array_is_exposed(array) && !claim_alone(&call, array, in);
    if (parts) array = copy(&call, array);
    if (!call.error && array->layout.buffer) {
        pointer_grant(&call, array->layout.buffer, GRANT_ADDRESS);
    }
    if (!call.error) backend_synchronize(&call, call.device);
    Export *export = call.error ? NULL : call_allocated(&call, malloc(sizeof *export));
    if (!export) return call_end(&call);
    if (parts || !array_is_exposed(array)) handle_rebind(&array_handles, in, array, false);
    describe(export, array);
    if (array->layout.buffer) sharing_begin(array->layout.buffer);
    *tensor = &export->tensor;
    return call_end(&call);
}

#else

static af_err refuse(const char *name) {
    Call call = call_begin(name);
    call_fail(&call, AF_ERR_NOT_CONFIGURED, "libaf was built without DLPack's header");
    return call_end(&call);
}

af_err afx_from_dlpack(af_array *out, struct DLManagedTensor *tensor) { return refuse(__func__); }

af_err afx_to_dlpack(struct DLManagedTensor **tensor, af_array in) { return refuse(__func__); }

#endif
