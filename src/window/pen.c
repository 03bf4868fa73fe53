// Smooth lines of any number of points. Those in one column are reduced to their first, last, least
// and greatest (M4 aggregation), and those within about a pixel of the last kept are passed over.
#include "window/pen.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A row is covered this many pixels at a time, and has room to spare for that.
enum { LANES = 8 };

bool mask_start(Mask *mask, Canvas *canvas, Box box) {
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_A8, box.width + LANES, box.height);
    *mask = (Mask){surface, cairo_image_surface_get_data(surface),
                   cairo_image_surface_get_stride(surface), box};
    return allocated(canvas->fault, mask->coverage);
}

void mask_finish(Mask *mask, Canvas *canvas, uint32_t colour) {
    cairo_surface_mark_dirty(mask->surface);
    canvas_colour(canvas, colour);
    cairo_mask_surface(canvas->cairo, mask->surface, mask->box.x, mask->box.y);
    cairo_surface_destroy(mask->surface);
}

static inline float clamped(float value, float low, float high) {
    value = MAXIMUM(value, low);
    return MINIMUM(value, high);
}

// Of `count` pixels, the first whose middle is past `position`.
static inline int pixel_after(float position, int count) {
    return (int)clamped(position + 1, 0, (float)count);
}

// Coverage falls from 1 to 0 over the last pixel of distance before `reach`.
static inline uint8_t coverage_at(float distance, float reach) {
    return (uint8_t)(255 * clamped(reach - distance, 0, 1));
}

static inline void cover(uint8_t *restrict pixels, const uint8_t *restrict coverage) {
#pragma omp simd
    for (int k = 0; k < LANES; k++) pixels[k] = MAXIMUM(pixels[k], coverage[k]);
}

void mask_segment(Mask *mask, Point from, Point to, double width) {
    // From here on the middles of pixels are whole numbers.
    const Point upper = from.y < to.y ? from : to, lower = from.y < to.y ? to : from;
    const float x0 = (float)(upper.x - mask->box.x - 0.5),
                y0 = (float)(upper.y - mask->box.y - 0.5);
    const float dx = (float)(lower.x - upper.x), dy = (float)(lower.y - upper.y);
    const float reach = (float)(width + 1) / 2, squared = dx * dx + dy * dy;
    const float inverse = squared > 1e-12F ? 1 / squared : 0;
    const float least = x0 + MINIMUM(dx, 0) - reach, most = x0 + MAXIMUM(dx, 0) + reach;
    // A row meets the line within `spread` of where it crosses the line's middle.
    const bool steep = dy > 1;
    const float slope = steep ? dx / dy : 0, spread = steep ? reach * sqrtf(squared) / dy : 1e9F;
    const int columns = mask->box.width, end = pixel_after(y0 + dy + reach, mask->box.height);
    const dim_t stride = mask->stride;

    for (int y = pixel_after(y0 - reach, mask->box.height); y < end; y++) {
        uint8_t *row = mask->coverage + y * stride;
        float down = (float)y - y0, crossing = x0 + down * slope;
        int left = pixel_after(MAXIMUM(crossing - spread, least), columns);
        int right = pixel_after(MINIMUM(crossing + spread, most), columns);
        if (dx == 0 && down >= 0 && down < dy) {
            // An upright line is the same in every row between its ends.
            int rows = MINIMUM((int)(dy - down) + 1, end - y);
            uint8_t profile[LANES];
            for (int k = 0; k < LANES; k++)
                profile[k] = coverage_at(fabsf((float)(left + k) - x0), reach);
            for (int i = 0; i < rows; i++) cover(row + i * stride + left, profile);
            y += rows - 1;
            continue;
        }
        for (int x = left; x < right; x += LANES) {
            uint8_t *pixels = row + x;
            uint64_t covered;
            memcpy(&covered, pixels, sizeof covered);
            if (covered == UINT64_MAX) continue;
            const float start = (float)x - x0;
#pragma omp simd
            for (int k = 0; k < LANES; k++) {
                float across = start + (float)k;
                float t = clamped((across * dx + down * dy) * inverse, 0, 1);
                float u = across - t * dx, v = down - t * dy;
                uint8_t coverage = coverage_at(sqrtf(u * u + v * v), reach);
                pixels[k] = MAXIMUM(pixels[k], coverage);
            }
        }
    }
}

// A line of very many points is mostly segments of a pixel or two. With their ends rounded to
// quarters of a pixel there are few kinds, and the coverage of each is worked out once.
enum {
    QUARTERS = 4,
    LONGEST_STEP = 3 * QUARTERS,
    STEPS = 2 * LONGEST_STEP + 1,
    MANY_POINTS = 50000
};

struct Stamp {
    uint8_t rows[LANES][LANES];
};

Pen pen_make(Mask *mask, double width, dim_t points) {
    size_t kinds = (size_t)QUARTERS * QUARTERS * STEPS * STEPS;
    return (Pen){mask, width, points >= MANY_POINTS ? calloc(kinds, sizeof(Stamp)) : NULL};
}

void pen_finish(Pen *pen) {
    pen_lift(pen);
    free(pen->stamps);
}

static inline int quarters_from(int start, double position) {
    return (int)((position - start) * QUARTERS + 0.5);
}

static inline void draw_segment(Pen *pen, Point from, Point to) {
    const Mask *mask = pen->mask;
    const int x0 = quarters_from(mask->box.x, from.x), x1 = quarters_from(mask->box.x, to.x);
    const int y0 = quarters_from(mask->box.y, from.y), y1 = quarters_from(mask->box.y, to.y);
    const int left = (MINIMUM(x0, x1) + QUARTERS / 2) / QUARTERS - 2;
    const int top = (MINIMUM(y0, y1) + QUARTERS / 2) / QUARTERS - 2;
    if (!pen->stamps || abs(x1 - x0) > LONGEST_STEP || abs(y1 - y0) > LONGEST_STEP || left < 0 ||
        top < 0 || left >= mask->box.width || top + LANES > mask->box.height) {
        mask_segment(pen->mask, from, to, pen->width);
        return;
    }
    int place = x0 % QUARTERS * QUARTERS + y0 % QUARTERS;
    Stamp *stamp =
        &pen->stamps[(place * STEPS + x1 - x0 + LONGEST_STEP) * STEPS + y1 - y0 + LONGEST_STEP];
    // Every stamp covers something in its third row.
    if (memcmp(stamp->rows[2], (uint8_t[LANES]){0}, LANES) == 0) {
        uint8_t rows[LANES][2 * LANES] = {{0}};
        Mask small = {NULL, rows[0], sizeof rows[0], {left, top, LANES, LANES}};
        const double quarter = 1.0 / QUARTERS;
        mask_segment(&small, (Point){x0 * quarter, y0 * quarter},
                     (Point){x1 * quarter, y1 * quarter}, pen->width);
        for (int y = 0; y < LANES; y++) memcpy(stamp->rows[y], rows[y], LANES);
    }
    uint8_t *pixels = mask->coverage + top * mask->stride + left;
    const dim_t stride = mask->stride;
    for (int y = 0; y < LANES; y++) cover(pixels + y * stride, stamp->rows[y]);
}

static inline void draw_to(Pen *pen, Point point) {
    double dx = point.x - pen->drawn.x, dy = point.y - pen->drawn.y;
    if (dx * dx + dy * dy < 1) return;
    draw_segment(pen, pen->drawn, point);
    pen->drawn = point;
}

static inline void draw_column(Pen *pen) {
    Point first = pen->first, last = pen->last;
    bool turns_back = pen->bottom - pen->top > fabs(last.y - first.y) + 1;
    if (!turns_back) {
        draw_to(pen, first);
        if (last.y != first.y) draw_to(pen, last);
        return;
    }
    if (fabs(first.x - pen->drawn.x) > 0.5) draw_to(pen, first);
    double x = (first.x + last.x) / 2;
    draw_segment(pen, (Point){x, MINIMUM(pen->top, pen->drawn.y)},
                 (Point){x, MAXIMUM(pen->bottom, pen->drawn.y)});
    pen->drawn = last;
}

void pen_keep(Pen *pen, Point point) {
    // A short step costs less to stamp than to aggregate.
    bool is_short = pen->stamps && fabs(point.y - pen->last.y) * QUARTERS < LONGEST_STEP;
    if (!pen->is_down) {
        pen->drawn = point;
    } else if (is_short && pen->top == pen->bottom) {
        draw_to(pen, pen->last);
        draw_to(pen, point);
    } else if ((int)point.x == pen->column) {
        pen->last = point;
        pen->top = MINIMUM(pen->top, point.y);
        pen->bottom = MAXIMUM(pen->bottom, point.y);
        return;
    } else {
        draw_column(pen);
    }
    pen->is_down = true;
    pen->column = (int)point.x;
    pen->first = pen->last = point;
    pen->top = pen->bottom = point.y;
}

// The points are chosen without a branch, which would be a guess for each.
void pen_through(Pen *pen, const double xs[BLOCK], const double ys[BLOCK]) {
    typedef double Pair __attribute__((vector_size(16)));
    typedef int64_t Bits __attribute__((vector_size(16)));
    Pair kept[BLOCK], last = {pen->last.x, pen->last.y};
    int64_t count = 0;
    for (int i = 0; i < BLOCK; i++) {
        Pair point = kept[count] = (Pair){xs[i], ys[i]}, squares = (point - last) * (point - last);
        Bits far = squares + (Pair){squares[1], squares[0]} > LEAST_SQUARED_STEP;
        last = (Pair)((far & (Bits)point) | (~far & (Bits)last));
        count -= far[0];
    }
    for (int i = 0; i < count; i++) pen_keep(pen, (Point){kept[i][0], kept[i][1]});
    pen->latest = (Point){xs[BLOCK - 1], ys[BLOCK - 1]};
}

void pen_lift(Pen *pen) {
    if (!pen->is_down) return;
    draw_column(pen);
    mask_segment(pen->mask, pen->drawn, pen->latest, pen->width);
    pen->is_down = false;
}
