// Saving pictures, to files and to memory. The other tests here show that loading can be trusted.
#include <signal.h>
#include <sys/resource.h>

#include "pictures/files.h"

FILE_SUITE(saving);

Test(saving, all_formats_are_there) {
    bool available = false;
    OK(af_is_image_io_available(&available));
    cr_expect(available);
}

Test(saving, lossless_formats_give_back_what_they_can_hold) {
    const struct {
        const char *name, *start;
        size_t widest;
        bool alpha;
    } formats[] = {{"a.PNG", "\x89PNG", 2, true},
                   {"b.c.tiff", "II*", 4, true},
                   {"c.bmp", "BM", 1, true},
                   {"d.ppm", "P", 2, false}};
    const af_dtype types[] = {u8, u16, f32};
    for (int f = 0; f < LENGTH(formats); f++) {
        for (int i = 0; i < 9; i++) {
            af_dtype type = types[i % 3];
            Dims dims = DIMS(6, 7, i < 3 ? 1 : i / 3 + 2);
            af_array picture = random_array(type, dims, 0, type == u8 ? 255 : 65535);
            if (size_of(type) > formats[f].widest || (dims.n[2] == 4 && !formats[f].alpha)) {
                FAILS(AF_ERR_NOT_SUPPORTED, af_save_image_native(formats[f].name, picture),
                      formats[f].name);
                continue;
            }
            OK(af_save_image_native(formats[f].name, picture));
            size_t size;
            cr_expect_arr_eq(contents_of(formats[f].name, &size), formats[f].start,
                             strlen(formats[f].start));
            EXPECT_ARRAY(CALL(af_load_image_native, formats[f].name), type, dims,
                         values_of(picture), 0);
        }
    }
}

Test(saving, pfm_keeps_floats) {
    for (int channels = 1; channels <= 3; channels += 2) {
        af_array picture = random_array(f32, DIMS(6, 7, channels), -1e9, 1e9);
        OK(af_save_image_native("a.pfm", picture));
        EXPECT_ARRAY(CALL(af_load_image_native, "a.pfm"), f32, dims_of(picture), values_of(picture),
                     0);
    }
}

Test(saving, jpeg_keeps_a_colour_and_its_brightness) {
    af_array colour = CALL(af_tile, make(f32, DIMS(1, 1, 3), NUMBERS(200, 100, 50)), 9, 20, 1, 1);
    OK(af_save_image("flat.jpeg", colour));
    EXPECT_ARRAY(CALL(af_load_image, "flat.jpeg", true), f32, DIMS(9, 20, 3), values_of(colour),
                 0.03);
    EXPECT_ARRAY(CALL(af_load_image, "flat.jpeg", false), f32, DIMS(9, 20),
                 values_of(filled(f32, DIMS(9, 20), 124)), 0.01);
}

static af_array saved_and_loaded(af_array picture) {
    OK(af_save_image("levels.png", picture));
    return CALL(af_load_image_native, "levels.png");
}

Test(saving, the_greatest_value_sets_the_scale) {
    EXPECT_VECTOR(saved_and_loaded(VECTOR(f32, -1, 0.2, 1, NAN)), u8, 0, 51, 255, 0);
    EXPECT_VECTOR(saved_and_loaded(VECTOR(b8, 0, 1)), u8, 0, 255);
    EXPECT_VECTOR(saved_and_loaded(VECTOR(f64, 1, 255.5)), u8, 1, 255);
    EXPECT_VECTOR(saved_and_loaded(VECTOR(u16, 514, 65535)), u8, 2, 255);
}

Test(saving, a_failure_leaves_the_old_file_and_nothing_else) {
    const char *names[] = {"old.png", "old.jpg", "old.tif", "old.bmp", "old.pgm"};
    af_array noise = random_array(u8, DIMS(200, 200), 0, 255);
    for (int i = 0; i < LENGTH(names); i++) file_of(names[i], "old", 3);
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){2000, limit.rlim_max});
    for (int i = 0; i < LENGTH(names); i++) {
        FAILS(AF_ERR_RUNTIME, af_save_image(names[i], noise), "File too large");
        size_t size;
        cr_expect_str_eq((char *)contents_of(names[i], &size), "old");
    }
    setrlimit(RLIMIT_FSIZE, &limit);
    cr_expect_eq(each_file(NULL), LENGTH(names));
}

Test(saving, bad_arguments_are_named_and_make_no_file) {
    af_array grey = filled(f32, DIMS(2, 2), 1);
    FAILS(AF_ERR_NOT_SUPPORTED, af_save_image("a.gif", grey), "\"a.gif\": the format must be");
    FAILS(AF_ERR_ARG, af_save_image("absent/a.png", grey), "absent/a.png");
    FAILS(AF_ERR_ARG, af_save_image(NULL, grey), "filename is null");
    FAILS(AF_ERR_SIZE, af_save_image("a.png", filled(f32, DIMS(2, 2, 2), 1)), "2x2x2");
    FAILS(AF_ERR_SIZE, af_save_image("a.jpg", filled(f32, DIMS(1, 70000), 1)), "65500");
    FAILS(AF_ERR_TYPE, af_save_image_native("a.tif", filled(s32, DIMS(2, 2), 1)), "s32");
    FAILS(AF_ERR_NOT_SUPPORTED, af_save_image_memory(&(void *){0}, grey, AF_FIF_EXR),
          "the format must be");
    cr_expect_eq(each_file(NULL), 0);
}

Test(saving, memory_holds_the_bytes_of_the_file) {
    const af_image_format formats[] = {AF_FIF_PNG, AF_FIF_JPEG, AF_FIF_TIFF, AF_FIF_BMP,
                                       AF_FIF_PPMRAW};
    const char *names[] = {"a.png", "a.jpg", "a.tif", "a.bmp", "a.ppm"};
    af_array picture = random_array(u8, DIMS(9, 10, 3), 0, 255), out;
    for (int i = 0; i < LENGTH(formats); i++) {
        void *saved, *given;
        const void *bytes;
        size_t size, file_size;
        OK(af_save_image(names[i], picture));
        OK(af_save_image_memory(&saved, picture, formats[i]));
        OK(afx_get_image_memory(&bytes, &size, saved));
        uint8_t *file = contents_of(names[i], &file_size);
        cr_expect(size == file_size && !memcmp(bytes, file, size), "%s", names[i]);
        OK(afx_create_image_memory(&given, file, file_size));
        EXPECT_ARRAY(CALL(af_load_image_memory, given), f32, DIMS(9, 10, 3),
                     values_of(CALL(af_load_image, names[i], true)), 0);
        OK(af_delete_image_memory(saved));
        OK(af_delete_image_memory(given));
        FAILS(AF_ERR_ARG, af_load_image_memory(&out, saved), "released");
        FAILS(AF_ERR_ARG, af_delete_image_memory(saved), "released");
        FAILS(AF_ERR_ARG, af_load_image_memory(&out, file), "is not a picture");
    }
}
