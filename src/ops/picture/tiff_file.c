// Opening a TIFF file with libtiff, over memory or a stream.
#include "ops/picture/codec.h"

#ifdef HAVE_TIFF

#include <stdlib.h>
#include <string.h>

#include "base/type.h"
#include "ops/core/file.h"
#include "ops/picture/tiff_file.h"

static tmsize_t read_bytes(thandle_t handle, void *to, tmsize_t count) {
    TiffFile *file = handle;
    if (file->position >= file->size || file->shift >= file->size - file->position) return 0;
    size_t start = file->position + file->shift,
           length = MINIMUM((size_t)count, file->size - start);
    FILE *source = file->coding->source;
    if (!source) memcpy(to, file->bytes + start, length);
    else length = fseeko(source, (off_t)start, SEEK_SET) ? 0 : file_read(source, to, length);
    file->position += length;
    return (tmsize_t)length;
}

static tmsize_t write_bytes(thandle_t handle, void *from, tmsize_t count) {
    TiffFile *file = handle;
    size_t end = file->position + (size_t)count;
    if (end > file->capacity) {
        uint8_t *bytes = call_allocated(file->coding->call, realloc(file->bytes, 2 * end));
        if (!bytes) return -1;
        file->bytes = bytes;
        file->capacity = 2 * end;
    }
    if (file->position > file->size)
        memset(file->bytes + file->size, 0, file->position - file->size);
    memcpy(file->bytes + file->position, from, (size_t)count);
    file->position = end;
    file->size = MAXIMUM(file->size, end);
    return count;
}

static toff_t seek(thandle_t handle, toff_t offset, int origin) {
    TiffFile *file = handle;
    return file->position = offset + (origin == SEEK_CUR   ? file->position
                                      : origin == SEEK_END ? file->size
                                                           : 0);
}

static toff_t size_of(thandle_t handle) { return ((TiffFile *)handle)->size; }
static int leave_open(thandle_t handle) { return 0; }

static int on_error(TIFF *tiff, void *handle, const char *module, const char *format,
                    va_list list) {
    TiffFile *file = handle;
    if (!*file->complaint) vsnprintf(file->complaint, sizeof file->complaint, format, list);
    return 1;
}

// Most warnings are of unknown tags, but the JPEG and fax decoders only warn of lost pixels.
static int on_warning(TIFF *tiff, void *handle, const char *module, const char *format,
                      va_list list) {
    if (!module || (strcmp(module, "JPEGLib") != 0 && strncmp(module, "Fax", 3) != 0)) return 1;
    ((TiffFile *)handle)->lost_pixels = true;
    return on_error(tiff, handle, module, format, list);
}

bool tiff_fail(TiffFile *file) {
    return coding_damaged(file->coding, "%s",
                          *file->complaint ? file->complaint : "it is cut short");
}

bool tiff_open(TiffFile *file, const char *mode) {
    TIFFOpenOptions *options = call_allocated(file->coding->call, TIFFOpenOptionsAlloc());
    if (!options) return false;
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, file);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, file);
    file->tiff = TIFFClientOpenExt("TIFF", mode, file, read_bytes, write_bytes, seek, leave_open,
                                   size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    if (!file->tiff) tiff_fail(file);
    *file->complaint = 0;
    return file->tiff;
}

uint16_t tiff_short(TIFF *tiff, uint32_t tag) {
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

uint32_t tiff_long(TIFF *tiff, uint32_t tag) {
    uint32_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

int tiff_sample_format(af_dtype type) {
    return type_is(type, KIND_COMPLEX)  ? SAMPLEFORMAT_COMPLEXIEEEFP
           : type_is(type, KIND_FLOAT)  ? SAMPLEFORMAT_IEEEFP
           : type_is(type, KIND_SIGNED) ? SAMPLEFORMAT_INT
                                        : SAMPLEFORMAT_UINT;
}

#endif
