// BMP, PNM and PFM from bytes written out here, and what all formats share in loading.
#include "pictures/files.h"

FILE_SUITE(own_formats);

#define TEXT_FILE(text) file_of("picture", text, sizeof(text) - 1)

Test(own_formats, pnm_loads_as_text_and_as_bytes) {
    const Number *bits = NUMBERS(0, 255, 0, 255, 255, 0);
    EXPECT_PICTURE(TEXT_FILE("P1 # a comment\r\n3 2\n101\n0 0 1"), u8, DIMS(2, 3), bits);
    EXPECT_PICTURE(TEXT_FILE("P4\n3 2\n\xA0\x20"), u8, DIMS(2, 3), bits);
    EXPECT_PICTURE(TEXT_FILE("P2\n3 1\n15\n0 5 15\n"), u8, DIMS(1, 3), NUMBERS(0, 5, 15));
    EXPECT_PICTURE(TEXT_FILE("P5\r\n2 1\r\n255\r\nab"), u8, DIMS(1, 2), NUMBERS(97, 98));
    EXPECT_PICTURE(TEXT_FILE("P3 1 1 255 1 2 3"), u8, DIMS(1, 1, 3), NUMBERS(1, 2, 3));
    EXPECT_PICTURE(TEXT_FILE("P5 2 1 65535\n\x01\x02\xFF\xFE"), u16, DIMS(1, 2),
                   NUMBERS(258, 65534));
    EXPECT_PICTURE(TEXT_FILE("P6 1 2 255\n\n #abc"), u8, DIMS(2, 1, 3),
                   NUMBERS(10, 32, 35, 97, 98, 99));
}

Test(own_formats, only_a_native_load_keeps_the_values_of_a_pgm) {
    const char *name = TEXT_FILE("P5 3 1 4095\n\0\1\x05\x55\x0F\xFF");
    EXPECT_PICTURE(name, u16, DIMS(1, 3), NUMBERS(1, 1365, 4095));
    EXPECT_ARRAY(CALL(af_load_image, name, false), f32, DIMS(1, 3), NUMBERS(16, 21845, 65535), 0);
    EXPECT_ARRAY(CALL(afx_load_image_stack, name), u16, DIMS(1, 3), NUMBERS(1, 1365, 4095), 0);
}

Test(own_formats, pfm_loads_from_the_bottom_up_in_either_byte_order) {
    EXPECT_PICTURE(TEXT_FILE("Pf\n1 2\n-1.0\n\0\0\x80\x3F\0\0\0\xC0"), f32, DIMS(2),
                   NUMBERS(-2, 1));
    EXPECT_PICTURE(TEXT_FILE("PF\n1 1\n0.5\n\x3F\x80\0\0\xC0\0\0\0\x7F\x80\0\0"), f32,
                   DIMS(1, 1, 3), NUMBERS(1, -2, INFINITY));
    af_array out;
    FAILS(AF_ERR_RUNTIME, af_load_image(&out, TEXT_FILE("Pf\n1 2\n-1\nabcd"), false), "cut short");
    FAILS(AF_ERR_RUNTIME, af_load_image(&out, TEXT_FILE("Pf\n1 1\n0.0\nabcd"), false), "header");
}

typedef struct {
    uint32_t header;
    int32_t width, height;
    uint32_t depth, compression;
    const char *table; // the palette or the masks
    size_t table_size;
    const char *data;
    size_t data_size;
} Bmp;

#define BYTES(text) text, sizeof(text) - 1

static const char *bmp_file(Bmp bmp) {
    uint8_t bytes[512] = "BM";
    size_t table = bmp.header == 12 ? 26 : 54;
    size_t offset = bmp.header > 40 ? 14 + bmp.header : table + bmp.table_size;
    uint32_t info[] = {(uint32_t)offset,     bmp.header,          (uint32_t)bmp.width,
                       (uint32_t)bmp.height, 1 | bmp.depth << 16, bmp.compression};
    uint16_t core[] = {(uint16_t)bmp.width, (uint16_t)bmp.height, 1, (uint16_t)bmp.depth};
    memcpy(bytes + 10, info, sizeof info);
    if (bmp.header == 12) memcpy(bytes + 18, core, sizeof core);
    memcpy(bytes + table, bmp.table, bmp.table_size);
    memcpy(bytes + offset, bmp.data, bmp.data_size);
    return file_of("picture", bytes, offset + bmp.data_size);
}

#define GREYS BYTES("\0\0\0\0\x10\x10\x10\0\x20\x20\x20\0\x30\x30\x30\0")

Test(own_formats, bmp_loads_in_either_order_of_rows) {
    Bmp bmp = {40, 1, 2, 24, 0, BYTES(""), BYTES("\3\2\1\0\6\5\4\0")};
    EXPECT_PICTURE(bmp_file(bmp), u8, DIMS(2, 1, 3), NUMBERS(4, 5, 6, 1, 2, 3));
    bmp.height = -2;
    EXPECT_PICTURE(bmp_file(bmp), u8, DIMS(2, 1, 3), NUMBERS(1, 2, 3, 4, 5, 6));
}

Test(own_formats, bmp_loads_palettes_and_bit_fields) {
    EXPECT_PICTURE(bmp_file((Bmp){12, 2, 1, 1, 0, BYTES("\3\2\1\6\5\4"), BYTES("\x80\0\0\0")}), u8,
                   DIMS(1, 2, 3), NUMBERS(4, 5, 6, 1, 2, 3));
    EXPECT_PICTURE(bmp_file((Bmp){40, 3, 1, 4, 0, GREYS, BYTES("\x31\x20\0\0")}), u8, DIMS(1, 3),
                   NUMBERS(48, 16, 32));
    EXPECT_PICTURE(bmp_file((Bmp){40, 1, 1, 16, 0, BYTES(""), BYTES("\x10\x7C\0\0")}), u8,
                   DIMS(1, 1, 3), NUMBERS(255, 0, 132));
    EXPECT_PICTURE(bmp_file((Bmp){40, 1, 1, 16, 3, BYTES("\0\xF8\0\0\xE0\7\0\0\x1F\0\0\0"),
                                  BYTES("\xE0\7\0\0")}),
                   u8, DIMS(1, 1, 3), NUMBERS(0, 255, 0));
    EXPECT_PICTURE(bmp_file((Bmp){40, 1, 1, 32, 0, BYTES(""), BYTES("\3\2\1\0")}), u8,
                   DIMS(1, 1, 3), NUMBERS(1, 2, 3));
    EXPECT_PICTURE(
        bmp_file((Bmp){124, 1, 1, 32, 3, BYTES("\0\0\0\xFF\0\0\xFF\0\0\xFF\0\0\xFF\0\0\0"),
                       BYTES("\4\3\2\1")}),
        u8, DIMS(1, 1, 4), NUMBERS(1, 2, 3, 4));
}

Test(own_formats, bmp_loads_runs) {
    EXPECT_PICTURE(
        bmp_file((Bmp){40, 4, 3, 8, 1, GREYS, BYTES("\0\3\1\2\3\0\1\1\0\0\0\2\2\1\x09\3\0\1")}), u8,
        DIMS(3, 4), NUMBERS(0, 0, 48, 48, 0, 0, 0, 0, 16, 32, 48, 16));
    EXPECT_PICTURE(bmp_file((Bmp){40, 6, 1, 4, 2, GREYS, BYTES("\3\x12\0\3\x33\x10\0\1")}), u8,
                   DIMS(1, 6), NUMBERS(16, 32, 16, 48, 48, 16));
}

Test(own_formats, damage_is_named) {
    af_array out;
    FAILS(AF_ERR_RUNTIME, af_load_image(&out, TEXT_FILE("P5 9000 9000 255\nabc"), false),
          "\"picture\": the PNM data is damaged: it is cut short");
    FAILS(AF_ERR_RUNTIME, af_load_image(&out, TEXT_FILE("P2 2 1 9 3 10"), false), "sample 1");
    FAILS(AF_ERR_RUNTIME, af_load_image(&out, TEXT_FILE("P2 99999999999 1 9 3"), false), "header");
    FAILS(AF_ERR_RUNTIME, af_load_image(&out, TEXT_FILE("P2 0 1 9 3"), false), "0x1 pixels");
    FAILS(AF_ERR_RUNTIME,
          af_load_image(&out, bmp_file((Bmp){40, 9, 9, 8, 1, GREYS, BYTES("\3\1")}), false),
          "cut short");
    FAILS(AF_ERR_NOT_SUPPORTED,
          af_load_image(&out, bmp_file((Bmp){40, 1, 1, 0, 4, GREYS, BYTES("")}), false),
          "compression 4");
}

Test(own_formats, what_is_no_picture_is_named) {
    af_array out;
    FAILS(AF_ERR_RUNTIME, af_load_image(&out, "absent.png", true), "\"absent.png\": No such file");
    FAILS(AF_ERR_NOT_SUPPORTED, af_load_image(&out, "absent.txt", true), "No such file");
    FAILS(AF_ERR_RUNTIME, af_load_image(&out, ".", true), "directory");
    FAILS(AF_ERR_RUNTIME, af_load_image(&out, TEXT_FILE(""), true), "empty");
    FAILS(AF_ERR_NOT_SUPPORTED, af_load_image(&out, TEXT_FILE("8BPS"), true), "it is PSD");
    FAILS(AF_ERR_NOT_SUPPORTED,
          af_load_image(&out, TEXT_FILE("<html>Not found at this address"), true), "not PNG");
    FAILS(AF_ERR_ARG, af_load_image(&out, NULL, true), "filename is null");
}

Test(own_formats, the_pixel_limit_can_be_set) {
    af_array out;
    FAILS(AF_ERR_SIZE, af_load_image(&out, TEXT_FILE("P5 30000 20000 255\n"), false),
          "30000x20000 pixels, above the limit of 500000000 that AF_MAX_IMAGE_PIXELS");
    const char *name = TEXT_FILE("P5 3 2 255\nabcdef");
    setenv("AF_MAX_IMAGE_PIXELS", "5", true);
    FAILS(AF_ERR_SIZE, af_load_image(&out, name, false), "limit of 5");
    setenv("AF_MAX_IMAGE_PIXELS", "many", true);
    FAILS(AF_ERR_ARG, af_load_image(&out, name, false), "AF_MAX_IMAGE_PIXELS");
    setenv("AF_MAX_IMAGE_PIXELS", "5000000000", true);
    FAILS(AF_ERR_SIZE, af_load_image(&out, file_of("huge", "P5 90000 90000 255\n", 19), false),
          "limit of 5000000000");
    setenv("AF_MAX_IMAGE_PIXELS", "6", true);
    cr_expect_eq(count_of(dims_of(CALL(af_load_image, name, false))), 6);
}

Test(own_formats, grey_and_colour_convert_as_asked) {
    EXPECT_ARRAY(CALL(af_load_image, TEXT_FILE("P2 2 1 255 7 9"), true), f32, DIMS(1, 2, 3),
                 NUMBERS(7, 9, 7, 9, 7, 9), 0);
    EXPECT_ARRAY(CALL(af_load_image, TEXT_FILE("P3 1 1 255 100 10 200"), false), f32, DIMS(1),
                 NUMBERS(29.89 + 5.87 + 22.8), 1e-6);
}
