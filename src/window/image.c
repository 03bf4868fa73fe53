// Drawing pixels at any scale. Cairo's good filters take a tenth of a second for a large picture,
// so a box filter does the whole part of a reduction, and Cairo's bilinear one the rest.
#include "window/image.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "window/colours.h"

Box image_place(dim_t width, dim_t height, Box room) {
    double scale = fmin(room.width / (double)width, room.height / (double)height);
    int w = (int)fmax(round((double)width * scale), 1);
    int h = (int)fmax(round((double)height * scale), 1);
    return (Box){room.x + (room.width - w) / 2, room.y + (room.height - h) / 2, w, h};
}

static void look_up(uint32_t *to, const uint8_t *levels, dim_t count, const uint32_t *table) {
    for (dim_t i = 0; i < count; i++) to[i] = table[levels[i]];
}

// The mean of each block of `across` by `down` pixels. Those at the far edges may be smaller.
static bool box_filter(uint32_t *to, Image image, dim_t across, dim_t down, const uint32_t *table) {
    // The sums of each channel down a row of blocks, and then a row of colours.
    int32_t *sums = malloc((size_t)image.width * 5 * sizeof *sums);
    if (!sums) return false;
    uint32_t *colours = (uint32_t *)(sums + 4 * image.width);
    for (dim_t top = 0; top < image.height; top += down) {
        dim_t rows = MINIMUM(MINIMUM(down, INT32_MAX / UINT8_MAX), image.height - top);
        memset(sums, 0, (size_t)image.width * 4 * sizeof *sums);
        for (dim_t y = top; y < top + rows; y++) {
            const uint8_t *row = (const uint8_t *)image.data + y * image.width * (table ? 1 : 4);
            if (table) look_up(colours, row, image.width, table), row = (uint8_t *)colours;
#pragma omp simd
            for (dim_t i = 0; i < 4 * image.width; i++) sums[i] += row[i];
        }
        const double whole = 1 / (double)(rows * across);
        for (dim_t left = 0; left < image.width; left += across) {
            typedef double Doubles __attribute__((vector_size(32)));
            typedef int32_t Integers __attribute__((vector_size(16), aligned(4), may_alias));
            typedef uint8_t Bytes __attribute__((vector_size(4)));
            dim_t columns = MINIMUM(across, image.width - left);
            Doubles sum = {0};
            for (dim_t x = left; x < left + columns; x++)
                sum += __builtin_convertvector(((const Integers *)sums)[x], Doubles);
            double share = columns == across ? whole : 1 / (double)(rows * columns);
            Integers mean = __builtin_convertvector(sum * share + 0.5, Integers);
            *to++ = (uint32_t) __builtin_convertvector(mean, Bytes);
        }
    }
    free(sums);
    return true;
}

void draw_image(Canvas *canvas, Image image, Box box) {
    dim_t across = MAXIMUM(image.width / box.width, 1),
          down = MAXIMUM(image.height / box.height, 1);
    int width = (int)DIVIDE_UP(image.width, across), height = (int)DIVIDE_UP(image.height, down);
    bool shrinks = across > 1 || down > 1, mapped = image.pixels == PIXELS_LEVELS;
    uint32_t table[LEVELS], *made = NULL;
    if (mapped) colour_table(image.map, table);
    if (mapped || shrinks) {
        made = allocated(canvas->fault, malloc((size_t)width * (size_t)height * sizeof *made));
        if (!made) return;
        if (!shrinks) look_up(made, image.data, image.width * image.height, table);
        else if (!box_filter(made, image, across, down, mapped ? table : NULL))
            allocated(canvas->fault, NULL);
    }

    cairo_t *cairo = canvas->cairo;
    cairo_surface_t *source = cairo_image_surface_create_for_data(
        made ? (unsigned char *)made : (unsigned char *)image.data,
        image.pixels == PIXELS_TRANSLUCENT ? CAIRO_FORMAT_ARGB32 : CAIRO_FORMAT_RGB24, width,
        height, 4 * width);
    cairo_save(cairo);
    cairo_rectangle(cairo, box.x, box.y, box.width, box.height);
    cairo_translate(cairo, box.x, box.y);
    cairo_scale(cairo, (double)(box.width * across) / (double)image.width,
                (double)(box.height * down) / (double)image.height);
    cairo_set_source_surface(cairo, source, 0, 0);
    // Enlarged twice or more, the elements are meant to be seen.
    bool blocky = box.width >= 2 * image.width || box.width == width;
    cairo_pattern_set_filter(cairo_get_source(cairo),
                             blocky ? CAIRO_FILTER_NEAREST : CAIRO_FILTER_BILINEAR);
    cairo_pattern_set_extend(cairo_get_source(cairo), CAIRO_EXTEND_PAD);
    cairo_fill(cairo);
    cairo_restore(cairo);
    cairo_surface_destroy(source);
    free(made);
}
