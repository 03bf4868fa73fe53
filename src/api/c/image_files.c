// Loading and saving pictures, in files and in memory.
#include <stdlib.h>
#include <string.h>

#include "api/c/image_arguments.h"
#include "backend/common/runtime/counted.h"
#include "ops/core/elementwise.h"
#include "ops/core/layout.h"
#include "ops/picture/arrays.h"

// The bytes of a picture file.
typedef struct {
    Counted counted;
    char *bytes;
    size_t size;
} Encoded;

static void encoded_finish(void *encoded) { free(((Encoded *)encoded)->bytes); }

static HandleTable picture_handles = COUNTED_HANDLES(
    HANDLE_PICTURE, "a picture from af_save_image_memory or afx_create_image_memory",
    .slot_bits = 28, .generation_bits = 28);

static af_err return_encoded(Call *call, void **ptr, Encoded *encoded) {
    arg_pointer(call, ptr, "ptr");
    void *handle = handle_create(call, &picture_handles, encoded);
    if (handle) *ptr = handle;
    return call_end(call);
}

static Coding in_memory(Call *call) { return (Coding){call, "the picture in memory"}; }

static Coding in_file(Call *call, const char *filename) {
    size_t size = arg_pointer(call, filename, "filename") ? strlen(filename) + 3 : 0;
    char *quoted = call_scratch(call, size);
    if (quoted) snprintf(quoted, size, "\"%s\"", filename);
    return (Coding){call, quoted};
}

// Loading

af_err af_load_image(af_array *out, const char *filename, bool isColor) {
    Call call = call_begin(__func__);
    Coding coding = in_file(&call, filename);
    coding.wants_grey = !isColor;
    picture_read_file(&coding, filename);
    Array *a = picture_decode(&coding);
    return call_return(
        &call, out,
        contiguous(&call, isColor ? picture_as_colour(&coding, a) : picture_as_grey(&coding, a)));
}

static af_err load_native(const char *name, af_array *out, const char *filename, bool all_pages) {
    Call call = call_begin(name);
    Coding coding = in_file(&call, filename);
    coding.is_native = true;
    coding.wants_pages = all_pages;
    picture_read_file(&coding, filename);
    return call_return(&call, out,
                       contiguous(&call, picture_as_native(&coding, picture_decode(&coding))));
}

af_err af_load_image_native(af_array *out, const char *filename) {
    return load_native(__func__, out, filename, false);
}

af_err afx_load_image_stack(af_array *out, const char *filename) {
    return load_native(__func__, out, filename, true);
}

af_err af_load_image_memory(af_array *out, const void *ptr) {
    Call call = call_begin(__func__);
    const Encoded *encoded = handle_object(&call, &picture_handles, ptr, "ptr");
    if (!encoded) return call_end(&call);
    Coding coding = in_memory(&call);
    coding.bytes = (const uint8_t *)encoded->bytes;
    coding.size = encoded->size;
    Array *a = picture_as_native(&coding, picture_decode(&coding));
    return call_return(&call, out, contiguous(&call, cast(&call, a, f32)));
}

// Saving

static Array *arg_picture(Call *call, af_array in) {
    Array *a = arg_typed(call, in, "in", KIND_REAL);
    dim_t channels = a->dims.n[2];
    check_not_empty(call, a, "in");
    return REQUIRE(call, (channels == 1 || channels == 3 || channels == 4) && a->dims.n[3] == 1,
                   AF_ERR_SIZE, "in is %s; it must be one image, of 1, 3 or 4 channels",
                   array_phrase(a).text)
               ? a
               : array_failed();
}

static af_err save(Call *call, const char *filename, Array *a) {
    Coding coding = in_file(call, filename);
    picture_save_file(&coding, filename, a);
    return call_end(call);
}

af_err af_save_image(const char *filename, af_array in) {
    Call call = call_begin(__func__);
    return save(&call, filename, picture_as_bytes(&call, arg_picture(&call, in)));
}

af_err af_save_image_native(const char *filename, af_array in) {
    Call call = call_begin(__func__);
    Array *a = arg_picture(&call, in);
    CHECK(&call, a->type == u8 || a->type == u16 || a->type == f32, AF_ERR_TYPE,
          "in is %s; it must be u8, u16 or f32", type_name(a->type));
    return save(&call, filename, a);
}

af_err af_save_image_memory(void **ptr, af_array in, af_image_format format) {
    Call call = call_begin(__func__);
    Coding coding = in_memory(&call);
    picture_stage(&coding, format_of_code(format), picture_as_bytes(&call, arg_picture(&call, in)));
    Encoded *encoded = counted_make(&call, sizeof *encoded, encoded_finish);
    if (encoded)
        coding.stream = call_allocated(&call, open_memstream(&encoded->bytes, &encoded->size));
    if (coding.stream) {
        format_encode(format_of_code(format), &coding);
        bool failed = ferror(coding.stream);
        if (fclose(coding.stream) || failed) call_allocated(&call, NULL);
    }
    return return_encoded(&call, ptr, encoded);
}

// Pictures in memory

af_err afx_create_image_memory(void **ptr, const void *bytes, size_t size) {
    Call call = call_begin(__func__);
    arg_pointer(&call, bytes, "bytes");
    Encoded *encoded = counted_make(&call, sizeof *encoded, encoded_finish);
    if (encoded && (encoded->bytes = call_allocated(&call, malloc(size ? size : 1)))) {
        memcpy(encoded->bytes, bytes, size);
        encoded->size = size;
    }
    return return_encoded(&call, ptr, encoded);
}

af_err afx_get_image_memory(const void **bytes, size_t *size, const void *ptr) {
    Call call = call_begin_passive(__func__);
    arg_pointer(&call, bytes, "bytes");
    arg_pointer(&call, size, "size");
    const Encoded *encoded = handle_object(&call, &picture_handles, ptr, "ptr");
    if (encoded) {
        *bytes = encoded->bytes;
        *size = encoded->size;
    }
    return call_end(&call);
}

af_err af_delete_image_memory(void *ptr) {
    Call call = call_begin_passive(__func__);
    arg_pointer(&call, ptr, "ptr");
    handle_destroy(&call, &picture_handles, ptr, "ptr");
    return call_end(&call);
}

af_err af_is_image_io_available(bool *out) {
    Call call = call_begin_passive(__func__);
    return CALL_RETURN_VALUE(&call, out, formats_are_complete());
}
