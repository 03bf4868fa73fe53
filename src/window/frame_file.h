// Frames as PNG files.
#pragma once

#include "window/canvas.h"

// Makes the folder and its parents, and gives its absolute path, from malloc.
char *frame_folder(const char *folder, Fault *fault);

// The file appears whole, or not at all.
bool frame_save(cairo_surface_t *frame, const char *folder, size_t window, long number,
                Fault *fault);
