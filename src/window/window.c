// A window: a grid of cells, whose frames go to a display, to a folder, or to both.
#include "window/window.h"

#include <signal.h>
#include <stdlib.h>

#include "window/frame_file.h"

enum {
    MOST_CELLS = 1024,
    MOST_PLOTS = 4096, // in a cell
    FRAMES_WITHOUT_DISPLAY = 30,
    MOST_IDLE_POLLS = 10000,
};

static bool is_size(long long width, long long height, Fault *fault) {
    return (width >= 1 && height >= 1 && width <= LONGEST_SIDE && height <= LONGEST_SIDE) ||
           fail(fault, AF_ERR_ARG, "a window of %lldx%lld: each side must be from 1 to %d", width,
                height, LONGEST_SIDE);
}

Window *window_create(const Request *request, size_t number, Fault *fault) {
    if (!is_size(request->x, request->y, fault)) return NULL;
    Window *window = allocated(fault, malloc(sizeof *window));
    if (!window) return NULL;
    *window = (Window){number, (int)request->x, (int)request->y, .most_frames = request->frames};
    window_divide(window, 1, 1, fault);
    if (!fault->error && request->folder) window->folder = frame_folder(request->folder, fault);
    Fault why = {0};
    if (!fault->error)
        window->screen = screen_open(request->texts[0], window->width, window->height, &why);
    if (why.error == AF_ERR_NO_MEM) allocated(fault, NULL);
    if (!window->screen && !window->folder) {
        fail(fault, AF_ERR_NO_GFX,
             "%s. Run on a desktop, with DISPLAY or WAYLAND_DISPLAY set, or set AF_WINDOW_OUTPUT "
             "to a folder, to have each frame written there as a PNG",
             why.message);
    }
    if (!window->screen && !window->most_frames) window->most_frames = FRAMES_WITHOUT_DISPLAY;
    if (!fault->error) return window;
    window_destroy(window);
    return NULL;
}

static void free_cells(Window *window) {
    for (int i = 0; i < window->rows * window->columns; i++) plots_free(window->cells[i].plots);
    free(window->cells);
}

void window_destroy(Window *window) {
    screen_close(window->screen);
    cairo_surface_destroy(window->frame);
    free_cells(window);
    free(window->folder);
    free(window);
}

void window_resize(Window *window, long long width, long long height, Fault *fault) {
    if (!is_size(width, height, fault)) return;
    window->width = (int)width, window->height = (int)height;
    screen_resize(window->screen, window->width, window->height);
}

void window_divide(Window *window, long long rows, long long columns, Fault *fault) {
    if (rows < 1 || columns < 1 || rows * columns > MOST_CELLS) {
        fail(fault, AF_ERR_ARG, "a grid of %lldx%lld: it must have from 1 to %d cells", rows,
             columns, MOST_CELLS);
        return;
    }
    // Programs ask for their grid again before each frame.
    if (rows == window->rows && columns == window->columns) return;
    Cell *cells = allocated(fault, calloc((size_t)(rows * columns), sizeof *cells));
    if (!cells) return;
    free_cells(window);
    window->cells = cells, window->rows = (int)rows, window->columns = (int)columns;
}

Cell *window_cell(Window *window, int row, int column, Fault *fault) {
    if (row < 0 || column < 0) return window->cells;
    if (row < window->rows && column < window->columns)
        return &window->cells[row * window->columns + column];
    fail(fault, AF_ERR_ARG, "the cell (%d, %d) is outside the window's grid of %dx%d; see af_grid",
         row, column, window->rows, window->columns);
    return NULL;
}

// Frames

static int cells_shown(const Window *window) {
    return window->is_whole ? 1 : window->rows * window->columns;
}

static Box cell_box(const Window *window, int position) {
    int rows = window->is_whole ? 1 : window->rows, columns = cells_shown(window) / rows;
    int row = position / columns, column = position % columns;
    int x = window->width * column / columns, y = window->height * row / rows;
    return (Box){x, y, window->width * (column + 1) / columns - x,
                 window->height * (row + 1) / rows - y};
}

static bool frame_fits(const Window *window) {
    return window->frame && cairo_image_surface_get_width(window->frame) == window->width &&
           cairo_image_surface_get_height(window->frame) == window->height;
}

static bool paint(Window *window, Fault *fault) {
    if (!frame_fits(window)) {
        cairo_surface_destroy(window->frame);
        window->frame =
            cairo_image_surface_create(CAIRO_FORMAT_RGB24, window->width, window->height);
    }
    Canvas canvas;
    if (!allocated(fault, cairo_image_surface_get_data(window->frame))) return false;
    // Pango's threads inherit the mask, and so take none of the program's signals.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (canvas_open(&canvas, window->frame, fault)) {
        for (int i = 0; i < cells_shown(window) && !fault->error; i++)
            cell_draw(&canvas, &window->cells[i], cell_box(window, i), cells_shown(window) == 1);
        canvas_close(&canvas);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !fault->error;
}

// Gives whether the frame is out of date.
static bool take_events(Window *window, bool *exposed) {
    Events events;
    if (!screen_take_events(window->screen, &events)) return false;
    window->closed |= events.closed;
    window->width = MAXIMUM(MINIMUM(events.width, LONGEST_SIDE), 1);
    window->height = MAXIMUM(MINIMUM(events.height, LONGEST_SIDE), 1);
    *exposed = events.exposed;
    bool steered = events.drag.x || events.drag.y || events.wheel || events.double_click;
    for (int i = 0; steered && i < cells_shown(window); i++) {
        Box box = cell_box(window, i);
        Point at = {events.pointer.x - box.x, events.pointer.y - box.y};
        if (at.x < 0 || at.y < 0 || at.x >= box.width || at.y >= box.height) continue;
        cell_steer(&window->cells[i], events.drag, events.wheel);
        if (events.double_click) window->cells[i].camera = (Camera){0};
    }
    return steered || !frame_fits(window);
}

void window_refresh(Window *window) {
    bool exposed = false, outdated = take_events(window, &exposed);
    // Half a frame is not to be seen, and the rest will soon come.
    if (!window->frames || window->is_drawing) return;
    Fault ignored = {0};
    if (outdated ? paint(window, &ignored) : exposed)
        screen_present(window->screen, window->frame, &ignored);
}

static void show_frame(Window *window, bool whole, Fault *fault) {
    bool was_whole = window->is_whole;
    screens_poll();
    take_events(window, &(bool){0});
    window->is_whole = whole;
    for (int i = 0; i < cells_shown(window); i++) cell_follow(&window->cells[i]);
    if (paint(window, fault)) screen_present(window->screen, window->frame, fault);
    if (!fault->error && window->folder)
        frame_save(window->frame, window->folder, window->number, window->frames + 1, fault);
    if (fault->error) {
        window->is_whole = was_whole;
        return;
    }
    for (int i = 0; i < cells_shown(window); i++) window->cells[i].shown = true;
    window->frames++, window->idle_polls = 0, window->is_drawing = false;
}

void window_show(Window *window, Fault *fault) {
    show_frame(window, window->is_whole && !window->is_drawing, fault);
}

bool window_draw(Window *window, int row, int column, Plot *plot, Fault *fault) {
    Cell *cell = window_cell(window, row, column, fault);
    if (!cell) return false;
    plot_measure(plot);
    const bool whole = row < 0 || column < 0;
    if (!whole && !cell->shown && cell->plots && plot->dimensions &&
        plot->dimensions == cell->plots->dimensions) {
        int count = 1;
        Plot *last = cell->plots;
        for (; last->next; last = last->next) count++;
        if (count == MOST_PLOTS)
            return fail(fault, AF_ERR_ARG, "the cell has %d plots waiting for af_show", count);
        last->next = plot;
        return window->is_drawing = true;
    }

    const Cell before = *cell;
    cell->plots = plot, cell->shown = false;
    if (whole) show_frame(window, true, fault);
    else window->is_drawing = true;
    if (fault->error) *cell = before;
    else plots_free(before.plots);
    return !fault->error;
}

bool window_is_closed(Window *window) {
    // A program that draws once and then waits would never reach the last frame.
    if (window->most_frames && ++window->idle_polls > MOST_IDLE_POLLS) window->closed = true;
    return window->closed || (window->most_frames && window->frames >= window->most_frames);
}
