// Pointers to arrays' memory, the user's lock on it, and arrays over the user's memory.
#include "api/c/copies.h"
#include "api/c/eviction.h"
#include "api/c/interoperation.h"
#include "backend/common/diagnostics/origins.h"
#include "backend/common/memory/custom_manager.h"
#include "backend/common/memory/pointers.h"
#include "ops/core/layout.h"

Array *arg_writable(Call *call, af_array handle, const char *name) {
    Array *array = evaluate(call, arg_array(call, handle, name));
    if (!array_elements(array)) return array;
    bool stays = !array->layout.offset && is_contiguous(array) && claim_alone(call, array, handle);
    return stays ? array : copy_because(call, array, COPY_FOR_POINTER);
}

// A buffer that outlives its arrays is then reported where it was locked.
static void grant_lock(Call *call, Buffer *buffer, Grant grant) {
    pointer_grant(call, buffer, grant);
    if (!call->error && origins_are_recorded) origin_note(buffer, NULL);
}

af_err af_get_device_ptr(void **ptr, af_array arr) {
    Call call = call_begin(__func__);
    arg_pointer(&call, ptr, "ptr");
    Array *array = arg_writable(&call, arr, "arr");
    Buffer *buffer = array->layout.buffer;
    if (buffer) grant_lock(&call, buffer, GRANT_WRITING);
    if (!call.error) handle_rebind(&array_handles, arr, array, false);
    return CALL_RETURN_VALUE(&call, ptr, buffer ? buffer->memory : NULL);
}

// Null where the array is pending or empty.
static Buffer *arg_buffer(Call *call, af_array arr) {
    const Array *array = arg_inspected(call, arr, "arr");
    return array_is_stored(array) ? array->layout.buffer : NULL;
}

af_err af_get_raw_ptr(void **ptr, af_array arr) {
    Call call = call_begin(__func__);
    Buffer *buffer = evaluate(&call, arg_inspected(&call, arr, "arr"))->layout.buffer;
    if (buffer) pointer_grant(&call, buffer, GRANT_ADDRESS);
    return CALL_RETURN_VALUE(&call, ptr, buffer ? buffer->memory : NULL);
}

af_err af_get_allocated_bytes(size_t *bytes, af_array arr) {
    Call call = call_begin_settled(__func__);
    const Buffer *buffer = arg_buffer(&call, arr);
    size_t size = buffer ? manager_size_of(&call, buffer) : 0;
    return CALL_RETURN_VALUE(&call, bytes, size);
}

static af_err lock(const char *name, af_array arr) {
    Call call = call_begin(name);
    Buffer *buffer = evaluate(&call, arg_inspected(&call, arr, "arr"))->layout.buffer;
    if (buffer) grant_lock(&call, buffer, GRANT_LOCK);
    if (!call.error) handle_set_mark(&array_handles, arr, MARK_LOCK, true);
    return call_end(&call);
}

static af_err unlock(const char *name, af_array arr) {
    Call call = call_begin(name);
    Buffer *buffer = arg_buffer(&call, arr);
    if (buffer) pointer_unlock(&call, buffer);
    if (!call.error) handle_set_mark(&array_handles, arr, MARK_LOCK, false);
    return call_end(&call);
}

af_err af_lock_array(af_array arr) { return lock(__func__, arr); }

af_err af_lock_device_ptr(af_array arr) { return lock(__func__, arr); }

af_err af_unlock_array(af_array arr) { return unlock(__func__, arr); }

af_err af_unlock_device_ptr(af_array arr) { return unlock(__func__, arr); }

af_err af_is_locked_array(bool *res, af_array arr) {
    Call call = call_begin(__func__);
    const Buffer *buffer = arg_buffer(&call, arr);
    bool locked = buffer && pointer_is_locked(&call, buffer);
    return CALL_RETURN_VALUE(&call, res, locked);
}

af_err call_return_adopted(Call *call, af_array *out, void *data, af_dtype type, Shape dims,
                           dim_t extent, Layout layout) {
    if (!extent) return call_return(call, out, array_allocate(call, type, dims));
    size_t size = (size_t)type_size(type), offset = 0;
    arg_pointer(call, out, "arr");
    arg_pointer(call, data, "data");
    layout.buffer = pointer_adopt(call, data, (size_t)extent * size, &offset);
    CHECK(call, offset % size == 0 && (uintptr_t)data % (size_t)type_size(type_real(type)) == 0,
          AF_ERR_ARG, "data (%p) is not aligned for %s", data, type_name(type));
    layout.offset += (dim_t)(offset / size);
    Array *array = array_over(call, type, dims, layout);
    if (!call->error) array->is_view = false;
    // Not call_return, which would copy it.
    af_array handle = handle_create(call, &array_handles, array);
    if (handle) {
        pointer_take_over(layout.buffer);
        *out = handle;
    }
    return call_end(call);
}

af_err af_device_array(af_array *arr, void *data, unsigned int ndims, const dim_t *dims,
                       af_dtype type) {
    Call call = call_begin(__func__);
    Shape shape = arg_shape(&call, ndims, dims, "dims");
    return call_return_adopted(&call, arr, data, arg_type(&call, type, "type"), shape,
                               shape_elements(shape), (Layout){NULL, 0, shape_strides(shape)});
}
