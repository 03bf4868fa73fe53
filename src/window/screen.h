// Windows on a display, through SDL2, which is loaded when the first is opened.
#pragma once

#include "window/canvas.h"

typedef struct Screen Screen;

// Null where there is no display to be had; `why` then says so, to be part of a sentence.
Screen *screen_open(const char *title, int width, int height, Fault *why);

// These do nothing for null, and nothing in a forked child, which must not use the connection.
void screen_close(Screen *screen);
void screen_move(Screen *screen, int x, int y);
void screen_resize(Screen *screen, int width, int height);
void screen_retitle(Screen *screen, const char *title);
void screen_reveal(Screen *screen, bool visible);
void screen_present(Screen *screen, cairo_surface_t *frame, Fault *fault);

// What has happened to a window since it was last asked.
typedef struct {
    int width, height; // now
    bool closed, exposed;
    Point pointer; // where the mouse was pressed, or the wheel turned
    Point drag;
    double wheel;
    bool double_click;
} Events;

// Gathers every window's events.
void screens_poll(void);

// Gives false where screen_close would do nothing.
bool screen_take_events(Screen *screen, Events *events);
