// The frame of a chart: its grid, labels and the titles of its axes.
#include "window/axes.h"

enum { GRID = 0xE4E7EB, PANE = 0xF6F7F9, SPACE_GRID = 0xD8DCE1, EDGE = 0x8C959F, TICK_LENGTH = 4 };

static void add_line(Canvas *canvas, Point from, Point to) {
    cairo_move_to(canvas->cairo, from.x, from.y);
    cairo_line_to(canvas->cairo, to.x, to.y);
}

static void stroke(Canvas *canvas, uint32_t colour) {
    canvas_colour(canvas, colour);
    cairo_stroke(canvas->cairo);
}

static Range zoomed(Range limits, double zoom, double pan) {
    double half = limits.high / 2 - limits.low / 2, inset = (1 - exp2(-zoom)) * half;
    Range moved = {limits.low + inset + 2 * pan * half, limits.high - inset + 2 * pan * half};
    return isfinite(moved.low) && isfinite(moved.high) ? range_usable(moved) : limits;
}

// The middle of the pixel in which a tick falls, so that its line is sharp.
static Point tick_point(const View *view, int d, double value) {
    Vector units = {{0}};
    units.at[d] = view_unit(view, d, value);
    Point point = view_point(view, units);
    return (Point){floor(point.x) + 0.5, floor(point.y) + 0.5};
}

View draw_plane_axes(Canvas *canvas, const Axis *axes, Camera camera, Box box) {
    View view = {.dimensions = 2, .area = box};
    view_set_limits(&view, 0, zoomed(axes[0].limits, camera.zoom, camera.pan.x));
    view_set_limits(&view, 1, zoomed(axes[1].limits, camera.zoom, camera.pan.y));
    const double em = canvas->font_size, gap = round(em / 3), label = TICK_LENGTH + gap;
    Point x_title = text_size(canvas, axes[0].title), y_title = text_size(canvas, axes[1].title);

    Ticks ticks[2];
    double top = box.y + em, right = box.x + box.width - round(1.5 * em);
    double bottom = box.y + box.height - round(label + 1.3 * em + x_title.y + 2 * gap);
    ticks_choose(&ticks[1], canvas, view.limits[1], axes[1].format, (Point){0, bottom - top});
    double left = box.x + round(label + fmax(ticks[1].size.x, 2.3 * em) + y_title.y + 2 * gap + 2);
    bool labelled = right - left >= 2 * em && bottom - top >= 2 * em;
    if (!labelled)
        left = box.x, top = box.y, right = left + box.width - 1, bottom = top + box.height - 1;
    view.origin = (Vector){{left + 0.5, bottom + 0.5}};
    view.edges[0].at[0] = right - left;
    view.edges[1].at[1] = top - bottom;
    if (!labelled) return view;
    ticks_choose(&ticks[0], canvas, view.limits[0], axes[0].format, (Point){right - left, 0});
    // A long label at the end would be pushed into its neighbour.
    double overhang = ceil(right + ticks[0].size.x / 2 + 1 - (box.x + box.width));
    if (overhang > em / 2 && overhang < (right - left) / 2) {
        view.edges[0].at[0] = (right -= overhang) - left;
        ticks_choose(&ticks[0], canvas, view.limits[0], axes[0].format, (Point){right - left, 0});
    }

    for (int d = 0; d < 2; d++) {
        for (int i = 0; i < ticks[d].count; i++) {
            Point at = tick_point(&view, d, ticks[d].values[i]);
            add_line(canvas, at, d ? (Point){right, at.y} : (Point){at.x, top});
            stroke(canvas, GRID);
            add_line(canvas, at,
                     d ? (Point){left - TICK_LENGTH, at.y}
                       : (Point){at.x, bottom + 1 + TICK_LENGTH});
            stroke(canvas, EDGE);
            const char *text = ticks[d].labels[i];
            double reach = ticks[0].size.x / 2 + 1;
            double x = fmax(box.x + reach, fmin(at.x, box.x + box.width - reach));
            canvas_colour(canvas, FAINT_INK);
            if (d) text_draw(canvas, text, (Point){left - label, at.y}, (Point){1, 0.5}, 0, -1);
            else text_draw(canvas, text, (Point){x, bottom + label}, (Point){0.5, 0}, 0, -1);
        }
    }
    cairo_rectangle(canvas->cairo, left + 0.5, top + 0.5, right - left, bottom - top);
    stroke(canvas, EDGE);
    canvas_colour(canvas, INK);
    text_draw(canvas, axes[0].title, (Point){(left + right) / 2, box.y + box.height - gap - 1},
              (Point){0.5, 1}, 0, (int)(right - left));
    text_draw(canvas, axes[1].title, (Point){box.x + gap + 1, (top + bottom) / 2}, (Point){0.5, 0},
              -M_PI_2, (int)(bottom - top));
    return view;
}

// Three dimensions

static Point point_with(const View *view, Vector units, int d, double value) {
    units.at[d] = value;
    return view_point(view, units);
}

// Fits the cube, as the camera sees it, into the middle of the box.
static void project(View *view, Camera camera, Box box, Point before, Point after) {
    const double turn = 0.55 + camera.turn, tilt = 0.45 + camera.tilt, height = 0.8;
    const double c = cos(turn), s = sin(turn), level = cos(tilt), down = sin(tilt);
    const Vector edges[3] = {{{c, s * down, -s * level}},
                             {{s, -c * down, c * level}},
                             {{0, -level * height, -down * height}}};
    Point room = {fmax(box.width - before.x - after.x, 1),
                  fmax(box.height - before.y - after.y, 1)};
    double wide = fabs(c) + fabs(s), tall = wide * down + level * height;
    double scale = fmin(room.x / wide, room.y / tall) * exp2(fmin(camera.zoom, 3));
    view->origin = (Vector){{box.x + before.x + room.x / 2, box.y + before.y + room.y / 2}};
    for (int d = 0; d < 3; d++) {
        for (int axis = 0; axis < 3; axis++) {
            view->edges[d].at[axis] = edges[d].at[axis] * scale;
            view->origin.at[axis] -= view->edges[d].at[axis] / 2;
        }
    }
}

// The three sides that meet at the corner `far`, each with its grid.
static void draw_panes(Canvas *canvas, const View *view, Vector far, const Ticks *ticks) {
    for (int side = 0; side < 3; side++) {
        int a = (side + 1) % 3, b = (side + 2) % 3;
        for (int corner = 0; corner < 4; corner++) {
            Vector units = far;
            units.at[a] = corner >> 1;
            Point at = point_with(view, units, b, (corner ^ corner >> 1) & 1);
            cairo_line_to(canvas->cairo, at.x, at.y);
        }
        cairo_close_path(canvas->cairo);
        canvas_colour(canvas, PANE);
        cairo_fill_preserve(canvas->cairo);
        for (int turn = 0; turn < 2; turn++) {
            int d = turn ? a : b, across = turn ? b : a;
            for (int i = 0; i < ticks[d].count; i++) {
                Vector units = far;
                units.at[d] = view_unit(view, d, ticks[d].values[i]);
                add_line(canvas, point_with(view, units, across, 0),
                         point_with(view, units, across, 1));
            }
        }
        stroke(canvas, SPACE_GRID);
    }
}

// Along the edge through `corner`, on the side of it that faces away from the cube.
static void label_edge(Canvas *canvas, const View *view, int d, Vector corner, const Ticks *ticks,
                       const char *title) {
    Point from = point_with(view, corner, d, 0), to = point_with(view, corner, d, 1);
    Point middle = point_with(view, corner, d, 0.5);
    Point centre = view_point(view, (Vector){{0.5, 0.5, 0.5}});
    double length = hypot(to.x - from.x, to.y - from.y), em = canvas->font_size;
    add_line(canvas, from, to);
    stroke(canvas, EDGE);
    if (length < 2 * em) return;
    Point out = {(to.y - from.y) / length, (from.x - to.x) / length};
    if (out.x * (middle.x - centre.x) + out.y * (middle.y - centre.y) < 0)
        out = (Point){-out.x, -out.y};

    // How far a label reaches from its middle, across the edge.
    double reach = (fabs(out.x) * ticks->size.x + fabs(out.y) * ticks->size.y) / 2;
    double away = TICK_LENGTH + em / 4 + reach;
    for (int i = 0; i < ticks->count; i++) {
        Point at = point_with(view, corner, d, view_unit(view, d, ticks->values[i]));
        add_line(canvas, at, (Point){at.x + out.x * TICK_LENGTH, at.y + out.y * TICK_LENGTH});
        stroke(canvas, EDGE);
        canvas_colour(canvas, FAINT_INK);
        if (d == 2) at.x -= TICK_LENGTH + em / 3;
        else at = (Point){at.x + out.x * away, at.y + out.y * away};
        text_draw(canvas, ticks->labels[i], at, (Point){d == 2 ? 1 : 0.5, 0.5}, 0, -1);
    }
    away += reach + 0.9 * em;
    canvas_colour(canvas, INK);
    text_draw(canvas, title, (Point){middle.x + out.x * away, middle.y + out.y * away},
              (Point){0.5, 0.5}, d == 2 ? -M_PI_2 : atan((to.y - from.y) / (to.x - from.x)),
              (int)length);
}

View draw_space_axes(Canvas *canvas, const Axis *axes, Camera camera, Box box) {
    View view = {.dimensions = 3, .area = box};
    const double em = canvas->font_size;
    bool labelled = box.width >= 10 * em && box.height >= 8 * em;
    Ticks ticks[3] = {{.size.x = 2 * em}, {.size.x = 2 * em}, {.size.x = 2 * em}};
    for (int d = 0; d < 3; d++) view_set_limits(&view, d, axes[d].limits);
    project(&view, camera, box, (Point){0, 0}, (Point){0, 0});
    // The margins depend on the labels, and those on the size that the margins leave.
    for (int pass = 0; pass < 2 && labelled; pass++) {
        double titled[3];
        for (int d = 0; d < 3; d++) titled[d] = *axes[d].title ? 1.5 * em : 0;
        double floor_label = fmax(ticks[0].size.x, ticks[1].size.x);
        Point before = {fmax(ticks[2].size.x, 2.3 * em) + titled[2] + 1.2 * em, em};
        Point after = {fmax(floor_label, 2.3 * em) + titled[1] / 2 + em, 2.6 * em + titled[0] / 2};
        project(&view, camera, box, before, after);
        for (int d = 0; d < 3; d++) {
            ticks_choose(&ticks[d], canvas, view.limits[d], axes[d].format,
                         (Point){view.edges[d].at[0], view.edges[d].at[1]});
        }
    }

    Vector far = {{view.edges[0].at[2] > 0, view.edges[1].at[2] > 0, 0}};
    draw_panes(canvas, &view, far, ticks);
    Vector near = {{1 - far.at[0], 1 - far.at[1], 0}};
    Vector left = {{view.edges[0].at[0] < 0, view.edges[1].at[0] < 0, 0}};
    for (int d = 0; d < 3 && labelled; d++)
        label_edge(canvas, &view, d, d == 2 ? left : near, &ticks[d], axes[d].title);
    return view;
}
