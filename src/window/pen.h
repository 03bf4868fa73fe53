// Smooth lines of any number of points, as coverage of pixels. Cairo's stroker would take seconds
// over a million.
#pragma once

#include "window/canvas.h"

// A byte for each pixel of a box of the frame.
typedef struct {
    cairo_surface_t *surface;
    uint8_t *coverage;
    dim_t stride;
    Box box;
} Mask;

bool mask_start(Mask *mask, Canvas *canvas, Box box);

// Paints the colour through the mask, and frees it.
void mask_finish(Mask *mask, Canvas *canvas, uint32_t colour);

// With round ends. The points may be outside the box, but not by millions of pixels.
void mask_segment(Mask *mask, Point from, Point to, double width);

enum { BLOCK = 64, LEAST_SQUARED_STEP = 2 };

typedef struct Stamp Stamp;

typedef struct {
    Mask *mask;
    double width;
    Stamp *stamps; // may be null
    bool is_down;
    Point latest; // of all points
    Point drawn;  // where the line has been drawn up to
    // The points kept since then, which are all in one column of pixels.
    int column;
    Point first, last;
    double top, bottom;
} Pen;

// For a width of up to 3 pixels.
Pen pen_make(Mask *mask, double width, dim_t points);
void pen_finish(Pen *pen);

void pen_keep(Pen *pen, Point point);

// Goes on to the point, or starts a line there.
static inline void pen_to(Pen *pen, Point point) {
    double dx = point.x - pen->last.x, dy = point.y - pen->last.y;
    pen->latest = point;
    if (!pen->is_down || dx * dx + dy * dy > LEAST_SQUARED_STEP) pen_keep(pen, point);
}

// pen_to for each of a block of points, once the pen is down.
void pen_through(Pen *pen, const double xs[BLOCK], const double ys[BLOCK]);

// Ends the line. One of a single point is a dot.
void pen_lift(Pen *pen);
