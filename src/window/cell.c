// One place in a window's grid.
#include "window/cell.h"

#include <stdlib.h>

#include "window/colours.h"
#include "window/image.h"
#include "window/plots.h"

void plots_free(Plot *plots) {
    for (Plot *next; plots; plots = next) {
        next = plots->next;
        free(plots);
    }
}

void plot_measure(Plot *plot) {
    bool bars = plot->kind == PLOT_BARS;
    for (int d = bars; d < plot->dimensions; d++) plot->bounds[d] = range_of(plot->points[d]);
    for (int d = 0; d < 2 && plot->kind == PLOT_ARROWS && plot->dimensions == 2; d++) {
        Range *bounds = &plot->bounds[d];
        double room = longest_arrow((double)plot->points[d].count, 2);
        if (bounds->low < bounds->high)
            *bounds = range_widened(*bounds, (bounds->high / 2 - bounds->low / 2) * 1.5 * room);
    }
    if (bars) plot->bounds[0] = range_usable(plot->bounds[0]);
    if (bars) plot->bounds[1] = range_union(plot->bounds[1], (Range){0, 0});
}

void cell_follow(Cell *cell) {
    for (int d = 0; cell->plots && d < cell->plots->dimensions; d++) {
        Axis *axis = &cell->axes[d];
        if (axis->state == LIMITS_SET) continue;
        Range data = {INFINITY, -INFINITY};
        bool has_bars = false;
        for (const Plot *plot = cell->plots; plot; plot = plot->next) {
            data = range_union(data, plot->bounds[d]);
            has_bars |= plot->kind == PLOT_BARS;
        }
        axis->limits = range_following(data, axis->state == LIMITS_NONE ? NULL : &axis->limits);
        axis->state = LIMITS_FOLLOWING;
        // Bars stand on the axis, and fill it.
        if (has_bars && d == 0) axis->limits = data;
        if (has_bars && d == 1 && data.low == 0) axis->limits.low = 0;
    }
}

static void draw_chart(Canvas *canvas, Cell *cell, Box box) {
    static PlotPainter *const painters[] = {[PLOT_LINE] = draw_line,
                                            [PLOT_SCATTER] = draw_scatter,
                                            [PLOT_BARS] = draw_bars,
                                            [PLOT_SURFACE] = draw_surface,
                                            [PLOT_ARROWS] = draw_arrows};
    View view = (cell->plots->dimensions == 2 ? draw_plane_axes : draw_space_axes)(
        canvas, cell->axes, cell->camera, box);
    cell->extent = (Point){view.edges[0].at[0], view.edges[1].at[1]};
    int position = 0;
    for (const Plot *plot = cell->plots; plot && !canvas->fault->error; plot = plot->next)
        painters[plot->kind](canvas, &view, plot, series_colour(position++));
}

static void draw_title(Canvas *canvas, const char *title, Box box, double bottom) {
    canvas_colour(canvas, INK);
    text_draw(canvas, title, (Point){box.x + box.width / 2.0, bottom}, (Point){0.5, 1}, 0,
              MAXIMUM(box.width - 4, 0));
}

void cell_draw(Canvas *canvas, Cell *cell, Box box, bool fills) {
    const Plot *first = cell->plots;
    if (!first || box.width < 1 || box.height < 1) return;
    const char *title = "";
    for (const Plot *plot = first; plot; plot = plot->next)
        title = *plot->title ? plot->title : title;
    cairo_save(canvas->cairo);
    cairo_rectangle(canvas->cairo, box.x, box.y, box.width, box.height);
    cairo_clip(canvas->cairo);

    const int em = (int)fmin(fmax(8 + sqrt((double)box.width * box.height) / 150, 10), 20);
    const int margin = fills || MINIMUM(box.width, box.height) < 4 * em ? 0 : em / 3;
    canvas_font(canvas, em + 2);
    int heading = *title ? (int)text_size(canvas, title).y + em / 2 : 0;
    if (2 * heading > box.height) heading = 0;
    Box body = {box.x, box.y + heading, box.width, box.height - heading};
    if (first->kind != PLOT_IMAGE) {
        if (heading) draw_title(canvas, title, box, body.y);
        // The chart has a margin of its own.
        if (heading) body.y -= em / 2, body.height += em / 2;
        canvas_font(canvas, em);
        draw_chart(canvas, cell, body);
    } else if (first->rows && first->columns) {
        body = (Box){body.x + margin, body.y + margin, body.width - 2 * margin,
                     body.height - 2 * margin};
        Box place = image_place(first->columns, first->rows, body);
        if (heading) draw_title(canvas, title, box, place.y - round(em / 4.0));
        draw_image(canvas,
                   (Image){first->data, first->columns, first->rows, first->pixels, first->map},
                   place);
    }
    cairo_restore(canvas->cairo);
}

void cell_steer(Cell *cell, Point drag, double wheel) {
    Camera *camera = &cell->camera;
    int dimensions = cell->plots ? cell->plots->dimensions : 0;
    if (dimensions == 3) {
        camera->turn -= drag.x / 150;
        camera->tilt = fmin(fmax(camera->tilt + drag.y / 150, LEAST_TILT), MOST_TILT);
    } else if (dimensions == 2 && cell->extent.x && cell->extent.y) {
        camera->pan.x -= drag.x / cell->extent.x * exp2(-camera->zoom);
        camera->pan.y -= drag.y / cell->extent.y * exp2(-camera->zoom);
    }
    if (dimensions)
        camera->zoom = fmin(fmax(camera->zoom + wheel / 4, -3), dimensions == 3 ? 3 : 30);
}
