// Reading one page of a TIFF: its strips or tiles, and then what its samples mean.
#include "ops/picture/codec.h"

#ifdef HAVE_TIFF

#include <string.h>

#include "base/type.h"
#include "ops/picture/tiff_file.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a sample is the first bytes of a word");

// The narrowest type that holds the samples. False if there is none, and for 24 bits, on whose byte
// order writers disagree.
static bool find_type(TIFF *tiff, af_dtype *type) {
    static const af_dtype types[] = {u8, u16, u32, u64, s8, s16, s32, s64, f16, f32, f64, c32, c64};
    int bits = tiff_short(tiff, TIFFTAG_BITSPERSAMPLE);
    int format = tiff_short(tiff, TIFFTAG_SAMPLEFORMAT);
    if (format == SAMPLEFORMAT_VOID) format = SAMPLEFORMAT_UINT;
    for (int i = 0; i < COUNT_OF(types) && bits && bits != 24; i++) {
        *type = types[i];
        int room = 8 * type_size(*type);
        bool holds = bits == room || (type_is(*type, KIND_INTEGER) && bits < MINIMUM(room, 32));
        if (holds && tiff_sample_format(*type) == format) return true;
    }
    return false;
}

// The tiles, or the strips, that a page is stored in.
typedef struct {
    bool tiled;
    dim_t width, height;
    int samples; // of each pixel in one block: all, or 1 where each channel has its own blocks
    int bits;
    dim_t pitch;           // the bytes in a row
    uint8_t *bytes, *wide; // room for a block, and for a row that is unpacked
} Blocks;

// Samples are packed from the high bits down.
static void unpack(uint8_t *to, const uint8_t *from, dim_t count, int bits, af_dtype type) {
    size_t size = (size_t)type_size(type);
    uint32_t sign = type_is(type, KIND_SIGNED) ? 1U << (bits - 1) : 0, mask = (1U << bits) - 1;
    uint64_t window = 0;
    for (int held = 0; count--; to += size) {
        for (; held < bits; held += 8) window = window << 8 | *from++;
        held -= bits;
        uint32_t value = (uint32_t)(window >> held) & mask;
        value = (value ^ sign) - sign;
        if (size == 1) *to = (uint8_t)value;
        else if (size == 2) memcpy(to, &value, 2);
        else memcpy(to, &value, 4);
    }
}

static inline void spread(uint8_t *to, dim_t step, const uint8_t *from, dim_t count, size_t size) {
    for (dim_t i = 0; i < count; i++, from += size) memcpy(to + i * step, from, size);
}

// A block that the writer has left out is zeros.
static bool decode_block(TIFF *tiff, uint32_t index, uint8_t *to, dim_t bytes) {
    int failed = 0;
    if (!TIFFGetStrileByteCountWithErr(tiff, index, &failed) && !failed) {
        memset(to, 0, (size_t)bytes);
        return true;
    }
    return (TIFFIsTiled(tiff) ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, index, to,
                                                                            bytes) == bytes;
}

static bool read_block(TIFF *tiff, const Picture *picture, const Blocks *blocks, dim_t left,
                       dim_t top, int plane) {
    dim_t size = type_size(picture->type), pixel = picture->channels * size;
    dim_t rows = MINIMUM(blocks->height, picture->height - top);
    dim_t columns = MINIMUM(blocks->width, picture->width - left);
    uint32_t x = (uint32_t)left, y = (uint32_t)top;
    uint32_t index = blocks->tiled ? TIFFComputeTile(tiff, x, y, 0, (uint16_t)plane)
                                   : TIFFComputeStrip(tiff, y, (uint16_t)plane);
    uint8_t *to = (uint8_t *)picture->pixels + (top * picture->width + left) * pixel + plane * size;
    if (!blocks->bytes) return decode_block(tiff, index, to, rows * blocks->pitch);
    if (!decode_block(tiff, index, blocks->bytes, rows * blocks->pitch)) return false;
    for (dim_t row = 0; row < rows; row++, to += picture->width * pixel) {
        const uint8_t *from = blocks->bytes + row * blocks->pitch;
        if (blocks->wide) {
            unpack(blocks->wide, from, columns * blocks->samples, blocks->bits, picture->type);
            from = blocks->wide;
        }
        if (blocks->samples == picture->channels) memcpy(to, from, (size_t)(columns * pixel));
        else if (size == 1) spread(to, pixel, from, columns, 1);
        else if (size == 2) spread(to, pixel, from, columns, 2);
        else spread(to, pixel, from, columns, (size_t)size);
    }
    return true;
}

static bool find_blocks(TiffFile *file, Blocks *blocks, dim_t width, dim_t height) {
    enum { USUAL_TILE = 1024 * 1024 };
    TIFF *tiff = file->tiff;
    bool planar = tiff_short(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    *blocks =
        (Blocks){TIFFIsTiled(tiff), width, MINIMUM(tiff_long(tiff, TIFFTAG_ROWSPERSTRIP), height),
                 planar ? 1 : tiff_short(tiff, TIFFTAG_SAMPLESPERPIXEL),
                 tiff_short(tiff, TIFFTAG_BITSPERSAMPLE)};
    if (blocks->tiled) {
        blocks->width = tiff_long(tiff, TIFFTAG_TILEWIDTH);
        blocks->height = tiff_long(tiff, TIFFTAG_TILELENGTH);
    }
    dim_t most = MAXIMUM(file->coding->most_pixels, USUAL_TILE);
    if (!blocks->width || !blocks->height || !blocks->samples ||
        (blocks->tiled && blocks->width * DIVIDE_UP(blocks->samples, 4) > most / blocks->height)) {
        return coding_damaged(file->coding, "it claims blocks of %lldx%lld pixels", blocks->width,
                              blocks->height);
    }
    return true;
}

// Every sample as it is stored, into a picture that has room for them.
static bool read_samples(TiffFile *file, Blocks blocks) {
    Call *call = file->coding->call;
    const Picture *picture = &file->coding->picture;
    int mark = call_mark(call);
    blocks.pitch = DIVIDE_UP(blocks.width * blocks.samples * blocks.bits, 8);
    if (blocks.bits != 8 * type_size(picture->type))
        blocks.wide = call_scratch(call, picture_row_bytes(picture));
    if (blocks.wide || blocks.tiled || blocks.samples != picture->channels)
        blocks.bytes = call_scratch(call, (size_t)(blocks.pitch * blocks.height));
    for (int plane = 0; plane < picture->channels / blocks.samples; plane++) {
        for (dim_t top = 0; top < picture->height && !call->error; top += blocks.height) {
            for (dim_t left = 0; left < picture->width && !call->error; left += blocks.width) {
                if (!read_block(file->tiff, picture, &blocks, left, top, plane)) tiff_fail(file);
            }
        }
    }
    call_unwind(call, mark);
    return !call->error;
}

// libtiff renders YCbCr, Lab and logarithmic colours, in 8 bits.
static void read_rendered(TiffFile *file, dim_t width, dim_t height) {
    Coding *coding = file->coding;
    char reason[1024] = "more than three of such a colour";
    TIFFRGBAImage image;
    if (tiff_short(file->tiff, TIFFTAG_SAMPLESPERPIXEL) > 3 ||
        !TIFFRGBAImageBegin(&image, file->tiff, true, reason)) {
        coding_unsupported(coding, "these samples (%s)", reason);
        return;
    }
    image.req_orientation = image.orientation; // as stored
    uint32_t *packed = call_scratch(coding->call, (size_t)(width * height) * sizeof *packed);
    if (coding_allocate(coding, width, height, 3, u8) &&
        !TIFFRGBAImageGet(&image, packed, (uint32_t)width, (uint32_t)height)) {
        tiff_fail(file);
    }
    TIFFRGBAImageEnd(&image);
    uint8_t *to = coding->picture.pixels;
    for (dim_t i = 0; i < width * height && !coding->call->error; i++)
        memcpy(to + 3 * i, packed + i, 3);
}

static void invert_grey(const Picture *picture, int bits) {
    size_t size = (size_t)type_size(picture->type), pixel = size * (size_t)picture->channels;
    uint64_t white = UINT64_MAX >> (64 - bits);
    uint8_t *bytes = picture->pixels;
    for (dim_t i = 0; i < picture->width * picture->height; i++, bytes += pixel) {
        for (size_t k = 0; k < size; k++) bytes[k] ^= (uint8_t)(white >> 8 * k);
    }
}

static void inks_to_rgb(Picture *picture) {
    uint32_t white = picture_white(picture);
    dim_t end = picture->width * picture->height * picture->channels;
    for (dim_t from = 0, to = 0; from < end; from += picture->channels) {
        uint32_t light = white - picture_get(picture, from + 3);
        for (int c = 0; c < picture->channels; c++) {
            uint32_t value = picture_get(picture, from + c);
            if (c < 3) value = ((white - value) * light + white / 2) / white;
            if (c != 3) picture_set(picture, to++, value);
        }
    }
    picture->channels--;
}

static void apply_palette(TiffFile *file, int bits) {
    Coding *coding = file->coding;
    const Picture indices = coding->picture, *picture = &coding->picture;
    const uint16_t *palette[3];
    if (!TIFFGetField(file->tiff, TIFFTAG_COLORMAP, &palette[0], &palette[1], &palette[2])) {
        coding_damaged(coding, "its palette is missing");
        return;
    }
    if (!coding_allocate(coding, indices.width, indices.height, indices.channels + 2, indices.type))
        return;
    // Entries have 16 bits, but some writers fill only the low 8.
    uint32_t most = (1U << bits) - 1, used = 0, white = picture_white(picture);
    for (uint32_t i = 0; i <= most; i++) used |= palette[0][i] | palette[1][i] | palette[2][i];
    int shift = used > white ? 8 : 0;
    dim_t end = indices.width * indices.height * indices.channels;
    for (dim_t from = 0, to = 0; from < end;) {
        uint32_t index = picture_get(&indices, from++);
        for (int c = 0; c < 3; c++) picture_set(picture, to++, palette[c][index] >> shift);
        for (int c = 1; c < indices.channels; c++)
            picture_set(picture, to++, (picture_get(&indices, from++) * white + most / 2) / most);
    }
}

// Of the channels after `colours`, those that are not alpha. A fourth after RGB is taken for alpha,
// since many writers do not say.
static int count_extras(TIFF *tiff, int colours, int channels) {
    uint16_t count = 0;
    const uint16_t *kinds = NULL;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    bool has_alpha =
        (count && kinds[0] != EXTRASAMPLE_UNSPECIFIED) || (colours == 3 && channels == 4);
    return MAXIMUM(channels - colours - has_alpha, 0);
}

// Turns the samples into grey or RGB, followed by all the others.
static void interpret(TiffFile *file, int meaning, int bits) {
    Coding *coding = file->coding;
    Picture *picture = &coding->picture;
    bool is_small = picture->type == u8 || picture->type == u16;
    bool is_palette = meaning == PHOTOMETRIC_PALETTE && is_small;
    bool is_inks = meaning == PHOTOMETRIC_SEPARATED && is_small && picture->channels >= 4 &&
                   tiff_short(file->tiff, TIFFTAG_INKSET) == INKSET_CMYK;
    bool is_rgb = meaning == PHOTOMETRIC_RGB && picture->channels >= 3;
    if (meaning == PHOTOMETRIC_MINISWHITE && type_is(picture->type, KIND_UNSIGNED))
        invert_grey(picture, bits);
    // Samples of 1, 2 and 4 bits are always stretched, as they are from PNG and BMP.
    if (is_palette) apply_palette(file, bits);
    else if (is_small && (!coding->is_native || is_inks || 4 % bits == 0))
        picture_stretch(picture, (1U << bits) - 1);
    if (is_inks) inks_to_rgb(picture);
    picture->extras =
        count_extras(file->tiff, is_palette || is_inks || is_rgb ? 3 : 1, picture->channels);
}

static bool is_rendered(int meaning, int samples) {
    switch (meaning) {
    case PHOTOMETRIC_YCBCR:
    case PHOTOMETRIC_CIELAB:
    case PHOTOMETRIC_ICCLAB:
    case PHOTOMETRIC_ITULAB: return samples >= 3;
    default: return meaning == PHOTOMETRIC_LOGL || meaning == PHOTOMETRIC_LOGLUV;
    }
}

void tiff_read_page(TiffFile *file, bool keeps_indices) {
    Coding *coding = file->coding;
    TIFF *tiff = file->tiff;
    dim_t width = tiff_long(tiff, TIFFTAG_IMAGEWIDTH),
          height = tiff_long(tiff, TIFFTAG_IMAGELENGTH);
    Blocks blocks;
    if (!coding_fits(coding, width, height) || !find_blocks(file, &blocks, width, height)) return;
    int samples = tiff_short(tiff, TIFFTAG_SAMPLESPERPIXEL);
    uint16_t compression = tiff_short(tiff, TIFFTAG_COMPRESSION), meaning = PHOTOMETRIC_MINISBLACK;
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &meaning);
    if (meaning == PHOTOMETRIC_PALETTE && keeps_indices) meaning = PHOTOMETRIC_MINISBLACK;
    if (meaning == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG && blocks.samples == 3 &&
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB)) {
        meaning = PHOTOMETRIC_RGB;
    }
    af_dtype type = u8;
    *file->complaint = 0;
    if (!TIFFIsCODECConfigured(compression)) {
        coding_unsupported(coding, "compression %u", compression);
    } else if (is_rendered(meaning, samples)) {
        read_rendered(file, width, height);
    } else if (!find_type(tiff, &type)) {
        coding_unsupported(coding, "samples of %d bits in format %d", blocks.bits,
                           tiff_short(tiff, TIFFTAG_SAMPLEFORMAT));
    } else if (type_is(type, KIND_COMPLEX) && !coding->is_native) {
        coding_unsupported(coding, "complex samples, other than by a native load,");
    } else if (coding_allocate(coding, width, height, samples, type) &&
               read_samples(file, blocks)) {
        interpret(file, meaning, blocks.bits);
    }
    if (file->lost_pixels) tiff_fail(file);
}

#endif
