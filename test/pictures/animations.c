// GIF, written here with giflib, and WebP, written by Pillow.
#include <gif_lib.h>

#include "pictures/files.h"

FILE_SUITE(animations);

typedef struct {
    int left, width, disposal, transparent;
    const char *indices; // in the order of the file
} Frame;

// Colour i of the palette is (i, 10 + i, 20 + i), and the background is 7.
static const char *gif_file(int width, int height, bool interlaced, int count,
                            const Frame *frames) {
    GifColorType colours[8];
    for (int i = 0; i < 8; i++) colours[i] = (GifColorType){i, 10 + i, 20 + i};
    ColorMapObject *palette = GifMakeMapObject(8, colours);
    GifFileType *gif = EGifOpenFileName("a.gif", false, NULL);
    EGifPutScreenDesc(gif, width, height, 3, 7, palette);
    for (const Frame *frame = frames; frame < frames + count; frame++) {
        GifByteType control[4], *indices = scratch(100);
        EGifGCBToExtension(&(GraphicsControlBlock){frame->disposal, false, 0, frame->transparent},
                           control);
        EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, 4, control);
        EGifPutImageDesc(gif, frame->left, 0, frame->width, height, interlaced, NULL);
        for (int i = 0; frame->indices[i]; i++) indices[i] = (GifByteType)(frame->indices[i] - '0');
        EGifPutLine(gif, indices, frame->width * height);
    }
    EGifCloseFile(gif, NULL);
    GifFreeMapObject(palette);
    return "a.gif";
}

// The colours of indices that are in the order of an array. 0 is transparent.
static const Number *coloured(Dims dims, const char *indices) {
    Number *values = scratch(sizeof *values * (size_t)count_of(dims));
    dim_t pixels = dims.n[0] * dims.n[1];
    for (dim_t i = 0; i < count_of(dims); i++) {
        Dims at = coordinates_of(dims, i);
        int index = indices[at.n[3] * pixels + i % pixels] - '0';
        values[i] = at.n[2] < 3 ? index + 10 * at.n[2] : index ? 255 : 0;
    }
    return values;
}

#define EXPECT_COLOURS(array, dims, indices)                                                       \
    EXPECT_ARRAY(array, u8, dims, coloured(dims, indices), 0)

Test(animations, a_gif_may_be_interlaced) {
    const char *name = gif_file(1, 7, true, 1, &(Frame){0, 1, 0, NO_TRANSPARENT_COLOR, "1537246"});
    EXPECT_COLOURS(CALL(af_load_image_native, name), DIMS(7, 1, 3), "1234567");
}

Test(animations, frames_of_a_gif_are_drawn_and_disposed_of) {
    Frame frames[] = {{0, 3, DISPOSE_DO_NOT, NO_TRANSPARENT_COLOR, "123"},
                      {0, 2, DISPOSE_PREVIOUS, 0, "04"},
                      {2, 2, DISPOSE_BACKGROUND, NO_TRANSPARENT_COLOR, "55"}, // sticks out
                      {0, 1, DISPOSE_DO_NOT, NO_TRANSPARENT_COLOR, "6"}};
    const char *name = gif_file(3, 1, false, LENGTH(frames), frames);
    EXPECT_COLOURS(CALL(afx_load_image_stack, name), DIMS(1, 3, 3, 4), "123143125627");
    EXPECT_COLOURS(CALL(af_load_image_native, name), DIMS(1, 3, 3), "123");
    frames[0] = (Frame){0, 3, DISPOSE_DO_NOT, 0, "023"};
    name = gif_file(3, 1, false, LENGTH(frames), frames);
    EXPECT_COLOURS(CALL(afx_load_image_stack, name), DIMS(1, 3, 4, 4), "023043025620");

    size_t size;
    const uint8_t *bytes = contents_of(name, &size);
    af_array out;
    FAILS(AF_ERR_RUNTIME, afx_load_image_stack(&out, file_of("cut", bytes, size - 3)), "cut short");

    uint8_t *padded = memcpy(scratch(size + 2), bytes, size - 1);
    padded[size + 1] = ';';
    EXPECT_COLOURS(CALL(afx_load_image_stack, file_of("padded", padded, size + 2)),
                   DIMS(1, 3, 4, 4), "023043025620");
}

// Two lossless frames of one row: (1, 11, 21) and (2, 12, 22), and then 3 in place of 2.
static const uint8_t webp[] = {
    82, 73, 70, 70,  142, 0,  0,  0,  87, 69,  66, 80,  86,  80, 56, 88,  10,  0,  0,   0,  18,  0,
    0,  0,  1,  0,   0,   0,  0,  0,  65, 78,  73, 77,  6,   0,  0,  0,   0,   0,  0,   0,  0,   0,
    65, 78, 77, 70,  42,  0,  0,  0,  0,  0,   0,  0,   0,   0,  1,  0,   0,   0,  0,   0,  0,   0,
    0,  2,  86, 80,  56,  76, 18, 0,  0,  0,   47, 1,   0,   0,  0,  15,  176, 11, 185, 21, 243, 31,
    7,  42, 16, 209, 255, 0,  65, 78, 77, 70,  48, 0,   0,   0,  0,  0,   0,   0,  0,   0,  1,   0,
    0,  0,  0,  0,   0,   0,  0,  0,  86, 80,  56, 76,  23,  0,  0,  0,   47,  1,  0,   0,  16,  15,
    48, 13, 10, 1,   4,   64, 65, 51, 23, 243, 31, 224, 163, 2,  17, 253, 15,  0};

Test(animations, webp_gives_its_first_frame_or_all) {
    const char *name = file_of("a.webp", webp, sizeof webp);
    EXPECT_COLOURS(CALL(af_load_image_native, name), DIMS(1, 2, 4), "12");
    EXPECT_COLOURS(CALL(afx_load_image_stack, name), DIMS(1, 2, 4, 2), "1213");
    af_array out;
    for (size_t kept = 12; kept < sizeof webp; kept += 9)
        FAILS(AF_ERR_RUNTIME, afx_load_image_stack(&out, file_of("cut", webp, kept)), "\"cut\"");
}

Test(animations, webp_is_saved_without_loss) {
    for (int channels = 3; channels <= 4; channels++) {
        af_array picture = random_array(u8, DIMS(30, 40, channels), 0, 255);
        OK(af_save_image_native("a.webp", picture));
        EXPECT_ARRAY(CALL(af_load_image_native, "a.webp"), u8, dims_of(picture), values_of(picture),
                     0);
    }
}
