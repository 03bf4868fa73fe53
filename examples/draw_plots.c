// Draws each kind of plot until the window is closed. With no display:
//
//   AF_WINDOW_OUTPUT=frames AF_WINDOW_FRAMES=1 draw_plots
#include <arrayfire.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 400, SIDE = 100, ARROWS = 11 };

static void check(af_err error) {
    if (error == AF_SUCCESS) return;
    char *message;
    af_get_last_error(&message, NULL);
    fprintf(stderr, "%s\n", message);
    af_free_host(message);
    exit(1);
}

// It owns the arrays that are made until it ends.
static afx_scope begin_scope(const char *name) {
    afx_scope scope;
    check(afx_scope_begin(&scope, name, NULL));
    check(afx_scope_own_arrays(scope));
    return scope;
}

// The function over a grid from -1 to 1.
static af_array sampled(double (*function)(double x, double y), int rows, int columns) {
    static float values[SIDE * SIDE];
    for (int column = 0; column < columns; column++) {
        for (int row = 0; row < rows; row++)
            values[row + column * rows] = (float)function(2.0 * row / (rows - 1) - 1,
                                                          2.0 * column / fmax(columns - 1, 1) - 1);
    }
    af_array array;
    check(af_create_array(&array, values, 2, (dim_t[]){rows, columns}, f32));
    return array;
}

static double first(double x, double y) { return x; }
static double second(double x, double y) { return y; }
static double inward(double x, double y) { return -y - x / 2; }
static double packet(double x, double y) { return exp(-5 * x * x) * cos(24 * x); }
static double envelope(double x, double y) { return exp(-5 * x * x); }
static double ripple(double x, double y) { return sin(9 * hypot(x, y)) / (9 * hypot(x, y)); }
static double fringes(double x, double y) {
    return 0.5 + (cos(20 * hypot(x, y - 0.4)) + cos(20 * hypot(x, y + 0.4))) / 4;
}

static af_array flat(af_array array) {
    af_array result;
    check(af_flat(&result, array));
    return result;
}

// The window takes copies, and keeps them until a cell is drawn in again.
static void draw_still_cells(af_window window) {
    afx_scope scope = begin_scope("still cells");
    af_array times = sampled(first, SAMPLES, 1), side = sampled(first, SIDE, 1);
    af_array wave = sampled(packet, SAMPLES, 1), bound = sampled(envelope, SAMPLES, 1);
    af_array heights = sampled(ripple, SIDE, SIDE), image = sampled(fringes, SIDE, SIDE);
    af_array x = flat(sampled(first, ARROWS, ARROWS)), y = flat(sampled(second, ARROWS, ARROWS));
    af_array dx = flat(sampled(inward, ARROWS, ARROWS));
    check(af_draw_plot_2d(window, times, wave, &(af_cell){0, 0, "Lines"}));
    check(af_draw_plot_2d(window, times, bound, &(af_cell){0, 0}));
    check(af_draw_surface(window, side, side, heights, &(af_cell){0, 2, "Surface"}));
    check(af_draw_vector_field_2d(window, x, y, dx, x, &(af_cell){1, 0, "Vector field"}));
    check(af_draw_image(window, image, &(af_cell){1, 2, "Image", AF_COLORMAP_MAGMA}));
    check(afx_scope_end(scope));
}

int main(void) {
    af_window window;
    check(af_create_window(&window, 840, 460, "libaf"));
    check(af_grid(window, 2, 3));
    draw_still_cells(window);

    // These two change with each frame.
    for (bool closed = false; !closed; check(af_is_window_closed(&closed, window))) {
        afx_scope frame = begin_scope("frame");
        af_array values, counts, points;
        check(af_randn(&values, 1, (dim_t[]){100000}, f32));
        check(af_histogram(&counts, values, 32, -4, 4));
        check(af_draw_hist(window, counts, -4, 4, &(af_cell){0, 1, "Histogram"}));
        check(af_randn(&points, 2, (dim_t[]){200, 3}, f32));
        check(af_draw_scatter_nd(window, points, AF_MARKER_POINT, &(af_cell){1, 1, "Scatter"}));
        check(af_show(window));
        check(afx_scope_end(frame));
    }
    check(af_destroy_window(window));
    return 0;
}
