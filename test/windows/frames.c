// Windows whose frames go to a temporary folder, and looking at those frames.
#include "frames.h"

#include <ftw.h>
#include <glob.h>
#include <png.h>
#include <stdio.h>
#include <unistd.h>

static char folder[] = "/tmp/libaf-test-XXXXXX";
static af_window windows[64];
static int window_count;

void start_frames(void) {
    cr_assert_not_null(mkdtemp(folder));
    setenv("AF_WINDOW_OUTPUT", folder, true);
    const char *const unwanted[] = {"DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER",
                                    "AF_WINDOW_FRAMES"};
    for (int i = 0; i < LENGTH(unwanted); i++) unsetenv(unwanted[i]);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    return remove(path);
}

void finish_frames(void) {
    while (window_count) OK(af_destroy_window(windows[--window_count]));
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    finish_test();
}

const char *frames_folder(void) { return folder; }

af_window open_window(int width, int height) {
    OK(af_create_window(&windows[window_count], width, height, "test"));
    return windows[window_count++];
}

bool is_closed(af_window window) {
    bool closed = false;
    OK(af_is_window_closed(&closed, window));
    return closed;
}

static glob_t list_frames(void) {
    char pattern[64];
    glob_t found = {0};
    snprintf(pattern, sizeof pattern, "%s/*.png", folder);
    glob(pattern, 0, NULL, &found);
    return found;
}

int frames_waiting(void) {
    glob_t found = list_frames();
    int count = (int)found.gl_pathc;
    globfree(&found);
    return count;
}

Frame take_frame(void) {
    glob_t found = list_frames();
    cr_assert_eq(found.gl_pathc, 1, "there are %zu frames", found.gl_pathc);
    png_image image = {.version = PNG_IMAGE_VERSION};
    cr_assert(png_image_begin_read_from_file(&image, found.gl_pathv[0]));
    image.format = PNG_FORMAT_RGB;
    uint8_t *bytes = scratch((size_t)PNG_IMAGE_SIZE(image));
    cr_assert(png_image_finish_read(&image, NULL, bytes, 0, NULL));
    unlink(found.gl_pathv[0]);
    globfree(&found);
    Frame frame = {(int)image.width, (int)image.height, scratch(4UL * image.width * image.height)};
    for (int i = 0; i < frame.width * frame.height; i++, bytes += 3)
        frame.pixels[i] = (uint32_t)(bytes[0] << 16 | bytes[1] << 8 | bytes[2]);
    return frame;
}

int colour_distance(uint32_t a, uint32_t b) {
    int most = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        int difference = abs((int)(a >> shift & 255) - (int)(b >> shift & 255));
        if (difference > most) most = difference;
    }
    return most;
}

bool is_coloured(uint32_t colour) {
    return colour_distance(colour, (colour >> 8 & 255) * 0x010101) > 25;
}

int count_coloured(Frame frame, double left, double top, double right, double bottom) {
    int count = 0;
    for (int y = (int)fmax(top, 0); y < fmin(bottom, frame.height); y++) {
        for (int x = (int)fmax(left, 0); x < fmin(right, frame.width); x++)
            count += is_coloured(frame.pixels[y * frame.width + x]);
    }
    return count;
}

int count_different(Frame a, Frame b, double left, double top, double right, double bottom) {
    cr_assert(a.width == b.width && a.height == b.height);
    int count = 0;
    for (int y = (int)top; y < bottom; y++) {
        for (int i = y * a.width + (int)left; i < y * a.width + right; i++)
            count += a.pixels[i] != b.pixels[i];
    }
    return count;
}
