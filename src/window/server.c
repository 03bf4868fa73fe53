// libafwindow's one entry point. It serves one request at a time, as SDL and Pango need.
#include <stdio.h>
#include <string.h>

#include "base/c_locale.h"
#include "base/lock.h"
#include "window/window.h"

static Lock lock = LOCK_INITIALIZER;
static Window *windows;
static size_t created;

// A handle is the window's number, above low bits that no backend's handle has.
enum { NUMBER_SHIFT = 12, TAG = 0xAF8 };

static af_window handle_of(size_t number) { return (af_window)(number << NUMBER_SHIFT | TAG); }

// Gives the link that leads to the window.
static Window **find(af_window handle, Fault *fault) {
    size_t number = (uintptr_t)handle >> NUMBER_SHIFT;
    for (Window **link = &windows; *link; link = &(*link)->next) {
        if (handle_of((*link)->number) == handle) return link;
    }
    if (number && number <= created && handle_of(number) == handle)
        fail(fault, AF_ERR_ARG, "wind has already been destroyed");
    fail(fault, AF_ERR_ARG, "wind (%p) is not a window", handle);
    return NULL;
}

static void set_limits(Cell *cell, const Request *request, Fault *fault) {
    Plot *data = request->plot;
    if (data) plot_measure(data);
    for (int d = 0; d < request->dimensions; d++) {
        Range limits = data ? data->bounds[d] : request->limits[d];
        cell->axes[d].limits = request->flag ? range_usable(limits) : range_rounded(limits);
        cell->axes[d].state = LIMITS_SET;
    }
}

static void set_formats(Cell *cell, const Request *request, Fault *fault) {
    static const char *const names[] = {"xformat", "yformat", "zformat"};
    char formats[3][FORMAT_BYTES];
    for (int d = 0; d < 3; d++) {
        if (!format_accept(formats[d], request->texts[d], names[d], fault)) return;
    }
    for (int d = 0; d < 3; d++) memcpy(cell->axes[d].format, formats[d], FORMAT_BYTES);
}

static void set_titles(Cell *cell, const Request *request, Fault *fault) {
    for (int d = 0; d < 3; d++)
        snprintf(cell->axes[d].title, TITLE_BYTES, "%s",
                 request->texts[d] ? request->texts[d] : "");
}

static void change_cell(void (*change)(Cell *, const Request *, Fault *), Window *window,
                        const Request *request, Fault *fault) {
    Cell *cell = window_cell(window, request->row, request->column, fault);
    if (cell) change(cell, request, fault);
}

static void create(Request *request, Fault *fault) {
    Window *window = window_create(request, created + 1, fault);
    if (!window) return;
    window->next = windows;
    windows = window;
    request->window = handle_of(++created);
}

static void serve(Request *request, Fault *fault) {
    Window **link = find(request->window, fault), *window = link ? *link : NULL;
    if (!window) return;
    switch (request->action) {
    case WINDOW_DESTROY: *link = window->next, window_destroy(window); break;
    case WINDOW_MOVE: screen_move(window->screen, (int)request->x, (int)request->y); break;
    case WINDOW_RESIZE: window_resize(window, request->x, request->y, fault); break;
    case WINDOW_RETITLE: screen_retitle(window->screen, request->texts[0]); break;
    case WINDOW_REVEAL: screen_reveal(window->screen, request->flag); break;
    case WINDOW_DIVIDE: window_divide(window, request->y, request->x, fault); break;
    case WINDOW_SHOW: window_show(window, fault); break;
    case WINDOW_POLL:
        screens_poll();
        for (Window *each = windows; each; each = each->next) window_refresh(each);
        request->flag = window_is_closed(window);
        break;
    case CELL_DRAW:
        if (window_draw(window, request->row, request->column, request->plot, fault))
            request->plot = NULL;
        break;
    case CELL_LIMIT: change_cell(set_limits, window, request, fault); break;
    case CELL_NAME_AXES: change_cell(set_titles, window, request, fault); break;
    case CELL_FORMAT_AXES: change_cell(set_formats, window, request, fault); break;
    default: break;
    }
}

void libaf_window_server_1(Request *request, Fault *fault) {
    locale_t locale = uselocale(c_locale());
    lock_acquire(&lock);
    (request->action == WINDOW_CREATE ? create : serve)(request, fault);
    lock_release(&lock);
    uselocale(locale);
}
