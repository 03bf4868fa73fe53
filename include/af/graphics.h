/**
 * @file
 * Windows and plots. Every function returns AF_ERR_NO_GFX.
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

/** A place in a window's grid. */
typedef struct {
    int row;           /**< The row of the grid. */
    int col;           /**< The column of the grid. */
    const char *title; /**< The caption. */
    af_colormap cmap;  /**< The colour map. */
} af_cell;

AFAPI af_err af_create_window(af_window *out, int width, int height, const char *title);
AFAPI af_err af_destroy_window(af_window wind);
AFAPI af_err af_draw_hist(af_window wind, af_array X, double minval, double maxval,
                          const af_cell *props);
AFAPI af_err af_draw_image(af_window wind, af_array in, const af_cell *props);
AFAPI af_err af_draw_plot(af_window wind, af_array X, af_array Y, const af_cell *props);
AFAPI af_err af_draw_plot3(af_window wind, af_array P, const af_cell *props);
AFAPI af_err af_draw_plot_2d(af_window wind, af_array X, af_array Y, const af_cell *props);
AFAPI af_err af_draw_plot_3d(af_window wind, af_array X, af_array Y, af_array Z,
                             const af_cell *props);
AFAPI af_err af_draw_plot_nd(af_window wind, af_array P, const af_cell *props);
AFAPI af_err af_draw_scatter(af_window wind, af_array X, af_array Y, af_marker_type marker,
                             const af_cell *props);
AFAPI af_err af_draw_scatter3(af_window wind, af_array P, af_marker_type marker,
                              const af_cell *props);
AFAPI af_err af_draw_scatter_2d(af_window wind, af_array X, af_array Y, af_marker_type marker,
                                const af_cell *props);
AFAPI af_err af_draw_scatter_3d(af_window wind, af_array X, af_array Y, af_array Z,
                                af_marker_type marker, const af_cell *props);
AFAPI af_err af_draw_scatter_nd(af_window wind, af_array P, af_marker_type marker,
                                const af_cell *props);
AFAPI af_err af_draw_surface(af_window wind, af_array xVals, af_array yVals, af_array S,
                             const af_cell *props);
AFAPI af_err af_draw_vector_field_2d(af_window wind, af_array xPoints, af_array yPoints,
                                     af_array xDirs, af_array yDirs, const af_cell *props);
AFAPI af_err af_draw_vector_field_3d(af_window wind, af_array xPoints, af_array yPoints,
                                     af_array zPoints, af_array xDirs, af_array yDirs,
                                     af_array zDirs, const af_cell *props);
AFAPI af_err af_draw_vector_field_nd(af_window wind, af_array points, af_array directions,
                                     const af_cell *props);
AFAPI af_err af_grid(af_window wind, int rows, int cols);
AFAPI af_err af_is_window_closed(bool *out, af_window wind);
AFAPI af_err af_set_axes_label_format(af_window wind, const char *xformat, const char *yformat,
                                      const char *zformat, const af_cell *props);
AFAPI af_err af_set_axes_limits_2d(af_window wind, float xmin, float xmax, float ymin, float ymax,
                                   bool exact, const af_cell *props);
AFAPI af_err af_set_axes_limits_3d(af_window wind, float xmin, float xmax, float ymin, float ymax,
                                   float zmin, float zmax, bool exact, const af_cell *props);
AFAPI af_err af_set_axes_limits_compute(af_window wind, af_array x, af_array y, af_array z,
                                        bool exact, const af_cell *props);
AFAPI af_err af_set_axes_titles(af_window wind, const char *xtitle, const char *ytitle,
                                const char *ztitle, const af_cell *props);
AFAPI af_err af_set_position(af_window wind, unsigned int x, unsigned int y);
AFAPI af_err af_set_size(af_window wind, unsigned int w, unsigned int h);
AFAPI af_err af_set_title(af_window wind, const char *title);
AFAPI af_err af_set_visibility(af_window wind, bool is_visible);
AFAPI af_err af_show(af_window wind);

#ifdef __cplusplus
}
#endif

#endif
