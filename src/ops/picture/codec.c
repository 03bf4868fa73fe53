// What all codecs share: the limit on a picture's size, and their errors.
#include "ops/picture/codec.h"

#include <errno.h>
#include <stdarg.h>

#include "base/type.h"

size_t picture_row_bytes(const Picture *picture) {
    return (size_t)(picture->width * picture->channels * type_size(picture->type));
}

bool coding_fits(Coding *coding, dim_t width, dim_t height) {
    if (width <= 0 || height <= 0)
        return coding_damaged(coding, "it claims to be %lldx%lld pixels", width, height);
    return REQUIRE(coding->call, width <= coding->most_pixels / height, AF_ERR_SIZE,
                   "cannot read %s: it is %lldx%lld pixels, above the limit of %lld that "
                   "AF_MAX_IMAGE_PIXELS sets",
                   coding->name, width, height, coding->most_pixels);
}

bool coding_allocate(Coding *coding, dim_t width, dim_t height, int channels, af_dtype type) {
    if (!coding_fits(coding, width, height)) return false;
    Picture *picture = &coding->picture;
    *picture = (Picture){width, height, channels, type};
    picture->pixels = call_scratch(coding->call, picture_row_bytes(picture) * (size_t)height);
    return picture->pixels;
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
