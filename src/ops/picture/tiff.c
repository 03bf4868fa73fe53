// TIFF, through libtiff: which pages are read, and writing.
#include "ops/picture/codec.h"

#ifdef HAVE_TIFF

#include <stdlib.h>
#include <string.h>

#include "base/type.h"
#include "ops/picture/tiff_file.h"

// What the first page says of the others. ImageJ and OME may keep each channel on its own page.
typedef struct {
    bool is_imagej;
    dim_t planes;         // all of them, which may follow the first without directories
    dim_t channels, step; // the pages of the first picture, and how far apart they are
} Series;

// The number after the first `key` in the text; 1 if there is none.
static dim_t number_after(const char *text, const char *key) {
    const char *found = strstr(text, key);
    if (!found) return 1;
    found += strlen(key);
    dim_t value = strtoll(found + strspn(found, "\"'"), NULL, 10);
    return value >= 1 && value <= INT32_MAX ? value : 1;
}

// Whether OME's XML puts the second channel in another file than the first.
static bool channels_lie_apart(const char *xml) {
    const char *first = strstr(xml, " FileName="), *second = strstr(xml, " FirstC=\"1\"");
    if (second) second = strstr(second, " FileName=");
    return second && strncmp(first, second, strcspn(first, ">")) != 0;
}

// The first image of OME's XML. Its order, such as XYZCT, names the fastest axis first.
static void read_ome(Series *series, const char *xml, int samples) {
    const char *order = strstr(xml, " DimensionOrder=");
    if (!order || channels_lie_apart(xml)) return;
    series->channels = DIVIDE_UP(number_after(xml, " SizeC="), samples);
    for (const char *axis = strchr(order, '='); *axis && !strchr("C >", *axis); axis++) {
        if (*axis == 'Z') series->step *= number_after(xml, " SizeZ=");
        if (*axis == 'T') series->step *= number_after(xml, " SizeT=");
        series->step = MINIMUM(series->step, INT32_MAX);
    }
}

// MetaMorph's STK has an entry for each plane in a tag that libtiff does not know.
static dim_t metamorph_planes(TIFF *tiff) {
    enum { UIC2 = 33629 };
    const TIFFField *field = TIFFFindField(tiff, UIC2, TIFF_ANY);
    uint32_t count = 1;
    if (field && TIFFFieldPassCount(field) && TIFFFieldReadCount(field) == TIFF_VARIABLE2)
        TIFFGetField(tiff, UIC2, &count, &(void *){NULL});
    return count;
}

// tifffile gives the shape of all its elements, and says if it has left out the directories.
static dim_t tifffile_planes(TIFF *tiff, const char *json, int samples) {
    const char *shape = strstr(json, "\"shape\": [");
    if (!shape) return 1;
    double elements = 1;
    for (char *next = strchr(shape, '['); *next == '[' || *next == ',';)
        elements *= (double)strtoll(next + 1, &next, 10);
    double page = (double)tiff_long(tiff, TIFFTAG_IMAGEWIDTH) *
                  tiff_long(tiff, TIFFTAG_IMAGELENGTH) * samples;
    return page && elements >= page ? (dim_t)MINIMUM(elements / page, INT32_MAX) : 1;
}

static Series read_series(TIFF *tiff) {
    const char *text = "";
    TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &text);
    Series series = {strstr(text, "ImageJ=") == text, metamorph_planes(tiff), 1, 1};
    int samples = tiff_short(tiff, TIFFTAG_SAMPLESPERPIXEL);
    if (series.is_imagej) {
        series.planes = number_after(text, "\nimages=");
        if (samples == 1) series.channels = number_after(text, "\nchannels=");
    } else if (strstr(text, "openmicroscopy.org")) {
        read_ome(&series, text, MAXIMUM(samples, 1));
    } else if (strstr(text, "\"truncated\": true")) {
        series.planes = tifffile_planes(tiff, text, samples);
    }
    return series;
}

typedef struct {
    uint32_t width, height;
} Size;

static Size page_size(TIFF *tiff) {
    return (Size){tiff_long(tiff, TIFFTAG_IMAGEWIDTH), tiff_long(tiff, TIFFTAG_IMAGELENGTH)};
}

// Passes over thumbnails and the levels of a pyramid. False at the end, or on failure.
static bool next_page(TiffFile *file, Size first, dim_t page) {
    while (!TIFFLastDirectory(file->tiff)) {
        *file->complaint = 0;
        if (!TIFFReadDirectory(file->tiff)) return tiff_fail(file);
        Size size = page_size(file->tiff);
        if (size.width == first.width && size.height == first.height) return true;
        if (tiff_long(file->tiff, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) continue;
        return call_fail(file->coding->call, AF_ERR_SIZE,
                         "cannot read %s: page %lld is %ux%u pixels, but page 0 is %ux%u",
                         file->coding->name, page, size.width, size.height, first.width,
                         first.height);
    }
    return false;
}

// Counts no further than `most`, and comes back to the first page.
static dim_t count_pages(TiffFile *file, dim_t most) {
    Size first = page_size(file->tiff);
    dim_t count = 1;
    while (count < most && next_page(file, first, count)) count++;
    if (most > 1 && !TIFFSetDirectory(file->tiff, 0)) tiff_fail(file);
    return count;
}

// How far apart planes lie that follow the first without directories. 0 if there is no room for a
// second, as where another program has saved one page with the description of them all.
static size_t plane_distance(TiffFile *file, dim_t planes) {
    TIFF *tiff = file->tiff;
    if (TIFFIsTiled(tiff) || tiff_short(tiff, TIFFTAG_COMPRESSION) != COMPRESSION_NONE) return 0;
    uint64_t bytes = 0, start = MINIMUM(TIFFGetStrileOffset(tiff, 0), file->size);
    for (uint32_t i = 0; i < TIFFNumberOfStrips(tiff); i++)
        bytes += MINIMUM(TIFFGetStrileByteCount(tiff, i), file->size);
    uint64_t room = bytes ? (file->size - start) / bytes : 0;
    if (room >= 2 && room < (uint64_t)planes)
        coding_damaged(file->coding, "it is cut short, since it claims %lld planes", planes);
    return room >= 2 ? bytes : 0;
}

// All pages for a stack, the first picture's channels for a native load, and otherwise the first.
static void read_pages(TiffFile *file) {
    Coding *coding = file->coding;
    Call *call = coding->call;
    Size first = page_size(file->tiff);
    Series series = read_series(file->tiff);
    dim_t step = coding->wants_pages ? 1 : series.step;
    dim_t wanted = coding->wants_pages ? INT64_MAX
                   : coding->is_native ? (series.channels - 1) * step + 1
                                       : 1;
    if (coding->wants_pages && tiff_long(file->tiff, TIFFTAG_IMAGEDEPTH) > 1)
        coding_unsupported(coding, "a volume on one page");
    dim_t count = count_pages(file, wanted);
    dim_t planes = MINIMUM(wanted, series.planes);
    size_t distance = count == 1 && planes > 1 ? plane_distance(file, planes) : 0;
    if (distance) count = planes;
    coding->pages = DIVIDE_UP(count, step);
    for (dim_t page = 0; page < count && !call->error; page++) {
        if (page && !distance && !next_page(file, first, page)) tiff_fail(file);
        if (page % step || call->error) continue;
        int mark = call_mark(call);
        file->shift = (size_t)page * distance;
        // To ImageJ a palette only says how to show the measured values.
        tiff_read_page(file, series.is_imagej && coding->is_native);
        if (coding->pages == 1) break;
        coding_take_page(coding);
        call_unwind(call, mark);
    }
}

void tiff_decode(Coding *coding) {
    TiffFile file = {coding, .bytes = (uint8_t *)coding->bytes, .size = coding->size};
    if (!tiff_open(&file, "r")) return;
    read_pages(&file);
    TIFFClose(file.tiff);
}

static bool write_picture(TIFF *tiff, const Picture *picture) {
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, (uint32_t)picture->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, (uint32_t)picture->height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, picture->channels);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * type_size(picture->type));
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, tiff_sample_format(picture->type));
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
    TiffFile file = {coding};
    if (tiff_open(&file, big ? "w8" : "w")) {
        if (!write_picture(file.tiff, picture)) tiff_fail(&file);
        TIFFClose(file.tiff);
    }
    if (!coding->call->error) fwrite(file.bytes, 1, file.size, coding->stream);
    free(file.bytes);
}

#endif
