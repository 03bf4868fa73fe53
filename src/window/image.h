// Drawing pixels at any scale.
#pragma once

#include "window/canvas.h"

typedef struct {
    const void *data; // by rows
    dim_t width, height;
    Pixels pixels;
    af_colormap map;
} Image;

// The greatest box of the image's proportions in the middle of `room`.
Box image_place(dim_t width, dim_t height, Box room);

void draw_image(Canvas *canvas, Image image, Box box);
