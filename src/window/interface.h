// What a backend library asks of libafwindow, which holds every window of the process. So a window
// belongs to no backend, and only a program that opens one loads Cairo.
#pragma once

#include <af/graphics.h>
#include <sys/mman.h>

typedef struct {
    double low, high;
} Range;

// Numbers in host memory.
typedef struct {
    const void *values;
    dim_t count;
    bool wide; // they are doubles, and not floats
} Column;

static inline double column_at(Column column, dim_t i) {
    return column.wide ? ((const double *)column.values)[i] : ((const float *)column.values)[i];
}

typedef enum { PLOT_IMAGE, PLOT_LINE, PLOT_SCATTER, PLOT_BARS, PLOT_SURFACE, PLOT_ARROWS } PlotKind;

// An image has a byte for each pixel, or else 0xAARRGGBB with premultiplied alpha.
typedef enum { PIXELS_LEVELS, PIXELS_OPAQUE, PIXELS_TRANSLUCENT } Pixels;

enum { TITLE_BYTES = 512 };

// What one call draws: a block from malloc.
typedef struct Plot {
    PlotKind kind;
    int dimensions;                  // 2 or 3, and 0 for an image
    Column points[3], directions[3]; // bars have only their heights, as y
    Range bounds[3];                 // of the finite points; the window finds all but the bars' x
    dim_t rows, columns;             // a surface is stored by columns, and an image by rows
    Pixels pixels;
    af_marker_type marker;
    af_colormap map;
    char title[TITLE_BYTES];
    struct Plot *next;
    _Alignas(16) char data[];
} Plot;

typedef enum {
    WINDOW_CREATE, // texts[0], x, y, folder, frames; gives `window`
    WINDOW_FIND,   // only checks the handle
    WINDOW_DESTROY,
    WINDOW_MOVE,    // x, y
    WINDOW_RESIZE,  // x, y
    WINDOW_RETITLE, // texts[0]
    WINDOW_REVEAL,  // flag
    WINDOW_DIVIDE,  // x columns, y rows
    WINDOW_SHOW,
    WINDOW_POLL,      // gives `flag`: whether it is closed
    CELL_DRAW,        // plot, which becomes null if the window has taken it
    CELL_LIMIT,       // dimensions, limits or else the bounds of plot, flag: whether exact
    CELL_NAME_AXES,   // texts
    CELL_FORMAT_AXES, // texts
} Action;

typedef struct {
    Action action;
    af_window window;
    int row, column; // negative for the whole window
    long long x, y;
    bool flag;
    const char *texts[3];
    const char *folder;
    int frames; // 0 for the default
    int dimensions;
    Range limits[3];
    Plot *plot;
} Request;

typedef struct {
    af_err error;
    char message[1024];
} Fault;

// Any thread may call it. The number in its name changes with this file.
typedef void WindowServer(Request *request, Fault *fault);
AFAPI WindowServer libaf_window_server_1;
#define WINDOW_SERVER "libaf_window_server_1"

// GLib, under Pango, aborts when it cannot allocate or start a thread. So it is loaded and called
// only with this much address space to spare.
static inline bool has_room_for_text(void) {
    const size_t bytes = (size_t)96 << 20;
    void *room = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return room != MAP_FAILED && munmap(room, bytes) == 0;
}
