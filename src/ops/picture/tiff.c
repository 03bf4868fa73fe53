// TIFF, through libtiff. Only a file's first picture is read.
#include "ops/picture/codec.h"

#ifdef HAVE_TIFF

#include <stdlib.h>
#include <string.h>
#include <tiffio.h>

#include "base/type.h"

// The file, in memory also when it is written, because libtiff goes back to change what it wrote.
typedef struct {
    Coding *coding;
    uint8_t *bytes;
    size_t size, capacity, position;
    char complaint[200]; // the first; libtiff recovers from some
    bool lost_pixels;
} Memory;

static tmsize_t read_bytes(thandle_t handle, void *to, tmsize_t count) {
    Memory *file = handle;
    if (file->position >= file->size) return 0;
    size_t length = MINIMUM((size_t)count, file->size - file->position);
    memcpy(to, file->bytes + file->position, length);
    file->position += length;
    return (tmsize_t)length;
}

static tmsize_t write_bytes(thandle_t handle, void *from, tmsize_t count) {
    Memory *file = handle;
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
    Memory *file = handle;
    return file->position = offset + (origin == SEEK_CUR   ? file->position
                                      : origin == SEEK_END ? file->size
                                                           : 0);
}

static toff_t size_of(thandle_t handle) { return ((Memory *)handle)->size; }
static int leave_open(thandle_t handle) { return 0; }

static int on_error(TIFF *tiff, void *handle, const char *module, const char *format,
                    va_list list) {
    Memory *file = handle;
    if (!*file->complaint) vsnprintf(file->complaint, sizeof file->complaint, format, list);
    return 1;
}

// Most warnings are of unknown tags, but the JPEG and fax decoders only warn of lost pixels.
static int on_warning(TIFF *tiff, void *handle, const char *module, const char *format,
                      va_list list) {
    if (!module || (strcmp(module, "JPEGLib") != 0 && strncmp(module, "Fax", 3) != 0)) return 1;
    ((Memory *)handle)->lost_pixels = true;
    return on_error(tiff, handle, module, format, list);
}

static void fail(Memory *file) {
    coding_damaged(file->coding, "%s", *file->complaint ? file->complaint : "it is cut short");
}

static TIFF *open_tiff(Memory *file, const char *mode) {
    TIFFOpenOptions *options = call_allocated(file->coding->call, TIFFOpenOptionsAlloc());
    if (!options) return NULL;
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, file);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, file);
    TIFF *tiff = TIFFClientOpenExt("TIFF", mode, file, read_bytes, write_bytes, seek, leave_open,
                                   size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    if (!tiff) fail(file);
    *file->complaint = 0;
    return tiff;
}

static uint16_t short_tag(TIFF *tiff, uint32_t tag) {
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static uint32_t long_tag(TIFF *tiff, uint32_t tag) {
    uint32_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static int sample_format(af_dtype type) {
    return type_is(type, KIND_FLOAT)    ? SAMPLEFORMAT_IEEEFP
           : type_is(type, KIND_SIGNED) ? SAMPLEFORMAT_INT
                                        : SAMPLEFORMAT_UINT;
}

// False if no type holds the samples as they are.
static bool find_type(TIFF *tiff, af_dtype *type) {
    static const af_dtype types[] = {u8, u16, u32, u64, s8, s16, s32, s64, f16, f32, f64};
    for (int i = 0; i < COUNT_OF(types); i++) {
        *type = types[i];
        if (8 * type_size(*type) == short_tag(tiff, TIFFTAG_BITSPERSAMPLE) &&
            sample_format(*type) == short_tag(tiff, TIFFTAG_SAMPLEFORMAT)) {
            return true;
        }
    }
    return false;
}

// The tiles, or the strips, that a picture is stored in.
typedef struct {
    bool tiled;
    dim_t width, height;
    int samples; // of each pixel in one block: all, or 1 where each channel has its own blocks
    uint8_t *bytes;
} Blocks;

static bool read_block(TIFF *tiff, const Picture *picture, const Blocks *blocks, dim_t left,
                       dim_t top, int plane) {
    dim_t size = type_size(picture->type), rows = MINIMUM(blocks->height, picture->height - top);
    dim_t step = blocks->samples * size, wanted = rows * blocks->width * step;
    uint32_t x = (uint32_t)left, y = (uint32_t)top;
    tmsize_t read = blocks->tiled
                        ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, (uint16_t)plane),
                                              blocks->bytes, wanted)
                        : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, (uint16_t)plane),
                                               blocks->bytes, wanted);
    if (read < wanted) return false;
    dim_t pixel = picture->channels * size, columns = MINIMUM(blocks->width, picture->width - left);
    for (dim_t row = 0; row < rows; row++) {
        const uint8_t *from = blocks->bytes + row * blocks->width * step;
        uint8_t *to = (uint8_t *)picture->pixels + ((top + row) * picture->width + left) * pixel;
        if (step == pixel) memcpy(to, from, (size_t)(columns * pixel));
        for (dim_t k = 0; step != pixel && k < columns; k++)
            memcpy(to + k * pixel + plane * size, from + k * step, (size_t)MINIMUM(step, pixel));
    }
    return true;
}

// Grey and RGB samples keep their type. Channels after the first extra one are dropped.
static void read_samples(Memory *file, TIFF *tiff, Blocks blocks) {
    enum { MOST_SAMPLES = 64 };
    Coding *coding = file->coding;
    const Picture *picture = &coding->picture;
    bool planar = short_tag(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    blocks.samples = planar ? 1 : short_tag(tiff, TIFFTAG_SAMPLESPERPIXEL);
    if (blocks.samples > MOST_SAMPLES) coding_unsupported(coding, "%d channels", blocks.samples);
    blocks.bytes = call_scratch(coding->call, (size_t)(blocks.width * blocks.height *
                                                       blocks.samples * type_size(picture->type)));
    for (int plane = 0; plane < (planar ? picture->channels : 1); plane++) {
        for (dim_t top = 0; top < picture->height && !coding->call->error; top += blocks.height) {
            for (dim_t left = 0; left < picture->width && !coding->call->error;
                 left += blocks.width) {
                if (!read_block(tiff, picture, &blocks, left, top, plane)) fail(file);
            }
        }
    }
}

// libtiff renders the other kinds of colour in 8 bits: palettes, inks, YCbCr and packed greys.
static void read_rendered(Memory *file, TIFF *tiff, dim_t width, dim_t height, bool grey) {
    Coding *coding = file->coding;
    char reason[1024];
    TIFFRGBAImage image;
    if (!TIFFRGBAImageBegin(&image, tiff, true, reason)) {
        coding_unsupported(coding, "these samples (%s)", reason);
        return;
    }
    image.req_orientation = image.orientation; // as stored
    int channels = grey ? 1 : 3;
    uint32_t *packed = call_scratch(coding->call, (size_t)(width * height) * sizeof *packed);
    if (coding_allocate(coding, width, height, channels, u8) &&
        !TIFFRGBAImageGet(&image, packed, (uint32_t)width, (uint32_t)height)) {
        fail(file);
    }
    TIFFRGBAImageEnd(&image);
    uint8_t *to = coding->picture.pixels;
    for (dim_t i = 0; i < width * height && !coding->call->error; i++) {
        for (int c = 0; c < channels; c++) *to++ = (uint8_t)(packed[i] >> 8 * c);
    }
}

static void invert_grey(const Picture *picture) {
    size_t size = (size_t)type_size(picture->type), pixel = size * (size_t)picture->channels;
    uint8_t *bytes = picture->pixels;
    for (dim_t i = 0; i < picture->width * picture->height; i++, bytes += pixel) {
        for (size_t k = 0; k < size; k++) bytes[k] ^= UINT8_MAX;
    }
}

// libtiff renders only inks of 8 bits.
static void wide_inks_to_rgb(Picture *picture) {
    uint16_t *to = picture->pixels;
    const uint16_t *inks = to;
    for (dim_t i = 0; i < picture->width * picture->height; i++, inks += 4) {
        uint32_t light = UINT16_MAX - inks[3];
        for (int c = 0; c < 3; c++)
            *to++ = (uint16_t)(((UINT16_MAX - inks[c]) * light + UINT16_MAX / 2) / UINT16_MAX);
    }
    picture->channels = 3;
}

static void read_picture(Memory *file, TIFF *tiff) {
    enum { USUAL_TILE = 1024 * 1024 };
    Coding *coding = file->coding;
    dim_t width = long_tag(tiff, TIFFTAG_IMAGEWIDTH), height = long_tag(tiff, TIFFTAG_IMAGELENGTH);
    Blocks blocks = {TIFFIsTiled(tiff), width,
                     MINIMUM(long_tag(tiff, TIFFTAG_ROWSPERSTRIP), height)};
    if (blocks.tiled) {
        blocks.width = long_tag(tiff, TIFFTAG_TILEWIDTH);
        blocks.height = long_tag(tiff, TIFFTAG_TILELENGTH);
    }
    if (!coding_fits(coding, width, height)) return;
    if (!blocks.width || !blocks.height ||
        blocks.width > MAXIMUM(coding->most_pixels, USUAL_TILE) / blocks.height) {
        coding_damaged(coding, "it claims blocks of %lldx%lld pixels", blocks.width, blocks.height);
        return;
    }
    uint16_t compression = short_tag(tiff, TIFFTAG_COMPRESSION), meaning = PHOTOMETRIC_MINISBLACK;
    if (!TIFFIsCODECConfigured(compression)) {
        coding_unsupported(coding, "compression %u", compression);
        return;
    }
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &meaning);
    bool negative = meaning == PHOTOMETRIC_MINISWHITE;
    bool grey = negative || meaning == PHOTOMETRIC_MINISBLACK;
    int samples = short_tag(tiff, TIFFTAG_SAMPLESPERPIXEL);
    af_dtype type;
    bool typed = find_type(tiff, &type);
    bool inks = meaning == PHOTOMETRIC_SEPARATED && typed && type == u16 && samples >= 4;
    if (!typed || !(grey || inks || (meaning == PHOTOMETRIC_RGB && samples >= 3))) {
        read_rendered(file, tiff, width, height, grey);
    } else if (coding_allocate(coding, width, height, MINIMUM(samples, grey ? 2 : 4), type)) {
        read_samples(file, tiff, blocks);
        if (negative && type_is(type, KIND_UNSIGNED) && !coding->call->error)
            invert_grey(&coding->picture);
        if (inks && !coding->call->error) wide_inks_to_rgb(&coding->picture);
    }
    if (file->lost_pixels) fail(file);
}

void tiff_decode(Coding *coding) {
    Memory file = {coding, (uint8_t *)coding->bytes, coding->size};
    TIFF *tiff = open_tiff(&file, "r");
    if (!tiff) return;
    read_picture(&file, tiff);
    TIFFClose(tiff);
}

static bool write_picture(TIFF *tiff, const Picture *picture) {
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, (uint32_t)picture->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, (uint32_t)picture->height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, picture->channels);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * type_size(picture->type));
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, sample_format(picture->type));
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                 picture->channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    if (picture->channels == 4)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (uint16_t[]){EXTRASAMPLE_UNASSALPHA});
    if (!type_is(picture->type, KIND_FLOAT)) {
        TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
        TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    }
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, TIFFDefaultStripSize(tiff, 0));
    uint8_t *row = picture->pixels;
    for (uint32_t y = 0; y < picture->height; y++, row += picture_row_bytes(picture)) {
        if (TIFFWriteScanline(tiff, row, y, 0) < 0) return false;
    }
    return TIFFFlush(tiff);
}

void tiff_encode(Coding *coding) {
    const Picture *picture = &coding->picture;
    bool big = picture_row_bytes(picture) * (size_t)picture->height > INT32_MAX;
    Memory file = {coding};
    TIFF *tiff = open_tiff(&file, big ? "w8" : "w");
    if (tiff && !write_picture(tiff, picture)) fail(&file);
    if (tiff) TIFFClose(tiff);
    if (!coding->call->error) fwrite(file.bytes, 1, file.size, coding->stream);
    free(file.bytes);
}

#endif
