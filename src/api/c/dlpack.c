// Importing and exporting DLPack tensors.
#include "api/c/wrap.h"

#ifdef HAVE_DLPACK
#include <dlpack/dlpack.h>
#include <stdlib.h>

#include "api/c/copies.h"
#include "api/c/eviction.h"
#include "backend/common/memory/pointers.h"
#include "backend/common/memory/sharing.h"
#include "backend/common/runtime/session.h"
#include "backend/interface/backend.h"
#include "ops/core/layout.h"

enum { CODE_BOOLEAN = 6 }; // kDLBool, which headers before DLPack 0.8 lack

// Headers before DLPack 1.0 lack its tensor, whose layout the protocol fixes.
#ifndef DLPACK_MAJOR_VERSION
typedef struct DLManagedTensorVersioned {
    struct {
        uint32_t major, minor;
    } version;
    void *manager_ctx;
    void (*deleter)(struct DLManagedTensorVersioned *self);
    uint64_t flags;
    DLTensor dl_tensor;
} Versioned;
#else
typedef struct DLManagedTensorVersioned Versioned;
#endif

enum { MAJOR_VERSION = 1, FLAG_READ_ONLY = 1, FLAG_IS_COPIED = 2 };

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

static bool is_on_host(DLDevice device) {
    return device.device_type == kDLCPU || device.device_type == kDLCUDAHost;
}

// Moves the call to the tensor's device.
static void visit_device(Call *call, DLDevice device) {
    DLDeviceType type = is_on_host(device) ? kDLCPU : device.device_type;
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

// `foreign` comes with how to release the tensor.
static af_err import(Call *call, af_array *out, const DLTensor *given, Foreign foreign,
                     bool copies) {
    bool on_host = is_on_host(given->device);
    if (!copies || !on_host) visit_device(call, given->device);
    foreign.type = imported_type(call, given->dtype);
    CHECK(call, given->ndim >= 0 && given->ndim <= AF_MAX_DIMS, AF_ERR_SIZE,
          "the tensor has %d dimensions; an array has at most 4", given->ndim);
    CHECK(call, given->shape || !given->ndim, AF_ERR_ARG, "the tensor's shape is null");
    uint64_t size = (uint64_t)type_size(foreign.type);
    bool is_address = given->device.device_type != kDLOpenCL;
    CHECK(call, is_address || given->byte_offset % size == 0, AF_ERR_ARG,
          "the tensor's byte_offset is not a whole number of %s elements", type_name(foreign.type));
    if (call->error) return call_end(call);

    foreign.data = given->data;
    if (!is_address) foreign.offset = (dim_t)(given->byte_offset / size);
    else if (given->data) foreign.data = (void *)((uintptr_t)given->data + given->byte_offset);
    Shape dims = shape_column(1);
    for (int d = 0; d < given->ndim; d++) dims.n[d] = given->shape[d];
    foreign.dims = arg_shape(call, AF_MAX_DIMS, dims.n, "the tensor's shape");
    // A tensor without strides is row-major.
    for (int d = 0; d < given->ndim; d++) {
        foreign.strides.n[d] = given->strides ? given->strides[d] : shape_above(foreign.dims, d);
    }
    return copies ? call_return_copied(call, out, foreign, on_host)
                  : call_return_wrapped(call, out, foreign);
}

static void delete_imported(void *context) {
    DLManagedTensor *tensor = context;
    if (tensor->deleter) tensor->deleter(tensor);
}

static void delete_imported_versioned(void *context) {
    Versioned *tensor = context;
    if (tensor->deleter) tensor->deleter(tensor);
}

af_err afx_from_dlpack(af_array *out, DLManagedTensor *tensor) {
    Call call = call_begin(__func__);
    if (!arg_pointer(&call, tensor, "tensor")) return call_end(&call);
    Foreign foreign = {.release = delete_imported, .context = tensor};
    return import(&call, out, &tensor->dl_tensor, foreign, false);
}

af_err afx_from_dlpack_versioned(af_array *out, Versioned *tensor, bool copy) {
    Call call = call_begin(__func__);
    arg_pointer(&call, tensor, "tensor");
    if (!REQUIRE(&call, tensor->version.major == MAJOR_VERSION, AF_ERR_NOT_SUPPORTED,
                 "the tensor is of DLPack %u.%u, and only version 1 is known",
                 tensor->version.major, tensor->version.minor)) {
        return call_end(&call);
    }
    Foreign foreign = {.release = delete_imported_versioned,
                       .context = tensor,
                       .is_read_only = tensor->flags & FLAG_READ_ONLY};
    return import(&call, out, &tensor->dl_tensor, foreign, copy);
}

// Exporting

typedef struct {
    union {
        DLManagedTensor plain;
        Versioned versioned;
    };
    DLTensor described;
    int64_t shape[AF_MAX_DIMS], strides[AF_MAX_DIMS];
    Buffer *buffer; // that is shared, if any
    void *host;     // or else a copy
} Export;

static void free_export(Export *export) {
    if (export->buffer) sharing_end(export->buffer);
    free(export->host);
    free(export);
}

static void delete_exported(DLManagedTensor *tensor) { free_export(tensor->manager_ctx); }
static void delete_exported_versioned(Versioned *tensor) { free_export(tensor->manager_ctx); }

// All but where the elements are. Null on failure.
static Export *export_make(Call *call, const Array *array, Shape strides, DLDevice device) {
    Export *export = call->error ? NULL : call_allocated(call, calloc(1, sizeof *export));
    if (!export) return NULL;
    export->described = (DLTensor){.device = device,
                                   .ndim = 1,
                                   .dtype = data_type_of(array->type),
                                   .shape = export->shape,
                                   .strides = export->strides};
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        export->shape[d] = array->dims.n[d];
        export->strides[d] = strides.n[d];
        if (array->dims.n[d] != 1) export->described.ndim = d + 1;
    }
    return export;
}

static Export *export_memory(Call *call, const Array *array) {
    Buffer *buffer = array->layout.buffer;
    if (!call->error && buffer) pointer_grant(call, buffer, GRANT_ADDRESS);
    if (!call->error) backend_synchronize(call, array->device);
    Export *export = export_make(call, array, array->layout.strides,
                                 (DLDevice){own_device_type(), array->device});
    if (!export || !buffer) return export;
    // Many consumers ignore byte_offset, so it is used only where there is no address to move.
    size_t offset = (size_t)array->layout.offset * (size_t)type_size(array->type);
    if (backend_id == AF_BACKEND_OPENCL) export->described.byte_offset = offset;
    export->described.data = (char *)buffer->memory + (offset - export->described.byte_offset);
    sharing_begin(export->buffer = buffer);
    return export;
}

// Unless the tensor can say that it is read-only, such an array gets memory of its own.
static Export *export_shared(Call *call, af_array in, bool may_be_read_only) {
    Array *array = evaluate(call, arg_inspected(call, in, "in"));
    bool was_exposed = array_is_exposed(array);
    bool parts = was_exposed ? !may_be_read_only && sharing_is_read_only(array->layout.buffer)
                             : array_elements(array) && !claim_alone(call, array, in);
    if (parts) array = copy_because(call, array, COPY_FOR_POINTER);
    Export *export = export_memory(call, array);
    if (export && (parts || !was_exposed)) handle_rebind(&array_handles, in, array, false);
    return export;
}

static Export *export_to_host(Call *call, Array *array) {
    enum { ALIGNMENT = 256 }; // which the protocol asks for
    Export *export = export_make(call, array, shape_strides(array->dims), (DLDevice){kDLCPU, 0});
    if (!export || !array_elements(array)) return export;
    export->host = aligned_alloc(ALIGNMENT, ROUND_UP(array_bytes(array), ALIGNMENT));
    export->described.data = call_allocated(call, export->host);
    if (export->host) download(call, export->host, array);
    if (!call->error) return export;
    free_export(export);
    return NULL;
}

af_err afx_to_dlpack(DLManagedTensor **tensor, af_array in) {
    Call call = call_begin(__func__);
    arg_pointer(&call, tensor, "tensor");
    Export *export = export_shared(&call, in, false);
    if (!export) return call_end(&call);
    export->plain = (DLManagedTensor){export->described, export, delete_exported};
    *tensor = &export->plain;
    return call_end(&call);
}

af_err afx_to_dlpack_versioned(Versioned **tensor, af_array in, afx_export how) {
    Call call = call_begin(__func__);
    arg_pointer(&call, tensor, "tensor");
    CHECK(&call, (unsigned)how <= AFX_EXPORT_HOST_COPY, AF_ERR_ARG,
          "how is %d, which is not an afx_export", (int)how);
    Export *export = how == AFX_EXPORT_SHARED ? export_shared(&call, in, true)
                     : how == AFX_EXPORT_COPY
                         ? export_memory(&call, copy(&call, arg_inspected(&call, in, "in")))
                         : export_to_host(&call, arg_inspected(&call, in, "in"));
    if (!export) return call_end(&call);
    uint64_t flags = how != AFX_EXPORT_SHARED               ? FLAG_IS_COPIED
                     : sharing_is_read_only(export->buffer) ? FLAG_READ_ONLY
                                                            : 0;
    export->versioned = (Versioned){
        {MAJOR_VERSION, 0}, export, delete_exported_versioned, flags, export->described};
    *tensor = &export->versioned;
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

af_err afx_from_dlpack_versioned(af_array *out, struct DLManagedTensorVersioned *tensor,
                                 bool copy) {
    return refuse(__func__);
}

af_err afx_to_dlpack_versioned(struct DLManagedTensorVersioned **tensor, af_array in,
                               afx_export how) {
    return refuse(__func__);
}

#endif
