// Drawing arrays in a window, which gets a copy of their elements in host memory.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "api/c/arguments.h"
#include "api/c/windows.h"
#include "ops/core/elementwise.h"
#include "ops/core/layout.h"
#include "ops/picture/screen_pixels.h"

// The coordinates of some points, and for arrows then those of their directions.
typedef struct {
    int dimensions, count;
    Array *arrays[6];
} Coordinates;

static Plot *new_plot(Call *call, PlotKind kind, size_t bytes, const af_cell *props) {
    af_colormap map = props ? props->cmap : AF_COLORMAP_DEFAULT;
    CHECK(call, (unsigned)map <= AF_COLORMAP_VIRIDIS, AF_ERR_ARG,
          "props->cmap is %d, which is not an af_colormap", map);
    Plot *plot = call->error ? NULL : call_allocated(call, malloc(sizeof *plot + bytes));
    if (!plot) return NULL;
    *plot = (Plot){kind, .map = map};
    if (props && props->title) snprintf(plot->title, sizeof plot->title, "%s", props->title);
    return plot;
}

// Floats will do where they hold every value of the type.
static bool needs_doubles(const Array *a) { return type_digits(a->type) > type_digits(f32); }

static size_t column_bytes(const Array *a) {
    return ROUND_UP((size_t)array_elements(a) * (needs_doubles(a) ? 8 : 4), 8);
}

// Integers are widened here, since a device may have no doubles.
static Column download_column(Call *call, void *to, Array *a) {
    Column column = {to, array_elements(a), needs_doubles(a)};
    int mark = call_mark(call);
    if (column.wide && a->type != f64) {
        const void *whole = download_scratch(call, a);
        for (dim_t i = 0; whole && i < column.count; i++)
            ((double *)to)[i] = scalar_at(a->type, whole, i).real;
    } else {
        download(call, to, column.wide ? a : cast(call, a, f32));
    }
    call_unwind(call, mark);
    return column;
}

static Plot *plot_of(Call *call, PlotKind kind, Coordinates given, const af_cell *props) {
    size_t bytes = 0;
    for (int i = 0; i < given.count; i++) bytes += column_bytes(given.arrays[i]);
    Plot *plot = new_plot(call, kind, bytes, props);
    if (!plot) return NULL;
    plot->dimensions = given.dimensions;
    char *to = plot->data;
    for (int i = 0; i < given.count; to += column_bytes(given.arrays[i++])) {
        Column *columns = i < given.dimensions ? plot->points : plot->directions;
        columns[i % given.dimensions] = download_column(call, to, given.arrays[i]);
    }
    return plot;
}

// Frees the plot unless the window takes it, and ends the call.
static af_err return_request(Call *call, Request request, const af_cell *props) {
    cell_request(call, &request, props);
    free(request.plot);
    return call_end(call);
}

static af_err return_drawn(Call *call, af_window wind, Plot *plot, const af_cell *props) {
    return return_request(call, (Request){CELL_DRAW, wind, .plot = plot}, props);
}

// Arguments

static Array *arg_vector(Call *call, af_array handle, const char *name) {
    Array *a = arg_typed(call, handle, name, KIND_REAL);
    CHECK(call, shape_is_line(a->dims) || !array_elements(a), AF_ERR_SIZE,
          "%s is %s; it must be a vector", name, shape_phrase(a->dims).text);
    return a;
}

static Coordinates arg_vectors(Call *call, int dimensions, int count, const af_array *handles,
                               const char *const *names) {
    Coordinates given = {dimensions, count};
    for (int i = 0; i < count; i++) {
        given.arrays[i] = arg_vector(call, handles[i], names[i]);
        dim_t first = array_elements(given.arrays[0]), length = array_elements(given.arrays[i]);
        CHECK(call, length == first, AF_ERR_SIZE, "%s has %lld elements, but %s has %lld", names[i],
              length, names[0], first);
    }
    return given;
}

static Coordinates arg_xyz(Call *call, int dimensions, af_array x, af_array y, af_array z) {
    return arg_vectors(call, dimensions, dimensions, (af_array[]){x, y, z},
                       (const char *[]){"X", "Y", "Z"});
}

// A point in each row, or failing that in each column.
static Coordinates split_points(Call *call, Array *a, const char *name) {
    const Shape dims = a->dims;
    int dim = dims.n[1] == 2 || dims.n[1] == 3;
    if (!array_elements(a)) {
        int dimensions = dims.n[1] == 3 ? 3 : 2;
        return (Coordinates){dimensions, dimensions, {a, a, a}};
    }
    if (!REQUIRE(call, shape_rank(dims) <= 2 && (dims.n[dim] == 2 || dims.n[dim] == 3), AF_ERR_SIZE,
                 "%s is %s; it must have 2 or 3 columns, one for each coordinate", name,
                 shape_phrase(dims).text))
        return (Coordinates){0};
    Coordinates given = {(int)dims.n[dim], (int)dims.n[dim]};
    for (int d = 0; d < given.count; d++) given.arrays[d] = slice(call, a, dim, d, 1, 1);
    return given;
}

static Coordinates arg_points(Call *call, af_array handle) {
    return split_points(call, arg_typed(call, handle, "P", KIND_REAL), "P");
}

static Coordinates arg_triples(Call *call, af_array handle) {
    Array *a = arg_typed(call, handle, "P", KIND_REAL);
    const Shape dims = a->dims;
    const dim_t count = array_elements(a);
    if (!count) return (Coordinates){3, 3, {a, a, a}};
    if (shape_is_line(dims) && count % 3 == 0) a = reshape(call, a, shape_of(3, count / 3, 1, 1));
    CHECK(call, shape_rank(a->dims) <= 2 && (a->dims.n[0] == 3 || a->dims.n[1] == 3), AF_ERR_SIZE,
          "P is %s; it must have 3 columns or 3 rows, or be a vector of triples",
          shape_phrase(dims).text);
    Coordinates given = {3, 3};
    for (int d = 0; d < 3; d++)
        given.arrays[d] = slice(call, a, !shape_is_line(dims) && dims.n[1] == 3, d, 1, 1);
    return given;
}

// Lines and markers

static af_err return_line(Call *call, af_window wind, Coordinates given, const af_cell *props) {
    return return_drawn(call, wind, plot_of(call, PLOT_LINE, given, props), props);
}

static af_err return_scatter(Call *call, af_window wind, Coordinates given, af_marker_type marker,
                             const af_cell *props) {
    CHECK(call, (unsigned)marker <= AF_MARKER_STAR, AF_ERR_ARG,
          "marker is %d, which is not an af_marker_type", marker);
    Plot *plot = plot_of(call, PLOT_SCATTER, given, props);
    if (plot) plot->marker = marker;
    return return_drawn(call, wind, plot, props);
}

af_err af_draw_plot(af_window wind, af_array X, af_array Y, const af_cell *props) {
    Call call = call_begin(__func__);
    return return_line(&call, wind, arg_xyz(&call, 2, X, Y, NULL), props);
}

af_err af_draw_plot_2d(af_window wind, af_array X, af_array Y, const af_cell *props) {
    Call call = call_begin(__func__);
    return return_line(&call, wind, arg_xyz(&call, 2, X, Y, NULL), props);
}

af_err af_draw_plot_3d(af_window wind, af_array X, af_array Y, af_array Z, const af_cell *props) {
    Call call = call_begin(__func__);
    return return_line(&call, wind, arg_xyz(&call, 3, X, Y, Z), props);
}

af_err af_draw_plot_nd(af_window wind, af_array P, const af_cell *props) {
    Call call = call_begin(__func__);
    return return_line(&call, wind, arg_points(&call, P), props);
}

af_err af_draw_plot3(af_window wind, af_array P, const af_cell *props) {
    Call call = call_begin(__func__);
    return return_line(&call, wind, arg_triples(&call, P), props);
}

af_err af_draw_scatter(af_window wind, af_array X, af_array Y, af_marker_type marker,
                       const af_cell *props) {
    Call call = call_begin(__func__);
    return return_scatter(&call, wind, arg_xyz(&call, 2, X, Y, NULL), marker, props);
}

af_err af_draw_scatter_2d(af_window wind, af_array X, af_array Y, af_marker_type marker,
                          const af_cell *props) {
    Call call = call_begin(__func__);
    return return_scatter(&call, wind, arg_xyz(&call, 2, X, Y, NULL), marker, props);
}

af_err af_draw_scatter_3d(af_window wind, af_array X, af_array Y, af_array Z, af_marker_type marker,
                          const af_cell *props) {
    Call call = call_begin(__func__);
    return return_scatter(&call, wind, arg_xyz(&call, 3, X, Y, Z), marker, props);
}

af_err af_draw_scatter_nd(af_window wind, af_array P, af_marker_type marker, const af_cell *props) {
    Call call = call_begin(__func__);
    return return_scatter(&call, wind, arg_points(&call, P), marker, props);
}

af_err af_draw_scatter3(af_window wind, af_array P, af_marker_type marker, const af_cell *props) {
    Call call = call_begin(__func__);
    return return_scatter(&call, wind, arg_triples(&call, P), marker, props);
}

// Vector fields

static af_err return_arrows(Call *call, af_window wind, Coordinates given, const af_cell *props) {
    return return_drawn(call, wind, plot_of(call, PLOT_ARROWS, given, props), props);
}

af_err af_draw_vector_field_2d(af_window wind, af_array xPoints, af_array yPoints, af_array xDirs,
                               af_array yDirs, const af_cell *props) {
    Call call = call_begin(__func__);
    const af_array handles[] = {xPoints, yPoints, xDirs, yDirs};
    const char *const names[] = {"xPoints", "yPoints", "xDirs", "yDirs"};
    return return_arrows(&call, wind, arg_vectors(&call, 2, 4, handles, names), props);
}

af_err af_draw_vector_field_3d(af_window wind, af_array xPoints, af_array yPoints, af_array zPoints,
                               af_array xDirs, af_array yDirs, af_array zDirs,
                               const af_cell *props) {
    Call call = call_begin(__func__);
    const af_array handles[] = {xPoints, yPoints, zPoints, xDirs, yDirs, zDirs};
    const char *const names[] = {"xPoints", "yPoints", "zPoints", "xDirs", "yDirs", "zDirs"};
    return return_arrows(&call, wind, arg_vectors(&call, 3, 6, handles, names), props);
}

af_err af_draw_vector_field_nd(af_window wind, af_array points, af_array directions,
                               const af_cell *props) {
    Call call = call_begin(__func__);
    Array *at = arg_typed(&call, points, "points", KIND_REAL);
    Array *along = arg_typed(&call, directions, "directions", KIND_REAL);
    CHECK(&call, shape_equal(at->dims, along->dims), AF_ERR_SIZE,
          "points is %s and directions is %s; they must have one shape",
          shape_phrase(at->dims).text, shape_phrase(along->dims).text);
    Coordinates given = split_points(&call, at, "points");
    Coordinates rest = split_points(&call, along, "directions");
    for (int d = 0; d < rest.count && !call.error; d++)
        given.arrays[given.count++] = rest.arrays[d];
    return return_arrows(&call, wind, given, props);
}

// The other kinds

af_err af_draw_image(af_window wind, af_array in, const af_cell *props) {
    Call call = call_begin(__func__);
    Array *a = arg_typed(&call, in, "in", KIND_REAL);
    const dim_t channels = array_elements(a) ? a->dims.n[2] : 1;
    CHECK(&call, (channels == 1 || channels == 3 || channels == 4) && a->dims.n[3] <= 1,
          AF_ERR_SIZE, "in is %s; it must be one image, of 1, 3 or 4 channels",
          shape_phrase(a->dims).text);
    Array *pixels = call.error || !array_elements(a) ? a : screen_pixels(&call, a);
    Plot *plot = new_plot(&call, PLOT_IMAGE, array_bytes(pixels), props);
    if (plot && array_elements(a)) {
        plot->rows = a->dims.n[0], plot->columns = a->dims.n[1];
        plot->pixels = channels == 1   ? PIXELS_LEVELS
                       : channels == 3 ? PIXELS_OPAQUE
                                       : PIXELS_TRANSLUCENT;
        download(&call, plot->data, pixels);
    }
    return return_drawn(&call, wind, plot, props);
}

af_err af_draw_hist(af_window wind, af_array X, double minval, double maxval,
                    const af_cell *props) {
    Call call = call_begin(__func__);
    Array *heights = arg_vector(&call, X, "X");
    CHECK(&call, isfinite(minval) && isfinite(maxval), AF_ERR_ARG,
          "minval is %g and maxval is %g; they must be finite", minval, maxval);
    Plot *plot = new_plot(&call, PLOT_BARS, column_bytes(heights), props);
    if (plot) {
        plot->dimensions = 2;
        plot->points[1] = download_column(&call, plot->data, heights);
        // ArrayFire's Python binding gives them the wrong way round.
        plot->bounds[0] = (Range){fmin(minval, maxval), fmax(minval, maxval)};
    }
    return return_drawn(&call, wind, plot, props);
}

af_err af_draw_surface(af_window wind, af_array xVals, af_array yVals, af_array S,
                       const af_cell *props) {
    Call call = call_begin(__func__);
    Array *x = arg_typed(&call, xVals, "xVals", KIND_REAL);
    Array *y = arg_typed(&call, yVals, "yVals", KIND_REAL);
    Array *z = arg_typed(&call, S, "S", KIND_REAL);
    Shape grid = z->dims;
    bool is_matrix = shape_rank(grid) <= 2 && (!shape_is_line(grid) || array_elements(z) <= 1);
    if (!is_matrix || !shape_equal(x->dims, grid) || !shape_equal(y->dims, grid)) {
        Shape spanned = shape_of(array_elements(x), array_elements(y), 1, 1);
        bool fits = shape_is_line(x->dims) && shape_is_line(y->dims) && shape_fits(spanned) &&
                    shape_elements(spanned) == array_elements(z) &&
                    (shape_equal(spanned, grid) || shape_is_line(grid));
        CHECK(&call, fits, AF_ERR_SIZE,
              "xVals is %s, yVals is %s and S is %s; they must be matrices of one shape, or else "
              "xVals must have a value for each row of S, and yVals one for each column",
              shape_phrase(x->dims).text, shape_phrase(y->dims).text, shape_phrase(grid).text);
        grid = spanned;
        x = broadcast(&call, reshape(&call, x, shape_with(grid, 1, 1)), grid);
        y = broadcast(&call, reshape(&call, y, shape_with(grid, 0, 1)), grid);
    }
    Plot *plot = plot_of(&call, PLOT_SURFACE, (Coordinates){3, 3, {x, y, z}}, props);
    if (plot) plot->rows = grid.n[0], plot->columns = grid.n[1];
    return return_drawn(&call, wind, plot, props);
}

af_err af_set_axes_limits_compute(af_window wind, af_array x, af_array y, af_array z, bool exact,
                                  const af_cell *props) {
    Call call = call_begin(__func__);
    Coordinates given = {z ? 3 : 2, z ? 3 : 2};
    given.arrays[0] = arg_typed(&call, x, "x", KIND_REAL);
    given.arrays[1] = arg_typed(&call, y, "y", KIND_REAL);
    if (z) given.arrays[2] = arg_typed(&call, z, "z", KIND_REAL);
    Plot *plot = plot_of(&call, PLOT_SCATTER, given, NULL);
    return return_request(
        &call,
        (Request){CELL_LIMIT, wind, .flag = exact, .dimensions = given.dimensions, .plot = plot},
        props);
}
