// Lines, markers, bars and arrows.
#include "window/plots.h"

#include <stdlib.h>

#include "window/pen.h"

// Cuts the segment to the unit cube, by the Liang-Barsky algorithm. Gives whether any is left.
static bool clip(Vector *from, Vector *to) {
    const Vector a = *from, b = *to;
    double enter = 0, leave = 1;
    for (int d = 0; d < 3; d++) {
        double step = b.at[d] - a.at[d];
        if (step == 0 && fabs(a.at[d] - 0.5) > HALF_CUBE) return false;
        if (step == 0) continue;
        double low = (0.5 - HALF_CUBE - a.at[d]) / step, high = (0.5 + HALF_CUBE - a.at[d]) / step;
        enter = fmax(enter, fmin(low, high));
        leave = fmin(leave, fmax(low, high));
    }
    for (int d = 0; d < 3; d++) {
        double step = b.at[d] - a.at[d];
        from->at[d] = fmin(fmax(a.at[d] + enter * step, 0), 1);
        to->at[d] = fmin(fmax(a.at[d] + leave * step, 0), 1);
    }
    return enter <= leave;
}

// The part of a segment with an end outside the limits. It is measured from the end that is inside,
// because the other may be too far off for any precision to be left.
static void cross_limits(Pen *pen, const View *view, Vector from, Vector to) {
    for (int d = 0; d < 3; d++) {
        if (MAXIMUM(from.at[d], to.at[d]) < 0.5 - HALF_CUBE ||
            MINIMUM(from.at[d], to.at[d]) > 0.5 + HALF_CUBE)
            return;
    }
    bool enters = is_within(to);
    if (is_finite(from) && is_finite(to) && (enters ? clip(&to, &from) : clip(&from, &to))) {
        pen_to(pen, view_point(view, from));
        pen_to(pen, view_point(view, to));
    }
}

static double line_width(const Canvas *canvas) { return fmax(canvas->font_size / 7.0, 1.5); }

static void trace(Pen *pen, const View *view, const Plot *plot, dim_t begin, dim_t end) {
    for (dim_t i = begin; i < end; i++) {
        Vector units = view_units(view, plot->points, i);
        bool within = is_within(units);
        if (UNLIKELY(!within || !pen->is_down) && i > 0)
            cross_limits(pen, view, view_units(view, plot->points, i - 1), units);
        if (within) pen_to(pen, view_point(view, units));
        else pen_lift(pen);
    }
}

// Of a block of values, or else NaN if any is not finite.
#define BLOCK_RANGE(T)                                                                             \
    do {                                                                                           \
        const T *values = (const T *)column.values + begin;                                        \
        T low = values[0], high = low, poison = 0;                                                 \
        _Pragma("omp simd reduction(min : low) reduction(max : high) reduction(+ : poison)") for ( \
            int i = 0; i < BLOCK; i++) low = MINIMUM(low, values[i]),                              \
                                       high = MAXIMUM(high, values[i]), poison += values[i] * 0;   \
        return (Range){low + poison, high + poison};                                               \
    } while (0)

static Range block_range(Column column, dim_t begin) {
    if (column.wide) BLOCK_RANGE(double);
    BLOCK_RANGE(float);
}

static void block_pixels(double *restrict to, const View *view, int d, Column column, dim_t begin) {
    for (int i = 0; i < BLOCK; i++)
        to[i] = view->origin.at[d] +
                view_unit(view, d, column_at(column, begin + i)) * view->edges[d].at[d];
}

// Draws a block of a line in the plane, if it is all within the limits: by its extremes alone where
// it is narrow, and otherwise with no test for each point.
static bool trace_block(Pen *pen, const View *view, const Plot *plot, dim_t begin) {
    Range x = block_range(plot->points[0], begin), y = block_range(plot->points[1], begin);
    Vector low = {{view_unit(view, 0, x.low), view_unit(view, 1, y.low)}};
    Vector high = {{view_unit(view, 0, x.high), view_unit(view, 1, y.high)}};
    if (!pen->is_down || !is_within(low) || !is_within(high)) return false;
    if (fabs(high.at[0] - low.at[0]) * view->edges[0].at[0] >= 0.5) {
        double xs[BLOCK], ys[BLOCK];
        block_pixels(xs, view, 0, plot->points[0], begin);
        block_pixels(ys, view, 1, plot->points[1], begin);
        pen_through(pen, xs, ys);
        return true;
    }
    Vector first = view_units(view, plot->points, begin);
    Vector last = view_units(view, plot->points, begin + BLOCK - 1);
    bool rises = (last.at[1] > first.at[1]) == (high.at[1] > low.at[1]);
    pen_to(pen, view_point(view, first));
    pen_to(pen, view_point(view, (Vector){{first.at[0], (rises ? low : high).at[1]}}));
    pen_to(pen, view_point(view, (Vector){{last.at[0], (rises ? high : low).at[1]}}));
    pen_to(pen, view_point(view, last));
    return true;
}

void draw_line(Canvas *canvas, const View *view, const Plot *plot, uint32_t colour) {
    const dim_t count = plot->points[0].count;
    Mask mask;
    if (!mask_start(&mask, canvas, view->area)) return;
    Pen pen = pen_make(&mask, line_width(canvas), count);
    for (dim_t i = 0; i < count; i += BLOCK) {
        if (view->dimensions == 3 || count - i < BLOCK || !trace_block(&pen, view, plot, i))
            trace(&pen, view, plot, i, MINIMUM(i + BLOCK, count));
    }
    pen_finish(&pen);
    mask_finish(&mask, canvas, colour);
}

// Markers

enum { STAMP = 16, STAMP_MIDDLE = 7 };

static void add_spokes(cairo_t *cairo, int count, double first, double radius) {
    for (int i = 0; i < count; i++) {
        double angle = first + M_PI * i / count, x = radius * cos(angle), y = radius * sin(angle);
        cairo_move_to(cairo, -x, -y);
        cairo_line_to(cairo, x, y);
    }
}

// Gives how many rows the marker reaches above and below the middle.
static int make_stamp(uint8_t stamp[STAMP * STAMP], af_marker_type marker, int font_size) {
    cairo_surface_t *surface =
        cairo_image_surface_create_for_data(stamp, CAIRO_FORMAT_A8, STAMP, STAMP, STAMP);
    cairo_t *cairo = cairo_create(surface);
    const double radius = font_size < 13 ? 3 : 4;
    cairo_translate(cairo, STAMP_MIDDLE + 0.5, STAMP_MIDDLE + 0.5);
    cairo_set_line_width(cairo, 1.3);
    switch (marker) {
    case AF_MARKER_CIRCLE: cairo_arc(cairo, 0, 0, radius, 0, 2 * M_PI); break;
    case AF_MARKER_SQUARE: cairo_rectangle(cairo, -radius, -radius, 2 * radius, 2 * radius); break;
    case AF_MARKER_TRIANGLE:
        cairo_move_to(cairo, 0, -radius - 0.5);
        cairo_line_to(cairo, radius + 0.5, radius - 1);
        cairo_line_to(cairo, -radius - 0.5, radius - 1);
        cairo_close_path(cairo);
        break;
    case AF_MARKER_CROSS: add_spokes(cairo, 2, M_PI_4, radius + 1); break;
    case AF_MARKER_PLUS: add_spokes(cairo, 2, 0, radius + 1.5); break;
    case AF_MARKER_STAR: add_spokes(cairo, 3, M_PI_2, radius + 1.5); break;
    default: cairo_arc(cairo, 0, 0, radius / 2 + 0.3, 0, 2 * M_PI), cairo_fill(cairo);
    }
    cairo_stroke(cairo);
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
    return marker <= AF_MARKER_POINT ? 2 : (int)radius + 2;
}

// The points choose pixels, and each of those is stamped once.
void draw_scatter(Canvas *canvas, const View *view, const Plot *plot, uint32_t colour) {
    const Box area = view->area;
    Mask mask;
    uint8_t *chosen = allocated(canvas->fault, calloc((size_t)area.width, (size_t)area.height));
    Box padded = {area.x - STAMP_MIDDLE, area.y - STAMP_MIDDLE, area.width + STAMP,
                  area.height + STAMP};
    if (chosen && mask_start(&mask, canvas, padded)) {
        uint8_t stamp[STAMP * STAMP] = {0};
        int reach = make_stamp(stamp, plot->marker, canvas->font_size);
        for (dim_t i = 0; i < plot->points[0].count; i++) {
            Vector units = view_units(view, plot->points, i);
            if (!is_within(units)) continue;
            Point at = view_point(view, units);
            dim_t x = (dim_t)(at.x - area.x), y = (dim_t)(at.y - area.y);
            if (x < 0 || y < 0 || x >= area.width || y >= area.height) continue;
            if (chosen[y * area.width + x]) continue;
            chosen[y * area.width + x] = true;
            for (int row = STAMP_MIDDLE - reach; row <= STAMP_MIDDLE + reach; row++) {
                uint8_t *to = mask.coverage + (y + row) * mask.stride + x;
#pragma omp simd
                for (int k = 0; k < STAMP; k++) to[k] = MAXIMUM(to[k], stamp[row * STAMP + k]);
            }
        }
        mask_finish(&mask, canvas, colour);
    }
    free(chosen);
}

// Bars

// The edge between pixels that is nearest to a value, or to the limit that it passes.
static double pixel_edge(const View *view, int d, double value) {
    double unit = view_unit(view, d, value);
    unit = MAXIMUM(unit, 0);
    return floor(view->origin.at[d] + MINIMUM(unit, 1) * view->edges[d].at[d] + 0.499);
}

// Bars that are narrower than a pixel show their tallest.
void draw_bars(Canvas *canvas, const View *view, const Plot *plot, uint32_t colour) {
    const Column heights = plot->points[1];
    const Range span = plot->bounds[0];
    double start = pixel_edge(view, 0, span.low), least = 0, most = 0;
    double breadth = fabs((view_unit(view, 0, span.high) - view_unit(view, 0, span.low)) *
                          view->edges[0].at[0] / (double)heights.count);
    for (dim_t i = 0; i < heights.count; i++) {
        double height = column_at(heights, i), share = (double)(i + 1) / (double)heights.count;
        if (isfinite(height)) least = MINIMUM(least, height), most = MAXIMUM(most, height);
        double edge = span.low * (1 - share) + span.high * share, end = pixel_edge(view, 0, edge);
        if (end != start) {
            double top = pixel_edge(view, 1, most), gap = breadth >= 5;
            cairo_rectangle(canvas->cairo, fmin(start, end) + gap, top, fabs(end - start) - gap,
                            pixel_edge(view, 1, least) - top);
        }
        if (end != start || fabs(view_unit(view, 0, edge) - 0.5) > 0.5) least = most = 0;
        start = end;
    }
    canvas_colour(canvas, colour);
    cairo_fill(canvas->cairo);
}

// Arrows

double longest_arrow(double count, int dimensions) {
    return fmin(1.2 * pow(count, -1.0 / dimensions), 0.2);
}

// In the unit cube. Gives its length, which is 0 where there is no arrow to draw.
static double arrow_at(const View *view, const Plot *plot, dim_t i, Vector *tail, Vector *step) {
    *tail = view_units(view, plot->points, i);
    *step = (Vector){{0}};
    for (int d = 0; d < view->dimensions; d++)
        step->at[d] = column_at(plot->directions[d], i) * view->scale[d];
    double length = hypot(step->at[0], step->at[1]);
    if (view->dimensions == 3) length = hypot(length, step->at[2]);
    return is_within(*tail) && isfinite(length) ? length : 0;
}

// Lengths are in proportion, up to twice the mean, which about spans the gap between points.
void draw_arrows(Canvas *canvas, const View *view, const Plot *plot, uint32_t colour) {
    Vector tail, step;
    double mean = 0, count = 0, shown = 0;
    for (dim_t i = 0; i < plot->points[0].count; i++) {
        double length = arrow_at(view, plot, i, &tail, &step);
        shown += is_within(tail);
        if (length > 0) mean += (length - mean) / ++count;
    }
    Mask mask;
    if (!count || !mask_start(&mask, canvas, view->area)) return;
    const double longest = longest_arrow(shown, view->dimensions);
    const double width = line_width(canvas) * 0.7;
    for (dim_t i = 0; i < plot->points[0].count; i++) {
        double length = arrow_at(view, plot, i, &tail, &step);
        if (length == 0) continue;
        Vector tip = tail;
        for (int d = 0; d < 3; d++)
            tip.at[d] += step.at[d] / length * longest * fmin(length / mean / 2, 1);
        bool has_head = view->dimensions == 3 || is_within(tip); // a cube has room around it
        if (!has_head && !clip(&tail, &tip)) continue;
        Point from = view_point(view, tail), to = view_point(view, tip);
        mask_segment(&mask, from, to, width);
        double span = hypot(to.x - from.x, to.y - from.y), head = fmin(0.38, 9 / span);
        Point back = {(from.x - to.x) * head, (from.y - to.y) * head};
        for (int side = -1; side <= 1 && has_head && span > 2; side += 2) {
            Point barb = {to.x + back.x - side * back.y * 0.45,
                          to.y + back.y + side * back.x * 0.45};
            mask_segment(&mask, to, barb, width);
        }
    }
    mask_finish(&mask, canvas, colour);
}
