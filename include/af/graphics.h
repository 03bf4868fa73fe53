/**
 * @file
 * Windows and plots.
 *
 * A window's frames go to the display, if there is one, and to the folder that the variable
 * AF_WINDOW_OUTPUT names, if it is set. A window belongs to no backend, device or thread.
 *
 * Each function that draws takes an af_cell. Drawing in the whole window shows a frame at once.
 * Drawing in a cell of its grid waits for af_show(), and the plots that a cell gets until then
 * share its axes. Arrays may have any real types, and are copied. A point that is not finite is
 * left out. Text is plain UTF-8, and null stands for none.
 */
#include <af/cxx.h>

#ifndef AF_GRAPHICS_H
#define AF_GRAPHICS_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A window. */
typedef void *af_window;

/** Where and how to draw. A null pointer to one means the whole window, with no caption. */
typedef struct {
    int row;           /**< The row of the grid, or -1 for the whole window. */
    int col;           /**< The column of the grid, or -1 for the whole window. */
    const char *title; /**< The caption. */
    af_colormap cmap;  /**< The colour map, for a surface or an image of one channel. */
} af_cell;

/**
 * Opens a window of up to 16,383 pixels a side. With neither a display nor AF_WINDOW_OUTPUT, or
 * where the libraries for drawing are missing, the error is AF_ERR_NO_GFX.
 */
AFAPI af_err af_create_window(af_window *out, int width, int height, const char *title);

/** Closes a window and ends its handle. Null is accepted. */
AFAPI af_err af_destroy_window(af_window wind);

/** Moves the window's top left corner on the display. */
AFAPI af_err af_set_position(af_window wind, unsigned int x, unsigned int y);

/** Sets the size of the window, and of its frames from now on. */
AFAPI af_err af_set_size(af_window wind, unsigned int w, unsigned int h);

/** Sets the text of the window's title bar. */
AFAPI af_err af_set_title(af_window wind, const char *title);

/** Hides the window on the display, or brings it back. Frames go to a folder either way. */
AFAPI af_err af_set_visibility(af_window wind, bool is_visible);

/**
 * Divides the window into at most 1,024 cells. If that changes the grid, every cell starts empty
 * and with no settings.
 */
AFAPI af_err af_grid(af_window wind, int rows, int cols);

/** Shows a frame of the cells. One that has not been drawn in since the last keeps its contents. */
AFAPI af_err af_show(af_window wind);

/**
 * Whether the user has closed the window or pressed Escape in it, or it has shown as many frames as
 * the variable AF_WINDOW_FRAMES says: by default 30 without a display. It also lets the windows
 * answer the mouse and a change of size.
 */
AFAPI af_err af_is_window_closed(bool *out, af_window wind);

/**
 * Draws an image of 1, 3 (RGB) or 4 (RGBA) channels, as large as fits. Black is 0, and white is 1,
 * or for an integer type its greatest value.
 */
AFAPI af_err af_draw_image(af_window wind, af_array in, const af_cell *props);

/** Draws a line through points whose coordinates are in vectors of one length. */
AFAPI af_err af_draw_plot_2d(af_window wind, af_array X, af_array Y, const af_cell *props);

/** af_draw_plot_2d() in three dimensions. */
AFAPI af_err af_draw_plot_3d(af_window wind, af_array X, af_array Y, af_array Z,
                             const af_cell *props);

/** Draws a line through the rows of `P`, which has 2 or 3 columns, or else through its columns. */
AFAPI af_err af_draw_plot_nd(af_window wind, af_array P, const af_cell *props);

/** An older name of af_draw_plot_2d(). */
AFAPI af_err af_draw_plot(af_window wind, af_array X, af_array Y, const af_cell *props);

/** Draws a line in three dimensions. `P` is n x 3, 3 x n, or a vector of triples. */
AFAPI af_err af_draw_plot3(af_window wind, af_array P, const af_cell *props);

/** Marks each of the points of af_draw_plot_2d(). AF_MARKER_NONE is as AF_MARKER_POINT. */
AFAPI af_err af_draw_scatter_2d(af_window wind, af_array X, af_array Y, af_marker_type marker,
                                const af_cell *props);

/** Marks each of the points of af_draw_plot_3d(). */
AFAPI af_err af_draw_scatter_3d(af_window wind, af_array X, af_array Y, af_array Z,
                                af_marker_type marker, const af_cell *props);

/** Marks each of the points of af_draw_plot_nd(). */
AFAPI af_err af_draw_scatter_nd(af_window wind, af_array P, af_marker_type marker,
                                const af_cell *props);

/** An older name of af_draw_scatter_2d(). */
AFAPI af_err af_draw_scatter(af_window wind, af_array X, af_array Y, af_marker_type marker,
                             const af_cell *props);

/** Marks each of the points of af_draw_plot3(). */
AFAPI af_err af_draw_scatter3(af_window wind, af_array P, af_marker_type marker,
                              const af_cell *props);

/**
 * Draws a bar for each count in the vector `X`, as from af_histogram(). Together they span from the
 * lesser of `minval` and `maxval` to the greater.
 */
AFAPI af_err af_draw_hist(af_window wind, af_array X, double minval, double maxval,
                          const af_cell *props);

/**
 * Draws the heights `S` as a surface, coloured by height; the default map is viridis. `xVals` and
 * `yVals` have the shape of `S`, or are vectors with a value for each of its rows and columns.
 */
AFAPI af_err af_draw_surface(af_window wind, af_array xVals, af_array yVals, af_array S,
                             const af_cell *props);

/**
 * Draws an arrow from each point. The vectors have one length. The arrows are scaled together to
 * fit between the points, and none is drawn longer than twice their mean.
 */
AFAPI af_err af_draw_vector_field_2d(af_window wind, af_array xPoints, af_array yPoints,
                                     af_array xDirs, af_array yDirs, const af_cell *props);

/** af_draw_vector_field_2d() in three dimensions. */
AFAPI af_err af_draw_vector_field_3d(af_window wind, af_array xPoints, af_array yPoints,
                                     af_array zPoints, af_array xDirs, af_array yDirs,
                                     af_array zDirs, const af_cell *props);

/** The same for two matrices of one shape, each as for af_draw_plot_nd(). */
AFAPI af_err af_draw_vector_field_nd(af_window wind, af_array points, af_array directions,
                                     const af_cell *props);

/**
 * Fixes a cell's limits, which otherwise follow its data. Unless `exact`, they move outwards to
 * round numbers. They must be finite. An axis whose minimum exceeds its maximum runs backwards.
 */
AFAPI af_err af_set_axes_limits_2d(af_window wind, float xmin, float xmax, float ymin, float ymax,
                                   bool exact, const af_cell *props);

/** af_set_axes_limits_2d() in three dimensions. */
AFAPI af_err af_set_axes_limits_3d(af_window wind, float xmin, float xmax, float ymin, float ymax,
                                   float zmin, float zmax, bool exact, const af_cell *props);

/** The same with the least and greatest finite elements of arrays. `z` may be null. */
AFAPI af_err af_set_axes_limits_compute(af_window wind, af_array x, af_array y, af_array z,
                                        bool exact, const af_cell *props);

/** Names a cell's axes. */
AFAPI af_err af_set_axes_titles(af_window wind, const char *xtitle, const char *ytitle,
                                const char *ztitle, const af_cell *props);

/**
 * Sets the labels of a cell's ticks. Each format is as for printf, with at most one conversion, by
 * `f`, `e` or `g`. Null restores the default, which shows as many digits as the ticks need.
 */
AFAPI af_err af_set_axes_label_format(af_window wind, const char *xformat, const char *yformat,
                                      const char *zformat, const af_cell *props);

#ifdef __cplusplus
}
#endif

#endif
