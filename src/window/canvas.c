// Drawing on a frame: shapes by Cairo, and text by Pango.
#include "window/canvas.h"

#include <math.h>
#include <pango/pangocairo.h>
#include <unistd.h>

static PangoFontDescription *font_of(int size) {
    PangoFontDescription *font = pango_font_description_from_string("Sans");
    pango_font_description_set_absolute_size(font, size * PANGO_SCALE);
    return font;
}

// One for the process. A forked child makes its own, since it lacks the font map's threads.
static PangoLayout *shared_layout(void) {
    static PangoLayout *layout;
    static pid_t owner;
    if (owner == getpid()) return layout;
    owner = getpid();
    PangoFontMap *fonts = pango_cairo_font_map_new();
    PangoContext *context = pango_font_map_create_context(fonts);
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);

    // With no font at all, Pango would print warnings.
    PangoFontDescription *description = font_of(12);
    PangoFont *font = pango_font_map_load_font(fonts, context, description);
    layout = font ? pango_layout_new(context) : NULL;
    if (layout) {
        pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
        g_object_unref(font);
    }
    pango_font_description_free(description);
    g_object_unref(context);
    g_object_unref(fonts);
    return layout;
}

bool canvas_open(Canvas *canvas, cairo_surface_t *frame, Fault *fault) {
    if (!has_room_for_text()) return allocated(fault, NULL);
    *canvas = (Canvas){cairo_create(frame), shared_layout(), 0, fault};
    canvas_colour(canvas, PAPER);
    cairo_paint(canvas->cairo);
    cairo_set_line_width(canvas->cairo, 1);
    return true;
}

void canvas_close(Canvas *canvas) {
    cairo_status_t status = cairo_status(canvas->cairo);
    if (status) {
        fail(canvas->fault, status == CAIRO_STATUS_NO_MEMORY ? AF_ERR_NO_MEM : AF_ERR_RUNTIME,
             "Cairo cannot draw the frame: %s", cairo_status_to_string(status));
    }
    cairo_surface_flush(cairo_get_target(canvas->cairo));
    cairo_destroy(canvas->cairo);
}

void canvas_colour(Canvas *canvas, uint32_t colour) {
    cairo_set_source_rgb(canvas->cairo, (colour >> 16 & 255) / 255.0, (colour >> 8 & 255) / 255.0,
                         (colour & 255) / 255.0);
}

void canvas_font(Canvas *canvas, int size) {
    canvas->font_size = size;
    if (!canvas->layout) return;
    PangoFontDescription *font = font_of(size);
    pango_layout_set_font_description(canvas->layout, font);
    pango_font_description_free(font);
}

// Gives the bounds of the text. A negative `room` is no limit.
static PangoRectangle lay_out(Canvas *canvas, const char *text, int room) {
    PangoRectangle bounds = {0};
    if (!canvas->layout || canvas->fault->error || !*text) return bounds;
    char *valid = g_utf8_make_valid(text, -1);
    pango_layout_set_width(canvas->layout, room < 0 ? -1 : room * PANGO_SCALE);
    pango_layout_set_text(canvas->layout, valid, -1);
    g_free(valid);
    pango_layout_get_pixel_extents(canvas->layout, NULL, &bounds);
    return bounds;
}

Point text_size(Canvas *canvas, const char *text) {
    PangoRectangle bounds = lay_out(canvas, text, -1);
    return (Point){bounds.width, bounds.height};
}

void text_draw(Canvas *canvas, const char *text, Point at, Point anchor, double angle, int room) {
    PangoRectangle bounds = lay_out(canvas, text, room);
    cairo_t *cairo = canvas->cairo;
    if (!bounds.width || cairo_status(cairo)) return;
    cairo_save(cairo);
    cairo_translate(cairo, round(at.x), round(at.y));
    cairo_rotate(cairo, angle);
    cairo_move_to(cairo, -round(anchor.x * bounds.width) - bounds.x,
                  -round(anchor.y * bounds.height));
    // Glyphs go to whole pixels, which would make slanting text ragged.
    if (remainder(angle, M_PI_2) == 0) pango_cairo_show_layout(cairo, canvas->layout);
    else pango_cairo_layout_path(cairo, canvas->layout);
    cairo_fill(cairo);
    cairo_restore(cairo);
}
