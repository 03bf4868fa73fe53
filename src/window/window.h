// A window: a grid of cells, whose frames go to a display, to a folder, or to both.
#pragma once

#include "window/cell.h"
#include "window/screen.h"

enum { LONGEST_SIDE = 16383 }; // Cairo takes twice this, as a surface plot needs

typedef struct Window {
    size_t number; // from 1, in order of creation
    int width, height;
    int rows, columns;
    Cell *cells;     // by rows
    bool is_whole;   // the last frame was of the first cell alone, over the whole window
    bool is_drawing; // some cell has plots that have yet to be shown
    cairo_surface_t *frame;
    Screen *screen;
    char *folder;
    long frames, most_frames; // the second is 0 for no limit
    long idle_polls;
    bool closed;
    struct Window *next;
} Window;

// Each leaves the window as it was on failure.
Window *window_create(const Request *request, size_t number, Fault *fault);
void window_destroy(Window *window);
void window_resize(Window *window, long long width, long long height, Fault *fault);
void window_divide(Window *window, long long rows, long long columns, Fault *fault);

// The first cell stands for the whole window.
Cell *window_cell(Window *window, int row, int column, Fault *fault);

// Gives whether the window took the plot. One for the whole window is shown at once.
bool window_draw(Window *window, int row, int column, Plot *plot, Fault *fault);
void window_show(Window *window, Fault *fault);

// Answers the display: the window may be closed, resized, uncovered or steered.
void window_refresh(Window *window);

bool window_is_closed(Window *window);
