// Surfaces, coloured by height: Gouraud-shaded triangles in a z-buffer, at twice the resolution.
#include <stdlib.h>

#include "window/colours.h"
#include "window/image.h"
#include "window/plots.h"

enum { SAMPLES = 2 }; // along each side of a pixel

// What varies over a triangle. The first three are the units of the view.
enum { DEPTH = 3, LEVEL, LIGHT, VARYINGS };

typedef struct {
    double x, y; // in samples, whose middles are whole numbers
    float values[VARYINGS];
    bool finite, within;
} Vertex;

typedef struct {
    Box box; // of the frame
    int width, height;
    uint32_t *colours; // 0 where nothing is drawn
    float *depths;
    uint32_t table[LEVELS];
} Target;

static inline uint32_t shade(const Target *target, float level, float light) {
    level = MAXIMUM(level, 0), light = MAXIMUM(light, 0);
    uint32_t colour = target->table[(int)MINIMUM(level, LEVELS - 1)];
    uint32_t share = (uint32_t)(256 * MINIMUM(light, 1));
    return 0xFF000000 | ((colour & 0xFF00FF) * share >> 8 & 0xFF00FF) |
           ((colour & 0xFF00) * share >> 8 & 0xFF00);
}

// Of `count` samples, the first that is past `position`.
static inline int sample_after(double position, int count) {
    position = MAXIMUM(position + 1, 0);
    return (int)MINIMUM(position, count);
}

// The same for the two triangles of an edge, so that no sample falls between them.
static inline double crossing(const Vertex *upper, const Vertex *lower, int y) {
    return upper->x + (y - upper->y) / (lower->y - upper->y) * (lower->x - upper->x);
}

static void fill_triangle(Target *target, const Vertex *a, const Vertex *b, const Vertex *c) {
    const Vertex *spare;
    if (!a->finite || !b->finite || !c->finite) return;
    if (a->y > b->y) spare = a, a = b, b = spare;
    if (b->y > c->y) spare = b, b = c, c = spare;
    if (a->y > b->y) spare = a, a = b, b = spare;
    const int top = sample_after(a->y, target->height), end = sample_after(c->y, target->height);
    const Point u = {b->x - a->x, b->y - a->y}, v = {c->x - a->x, c->y - a->y};
    const double area = u.x * v.y - v.x * u.y;
    if (top == end || fabs(area) < 1e-9) return;

    float across[VARYINGS], down[VARYINGS];
    for (int k = 0; k < VARYINGS; k++) {
        double to_b = b->values[k] - a->values[k], to_c = c->values[k] - a->values[k];
        across[k] = (float)((to_b * v.y - to_c * u.y) * (1 / area));
        down[k] = (float)((to_c * u.x - to_b * v.x) * (1 / area));
    }
    const bool within = a->within && b->within && c->within;
    for (int y = top; y < end; y++) {
        double one = crossing(a, c, y), other = y <= b->y ? crossing(a, b, y) : crossing(b, c, y);
        int right = sample_after(MAXIMUM(one, other), target->width);
        for (int x = sample_after(MINIMUM(one, other), target->width); x < right; x++) {
            float dx = (float)(x - a->x), dy = (float)(y - a->y);
#define VARYING(k) (a->values[k] + dx * across[k] + dy * down[k])
            dim_t at = (dim_t)y * target->width + x;
            float depth = VARYING(DEPTH);
            if (target->colours[at] && depth >= target->depths[at]) continue;
            if (!within && !is_within((Vector){{VARYING(0), VARYING(1), VARYING(2)}})) continue;
            target->depths[at] = depth;
            target->colours[at] = shade(target, VARYING(LEVEL), VARYING(LIGHT));
        }
    }
}

// Between a point's neighbours on a line of the grid, of which it is number `position`.
static Vector tangent(const View *view, const Plot *plot, dim_t i, dim_t stride, dim_t position,
                      dim_t count) {
    Vector here = view_units(view, plot->points, i);
    Vector before = position > 0 ? view_units(view, plot->points, i - stride) : here;
    Vector after = position + 1 < count ? view_units(view, plot->points, i + stride) : here;
    if (!is_finite(before)) before = here;
    if (!is_finite(after)) after = here;
    for (int d = 0; d < 3; d++) after.at[d] -= before.at[d];
    return after;
}

// Lambert's law, on either side of the surface, for a lamp above and a little to the front.
static float light_on(Vector u, Vector v) {
    static const double lamp[] = {-0.15, -0.45, 0.88};
    double facing = 0, squared = 0;
    for (int d = 0; d < 3; d++) {
        int e = (d + 1) % 3, f = (d + 2) % 3;
        double normal = u.at[e] * v.at[f] - u.at[f] * v.at[e];
        facing += normal * lamp[d], squared += normal * normal;
    }
    double share = fabs(facing) / sqrt(squared);
    return isfinite(share) ? (float)(0.62 + 0.38 * share) : 1;
}

static Vertex vertex_at(const Target *target, const View *view, const Plot *plot, dim_t row,
                        dim_t column) {
    dim_t i = row + column * plot->rows;
    Vector units = view_units(view, plot->points, i);
    if (!is_finite(units)) return (Vertex){.finite = false};
    Vertex vertex = {.finite = true, .within = is_within(units)};
    // So far off, an edge leaves the cube in the same place, and floats still have the precision.
    for (int d = 0; d < 3; d++) {
        units.at[d] = MAXIMUM(units.at[d], -1000);
        vertex.values[d] = (float)(units.at[d] = MINIMUM(units.at[d], 1000));
    }
    Point at = view_point(view, units);
    vertex.x = (at.x - target->box.x) * SAMPLES - 0.5;
    vertex.y = (at.y - target->box.y) * SAMPLES - 0.5;
    vertex.values[DEPTH] = (float)view_along(view, units, 2);
    vertex.values[LIGHT] = light_on(tangent(view, plot, i, 1, row, plot->rows),
                                    tangent(view, plot, i, plot->rows, column, plot->columns));
    return vertex;
}

// The part of the view's area that the cube covers.
static Box cube_box(const View *view) {
    const Box area = view->area;
    double low[2], high[2];
    for (int axis = 0; axis < 2; axis++) {
        low[axis] = high[axis] = view->origin.at[axis];
        for (int d = 0; d < 3; d++)
            *(view->edges[d].at[axis] < 0 ? &low[axis] : &high[axis]) += view->edges[d].at[axis];
    }
    int left = (int)fmax(low[0], area.x), right = (int)fmin(high[0] + 1, area.x + area.width);
    int top = (int)fmax(low[1], area.y), bottom = (int)fmin(high[1] + 1, area.y + area.height);
    return (Box){left, top, MAXIMUM(right - left, 1), MAXIMUM(bottom - top, 1)};
}

void draw_surface(Canvas *canvas, const View *view, const Plot *plot, uint32_t colour) {
    if (plot->rows < 2 || plot->columns < 2) return;
    Target target = {cube_box(view)};
    target.width = target.box.width * SAMPLES, target.height = target.box.height * SAMPLES;
    size_t samples = (size_t)target.width * (size_t)target.height;
    target.colours = allocated(canvas->fault, calloc(samples, sizeof *target.colours));
    target.depths = allocated(canvas->fault, malloc(samples * sizeof *target.depths));
    // Two lines of the grid at a time, in its shorter direction.
    const bool tall = plot->rows > plot->columns;
    const dim_t length = tall ? plot->columns : plot->rows,
                lines = tall ? plot->rows : plot->columns;
    Vertex *pair = allocated(canvas->fault, malloc(2 * (size_t)length * sizeof *pair));
    colour_table(plot->map == AF_COLORMAP_DEFAULT ? AF_COLORMAP_VIRIDIS : plot->map, target.table);

    // The colours span the heights that are in view.
    double one = view_unit(view, 2, plot->bounds[2].low);
    double other = view_unit(view, 2, plot->bounds[2].high);
    if (view->scale[2] < 0) one = fmin(one, 1), other = fmax(other, 0);
    else one = fmax(one, 0), other = fmin(other, 1);
    for (dim_t line = 0; line < lines && !canvas->fault->error; line++) {
        Vertex *now = pair + line % 2 * length, *before = pair + (line + 1) % 2 * length;
        for (dim_t i = 0; i < length; i++) {
            now[i] = vertex_at(&target, view, plot, tall ? line : i, tall ? i : line);
            double share =
                fabs(other - one) > 1e-9 ? (now[i].values[2] - one) / (other - one) : 0.5;
            now[i].values[LEVEL] = (float)(share * LEVELS);
            if (!line || !i) continue;
            fill_triangle(&target, &before[i - 1], &before[i], &now[i]);
            fill_triangle(&target, &before[i - 1], &now[i], &now[i - 1]);
        }
    }
    Image image = {target.colours, target.width, target.height, PIXELS_TRANSLUCENT};
    if (!canvas->fault->error) draw_image(canvas, image, target.box);
    free(pair);
    free(target.depths);
    free(target.colours);
}
