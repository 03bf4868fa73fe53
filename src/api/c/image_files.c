// Loading and saving pictures, in files and in memory.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "api/c/image_arguments.h"
#include "base/environment.h"
#include "ops/core/elementwise.h"
#include "ops/core/file.h"
#include "ops/core/index.h"
#include "ops/core/layout.h"
#include "ops/core/reduce.h"
#include "ops/picture/formats.h"

enum { DEFAULT_MOST_PIXELS = 500 * 1000 * 1000 };

// The bytes of a picture file.
typedef struct {
    atomic_int references;
    char *bytes;
    size_t size;
} Encoded;

static void encoded_retain(void *object) { atomic_fetch_add(&((Encoded *)object)->references, 1); }

static void encoded_release(void *object) {
    Encoded *encoded = object;
    if (atomic_fetch_sub(&encoded->references, 1) != 1) return;
    free(encoded->bytes);
    free(encoded);
}

static HandleTable picture_handles = {
    .kind = HANDLE_PICTURE,
    .noun = "a picture from af_save_image_memory or afx_create_image_memory",
    .invalid = AF_ERR_ARG,
    .slot_bits = 28,
    .generation_bits = 28,
    .retain = encoded_retain,
    .release = encoded_release,
    .lock = LOCK_INITIALIZER,
};

// Empty, and held by the call; null on failure.
static Encoded *encoded_make(Call *call) {
    Encoded *encoded = call->error ? NULL : call_allocated(call, calloc(1, sizeof *encoded));
    if (encoded) atomic_init(&encoded->references, 1);
    return encoded && call_own(call, encoded, encoded_release) ? encoded : NULL;
}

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

// Reads on only if the start is that of a picture. The file may be a pipe, whose size is not known.
static void read_file(Coding *coding, const char *filename) {
    Call *call = coding->call;
    Encoded *contents = encoded_make(call);
    FILE *stream = contents ? fopen(filename, "rbe") : NULL;
    for (size_t room = SIGNATURE_BYTES; stream && !call->error; room = MAXIMUM(2 * room, 1 << 16)) {
        char *grown = call_allocated(call, realloc(contents->bytes, room));
        if (!grown) break;
        contents->bytes = grown;
        contents->size += fread(grown + contents->size, 1, room - contents->size, stream);
        coding->bytes = (const uint8_t *)grown;
        coding->size = contents->size;
        if (contents->size < room || !format_of_contents(coding)) break;
    }
    // ArrayFire's programs tell the two cases apart by the error.
    CHECK(call, stream && !ferror(stream),
          stream || format_of_name(filename) ? AF_ERR_RUNTIME : AF_ERR_NOT_SUPPORTED,
          "cannot read %s: %s", coding->name, strerror(errno));
    if (stream) fclose(stream);
}

// Rows, columns and channels, as a view.
static Array *decoded(Coding *coding) {
    Call *call = coding->call;
    int most_pixels = DEFAULT_MOST_PIXELS;
    if (!call->error)
        call->error = environment_integer(call->name, "AF_MAX_IMAGE_PIXELS", 1, &most_pixels);
    coding->most_pixels = most_pixels;
    int mark = call_mark(call);
    format_decode(coding);
    if (call->error) return array_failed();
    Picture picture = coding->picture;
    Shape rows = shape_of(picture.channels * picture.width, picture.height, 1, 1);
    Array *a = upload(call, picture.type, rows, picture.pixels);
    array_unwind(call, mark, &a, 1);
    a = transpose(call, a);
    array_unwind(call, mark, &a, 1);
    a = reshape(call, a, shape_of(picture.height, picture.channels, picture.width, 1));
    return permute(call, a, (const int[]){0, 2, 1, 3});
}

// Grey with alpha becomes RGBA.
static Array *as_native(Call *call, Array *a) {
    if (a->dims.n[2] != 2) return a;
    return take(call, a, 2, upload(call, s32, shape_column(4), (const int32_t[]){0, 0, 0, 1}));
}

static Array *as_colour(Call *call, Array *a) {
    a = cast(call, as_native(call, a), f32);
    return a->dims.n[2] == 1 ? broadcast(call, a, shape_with(a->dims, 2, 3)) : a;
}

static Array *as_grey(Call *call, Array *a) {
    static const double luma[] = {0.2989, 0.587, 0.114};
    Array *grey = cast(call, slice(call, a, 2, 0, 1, 1), f32);
    if (a->dims.n[2] < 3) return grey;
    grey = scale(call, grey, luma[0]);
    for (int c = 1; c < 3; c++)
        grey = add(call, grey, scale(call, cast(call, slice(call, a, 2, c, 1, 1), f32), luma[c]));
    return grey;
}

af_err af_load_image(af_array *out, const char *filename, bool isColor) {
    Call call = call_begin(__func__);
    Coding coding = in_file(&call, filename);
    coding.wants_grey = !isColor;
    read_file(&coding, filename);
    Array *a = decoded(&coding);
    return call_return(&call, out,
                       contiguous(&call, isColor ? as_colour(&call, a) : as_grey(&call, a)));
}

af_err af_load_image_native(af_array *out, const char *filename) {
    Call call = call_begin(__func__);
    Coding coding = in_file(&call, filename);
    read_file(&coding, filename);
    return call_return(&call, out, contiguous(&call, as_native(&call, decoded(&coding))));
}

af_err af_load_image_memory(af_array *out, const void *ptr) {
    Call call = call_begin(__func__);
    const Encoded *encoded = handle_object(&call, &picture_handles, ptr, "ptr");
    if (!encoded) return call_end(&call);
    Coding coding = in_memory(&call);
    coding.bytes = (const uint8_t *)encoded->bytes;
    coding.size = encoded->size;
    Array *a = as_native(&call, decoded(&coding));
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

// The greatest value tells whether white is 1, 255 or 65535.
static Array *as_bytes(Call *call, Array *a) {
    if (call->error) return a;
    a = evaluate(call, a);
    float most = first_element(call, cast(call, maximum(call, a, EVERY_DIM, NULL), f32)).f32;
    if (a->type == u8 && most > 1) return a;
    a = cast(call, a, f32);
    if (most <= 1) a = scale(call, a, UINT8_MAX);
    else if (most >= 256 && most < 65536) a = divide(call, a, number(call, a, 257));
    return cast(call, a, u8);
}

// Fills coding->picture, if the format can hold the array.
static void stage(Coding *coding, const Format *format, Array *a) {
    Call *call = coding->call;
    Picture *picture = &coding->picture;
    *picture = (Picture){a->dims.n[1], a->dims.n[0], (int)a->dims.n[2], a->type};
    if (!format_accepts(format, coding)) return;
    a = reshape(call, permute(call, a, (const int[]){0, 2, 1, 3}),
                shape_of(picture->height, picture->channels * picture->width, 1, 1));
    picture->pixels = download_scratch(call, transpose(call, a));
}

static af_err save(Call *call, const char *filename, Array *a) {
    Coding coding = in_file(call, filename);
    const Format *format = call->error ? NULL : format_of_name(filename);
    stage(&coding, format, a);
    Replacement *replacement = replacement_start(call, filename);
    if (replacement) {
        coding.stream = replacement_stream(replacement);
        format_encode(format, &coding);
        replacement_finish(call, replacement);
    }
    return call_end(call);
}

af_err af_save_image(const char *filename, af_array in) {
    Call call = call_begin(__func__);
    return save(&call, filename, as_bytes(&call, arg_picture(&call, in)));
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
    stage(&coding, format_of_code(format), as_bytes(&call, arg_picture(&call, in)));
    Encoded *encoded = encoded_make(&call);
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
    Encoded *encoded = encoded_make(&call);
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
