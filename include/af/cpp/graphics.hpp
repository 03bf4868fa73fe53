/**
 * @file
 * Windows. See af/graphics.h.
 */
#ifndef AF_CPP_GRAPHICS_HPP
#define AF_CPP_GRAPHICS_HPP

namespace af {

/** Owns one af_window. It draws in the whole window, unless a cell has been chosen since show(). */
class AFAPI Window {
  public:
    Window(int width, int height, const char *title = "ArrayFire")
        : handle_(af_detail::get(af_create_window, width, height, title)) {}
    Window(const char *title = "ArrayFire") : Window(1280, 720, title) {}
    Window(af_window handle) noexcept : handle_(handle) {}

    af_window get() const noexcept { return handle_.get(); }
    void setPos(unsigned x, unsigned y) { af_detail::call(af_set_position, get(), x, y); }
    void setSize(unsigned width, unsigned height) {
        af_detail::call(af_set_size, get(), width, height);
    }
    void setTitle(const char *title) { af_detail::call(af_set_title, get(), title); }
    void setVisibility(bool visible) { af_detail::call(af_set_visibility, get(), visible); }
    void setColorMap(ColorMap map) { cell_.cmap = map; }
    void grid(int rows, int columns) { af_detail::call(af_grid, get(), rows, columns); }
    bool close() { return af_detail::get(af_is_window_closed, get()); }
    void show() {
        af_detail::call(af_show, get());
        (*this)(-1, -1);
    }

    /** Chooses the cell of the grid in which to draw. */
    Window &operator()(int row, int column) {
        cell_.row = row;
        cell_.col = column;
        return *this;
    }

    void image(const array &in, const char *title = nullptr) { draw(af_draw_image, title, in); }
    void hist(const array &counts, double least, double greatest, const char *title = nullptr) {
        draw(af_draw_hist, title, counts, least, greatest);
    }
    void plot(const array &points, const char *title = nullptr) {
        draw(af_draw_plot_nd, title, points);
    }
    void plot(const array &x, const array &y, const char *title = nullptr) {
        draw(af_draw_plot_2d, title, x, y);
    }
    void plot(const array &x, const array &y, const array &z, const char *title = nullptr) {
        draw(af_draw_plot_3d, title, x, y, z);
    }
    void plot3(const array &points, const char *title = nullptr) {
        draw(af_draw_plot3, title, points);
    }
    void scatter(const array &points, markerType marker = AF_MARKER_POINT,
                 const char *title = nullptr) {
        draw(af_draw_scatter_nd, title, points, marker);
    }
    void scatter(const array &x, const array &y, markerType marker = AF_MARKER_POINT,
                 const char *title = nullptr) {
        draw(af_draw_scatter_2d, title, x, y, marker);
    }
    void scatter(const array &x, const array &y, const array &z,
                 markerType marker = AF_MARKER_POINT, const char *title = nullptr) {
        draw(af_draw_scatter_3d, title, x, y, z, marker);
    }
    void scatter3(const array &points, markerType marker = AF_MARKER_POINT,
                  const char *title = nullptr) {
        draw(af_draw_scatter3, title, points, marker);
    }
    void surface(const array &x, const array &y, const array &heights,
                 const char *title = nullptr) {
        draw(af_draw_surface, title, x, y, heights);
    }
    void surface(const array &heights, const char *title = nullptr) {
        surface(range(heights.dims(0)), range(heights.dims(1)), heights, title);
    }
    void vectorField(const array &points, const array &directions, const char *title = nullptr) {
        draw(af_draw_vector_field_nd, title, points, directions);
    }
    void vectorField(const array &x, const array &y, const array &dx, const array &dy,
                     const char *title = nullptr) {
        draw(af_draw_vector_field_2d, title, x, y, dx, dy);
    }
    void vectorField(const array &x, const array &y, const array &z, const array &dx,
                     const array &dy, const array &dz, const char *title = nullptr) {
        draw(af_draw_vector_field_3d, title, x, y, z, dx, dy, dz);
    }

    void setAxesLimits(const array &x, const array &y, bool exact = false) {
        draw(af_set_axes_limits_compute, nullptr, x, y, nullptr, exact);
    }
    void setAxesLimits(const array &x, const array &y, const array &z, bool exact = false) {
        draw(af_set_axes_limits_compute, nullptr, x, y, z, exact);
    }
    void setAxesLimits(float x0, float x1, float y0, float y1, bool exact = false) {
        draw(af_set_axes_limits_2d, nullptr, x0, x1, y0, y1, exact);
    }
    void setAxesLimits(float x0, float x1, float y0, float y1, float z0, float z1,
                       bool exact = false) {
        draw(af_set_axes_limits_3d, nullptr, x0, x1, y0, y1, z0, z1, exact);
    }
    void setAxesTitles(const char *x = "X-Axis", const char *y = "Y-Axis",
                       const char *z = nullptr) {
        draw(af_set_axes_titles, nullptr, x, y, z);
    }
    void setAxesLabelFormat(const char *x = "%4.1f", const char *y = "%4.1f",
                            const char *z = nullptr) {
        draw(af_set_axes_label_format, nullptr, x, y, z);
    }

  private:
    template <typename Function, typename... Arguments>
    void draw(Function function, const char *title, const Arguments &...arguments) {
        cell_.title = title;
        af_detail::call(function, get(), arguments..., &cell_);
    }

    af_detail::owner<af_destroy_window> handle_;
    af_cell cell_ = {-1, -1, nullptr, AF_COLORMAP_DEFAULT};
};

} // namespace af

#endif
