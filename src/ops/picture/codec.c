// What all codecs share: the limit on a picture's size, handing over pages, and their errors.
#include "ops/picture/codec.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

#include "base/type.h"

size_t picture_row_bytes(const Picture *picture) {
    return (size_t)(picture->width * picture->channels * type_size(picture->type));
}

void picture_stretch(const Picture *picture, uint32_t most) {
    uint32_t white = picture_white(picture);
    dim_t count = most == white ? 0 : picture->width * picture->height * picture->channels;
    for (dim_t i = 0; i < count; i++)
        picture_set(picture, i, (picture_get(picture, i) * white + most / 2) / most);
}

bool coding_fits(Coding *coding, dim_t width, dim_t height) {
    if (width <= 0 || height <= 0)
        return coding_damaged(coding, "it claims to be %lldx%lld pixels", width, height);
    return REQUIRE(coding->call, width <= coding->most_pixels / height, AF_ERR_SIZE,
                   "cannot read %s: it is %lldx%lld pixels, above the limit of %lld that "
                   "AF_MAX_IMAGE_PIXELS sets",
                   coding->name, width, height, coding->most_pixels);
}

// Each page counts against the limit, and so do each four channels.
static bool fits_in_all(Coding *coding, dim_t width, dim_t height, int channels) {
    dim_t pages = MAXIMUM(coding->pages, 1);
    return coding_fits(coding, width, height) &&
           REQUIRE(coding->call,
                   pages * DIVIDE_UP(channels, 4) <= coding->most_pixels / (width * height),
                   AF_ERR_SIZE,
                   "cannot read %s: it has %lld pages of %lldx%lld pixels with %d channels, above "
                   "the limit of %lld pixels that AF_MAX_IMAGE_PIXELS sets",
                   coding->name, pages, width, height, channels, coding->most_pixels);
}

bool coding_allocate(Coding *coding, dim_t width, dim_t height, int channels, af_dtype type) {
    if (!fits_in_all(coding, width, height, channels)) return false;
    Picture *picture = &coding->picture;
    *picture = (Picture){width, height, channels, type};
    picture->pixels = call_scratch(coding->call, picture_row_bytes(picture) * (size_t)height);
    return picture->pixels;
}

void coding_take_page(Coding *coding) {
    const Picture *picture = &coding->picture;
    if (coding->call->error || coding->pages <= 1) return;
    if (fits_in_all(coding, picture->width, picture->height, picture->channels))
        coding->take_page(coding);
    errno = 0;
}

void coding_take_frame(Coding *coding, const uint8_t *rgba) {
    const Picture *picture = &coding->picture;
    uint8_t *to = picture->pixels;
    size_t count = (size_t)(picture->width * picture->height);
    if (picture->channels == 4) memcpy(to, rgba, 4 * count);
    for (size_t i = 0; picture->channels == 3 && i < count; i++)
        memcpy(to + 3 * i, rgba + 4 * i, 3);
    coding_take_page(coding);
}

enum { LONGEST_CAUSE = 256 };

bool coding_damaged(Coding *coding, const char *cause, ...) {
    // libpng and libtiff have no code for a want of memory, only many messages.
    if (errno == ENOMEM) return call_allocated(coding->call, NULL);
    char text[LONGEST_CAUSE];
    va_list arguments;
    va_start(arguments, cause);
    vsnprintf(text, sizeof text, cause, arguments);
    va_end(arguments);
    if (coding->stream) {
        return call_fail(coding->call, AF_ERR_RUNTIME, "cannot write %s as %s: %s", coding->name,
                         coding->format, text);
    }
    return call_fail(coding->call, AF_ERR_RUNTIME, "cannot read %s: the %s data is damaged: %s",
                     coding->name, coding->format, text);
}

bool coding_unsupported(Coding *coding, const char *feature, ...) {
    char text[LONGEST_CAUSE];
    va_list arguments;
    va_start(arguments, feature);
    vsnprintf(text, sizeof text, feature, arguments);
    va_end(arguments);
    return call_fail(coding->call, AF_ERR_NOT_SUPPORTED,
                     "cannot %s %s: %s with %s is not supported", coding->stream ? "write" : "read",
                     coding->name, coding->format, text);
}
