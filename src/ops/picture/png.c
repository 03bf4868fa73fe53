// PNG, through libpng, which reports an error by a longjmp to the function that set it going.
#include "ops/picture/codec.h"

#ifdef HAVE_PNG

#include <png.h>
#include <string.h>

static void on_error(png_structp png, const char *message) {
    coding_damaged(png_get_error_ptr(png), "%s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message) {}

static void read_bytes(png_structp png, png_bytep to, size_t count) {
    Coding *coding = png_get_io_ptr(png);
    if (count > coding->size) png_error(png, "it is cut short");
    memcpy(to, coding->bytes, count);
    coding->bytes += count;
    coding->size -= count;
}

static void write_bytes(png_structp png, png_bytep from, size_t count) {
    fwrite(from, 1, count, png_get_io_ptr(png));
}

static void use_host_order(png_structp png) {
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) png_set_swap(png);
}

static png_bytep row_of(const Picture *picture, dim_t y) {
    return (png_bytep)picture->pixels + (size_t)y * picture_row_bytes(picture);
}

static void read_picture(Coding *coding, png_structp png, png_infop info) {
    png_set_read_fn(png, coding, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    // Skips text and colour profiles, which can inflate to any size.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    dim_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (!coding_fits(coding, width, height)) return;
    png_set_expand(png);
    use_host_order(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    af_dtype type = png_get_bit_depth(png, info) == 16 ? u16 : u8;
    if (!coding_allocate(coding, width, height, png_get_channels(png, info), type)) return;
    for (int pass = 0; pass < passes; pass++) {
        for (dim_t y = 0; y < height; y++) png_read_row(png, row_of(&coding->picture, y), NULL);
    }
    png_read_end(png, NULL);
}

static void write_picture(Coding *coding, png_structp png, png_infop info) {
    const Picture *picture = &coding->picture;
    int colour = picture->channels == 1   ? PNG_COLOR_TYPE_GRAY
                 : picture->channels == 3 ? PNG_COLOR_TYPE_RGB
                                          : PNG_COLOR_TYPE_RGBA;
    png_set_write_fn(png, coding->stream, write_bytes, NULL);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height,
                 picture->type == u16 ? 16 : 8, colour, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_compression_level(png,
                              3); // the usual 6 takes several times as long to save a few percent
    png_write_info(png, info);
    use_host_order(png);
    for (dim_t y = 0; y < picture->height; y++) png_write_row(png, row_of(picture, y));
    png_write_end(png, NULL);
}

static void guarded(void (*work)(Coding *, png_structp, png_infop), Coding *coding, png_structp png,
                    png_infop info) {
    if (!call_allocated(coding->call, info)) return;
    if (!setjmp(png_jmpbuf(png))) work(coding, png, info);
}

void png_decode(Coding *coding) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, coding, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    guarded(read_picture, coding, png, info);
    png_destroy_read_struct(&png, &info, NULL);
}

void png_encode(Coding *coding) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, coding, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    guarded(write_picture, coding, png, info);
    png_destroy_write_struct(&png, &info);
}

#endif
