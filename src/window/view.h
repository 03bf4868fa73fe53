// Where a chart's data goes on the frame. The limits span a unit square or cube, which is projected
// orthographically.
#pragma once

#include <math.h>

#include "window/canvas.h"

typedef struct {
    double at[3];
} Vector;

typedef struct {
    int dimensions;
    Range limits[3];
    double half_low[3], scale[3]; // in halves, so that no difference of doubles overflows
    Vector origin, edges[3];      // of the cube: x and y on the frame, and depth
    Box area;                     // all that the plots may touch
} View;

static inline void view_set_limits(View *view, int d, Range limits) {
    view->limits[d] = limits;
    view->half_low[d] = limits.low / 2;
    view->scale[d] = 1 / (limits.high / 2 - limits.low / 2);
}

// 0 and 1 at the limits.
static inline double view_unit(const View *view, int d, double value) {
    return (value / 2 - view->half_low[d]) * view->scale[d];
}

static inline Vector view_units(const View *view, const Column *points, dim_t i) {
    return (Vector){{view_unit(view, 0, column_at(points[0], i)),
                     view_unit(view, 1, column_at(points[1], i)),
                     view->dimensions == 3 ? view_unit(view, 2, column_at(points[2], i)) : 0}};
}

static inline double view_along(const View *view, Vector units, int axis) {
    if (view->dimensions == 2)
        return view->origin.at[axis] + units.at[axis] * view->edges[axis].at[axis];
    return view->origin.at[axis] + units.at[0] * view->edges[0].at[axis] +
           units.at[1] * view->edges[1].at[axis] + units.at[2] * view->edges[2].at[axis];
}

static inline Point view_point(const View *view, Vector units) {
    return (Point){view_along(view, units, 0), view_along(view, units, 1)};
}

// What rounding has put just outside the limits is within them. NaN is not.
#define HALF_CUBE (0.5 + 1e-6)

static inline bool is_within(Vector units) {
    return fabs(units.at[0] - 0.5) <= HALF_CUBE && fabs(units.at[1] - 0.5) <= HALF_CUBE &&
           fabs(units.at[2] - 0.5) <= HALF_CUBE;
}

static inline bool is_finite(Vector units) {
    return isfinite(units.at[0] + units.at[1] + units.at[2]);
}
