// One place in a window's grid: an image, or a chart with any number of plots.
#pragma once

#include "window/axes.h"

// Starts zeroed.
typedef struct {
    Plot *plots; // the oldest first; all have the same dimensions
    bool shown;  // so the next plot replaces them
    Axis axes[3];
    Camera camera;
    Point extent; // of the axes, when last drawn
} Cell;

void plots_free(Plot *plots);

// Finds plot->bounds.
void plot_measure(Plot *plot);

// Lets the limits that were not set follow the plots.
void cell_follow(Cell *cell);

// `fills` says that the box is the whole window, so that an image needs no margin.
void cell_draw(Canvas *canvas, Cell *cell, Box box, bool fills);

// The mouse's work: a drag in pixels, and steps of the wheel.
void cell_steer(Cell *cell, Point drag, double wheel);
