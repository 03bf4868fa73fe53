// Turning pictures into arrays of rows, columns and channels, and back.
#include "ops/picture/arrays.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "ops/core/elementwise.h"
#include "ops/core/file.h"
#include "ops/core/index.h"
#include "ops/core/layout.h"
#include "ops/core/reduce.h"

enum { DEFAULT_MOST_PIXELS = 500 * 1000 * 1000 };

typedef struct {
    char *bytes;
    size_t size;
} Contents;

static void free_contents(void *contents) {
    free(((Contents *)contents)->bytes);
    free(contents);
}

// Reads on only if the start is that of a picture. The file may be a pipe, whose size is not known.
void picture_read_file(Coding *coding, const char *filename) {
    Call *call = coding->call;
    Contents *contents = call->error ? NULL : call_allocated(call, calloc(1, sizeof *contents));
    FILE *stream = contents && call_own(call, contents, free_contents) ? file_open(filename) : NULL;
    for (size_t room = SIGNATURE_BYTES; stream && !call->error; room = MAXIMUM(2 * room, 1 << 16)) {
        char *grown = call_allocated(call, realloc(contents->bytes, room));
        if (!grown) break;
        contents->bytes = grown;
        contents->size += file_read(stream, grown + contents->size, room - contents->size);
        coding->bytes = (const uint8_t *)grown;
        coding->size = contents->size;
        if (contents->size < room || !format_of_contents(coding)) break;
    }
    if (!stream && errno == ENOMEM) call_allocated(call, NULL);
    // ArrayFire's programs tell the two cases apart by the error.
    CHECK(call, stream && !ferror(stream),
          stream || format_of_name(filename) ? AF_ERR_RUNTIME : AF_ERR_NOT_SUPPORTED,
          "cannot read %s: %s", coding->name, strerror(errno));
    if (stream) fclose(stream);
}

Array *picture_decode(Coding *coding) {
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

Array *picture_as_native(Call *call, Array *a) {
    if (a->dims.n[2] != 2) return a;
    return take(call, a, 2, upload(call, s32, shape_column(4), (const int32_t[]){0, 0, 0, 1}));
}

Array *picture_as_colour(Call *call, Array *a) {
    a = cast(call, picture_as_native(call, a), f32);
    return a->dims.n[2] == 1 ? broadcast(call, a, shape_with(a->dims, 2, 3)) : a;
}

Array *picture_as_grey(Call *call, Array *a) {
    static const double luma[] = {0.2989, 0.587, 0.114};
    Array *grey = cast(call, slice(call, a, 2, 0, 1, 1), f32);
    if (a->dims.n[2] < 3) return grey;
    grey = scale(call, grey, luma[0]);
    for (int c = 1; c < 3; c++)
        grey = add(call, grey, scale(call, cast(call, slice(call, a, 2, c, 1, 1), f32), luma[c]));
    return grey;
}

Array *picture_as_bytes(Call *call, Array *a) {
    if (call->error) return a;
    a = evaluate(call, a);
    float most = first_element(call, cast(call, maximum(call, a, EVERY_DIM, NULL), f32)).f32;
    if (a->type == u8 && most > 1) return a;
    a = cast(call, a, f32);
    if (most <= 1) a = scale(call, a, UINT8_MAX);
    else if (most >= 256 && most < 65536) a = divide(call, a, number(call, a, 257));
    return cast(call, a, u8);
}

void picture_stage(Coding *coding, const Format *format, Array *a) {
    Call *call = coding->call;
    Picture *picture = &coding->picture;
    *picture = (Picture){a->dims.n[1], a->dims.n[0], (int)a->dims.n[2], a->type};
    if (!format_accepts(format, coding)) return;
    a = reshape(call, permute(call, a, (const int[]){0, 2, 1, 3}),
                shape_of(picture->height, picture->channels * picture->width, 1, 1));
    picture->pixels = download_scratch(call, transpose(call, a));
}

void picture_save_file(Coding *coding, const char *filename, Array *a) {
    Call *call = coding->call;
    const Format *format = call->error ? NULL : format_of_name(filename);
    picture_stage(coding, format, a);
    Replacement *replacement = replacement_start(call, filename);
    if (!replacement) return;
    coding->stream = replacement_stream(replacement);
    format_encode(format, coding);
    replacement_finish(call, replacement);
}
