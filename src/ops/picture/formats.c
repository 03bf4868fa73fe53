// The formats of picture files.
#include "ops/picture/formats.h"

#include <errno.h>
#include <string.h>

#include "base/environment.h"
#include "base/type.h"

#define READ_FORMATS "PNG, JPEG, TIFF, WebP, GIF, BMP, PNM or PFM"
#define WRITTEN_FORMATS "PNG, JPEG, TIFF, WebP, BMP, PNM or PFM"

typedef struct {
    void (*decode)(Coding *coding), (*encode)(Coding *coding);
} Codec;

struct Format {
    const char *name, *extensions, *library;
    int widest; // the bytes in a sample that it can be written with; 0 if it is only read
    bool alpha;
    dim_t longest_side;
    Codec codec; // null where the library was missing
};

enum { PNG, JPEG, TIFF, WEBP, GIF, BMP, PNM, PFM, FORMAT_COUNT };

static const Format formats[FORMAT_COUNT] = {
    [PNG] = {"PNG",
             "png",
             "libpng",
             2,
             true,
             INT32_MAX,
#ifdef HAVE_PNG
             {png_decode, png_encode}
#endif
    },
    [JPEG] = {"JPEG",
              "jpg jpeg jpe jif jfif",
              "libjpeg-turbo",
              1,
              false,
              65500,
#ifdef HAVE_JPEG
              {jpeg_decode, jpeg_encode}
#endif
    },
    [TIFF] = {"TIFF",
              "tif tiff",
              "libtiff",
              4,
              true,
              INT32_MAX,
#ifdef HAVE_TIFF
              {tiff_decode, tiff_encode}
#endif
    },
    [WEBP] = {"WebP",
              "webp",
              "libwebp",
              1,
              true,
              16383,
#ifdef HAVE_WEBP
              {webp_decode, webp_encode}
#endif
    },
    [GIF] = {"GIF",
             "gif",
             "giflib",
             0,
             false,
             0,
#ifdef HAVE_GIF
             {gif_decode}
#endif
    },
    [BMP] = {"BMP", "bmp dib", NULL, 1, true, INT32_MAX, {bmp_decode, bmp_encode}},
    [PNM] = {"PNM", "pnm ppm pgm pbm", NULL, 2, false, INT32_MAX, {pnm_decode, pnm_encode}},
    [PFM] = {"PFM", "pfm", NULL, 4, false, INT32_MAX, {pfm_decode, pfm_encode}},
};

// Those without a format are here to be named in the error. A dot matches any byte.
static const struct {
    const char *start;
    const Format *format;
    const char *name;
} signatures[] = {
    {"\x89PNG", &formats[PNG]},
    {"\xFF\xD8\xFF", &formats[JPEG]},
    {"BM", &formats[BMP]},
    {"II*", &formats[TIFF]},
    {"II+", &formats[TIFF]},
    {"MM.*", &formats[TIFF]},
    {"MM.+", &formats[TIFF]},
    {"P1", &formats[PNM]},
    {"P2", &formats[PNM]},
    {"P3", &formats[PNM]},
    {"P4", &formats[PNM]},
    {"P5", &formats[PNM]},
    {"P6", &formats[PNM]},
    {"PF", &formats[PFM]},
    {"Pf", &formats[PFM]},
    {"GIF8", &formats[GIF]},
    {"RIFF....WEBP", &formats[WEBP]},
    {"P7", .name = "PAM"},
    {"....ftypavi", .name = "AVIF"},
    {"....ftyphe", .name = "HEIF"},
    {"....jP  ", .name = "JPEG 2000"},
    {"8BPS", .name = "PSD"},
    {"v/1\x01", .name = "OpenEXR"},
    {"#?RADIANCE", .name = "Radiance HDR"},
};

bool formats_are_complete(void) {
    return formats[PNG].codec.decode && formats[JPEG].codec.decode && formats[TIFF].codec.decode;
}

bool format_seeks(const Format *format) { return format == &formats[TIFF]; }

const Format *format_of_name(const char *path) {
    const char *dot = strrchr(path, '.');
    for (int i = 0; dot && i < FORMAT_COUNT; i++) {
        const char *word = formats[i].extensions;
        for (size_t length; (length = list_next_word(&word)); word += length) {
            if (word_equals(word, length, dot + 1)) return &formats[i];
        }
    }
    return NULL;
}

const Format *format_of_code(af_image_format code) {
    // af_image_format is part of a longer list.
    enum { FREEIMAGE_PGM = 11, FREEIMAGE_PGMRAW = 12, FREEIMAGE_PFM = 32, FREEIMAGE_WEBP = 35 };
    switch ((int)code) {
    case AF_FIF_PNG: return &formats[PNG];
    case AF_FIF_JPEG: return &formats[JPEG];
    case AF_FIF_TIFF: return &formats[TIFF];
    case AF_FIF_BMP: return &formats[BMP];
    case AF_FIF_PPM:
    case AF_FIF_PPMRAW:
    case FREEIMAGE_PGM:
    case FREEIMAGE_PGMRAW: return &formats[PNM];
    case FREEIMAGE_PFM: return &formats[PFM];
    case FREEIMAGE_WEBP: return &formats[WEBP];
    default: return NULL;
    }
}

static bool check_built(const Format *format, Coding *coding, const char *verb) {
    coding->format = format->name;
    return REQUIRE(coding->call, format->codec.decode, AF_ERR_NOT_CONFIGURED,
                   "cannot %s %s: %s needs %s, which this libaf was built without", verb,
                   coding->name, format->name, format->library);
}

static bool starts_with(const Coding *coding, const char *start) {
    size_t length = strlen(start), i = 0;
    if (length > coding->size) return false;
    while (i < length && (start[i] == '.' || (uint8_t)start[i] == coding->bytes[i])) i++;
    return i == length;
}

const Format *format_of_contents(Coding *coding) {
    CHECK(coding->call, coding->size, AF_ERR_RUNTIME, "cannot read %s: it is empty", coding->name);
    for (int i = 0; i < COUNT_OF(signatures) && !coding->call->error; i++) {
        const Format *format = signatures[i].format;
        if (!starts_with(coding, signatures[i].start)) continue;
        if (format && check_built(format, coding, "read")) return format;
        call_fail(coding->call, AF_ERR_NOT_SUPPORTED, "cannot read %s: it is %s, not " READ_FORMATS,
                  coding->name, format ? format->name : signatures[i].name);
    }
    call_fail(coding->call, AF_ERR_NOT_SUPPORTED, "cannot read %s: it is not " READ_FORMATS,
              coding->name);
    return NULL;
}

void format_decode(Coding *coding) {
    const Format *format = format_of_contents(coding);
    errno = 0;
    if (format) format->codec.decode(coding);
}

bool format_accepts(const Format *format, Coding *coding) {
    Call *call = coding->call;
    const Picture *picture = &coding->picture;
    if (!REQUIRE(call, format && format->widest, AF_ERR_NOT_SUPPORTED,
                 "cannot write %s: the format must be " WRITTEN_FORMATS, coding->name)) {
        return false;
    }
    check_built(format, coding, "write");
    CHECK(call, type_size(picture->type) <= format->widest, AF_ERR_NOT_SUPPORTED,
          "cannot write %s: %s does not hold %s; TIFF does", coding->name, format->name,
          type_name(picture->type));
    CHECK(call, format->alpha || picture->channels != 4, AF_ERR_NOT_SUPPORTED,
          "cannot write %s: %s has no alpha channel; PNG has", coding->name, format->name);
    return REQUIRE(call, MAXIMUM(picture->width, picture->height) <= format->longest_side,
                   AF_ERR_SIZE, "cannot write %s: a side of a %s picture has at most %lld pixels",
                   coding->name, format->name, format->longest_side);
}

void format_encode(const Format *format, Coding *coding) {
    errno = 0;
    if (!coding->call->error) format->codec.encode(coding);
}
