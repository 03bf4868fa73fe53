// Turning pictures into arrays of rows, columns and channels, and back.
#include "ops/picture/arrays.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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
    FILE *stream;
} Contents;

static void free_contents(void *object) {
    Contents *contents = object;
    if (contents->stream) fclose(contents->stream);
    free(contents->bytes);
    free(contents);
}

// Reads on only if the start is that of a picture. The file may be a pipe, whose size is not known.
void picture_read_file(Coding *coding, const char *filename) {
    Call *call = coding->call;
    Contents *contents = call->error ? NULL : call_allocated(call, calloc(1, sizeof *contents));
    if (!contents || !call_own(call, contents, free_contents)) return;
    FILE *stream = contents->stream = file_open(filename);
    struct stat status;
    bool is_regular = stream && !fstat(fileno(stream), &status) && S_ISREG(status.st_mode);
    for (size_t room = SIGNATURE_BYTES; stream && !call->error; room = MAXIMUM(2 * room, 1 << 16)) {
        char *grown = call_allocated(call, realloc(contents->bytes, room));
        if (!grown) break;
        contents->bytes = grown;
        contents->size += file_read(stream, grown + contents->size, room - contents->size);
        coding->bytes = (const uint8_t *)grown;
        coding->size = contents->size;
        if (contents->size < room) break;
        if (format_seeks(format_of_contents(coding)) && is_regular) {
            coding->source = stream;
            coding->size = (size_t)status.st_size;
            break;
        }
    }
    if (!stream && errno == ENOMEM) call_allocated(call, NULL);
    // ArrayFire's programs tell the two cases apart by the error.
    CHECK(call, stream && !ferror(stream),
          stream || format_of_name(filename) ? AF_ERR_RUNTIME : AF_ERR_NOT_SUPPORTED,
          "cannot read %s: %s", coding->name, strerror(errno));
}

// A view, in which a row has its pixels' channels side by side.
static Array *upload_rows(Call *call, Picture picture) {
    Shape dims = shape_of(picture.channels * picture.width, picture.height, 1, 1);
    return permute(call, upload(call, picture.type, dims, picture.pixels),
                   (const int[]){1, 0, 2, 3});
}

// A view. It releases what the call has held since the mark, which may be the pixels.
static Array *upload_picture(Call *call, Picture picture, int mark) {
    Array *a = upload_rows(call, picture);
    array_unwind(call, mark, &a, 1);
    a = contiguous(call, a);
    array_unwind(call, mark, &a, 1);
    a = reshape(call, a, shape_of(picture.height, picture.channels, picture.width, 1));
    return permute(call, a, (const int[]){0, 2, 1, 3});
}

static Array *grey_and_alpha_to_rgba(Call *call, Array *a) {
    if (a->dims.n[2] != 2) return a;
    return take(call, a, 2, upload(call, s32, shape_column(4), (const int32_t[]){0, 0, 0, 1}));
}

Array *picture_as_native(const Coding *coding, Array *a) {
    bool is_whole = coding->picture.extras || coding->pages > 1;
    return is_whole ? a : grey_and_alpha_to_rgba(coding->call, a);
}

// The pages so far. Each goes straight to its place, so a stack takes little more than its size.
typedef struct {
    Array *array; // retained, since the decoder unwinds the call
    dim_t count;
} Stack;

static void stack_page(Coding *coding) {
    Call *call = coding->call;
    Stack *stack = coding->taker;
    int mark = call_mark(call);
    Array *page = coding->picture.channels == 1 ? upload_rows(call, coding->picture)
                                                : upload_picture(call, coding->picture, mark);
    if (coding->wants_pages && !coding->picture.extras) page = grey_and_alpha_to_rgba(call, page);
    Shape dims = shape_with(page->dims, 3, coding->pages);
    Array *array = stack->array ? stack->array : array_allocate(call, page->type, dims);
    if (!call->error && !stack->array) array_retain(stack->array = array);
    CHECK(call, page->type == array->type && shape_equal(dims, array->dims),
          page->type == array->type ? AF_ERR_SIZE : AF_ERR_TYPE,
          "cannot read %s: page %lld is %s, but page 0 is %s %s", coding->name, stack->count,
          array_phrase(page).text, shape_phrase(shape_with(array->dims, 3, 1)).text,
          type_name(array->type));
    write_into(call, slice(call, array, 3, stack->count++, 1, 1), page);
    call_unwind(call, mark);
}

// Unless the user sets it, the limit lets through a file that is as large as it claims to be.
static dim_t pixel_limit(Call *call, size_t file_size) {
    const char *text = environment_text("AF_MAX_IMAGE_PIXELS");
    if (!text) return MAXIMUM((dim_t)file_size, DEFAULT_MOST_PIXELS);
    char *end;
    dim_t chosen = strtoll(text, &end, 10);
    CHECK(call, chosen >= 1 && !end[strspn(end, " \t\r\n")], AF_ERR_ARG,
          "AF_MAX_IMAGE_PIXELS is \"%s\"; it must be a whole number from 1 up", text);
    // More than any memory, and few enough that no count of their bits overflows.
    return MINIMUM(chosen, 1LL << 48);
}

Array *picture_decode(Coding *coding) {
    Call *call = coding->call;
    Stack stack = {0};
    coding->most_pixels = pixel_limit(call, coding->size);
    coding->take_page = stack_page;
    coding->taker = &stack;
    int mark = call_mark(call);
    format_decode(coding);
    coding->taker = NULL;
    if (stack.array) call_own(call, stack.array, array_release);
    if (call->error) return array_failed();
    if (!stack.array) return upload_picture(call, coding->picture, mark);
    Shape dims = stack.array->dims;
    if (!coding->wants_pages) dims = shape_of(dims.n[0], dims.n[1], dims.n[2] * dims.n[3], 1);
    Array *a = reshape(call, stack.array, dims);
    if (!call->error) a->is_view = false;
    return a;
}

static Array *without_extras(const Coding *coding, Array *a) {
    if (!coding->picture.extras) return a;
    return slice(coding->call, a, 2, 0, coding->picture.channels - coding->picture.extras, 1);
}

Array *picture_as_colour(const Coding *coding, Array *a) {
    Call *call = coding->call;
    // Three or more channels that the file does not call colours are shown as if they were.
    bool is_bands = coding->picture.extras >= 2 && a->dims.n[2] == coding->picture.extras + 1;
    a = is_bands ? slice(call, a, 2, 0, 3, 1) : without_extras(coding, a);
    a = cast(call, grey_and_alpha_to_rgba(call, a), f32);
    return a->dims.n[2] == 1 ? broadcast(call, a, shape_with(a->dims, 2, 3)) : a;
}

Array *picture_as_grey(const Coding *coding, Array *a) {
    static const double luma[] = {0.2989, 0.587, 0.114};
    Call *call = coding->call;
    a = without_extras(coding, a);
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
