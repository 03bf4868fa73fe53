// Raw device buffers.
#include "api/c/interoperation.h"
#include "backend/common/memory/pointers.h"
#include "backend/interface/services.h"

af_err afx_buffer_alloc(void **buffer, dim_t bytes, afx_access access, const void *host) {
    static const MemoryKind kinds[] = {[AFX_ACCESS_READ_WRITE] = MEMORY_READ_WRITE,
                                       [AFX_ACCESS_READ_ONLY] = MEMORY_READ_ONLY,
                                       [AFX_ACCESS_WRITE_ONLY] = MEMORY_WRITE_ONLY};
    Call call = call_begin(__func__);
    if (!arg_pointer(&call, buffer, "buffer") ||
        !REQUIRE(&call, (unsigned)access < COUNT_OF(kinds), AF_ERR_ARG,
                 "access is %d, which is not an afx_access", access)) {
        return call_end(&call);
    }
    Buffer *made = pointer_allocate(&call, bytes, USE_DEVICE, kinds[access], NULL);
    if (made && host) backend_write(&call, made->memory, 0, host, (size_t)bytes);
    if (made && call.error) pointer_discard(made);
    return CALL_RETURN_VALUE(&call, buffer, made ? made->memory : NULL);
}

// The buffer's block, if it holds the range. Null on failure, or if there is nothing to copy.
static void *arg_range(Call *call, const void *pointer, dim_t offset, dim_t bytes) {
    // Null is what allocating no bytes gives.
    const Buffer *buffer = pointer || bytes ? pointer_visit(call, pointer, "buffer") : NULL;
    dim_t size = buffer ? (dim_t)buffer->requested : 0;
    CHECK(call, offset >= 0 && bytes >= 0 && offset <= size && bytes <= size - offset, AF_ERR_SIZE,
          "%lld bytes at offset %lld are outside the buffer, which has %lld bytes", bytes, offset,
          size);
    return !call->error && bytes ? buffer->memory : NULL;
}

static af_err transfer(const char *name, bool upload, const void *buffer, dim_t offset, void *host,
                       dim_t bytes, af_event event) {
    Call call = call_begin(name);
    if (event) check_event(&call, event, "event");
    void *block = arg_range(&call, buffer, offset, bytes);
    if (block && arg_pointer(&call, host, "host")) {
        size_t at = (size_t)offset, size = (size_t)bytes;
        if (upload) (event ? backend_start_write : backend_write)(&call, block, at, host, size);
        else (event ? backend_start_read : backend_read)(&call, host, block, at, size);
        if (event) pointer_note_transfer(call.device);
    }
    if (event && !call.error) {
        mark_event(&call, event);
        if (call.error) {
            // With no event to wait for, the user could not tell when the host memory is free.
            Call waiting = call_begin_passive(name);
            backend_synchronize(&waiting, call.device);
            call_end(&waiting);
        }
    }
    return call_end(&call);
}

af_err afx_buffer_upload(void *buffer, dim_t offset, const void *host, dim_t bytes,
                         af_event event) {
    return transfer(__func__, true, buffer, offset, (void *)host, bytes, event);
}

af_err afx_buffer_download(void *host, const void *buffer, dim_t offset, dim_t bytes,
                           af_event event) {
    return transfer(__func__, false, buffer, offset, host, bytes, event);
}

static void append_element(Text *text, af_dtype type, const void *element) {
    Scalar scalar = scalar_load(type, element);
    af_cdouble value = scalar_to_complex(type, scalar);
    if (type == s64) text_append(text, " %lld", (long long)scalar.s64);
    else if (type == u64) text_append(text, " %llu", (unsigned long long)scalar.u64);
    else if (type_is(type, KIND_COMPLEX)) text_append(text, " (%g,%g)", value.real, value.imag);
    else text_append(text, type_is(type, KIND_FLOAT) ? " %g" : " %.0f", value.real);
}

af_err afx_buffer_print(const char *title, const void *buffer, dim_t count, af_dtype type) {
    Call call = call_begin(__func__);
    type = arg_type(&call, type, "type");
    dim_t bytes = shape_elements(arg_shape(&call, 1, &count, "count")) * type_size(type);
    void *block = arg_range(&call, buffer, 0, bytes);
    char *host = call_scratch(&call, (size_t)bytes);
    if (block && host) backend_read(&call, host, block, 0, (size_t)bytes);
    Text text = {0};
    text_append(&text, "%s:", title ? title : "buffer");
    for (dim_t at = 0; at < bytes && !call.error; at += type_size(type)) {
        append_element(&text, type, host + at);
    }
    text_append(&text, "\n");
    return call_return_printed(&call, &text);
}
