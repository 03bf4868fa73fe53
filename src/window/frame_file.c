// Frames as PNG files. Cairo's own writer compresses harder, and takes several times as long.
#include "window/frame_file.h"

#include <errno.h>
#include <limits.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

char *frame_folder(const char *folder, Fault *fault) {
    char path[PATH_MAX];
    int error = snprintf(path, sizeof path, "%s/", folder) < PATH_MAX ? 0 : ENAMETOOLONG;
    for (char *slash = path; !error && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (access(path, F_OK) != 0 && mkdir(path, 0777) != 0 && errno != EEXIST) error = errno;
        *slash = '/';
    }
    char *absolute = error || access(path, W_OK) != 0 ? NULL : realpath(folder, NULL);
    if (!absolute) {
        error = error ? error : errno;
        fail(fault, error == ENOMEM ? AF_ERR_NO_MEM : AF_ERR_ARG,
             "AF_WINDOW_OUTPUT is \"%.400s\", where no frame can be written: %s", folder,
             strerror(error));
    }
    return absolute;
}

static void on_error(png_structp png, const char *message) { png_longjmp(png, 1); }
static void on_warning(png_structp png, const char *message) {}

static bool encode(png_structp png, png_infop info, cairo_surface_t *frame, FILE *file) {
    if (!info) return false;
    if (setjmp(png_jmpbuf(png))) return false;
    const int height = cairo_image_surface_get_height(frame);
    png_init_io(png, file);
    png_set_IHDR(png, info, (png_uint_32)cairo_image_surface_get_width(frame), (png_uint_32)height,
                 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    const bool little = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    png_set_filler(png, 0, little ? PNG_FILLER_AFTER : PNG_FILLER_BEFORE);
    if (little) png_set_bgr(png);
    const unsigned char *rows = cairo_image_surface_get_data(frame);
    for (dim_t y = 0; y < height; y++)
        png_write_row(png, rows + y * cairo_image_surface_get_stride(frame));
    png_write_end(png, NULL);
    return true;
}

bool frame_save(cairo_surface_t *frame, const char *folder, size_t window, long number,
                Fault *fault) {
    char path[PATH_MAX + 64], unfinished[PATH_MAX + 64];
    snprintf(path, sizeof path, "%s/window%zu-%06ld.png", folder, window, number);
    snprintf(unfinished, sizeof unfinished, "%s/.frame-%d", folder, getpid());
    FILE *file = fopen(unfinished, "wbe");
    bool saved = false;
    if (file) {
        png_structp png =
            png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning);
        png_infop info = png_create_info_struct(png);
        saved = encode(png, info, frame, file);
        png_destroy_write_struct(&png, &info);
        saved &= fclose(file) == 0;
    }
    if (saved && rename(unfinished, path) == 0) return true;
    int error = errno;
    unlink(unfinished);
    return fail(fault, error == ENOMEM ? AF_ERR_NO_MEM : AF_ERR_RUNTIME, "cannot write \"%s\": %s",
                path, strerror(error));
}
