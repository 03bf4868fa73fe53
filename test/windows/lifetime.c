// Opening and closing windows with no display, and what they outlive.
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "frames.h"

// After Criterion itself.
#include <criterion/redirect.h>

WINDOW_SUITE(window_lifetime);

static const char *in_folder(const char *name) {
    char *path = scratch(256);
    snprintf(path, 256, "%s/%s", frames_folder(), name);
    return path;
}

static bool is_loaded(const char *file) { return dlopen(file, RTLD_NOW | RTLD_NOLOAD) != NULL; }

Test(window_lifetime, libraries_are_loaded_only_when_needed) {
    filled(f32, DIMS(4), 1);
    cr_expect(!is_loaded("libcairo.so.2"));
    open_window(8, 8);
    cr_expect(is_loaded("libcairo.so.2") && !is_loaded("libSDL2-2.0.so.0"));
}

Test(window_lifetime, with_nowhere_to_draw_the_error_names_both_remedies) {
    af_window window = NULL;
    unsetenv("AF_WINDOW_OUTPUT");
    FAILS(AF_ERR_NO_GFX, af_create_window(&window, 8, 8, ""), "DISPLAY");
    FAILS(AF_ERR_NO_GFX, af_create_window(&window, 8, 8, ""), "AF_WINDOW_OUTPUT");
    setenv("AF_WINDOW_OUTPUT", "/dev/null/frames", true);
    FAILS(AF_ERR_ARG, af_create_window(&window, 8, 8, ""),
          "AF_WINDOW_OUTPUT is \"/dev/null/frames\"");
    setenv("AF_WINDOW_FRAMES", "many", true);
    FAILS(AF_ERR_ARG, af_create_window(&window, 8, 8, ""), "AF_WINDOW_FRAMES is \"many\"");
    cr_expect_null(window);
}

static int frames_until_closed(void) {
    af_window window = open_window(8, 8);
    int count = 0;
    for (; count < 100 && !is_closed(window); count++) OK(af_show(window));
    return count;
}

Test(window_lifetime, a_loop_ends_after_the_frames_asked_for) {
    cr_expect_eq(frames_until_closed(), 30);
    setenv("AF_WINDOW_FRAMES", "3", true);
    cr_expect_eq(frames_until_closed(), 3);
    cr_expect_eq(frames_waiting(), 33);
    cr_expect_eq(access(in_folder("window2-000003.png"), R_OK), 0);

    af_window idle = open_window(8, 8);
    int polls = 0;
    while (polls < 20000 && !is_closed(idle)) polls++;
    cr_expect_eq(polls, 10000);
}

Test(window_lifetime, frames_have_the_size_of_the_window) {
    af_window window = open_window(31, 17);
    OK(af_set_size(window, 50, 1));
    OK(af_draw_plot_2d(window, VECTOR(f32, 1, 2), VECTOR(f32, 1, 2), WHOLE));
    Frame frame = take_frame();
    cr_expect(frame.width == 50 && frame.height == 1);
    FAILS(AF_ERR_ARG, af_set_size(window, 0, 5), "from 1 to 16383");
    FAILS(AF_ERR_ARG, af_grid(window, 100000, 100000), "from 1 to 1024 cells");
}

Test(window_lifetime, a_destroyed_window_is_recognised) {
    af_window window = NULL;
    OK(af_create_window(&window, 8, 8, NULL));
    OK(af_destroy_window(window));
    open_window(8, 8);
    FAILS(AF_ERR_ARG, af_show(window), "already been destroyed");
    FAILS(AF_ERR_ARG, af_show(filled(f32, DIMS(1), 0)), "is not a window");
}

Test(window_lifetime, the_folder_is_made_and_a_frame_that_cannot_be_written_changes_nothing) {
    cr_assert_eq(chdir(frames_folder()), 0);
    setenv("AF_WINDOW_OUTPUT", "new folder/é/\r", true);
    af_window window = open_window(4, 4);
    cr_assert_eq(chdir("/"), 0);
    OK(af_draw_image(window, filled(u8, DIMS(4, 4), 1), WHOLE));
    const char *second = in_folder("new folder/é/window1-000002.png");
    cr_assert_eq(mkdir(second, 0777), 0);
    FAILS(AF_ERR_RUNTIME, af_draw_image(window, filled(u8, DIMS(4, 4), 2), WHOLE), second);
    cr_assert_eq(rmdir(second), 0);
    OK(af_show(window));
    cr_assert_eq(rename(second, in_folder("second.png")), 0);
    cr_expect_eq(pixel(take_frame(), 1, 1), 0x010101);
}

static af_err draw_chart(af_window window) {
    af_array x = NULL;
    af_err error = af_range(&x, 1, &(dim_t){9}, 0, f32);
    if (!error) error = af_draw_plot_2d(window, x, x, &(af_cell){-1, -1, "title", 0});
    af_release_array(x);
    return error;
}

static void *draw_often(void *window) {
    for (int i = 0; i < 5; i++) {
        if (draw_chart(window)) return window;
    }
    return NULL;
}

Test(window_lifetime, threads_share_a_window) {
    af_window window = open_window(120, 90);
    pthread_t threads[4];
    for (int i = 0; i < LENGTH(threads); i++) pthread_create(&threads[i], NULL, draw_often, window);
    for (int i = 0; i < LENGTH(threads); i++) {
        void *failed;
        pthread_join(threads[i], &failed);
        cr_expect_null(failed);
    }
    cr_expect_eq(frames_waiting(), 20);
}

Test(window_lifetime, a_system_without_fonts_draws_in_silence) {
    FILE *settings = fopen(in_folder("fonts.conf"), "w");
    fprintf(settings, "<fontconfig><cachedir>%s</cachedir></fontconfig>", frames_folder());
    fclose(settings);
    setenv("FONTCONFIG_FILE", in_folder("fonts.conf"), true);
    cr_redirect_stderr();
    OK(draw_chart(open_window(120, 90)));
    cr_expect_gt(count_coloured(take_frame(), 0, 0, 120, 90), 50);
    cr_expect_stderr_eq_str("");
}

#ifdef HAS_OPENCL
Test(window_lifetime, a_window_outlives_a_change_of_backend) {
    af_window window = open_window(3, 1);
    OK(af_set_backend(AF_BACKEND_OPENCL));
    af_array image = make(f32, DIMS(1, 3, 3), NUMBERS(1, 0, 0, 0, 1, 0, 0, 0, 0.2));
    OK(af_draw_image(window, image, WHOLE));
    drop(image);
    OK(af_set_backend(AF_BACKEND_CPU));
    cr_expect_arr_eq(take_frame().pixels, ((uint32_t[]){0xFF0000, 0x00FF00, 0x000033}), 12);
}
#endif

Test(window_lifetime, a_backend_library_draws_without_the_loader) {
    af_window window = open_window(4, 4);
    void *cpu = dlopen("libafcpu.so.3", RTLD_NOW | RTLD_NOLOAD);
    cr_assert_not_null(cpu);
    __typeof__(&af_draw_image) draw = (__typeof__(draw))dlsym(cpu, "af_draw_image");
    cr_expect_eq(draw(window, filled(u8, DIMS(4, 4), 7), NULL), AF_SUCCESS);
    cr_expect_eq(pixel(take_frame(), 1, 1), 0x070707);
}
