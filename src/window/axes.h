// The frame of a chart: its grid, labels and the titles of its axes.
#pragma once

#include "window/scale.h"
#include "window/view.h"

typedef struct {
    char title[TITLE_BYTES], format[FORMAT_BYTES];
    Range limits;
    enum { LIMITS_NONE, LIMITS_FOLLOWING, LIMITS_SET } state;
} Axis;

// How far the mouse has taken a chart from its usual view.
typedef struct {
    double turn, tilt; // radians
    double zoom;       // doublings
    Point pan;         // shares of the limits
} Camera;

// Both give the view for the plots.
View draw_plane_axes(Canvas *canvas, const Axis *axes, Camera camera, Box box);
View draw_space_axes(Canvas *canvas, const Axis *axes, Camera camera, Box box);

// The camera's tilt goes from level to nearly straight down.
#define LEAST_TILT (-0.45)
#define MOST_TILT 1.0
