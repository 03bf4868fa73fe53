// TIFFs as microscopes and scanners write them: many channels, odd depths and many pages.
#include "pictures/samples.h"

FILE_SUITE(tiff_pages);

enum { GREY = PHOTOMETRIC_MINISBLACK, PLAIN = COMPRESSION_NONE };

Test(tiff_pages, a_native_load_keeps_every_channel) {
    for (int variant = 0; variant < 12; variant++) {
        int channels = (int[]){2, 5, 6}[variant / 4], colours = channels == 6 ? 3 : 1;
        Tiff kind = {colours == 3 ? PHOTOMETRIC_RGB : GREY,
                     channels,
                     16,
                     COMPRESSION_LZW,
                     variant & 1,
                     variant & 2,
                     channels - colours};
        Number *samples = random_samples(channels, 16);
        Dims dims = DIMS(HEIGHT, WIDTH, channels);
        EXPECT_PICTURE(tiff_file(kind, samples), u16, dims, samples);
        if (channels > 2) {
            EXPECT_ARRAY(CALL(af_load_image, "scan", true), f32, DIMS(HEIGHT, WIDTH, 3),
                         planar(dims, samples), 0);
        }
        if (colours == 1) {
            EXPECT_ARRAY(CALL(af_load_image, "scan", false), f32, DIMS(HEIGHT, WIDTH),
                         planar(dims, samples), 0);
        }
    }
}

Test(tiff_pages, packed_samples_keep_their_values) {
    for (int depth = 10; depth <= 14; depth += 2) {
        for (int variant = 0; variant < 4; variant++) {
            Number *samples = random_samples(3, depth);
            Tiff kind = {PHOTOMETRIC_RGB, 3, depth, PLAIN, variant & 1, variant & 2};
            EXPECT_PICTURE(tiff_file(kind, samples), u16, DIMS(HEIGHT, WIDTH, 3), samples);
        }
        Number *samples = random_samples(1, depth);
        tiff_file((Tiff){GREY, 1, depth, COMPRESSION_LZW}, samples);
        for (int i = 0; i < PIXELS; i++)
            samples[i] = roundl(creall(samples[i]) * 65535 / ((1 << depth) - 1));
        EXPECT_ARRAY(CALL(af_load_image, "scan", false), f32, DIMS(HEIGHT, WIDTH),
                     planar(DIMS(HEIGHT, WIDTH), samples), 0);
    }
}

Test(tiff_pages, palettes_and_inks_keep_their_alpha) {
    Number *samples = random_samples(5, 8), *expected = random_samples(4, 8);
    for (int i = 0; i < 4 * PIXELS; i++) {
        const Number *pixel = samples + i / 4 * 2;
        expected[i] = i % 4 == 3 ? pixel[1] : palette_colour(pixel[0], i % 4);
    }
    Tiff kind = {PHOTOMETRIC_PALETTE, 2, 8, PLAIN, .extras = 1, EXTRASAMPLE_UNASSALPHA};
    EXPECT_PICTURE(tiff_file(kind, samples), u8, DIMS(HEIGHT, WIDTH, 4), expected);
    for (int i = 0; i < 4 * PIXELS; i++) {
        const Number *pixel = samples + i / 4 * 5;
        expected[i] =
            i % 4 == 3 ? pixel[4] : roundl(creall((255 - pixel[i % 4]) * (255 - pixel[3])) / 255);
    }
    kind.photometric = PHOTOMETRIC_SEPARATED;
    kind.channels = 5;
    EXPECT_PICTURE(tiff_file(kind, samples), u8, DIMS(HEIGHT, WIDTH, 4), expected);
}

Test(tiff_pages, empty_tiles_are_zeros) {
    Number *samples = random_samples(1, 16);
    tiff_file((Tiff){GREY, 1, 16, COMPRESSION_LZW, true, .sparse = true}, samples);
    for (int i = 0; i < PIXELS; i++) samples[i] *= (i % WIDTH / 16 + i / WIDTH / 16 * 3) % 2 == 0;
    EXPECT_PICTURE("scan", u16, DIMS(HEIGHT, WIDTH), samples);
}

enum { PAGES = 6 };

// A BigTIFF.
static const char *stack_file(const char *description, const Number *samples) {
    TIFF *tiff = TIFFOpen("stack", "w8");
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, description);
    for (int page = 0; page < PAGES; page++)
        add_page(tiff, (Tiff){GREY, 1, 16, PLAIN, page % 2}, samples + page * PIXELS);
    TIFFClose(tiff);
    return "stack";
}

// So many of the pages, `step` apart, in the order of an array.
static Number *pages_of(const Number *samples, int count, int step) {
    Number *values = scratch(sizeof *values * PIXELS * PAGES);
    for (int page = 0; page < count; page++) {
        memcpy(values + page * PIXELS, planar(DIMS(HEIGHT, WIDTH), samples + page * step * PIXELS),
               sizeof *values * PIXELS);
    }
    return values;
}

// Two channels, in files of these names.
#define OME_FILES(first, second)                                                                   \
    "<OME xmlns='http://www.openmicroscopy.org/Schemas/OME/2016-06'><Image><Pixels "               \
    "DimensionOrder=\"XYCZT\" SizeC=\"2\" SizeZ=\"6\"><TiffData FirstC=\"0\"><UUID "               \
    "FileName=\"" first "\">0</UUID></TiffData><TiffData FirstC=\"1\"><UUID FileName=\"" second    \
    "\">1</UUID></TiffData>"

Test(tiff_pages, a_stack_has_every_page_and_a_picture_every_page_of_its_channels) {
    const struct {
        const char *description;
        int channels, step;
    } cases[] = {
        {"plain", 1, 1},
        {"ImageJ=1.54f\nimages=6\nslices=6\n", 1, 1},
        {"ImageJ=1.54f\nimages=6\nchannels=2\nslices=3\n", 2, 1},
        {"<OME xmlns='http://www.openmicroscopy.org/Schemas/OME/2016-06'><Image><Pixels "
         "DimensionOrder=\"XYZCT\" PhysicalSizeZ=\"5\" SizeC=\"3\" SizeZ=\"2\" SizeT=\"1\">",
         3, 2},
        {OME_FILES("a.tif", "a.tif"), 2, 1},
        {OME_FILES("a.tif", "b.tif"), 1, 1},
    };
    Number *samples = random_samples(PAGES, 16);
    for (int i = 0; i < LENGTH(cases); i++) {
        const char *name = stack_file(cases[i].description, samples);
        EXPECT_ARRAY(CALL(afx_load_image_stack, name), u16, DIMS(HEIGHT, WIDTH, 1, PAGES),
                     pages_of(samples, PAGES, 1), 0);
        EXPECT_ARRAY(CALL(af_load_image_native, name), u16, DIMS(HEIGHT, WIDTH, cases[i].channels),
                     pages_of(samples, cases[i].channels, cases[i].step), 0);
    }
}

// One row of bytes, of which the directory describes the first `width`.
static void add_row(TIFF *tiff, int width, int subfile, const char *bytes) {
    TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, subfile);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 1);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, GREY);
    TIFFWriteRawStrip(tiff, 0, (void *)bytes, width);
    TIFFGetWriteProc(tiff)(TIFFClientdata(tiff), (void *)(bytes + width),
                           (tmsize_t)strlen(bytes + width));
    TIFFWriteDirectory(tiff);
}

Test(tiff_pages, a_file_may_describe_only_its_first_page) {
    const char *descriptions[] = {"ImageJ=1.54f\nimages=3\n", "ImageJ=1.54f\nimages=3000\n",
                                  "{\"shape\": [3, 1, 2], \"truncated\": true}",
                                  "{\"shape\": [30, 100, 1, 2], \"truncated\": true}"};
    af_array out;
    for (int i = 0; i < LENGTH(descriptions); i++) {
        bool claims_more = i % 2;
        TIFF *tiff = TIFFOpen("stack", "w");
        TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, descriptions[i]);
        add_row(tiff, 2, 0, "\1\2\3\4\5\6");
        TIFFClose(tiff);
        if (claims_more) FAILS(AF_ERR_RUNTIME, afx_load_image_stack(&out, "stack"), "3000 planes");
        else
            EXPECT_ARRAY(CALL(afx_load_image_stack, "stack"), u8, DIMS(1, 2, 1, 3),
                         NUMBERS(1, 2, 3, 4, 5, 6), 0);
    }
}

Test(tiff_pages, only_thumbnails_may_have_another_size) {
    af_array out;
    for (int subfile = 0; subfile <= FILETYPE_REDUCEDIMAGE; subfile++) {
        TIFF *tiff = TIFFOpen("stack", "w");
        add_row(tiff, 2, 0, "\1\2");
        add_row(tiff, 1, subfile, "\7");
        add_row(tiff, 2, 0, "\3\4");
        TIFFClose(tiff);
        if (!subfile)
            FAILS(AF_ERR_SIZE, afx_load_image_stack(&out, "stack"), "page 1 is 1x1 pixels");
    }
    EXPECT_ARRAY(CALL(afx_load_image_stack, "stack"), u8, DIMS(1, 2, 1, 2), NUMBERS(1, 2, 3, 4), 0);
}

Test(tiff_pages, a_stack_that_is_mixed_cut_or_too_large_is_an_error) {
    af_array out;
    Number *samples = random_samples(PAGES, 8);
    TIFF *tiff = TIFFOpen("mixed", "w");
    add_page(tiff, (Tiff){GREY, 1, 16, PLAIN}, samples);
    add_page(tiff, (Tiff){GREY, 1, 8, PLAIN}, samples);
    TIFFClose(tiff);
    FAILS(AF_ERR_TYPE, afx_load_image_stack(&out, "mixed"), "page 1 is 21x37 u8");
    size_t size;
    const uint8_t *bytes = contents_of(stack_file("plain", samples), &size);
    FAILS(AF_ERR_RUNTIME, afx_load_image_stack(&out, file_of("cut", bytes, size / 2)), "\"cut\"");
    setenv("AF_MAX_IMAGE_PIXELS", "4000", true);
    FAILS(AF_ERR_SIZE, afx_load_image_stack(&out, "stack"), "6 pages of 37x21 pixels");
}
