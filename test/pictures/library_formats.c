// PNG, JPEG and TIFF in the variants that people have, written here with their own libraries.
#include "pictures/samples.h"

#include <jpeglib.h>
#include <png.h>

FILE_SUITE(library_formats);

// Samples of up to 8 bits take a byte each, and those of 16 two, the high one first.
static uint8_t *bytes_of(const Number *samples, int count, int depth) {
    uint8_t *bytes = scratch(2 * (size_t)count), *next = bytes;
    for (int i = 0; i < count; i++) {
        if (depth == 16) *next++ = (uint8_t)((unsigned)creall(samples[i]) >> 8);
        *next++ = (uint8_t)(unsigned)creall(samples[i]);
    }
    return bytes;
}

static const char *png_file(int colour, int depth, bool interlaced, bool transparent,
                            const Number *samples) {
    const char *name = "Bild \xC3\xA4\xE7\x94\xBB.JPG"; // the contents count, not the name
    FILE *file = fopen(name, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, WIDTH, HEIGHT, depth, colour, interlaced, 0, 0);
    if (colour == PNG_COLOR_TYPE_PALETTE) {
        png_byte palette[256][3], opacities[256];
        for (int i = 0; i < 256; i++) {
            for (int c = 0; c < 3; c++) palette[i][c] = (png_byte)creall(palette_colour(i, c));
            opacities[i] = (png_byte)creall(palette_colour(i, 3));
        }
        png_set_PLTE(png, info, (png_colorp)palette, 1 << depth);
        if (transparent) png_set_tRNS(png, info, opacities, 1 << depth, NULL);
    }
    png_write_info(png, info);
    png_set_packing(png);
    int row = WIDTH * png_get_channels(png, info);
    png_bytep rows[HEIGHT];
    for (int y = 0; y < HEIGHT; y++) rows[y] = bytes_of(samples + y * row, row, depth);
    png_write_image(png, rows);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
    return name;
}

static Number *rescaled(const Number *samples, int depth) {
    Number *values = scratch(sizeof *values * PIXELS);
    for (int i = 0; i < PIXELS; i++) values[i] = samples[i] * 255 / ((1 << depth) - 1);
    return values;
}

Test(library_formats, png_loads_every_depth_and_kind_of_colour) {
    for (int interlaced = 0; interlaced < 2; interlaced++) {
        for (int depth = 1; depth <= 8; depth *= 2) {
            Number *samples = random_samples(1, depth);
            EXPECT_PICTURE(png_file(PNG_COLOR_TYPE_GRAY, depth, interlaced, false, samples), u8,
                           DIMS(HEIGHT, WIDTH), rescaled(samples, depth));
            for (int channels = 3; channels <= 4; channels++) {
                EXPECT_PICTURE(
                    png_file(PNG_COLOR_TYPE_PALETTE, depth, interlaced, channels == 4, samples), u8,
                    DIMS(HEIGHT, WIDTH, channels), through_palette(samples, channels));
            }
        }
        for (int depth = 8; depth <= 16; depth += 8) {
            af_dtype type = depth == 8 ? u8 : u16;
            Number *samples = random_samples(4, depth), *spread = random_samples(4, depth);
            EXPECT_PICTURE(png_file(PNG_COLOR_TYPE_GRAY, depth, interlaced, false, samples), type,
                           DIMS(HEIGHT, WIDTH), samples);
            EXPECT_PICTURE(png_file(PNG_COLOR_TYPE_RGB, depth, interlaced, false, samples), type,
                           DIMS(HEIGHT, WIDTH, 3), samples);
            EXPECT_PICTURE(png_file(PNG_COLOR_TYPE_RGBA, depth, interlaced, false, samples), type,
                           DIMS(HEIGHT, WIDTH, 4), samples);
            for (int i = 0; i < 4 * PIXELS; i++) spread[i] = samples[i / 4 * 2 + (i % 4 == 3)];
            EXPECT_PICTURE(png_file(PNG_COLOR_TYPE_GRAY_ALPHA, depth, interlaced, false, samples),
                           type, DIMS(HEIGHT, WIDTH, 4), spread);
        }
    }
}

Test(library_formats, a_grey_png_loads_as_colour) {
    const Dims dims = DIMS(HEIGHT, WIDTH, 3);
    Number *samples = random_samples(1, 8), *spread = scratch(sizeof *spread * PIXELS * 3);
    for (int i = 0; i < 3 * PIXELS; i++) spread[i] = samples[i / 3];
    EXPECT_ARRAY(CALL(af_load_image, png_file(PNG_COLOR_TYPE_GRAY, 8, false, false, samples), true),
                 f32, dims, planar(dims, spread), 0);
}

// Gentle slopes, which JPEG keeps well.
static Number *slopes(int channels) {
    Number *samples = scratch(sizeof *samples * PIXELS * 4);
    for (int i = 0; i < PIXELS * channels; i++) {
        int x = i / channels % WIDTH, y = i / channels / WIDTH, c = i % channels;
        samples[i] = 140 + 15 * c + (c % 2 ? x - y : y - x);
    }
    return samples;
}

static const char *jpeg_file(J_COLOR_SPACE given, J_COLOR_SPACE stored, int channels,
                             bool progressive) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct writer = {.err = jpeg_std_error(&errors)};
    FILE *file = fopen("photo.png", "wb");
    jpeg_create_compress(&writer);
    jpeg_stdio_dest(&writer, file);
    writer.image_width = WIDTH;
    writer.image_height = HEIGHT;
    writer.input_components = channels;
    writer.in_color_space = given;
    jpeg_set_defaults(&writer);
    jpeg_set_colorspace(&writer, stored);
    jpeg_set_quality(&writer, 100, TRUE);
    if (progressive) jpeg_simple_progression(&writer);
    jpeg_start_compress(&writer, TRUE);
    uint8_t *row = bytes_of(slopes(channels), PIXELS * channels, 8);
    for (int y = 0; y < HEIGHT; y++, row += WIDTH * channels)
        jpeg_write_scanlines(&writer, &row, 1);
    jpeg_finish_compress(&writer);
    jpeg_destroy_compress(&writer);
    fclose(file);
    return "photo.png";
}

static void expect_near(const char *name, int channels, const Number *samples) {
    Dims dims = DIMS(HEIGHT, WIDTH, channels);
    EXPECT_ARRAY(CALL(af_load_image_native, name), u8, dims, planar(dims, samples), 0.04);
}

Test(library_formats, jpeg_loads_grey_colour_and_inks_plain_or_progressive) {
    Number *inks = slopes(4), *printed = slopes(3);
    for (int i = 0; i < 3 * PIXELS; i++)
        printed[i] = inks[i / 3 * 4 + i % 3] * inks[i / 3 * 4 + 3] / 255;
    for (int progressive = 0; progressive < 2; progressive++) {
        expect_near(jpeg_file(JCS_GRAYSCALE, JCS_GRAYSCALE, 1, progressive), 1, slopes(1));
        expect_near(jpeg_file(JCS_RGB, JCS_YCbCr, 3, progressive), 3, slopes(3));
        expect_near(jpeg_file(JCS_RGB, JCS_RGB, 3, progressive), 3, slopes(3));
        expect_near(jpeg_file(JCS_CMYK, JCS_CMYK, 4, progressive), 3, printed);
        expect_near(jpeg_file(JCS_CMYK, JCS_YCCK, 4, progressive), 3, printed);
    }
}

Test(library_formats, tiff_loads_strips_tiles_and_planes) {
    for (int variant = 0; variant < 16; variant++) {
        int channels = variant & 1 ? 3 : 1, depth = variant & 2 ? 16 : 8;
        Tiff kind = {
            channels == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK,   channels,    depth,
            variant % 3 ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_NONE, variant & 4, variant & 8};
        Number *samples = random_samples(channels, depth);
        EXPECT_PICTURE(tiff_file(kind, samples), depth == 8 ? u8 : u16,
                       DIMS(HEIGHT, WIDTH, channels), samples);
    }
}

Test(library_formats, tiff_loads_palettes_faxes_negatives_and_inks) {
    Number *indices = random_samples(1, 4), *bits = random_samples(1, 1),
           *expected = random_samples(3, 8);
    EXPECT_PICTURE(tiff_file((Tiff){PHOTOMETRIC_PALETTE, 1, 4, COMPRESSION_PACKBITS}, indices), u8,
                   DIMS(HEIGHT, WIDTH, 3), through_palette(indices, 3));
    for (int i = 0; i < PIXELS; i++)
        bits[i] = creall(indices[i]) > 9, expected[i] = 255 - 255 * bits[i];
    EXPECT_PICTURE(tiff_file((Tiff){PHOTOMETRIC_MINISWHITE, 1, 1, COMPRESSION_CCITTFAX4}, bits), u8,
                   DIMS(HEIGHT, WIDTH), expected);
    for (int i = 0; i < PIXELS; i++) expected[i] = 65535 - indices[i];
    EXPECT_PICTURE(tiff_file((Tiff){PHOTOMETRIC_MINISWHITE, 1, 16, COMPRESSION_LZW}, indices), u16,
                   DIMS(HEIGHT, WIDTH), expected);
    Number *inks = random_samples(4, 7);
    for (int i = 0; i < 3 * PIXELS; i++)
        expected[i] = (255 - inks[i / 3 * 4 + i % 3]) * (255 - inks[i / 3 * 4 + 3]) / 255;
    expect_near(tiff_file((Tiff){PHOTOMETRIC_SEPARATED, 4, 8, COMPRESSION_LZW}, inks), 3, expected);
    inks = random_samples(4, 16);
    for (int i = 0; i < 3 * PIXELS; i++) {
        expected[i] = roundl(
            creall((65535 - inks[i / 3 * 4 + i % 3]) * (65535 - inks[i / 3 * 4 + 3])) / 65535);
    }
    EXPECT_PICTURE(tiff_file((Tiff){PHOTOMETRIC_SEPARATED, 4, 16, COMPRESSION_LZW}, inks), u16,
                   DIMS(HEIGHT, WIDTH, 3), expected);
}

static void expect_damaged_when_cut(const char *name) {
    size_t size;
    uint8_t *bytes = contents_of(name, &size);
    for (size_t kept = 4; kept < size * 4 / 5; kept += size / 23) {
        af_array out;
        FAILS(AF_ERR_RUNTIME, af_load_image(&out, file_of("cut", bytes, kept), true), "\"cut\"");
    }
}

Test(library_formats, a_file_that_is_cut_short_is_an_error) {
    Number *samples = random_samples(3, 8);
    expect_damaged_when_cut(png_file(PNG_COLOR_TYPE_RGB, 8, true, false, samples));
    expect_damaged_when_cut(jpeg_file(JCS_RGB, JCS_YCbCr, 3, false));
    expect_damaged_when_cut(jpeg_file(JCS_RGB, JCS_YCbCr, 3, true));
    expect_damaged_when_cut(tiff_file((Tiff){PHOTOMETRIC_RGB, 3, 8, COMPRESSION_LZW}, samples));
    OK(af_save_image("own.bmp", random_array(u8, DIMS(HEIGHT, WIDTH), 0, 255)));
    expect_damaged_when_cut("own.bmp");
}

Test(library_formats, spoilt_pixels_are_an_error) {
    Number *samples = random_samples(3, 8);
    const char *names[] = {png_file(PNG_COLOR_TYPE_RGB, 8, false, false, samples),
                           tiff_file((Tiff){PHOTOMETRIC_RGB, 3, 8, COMPRESSION_LZW}, samples)};
    for (int i = 0; i < LENGTH(names); i++) {
        size_t size;
        uint8_t *bytes = contents_of(names[i], &size);
        memset(bytes + size / 2, 0xFF, 40);
        af_array out;
        FAILS(AF_ERR_RUNTIME, af_load_image(&out, file_of("spoilt", bytes, size), true), "damaged");
    }
}

Test(library_formats, every_format_keeps_to_the_pixel_limit) {
    Number *samples = random_samples(3, 8);
    const char *names[] = {png_file(PNG_COLOR_TYPE_RGB, 8, false, false, samples),
                           jpeg_file(JCS_RGB, JCS_YCbCr, 3, true),
                           tiff_file((Tiff){PHOTOMETRIC_RGB, 3, 8, COMPRESSION_LZW}, samples)};
    setenv("AF_MAX_IMAGE_PIXELS", "776", true);
    af_array out;
    for (int i = 0; i < LENGTH(names); i++)
        FAILS(AF_ERR_SIZE, af_load_image(&out, names[i], true), "37x21 pixels");
}
