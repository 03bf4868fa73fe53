// Drawing on a frame: shapes by Cairo, and text by Pango.
#pragma once

#include <cairo.h>
#include <stdint.h>

#include "window/fault.h"

// In pixels, from the top left corner.
typedef struct {
    double x, y;
} Point;

typedef struct {
    int x, y, width, height;
} Box;

// Colours are 0xRRGGBB.
enum { PAPER = 0xFFFFFF, INK = 0x24292F, FAINT_INK = 0x57606A };

typedef struct {
    cairo_t *cairo;
    struct _PangoLayout *layout; // null on a system without fonts
    int font_size;
    Fault *fault;
} Canvas;

// Clears the frame. On failure there is nothing to close.
bool canvas_open(Canvas *canvas, cairo_surface_t *frame, Fault *fault);
void canvas_close(Canvas *canvas);

void canvas_colour(Canvas *canvas, uint32_t colour);
void canvas_font(Canvas *canvas, int size);

// The width and height of some text, which is plain UTF-8.
Point text_size(Canvas *canvas, const char *text);

// `anchor` is the spot of the text that goes at `at`, as shares of its width and height. The text
// is turned about that by `angle`, and shortened to `room` pixels.
void text_draw(Canvas *canvas, const char *text, Point at, Point anchor, double angle, int room);
