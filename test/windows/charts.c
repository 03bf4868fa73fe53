// Charts. Where a point belongs is worked out from the frame's own axes, or in three dimensions
// from where the corners of the limits were marked.
#include "frames.h"
#include "support/forms.h"

WINDOW_SUITE(window_charts);

enum { WIDTH = 240, HEIGHT = 180 };

typedef struct {
    double x, y;
} Spot;

// For limits of 0 and 10.
typedef struct {
    Spot origin, ends[3];
} Axes;

static Spot spot_of(Axes axes, double x, double y, double z) {
    Spot spot = axes.origin;
    for (int d = 0; d < 3; d++) {
        double share = (double[]){x, y, z}[d] / 10;
        spot.x += share * (axes.ends[d].x - axes.origin.x);
        spot.y += share * (axes.ends[d].y - axes.origin.y);
    }
    return spot;
}

// The outermost long, dark lines.
static Axes plane_axes(Frame frame) {
    double first[2] = {-1, -1}, last[2] = {0, 0};
    for (int d = 0; d < 2; d++) {
        const int lines = d ? frame.height : frame.width, length = d ? frame.width : frame.height;
        for (int line = 0; line < lines; line++) {
            int run = 0;
            for (int i = 0; i < length && run < length / 2; i++) {
                uint32_t colour = pixel(frame, d ? i : line, d ? line : i);
                run = colour_distance(colour, 0xFFFFFF) > 60 ? run + 1 : 0;
            }
            if (run < length / 2) continue;
            last[d] = line + 0.5;
            if (first[d] < 0) first[d] = last[d];
        }
    }
    Spot origin = {first[0], last[1]};
    return (Axes){origin, {{last[0], last[1]}, {first[0], first[1]}, origin}};
}

static Spot middle_of_colour(Frame frame) {
    Spot sum = {0, 0};
    int count = 0;
    for (int y = 0; y < frame.height; y++) {
        for (int x = 0; x < frame.width; x++) {
            if (is_coloured(pixel(frame, x, y))) sum.x += x + 0.5, sum.y += y + 0.5, count++;
        }
    }
    cr_assert_gt(count, 0);
    return (Spot){sum.x / count, sum.y / count};
}

static af_window plane_window(void) {
    af_window window = open_window(WIDTH, HEIGHT);
    OK(af_set_axes_limits_2d(window, 0, 10, 0, 10, true, WHOLE));
    return window;
}

static af_window space_window(Axes *axes) {
    af_window window = open_window(WIDTH, HEIGHT);
    OK(af_set_axes_limits_3d(window, 0, 10, 0, 10, 0, 10, true, WHOLE));
    for (int d = -1; d < 3; d++) {
        af_array corner = VECTOR(f32, 10 * (d == 0), 10 * (d == 1), 10 * (d == 2));
        OK(af_draw_scatter3(window, corner, AF_MARKER_POINT, WHOLE));
        *(d < 0 ? &axes->origin : &axes->ends[d]) = middle_of_colour(take_frame());
    }
    // z is up, and x, y and z are right-handed.
    Spot o = axes->origin, x = axes->ends[0], y = axes->ends[1], z = axes->ends[2];
    cr_assert(fabs(z.x - o.x) <= 1 && z.y < o.y - 40);
    cr_assert_lt((x.x - o.x) * (y.y - o.y) - (x.y - o.y) * (y.x - o.x), -1000);
    return window;
}

static bool has_colour_near(Frame frame, Spot at, double reach) {
    return count_coloured(frame, at.x - reach, at.y - reach, at.x + reach, at.y + reach);
}

static double distance_to(Spot p, Spot a, Spot b) {
    double dx = b.x - a.x, dy = b.y - a.y, squared = dx * dx + dy * dy;
    double t = squared ? fmin(fmax(((p.x - a.x) * dx + (p.y - a.y) * dy) / squared, 0), 1) : 0;
    return hypot(p.x - a.x - t * dx, p.y - a.y - t * dy);
}

// The frame has colour all along the strokes, each from x, y, z to x, y, z, and nowhere else.
#define EXPECT_STROKES(frame, axes, reach, ...)                                                    \
    expect_strokes(frame, axes, reach, (const double[][6]){__VA_ARGS__},                           \
                   LENGTH(((const double[][6]){__VA_ARGS__})), __LINE__)

static void expect_strokes(Frame frame, Axes axes, double reach, const double (*strokes)[6],
                           int count, int line) {
    Spot from[8], to[8];
    int missing = 0, stray = 0;
    for (int i = 0; i < count; i++) {
        from[i] = spot_of(axes, strokes[i][0], strokes[i][1], strokes[i][2]);
        to[i] = spot_of(axes, strokes[i][3], strokes[i][4], strokes[i][5]);
        for (int step = 0; step <= 200; step++) {
            double t = step / 200.0;
            Spot at = {from[i].x + t * (to[i].x - from[i].x),
                       from[i].y + t * (to[i].y - from[i].y)};
            missing += !has_colour_near(frame, at, reach - 1);
        }
    }
    for (int y = 0; y < frame.height; y++) {
        for (int x = 0; x < frame.width; x++) {
            double nearest = is_coloured(pixel(frame, x, y)) ? INFINITY : 0;
            for (int i = 0; i < count && nearest > reach; i++)
                nearest = distance_to((Spot){x + 0.5, y + 0.5}, from[i], to[i]);
            stray += nearest > reach;
        }
    }
    cr_expect(!missing && !stray, "line %d: %d spots are missing, %d stray", line, missing, stray);
}

#define XS VECTOR(f32, 1, 4, 9, 6)
#define YS VECTOR(f64, 2, 8, 5, 1)
#define ZS VECTOR(s32, 0, 3, 9, 7)
#define PLANE_POINTS make(f32, DIMS(4, 2), NUMBERS(1, 4, 9, 6, 2, 8, 5, 1))
#define SPACE_POINTS make(u8, DIMS(4, 3), NUMBERS(1, 4, 9, 6, 2, 8, 5, 1, 0, 3, 9, 7))

Test(window_charts, a_line_joins_its_points) {
    af_window window = plane_window();
    OK(af_draw_plot_2d(window, XS, YS, WHOLE));
    Frame frame = take_frame();
    EXPECT_STROKES(frame, plane_axes(frame), 1.5, {1, 2, 0, 4, 8}, {4, 8, 0, 9, 5},
                   {9, 5, 0, 6, 1});
    OK(af_draw_plot(window, XS, CALL(af_transpose, YS, false), NULL));
    cr_expect(frames_equal(take_frame(), frame));
    OK(af_draw_plot_nd(window, PLANE_POINTS, WHOLE));
    cr_expect(frames_equal(take_frame(), frame));
    FAILS(AF_ERR_SIZE, af_draw_plot_2d(window, XS, VECTOR(f32, 1), WHOLE),
          "Y has 1 elements, but X has 4");
    FAILS(AF_ERR_SIZE, af_draw_plot_nd(window, XS, WHOLE), "2 or 3 columns");

    // Its edges are smooth: they take many shades.
    bool seen[256] = {false};
    int shades = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        if (is_coloured(frame.pixels[i]) && !seen[frame.pixels[i] >> 16])
            seen[frame.pixels[i] >> 16] = true, shades++;
    }
    cr_expect_gt(shades, 50);
}

Test(window_charts, a_line_has_gaps_and_stops_at_the_limits) {
    af_window window = plane_window();
    OK(af_draw_plot_2d(window, VECTOR(f64, 1, 2, 3, 4, 5, 6, 6, 7, 8),
                       VECTOR(f64, 1, 3, NAN, 5, INFINITY, 6, 1e300, NAN, 2), WHOLE));
    Frame frame = take_frame();
    Axes axes = plane_axes(frame);
    EXPECT_STROKES(frame, axes, 1.5, {1, 1, 0, 2, 3}, {4, 5, 0, 4, 5}, {6, 6, 0, 6, 10},
                   {8, 2, 0, 8, 2});
    OK(af_draw_plot_2d(window, VECTOR(f32, -10, 20, 20, 5), VECTOR(f32, 0, 9, 5, 2), WHOLE));
    EXPECT_STROKES(take_frame(), axes, 1.5, {0, 3, 0, 10, 6}, {10, 3, 0, 5, 2});
}

Test(window_charts, a_spike_shows_among_many_points) {
    enum { COUNT = 100001 };
    Number *heights = scratch(COUNT * sizeof *heights);
    for (int i = 0; i < COUNT; i++)
        heights[i] = i == 30000 ? 9 : i == 70000 ? 1 : i > 80000 && i < 90000 ? NAN : 4;
    af_array x = CALL(af_div, CALL(af_range, 1, &(dim_t){COUNT}, 0, f32), VECTOR(f32, 1e4), false);
    OK(af_draw_plot_2d(plane_window(), x, make(f32, DIMS(COUNT), heights), WHOLE));
    Frame frame = take_frame();
    OK(af_draw_plot_2d(plane_window(), XS, YS, WHOLE));
    EXPECT_STROKES(frame, plane_axes(take_frame()), 2, {0, 4, 0, 8, 4}, {9, 4, 0, 10, 4},
                   {3, 4, 0, 3, 9}, {7, 4, 0, 7, 1});
}

Test(window_charts, a_curve_of_many_points_stays_on_its_course) {
    enum { COUNT = 60000 };
    Number *points = scratch(2 * COUNT * sizeof *points);
    const double corners[][2] = {{1, 2}, {4, 8}, {9, 5}, {6, 1}};
    for (int i = 0; i < 2 * COUNT; i++) {
        int d = i / COUNT, side = i % COUNT / (COUNT / 3);
        double share = i % (COUNT / 3) * 3.0 / COUNT;
        points[i] = corners[side][d] * (1 - share) + corners[side + 1][d] * share;
    }
    af_window window = plane_window();
    OK(af_draw_plot_nd(window, make(f32, DIMS(COUNT, 2), points), WHOLE));
    Frame dense = take_frame();
    OK(af_draw_plot_2d(window, XS, YS, WHOLE));
    Frame sparse = take_frame();
    int far = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        far += colour_distance(dense.pixels[i], sparse.pixels[i]) > 60;
    cr_expect_lt(far, 12); // at the corners
}

Test(window_charts, markers_differ_and_sit_on_their_points) {
    af_window window = plane_window();
    Frame frames[AF_MARKER_STAR + 1];
    for (af_marker_type marker = AF_MARKER_POINT; marker <= AF_MARKER_STAR; marker++) {
        OK(af_draw_scatter_2d(window, XS, YS, marker, WHOLE));
        Frame frame = frames[marker] = take_frame();
        EXPECT_STROKES(frame, plane_axes(frame), 6, {1, 2, 0, 1, 2}, {4, 8, 0, 4, 8},
                       {9, 5, 0, 9, 5}, {6, 1, 0, 6, 1});
        for (af_marker_type other = AF_MARKER_POINT; other < marker; other++)
            cr_expect(!frames_equal(frame, frames[other]));
    }
    OK(af_draw_scatter(window, XS, YS, AF_MARKER_CROSS, WHOLE));
    cr_expect(frames_equal(take_frame(), frames[AF_MARKER_CROSS]));
    OK(af_draw_scatter_nd(window, PLANE_POINTS, AF_MARKER_STAR, WHOLE));
    cr_expect(frames_equal(take_frame(), frames[AF_MARKER_STAR]));
}

Test(window_charts, lines_and_markers_in_three_dimensions) {
    Axes axes;
    af_window window = space_window(&axes);
    OK(af_draw_plot_3d(window, XS, YS, ZS, WHOLE));
    Frame frame = take_frame();
    EXPECT_STROKES(frame, axes, 2.5, {1, 2, 0, 4, 8, 3}, {4, 8, 3, 9, 5, 9}, {9, 5, 9, 6, 1, 7});
    af_array by_columns = CALL(af_transpose, SPACE_POINTS, false);
    const af_array forms[] = {SPACE_POINTS, by_columns, CALL(af_flat, by_columns)};
    for (int i = 0; i < LENGTH(forms); i++) {
        OK(af_draw_plot3(window, forms[i], WHOLE));
        cr_expect(frames_equal(take_frame(), frame));
    }
    OK(af_draw_scatter_3d(window, XS, YS, ZS, AF_MARKER_POINT, WHOLE));
    EXPECT_STROKES(take_frame(), axes, 4, {1, 2, 0, 1, 2, 0}, {4, 8, 3, 4, 8, 3},
                   {9, 5, 9, 9, 5, 9}, {6, 1, 7, 6, 1, 7});
}

Test(window_charts, bars_have_their_heights) {
    const double heights[] = {3, 0, 8, NAN, 5};
    af_window window = plane_window();
    OK(af_draw_plot_2d(window, XS, YS, WHOLE));
    Axes axes = plane_axes(take_frame());
    af_array counts = VECTOR(f32, 3, 0, 8, NAN, 5);
    OK(af_draw_hist(window, counts, 2, 7, WHOLE));
    Frame frame = take_frame();
    for (int i = -1; i <= 5; i++) {
        double x = spot_of(axes, 2.5 + i, 0, 0).x,
               height = i < 0 || i > 4 ? 0 : fmax(heights[i], 0);
        cr_expect_float_eq(count_coloured(frame, x, 0, floor(x) + 1, HEIGHT),
                           axes.origin.y - spot_of(axes, 0, height, 0).y, 1, "bar %d", i);
    }
    OK(af_draw_hist(window, counts, 7, 2, WHOLE));
    cr_expect(frames_equal(take_frame(), frame));
}

Test(window_charts, a_surface_hides_what_is_behind_it) {
    Axes axes;
    af_window window = space_window(&axes);
    // A wall along x, at y = 2, before a floor with a hole in its far corner.
    af_array x = VECTOR(f32, 0, 8, 10), y = VECTOR(f32, 0, 2, 2.01, 2.02, 8, 10);
    af_array z =
        make(f32, DIMS(3, 6), NUMBERS(0, 0, 0, 0, 0, 0, 10, 10, 10, 0, 0, 0, 0, 0, 0, 0, 0, NAN));
    OK(af_draw_surface(window, x, y, z, WHOLE));
    Frame frame = take_frame();
    const struct {
        Spot at;
        uint32_t colour; // of viridis
    } spots[] = {{spot_of(axes, 5, 0.8, 0), 0x440154},
                 {spot_of(axes, 3, 2, 5), 0x21918C},
                 {spot_of(axes, 9, 6, 0), 0x440154}};
    for (int i = 0; i < LENGTH(spots); i++) {
        // The light scales every channel alike, by no less than a half.
        uint32_t seen = pixel(frame, spots[i].at.x, spots[i].at.y), expected = spots[i].colour,
                 lit = 0;
        double light = (seen & 255) / (double)(expected & 255);
        for (int shift = 0; shift < 24; shift += 8)
            lit |= (uint32_t)((expected >> shift & 255) * light) << shift;
        cr_expect(light > 0.5 && light < 1.05 && colour_distance(seen, lit) < 8, "%d: %06X", i,
                  seen);
    }
    cr_expect(!has_colour_near(frame, spot_of(axes, 9.3, 9.3, 0), 1));
    af_array xs = CALL(af_tile, x, 1, 6, 1, 1),
             ys = CALL(af_tile, CALL(af_transpose, y, false), 3, 1, 1, 1);
    OK(af_draw_surface(window, xs, ys, z, WHOLE));
    cr_expect(frames_equal(take_frame(), frame));
    FAILS(AF_ERR_SIZE, af_draw_surface(window, y, x, z, WHOLE), "a value for each row of S");
}

// Of two arrows, the mean is a tenth of the limits long.
Test(window_charts, arrows_point_along_their_directions) {
    af_window window = plane_window();
    OK(af_draw_vector_field_2d(window, VECTOR(f32, 2, 7), VECTOR(f32, 3, 8), VECTOR(f32, 30, 0),
                               VECTOR(f32, 0, -10), WHOLE));
    Frame frame = take_frame();
    Axes axes = plane_axes(frame);
    EXPECT_STROKES(frame, axes, 5.5, {2, 3, 0, 3.5, 3}, {7, 8, 0, 7, 7.5});
    Spot tail = spot_of(axes, 2, 3, 0), tip = spot_of(axes, 3.5, 3, 0);
    double half = (tail.x + tip.x) / 2;
    cr_expect_gt(count_coloured(frame, half, 0, tip.x + 2, HEIGHT),
                 count_coloured(frame, tail.x - 2, 0, half, HEIGHT) + 10);
    OK(af_draw_vector_field_nd(window, make(f32, DIMS(2, 2), NUMBERS(2, 7, 3, 8)),
                               make(f32, DIMS(2, 2), NUMBERS(3, 0, 0, -1)), WHOLE));
    cr_expect(frames_equal(take_frame(), frame));

    window = space_window(&axes);
    af_array none = VECTOR(f32, 0, 0);
    OK(af_draw_vector_field_3d(window, VECTOR(f32, 2, 7), VECTOR(f32, 3, 8), VECTOR(f32, 4, 1),
                               none, none, VECTOR(f32, 1, 0), WHOLE));
    EXPECT_STROKES(take_frame(), axes, 3.5, {2, 3, 4, 2, 3, 5});
}

static Frame line_in(af_window window) {
    OK(af_draw_plot_2d(window, XS, YS, WHOLE));
    return take_frame();
}

Test(window_charts, limits_are_exact_rounded_or_from_arrays) {
    af_window window = plane_window();
    Frame usual = line_in(window);
    OK(af_set_axes_limits_2d(window, 10, 0, -10, 10, true, WHOLE));
    Frame frame = line_in(window);
    EXPECT_STROKES(frame, plane_axes(frame), 1.5, {9, 6, 0, 6, 9}, {6, 9, 0, 1, 7.5},
                   {1, 7.5, 0, 4, 5.5});
    OK(af_set_axes_limits_compute(window, VECTOR(f32, 10, NAN, 0), VECTOR(f32, 0, 10, INFINITY, 3),
                                  NULL, true, WHOLE));
    cr_expect(frames_equal(line_in(window), usual));
    OK(af_set_axes_limits_2d(window, 0.3F, 9.6F, 0.9F, 9.1F, false, WHOLE));
    cr_expect(frames_equal(line_in(window), usual));
    FAILS(AF_ERR_ARG, af_set_axes_limits_2d(window, 0, 1, NAN, 1, true, WHOLE), "ymin is nan");
}

Test(window_charts, limits_follow_data_of_any_size_and_keep_still) {
    af_window window = open_window(WIDTH, HEIGHT);
    const double ends[][2] = {{-1.6e308, 1.6e308}, {1e-200, 2e-200}, {1e9, 1e9 + 1e-3}, {0, 10}};
    Frame frame;
    for (int i = 0; i < LENGTH(ends); i++) {
        OK(af_draw_plot_2d(window, VECTOR(f32, 0, 10), VECTOR(f64, ends[i][0], ends[i][1]), WHOLE));
        frame = take_frame();
        // Each margin is a twenty-fourth of the data.
        EXPECT_STROKES(frame, plane_axes(frame), 1.5,
                       {10 / 26.0, 10 / 26.0, 0, 250 / 26.0, 250 / 26.0});
    }
    OK(af_draw_plot_2d(window, VECTOR(f32, 2.5, 10), VECTOR(f32, 2.5, 10), WHOLE));
    EXPECT_STROKES(take_frame(), plane_axes(frame), 1.5,
                   {70 / 26.0, 70 / 26.0, 0, 250 / 26.0, 250 / 26.0});
}

Test(window_charts, the_plots_of_a_cell_share_its_axes_until_they_are_shown) {
    af_window window = plane_window();
    OK(af_draw_plot_2d(window, VECTOR(f32, 1, 3), VECTOR(f32, 1, 1), CELL(0, 0)));
    OK(af_draw_plot_2d(window, VECTOR(f32, 6, 9), VECTOR(f32, 7, 7), CELL(0, 0)));
    OK(af_show(window));
    Frame frame = take_frame();
    Axes axes = plane_axes(frame);
    EXPECT_STROKES(frame, axes, 1.5, {1, 1, 0, 3, 1}, {6, 7, 0, 9, 7});
    Spot a = spot_of(axes, 2, 1, 0), b = spot_of(axes, 8, 7, 0);
    cr_expect_gt(colour_distance(pixel(frame, a.x, a.y), pixel(frame, b.x, b.y)), 100);
    OK(af_draw_plot_2d(window, VECTOR(f32, 5, 5), VECTOR(f32, 3, 6), CELL(0, 0)));
    OK(af_show(window));
    EXPECT_STROKES(take_frame(), axes, 1.5, {5, 3, 0, 5, 6});
}

// Text

// How wide the ink is, in some rows.
static int text_width(Frame frame, int top, int bottom) {
    int left = frame.width, right = 0;
    for (int y = top; y < bottom; y++) {
        for (int x = 0; x < frame.width; x++) {
            if (pixel(frame, x, y) == 0xFFFFFF) continue;
            left = x < left ? x : left, right = x > right ? x : right;
        }
    }
    return right < left ? 0 : right - left + 1;
}

static Frame titled(af_window window, const char *title) {
    OK(af_draw_plot_2d(window, XS, YS, &(af_cell){-1, -1, title, AF_COLORMAP_DEFAULT}));
    return take_frame();
}

Test(window_charts, titles_are_plain_text_in_any_script) {
    af_window window = plane_window();
    int plain = text_width(titled(window, "mm"), 0, 19);
    cr_expect(plain > 12 && plain < 40, "%d", plain);
    cr_expect_gt(text_width(titled(window, "<b>mm</b>%s%n"), 0, 19), 3 * plain);
    // These Cyrillic letters look like the Latin ones, which their bytes would not.
    cr_expect_float_eq(text_width(titled(window, "ТОР"), 0, 19),
                       text_width(titled(window, "TOP"), 0, 19), 3);
    cr_expect_gt(text_width(titled(window, "mm\xFF\xC3"), 0, 19), plain);
    char *endless = memset(scratch(100001), 'm', 100000);
    cr_expect_float_eq(text_width(titled(window, endless), 0, 19), WIDTH - 15, 14);
}

Test(window_charts, axes_have_titles) {
    af_window window = plane_window();
    Axes bare = plane_axes(line_in(window));
    OK(af_set_axes_titles(window, "mm", NULL, NULL, WHOLE));
    Frame frame = line_in(window);
    Axes axes = plane_axes(frame);
    cr_expect(axes.origin.y < bare.origin.y - 8 && axes.origin.x == bare.origin.x);
    cr_expect_float_eq(text_width(frame, HEIGHT - 14, HEIGHT), 22, 10);
    OK(af_set_axes_titles(window, NULL, "mm", NULL, WHOLE));
    axes = plane_axes(line_in(window));
    cr_expect(axes.origin.y == bare.origin.y && axes.origin.x > bare.origin.x + 8);
}

static Frame formatted(af_window window, const char *x) {
    OK(af_set_axes_label_format(window, x, NULL, NULL, WHOLE));
    return line_in(window);
}

Test(window_charts, labels_take_a_format) {
    af_window window = plane_window();
    Frame usual = line_in(window), tenths = formatted(window, "%.1f");
    double axis = plane_axes(usual).origin.y + 6;
    cr_expect(!count_different(usual, tenths, 0, 0, WIDTH, axis) && !frames_equal(usual, tenths));
    cr_expect(frames_equal(formatted(window, "%.0f"), usual));
    cr_expect(frames_equal(formatted(window, "%.0lf.0"), tenths));
    cr_expect(frames_equal(formatted(window, "4.1%f"), tenths));
    const char *const bad[] = {"%s", "%n", "%d", "%f %f", "%", "%*f", "%Lf", "%999999f", "%1$f"};
    for (int i = 0; i < LENGTH(bad); i++)
        FAILS(AF_ERR_ARG, af_set_axes_label_format(window, "%g", bad[i], NULL, WHOLE), "yformat");
    cr_expect(frames_equal(line_in(window), tenths));
    cr_expect(frames_equal(formatted(window, NULL), usual));
}

static bool has_ink(Frame frame, int x, double top) {
    bool has = false;
    for (int y = (int)top; y < frame.height; y++) has |= pixel(frame, x, y) != 0xFFFFFF;
    return has;
}

Test(window_charts, a_long_last_label_is_centred_on_its_tick) {
    Frame frame = formatted(plane_window(), "%010.0f");
    Spot end = plane_axes(frame).ends[0];
    int last = WIDTH - 1, first;
    while (!has_ink(frame, last, end.y + 7)) last--;
    first = last;
    for (int x = last; first - x < 8; x--) first = has_ink(frame, x, end.y + 7) ? x : first;
    cr_expect_gt(last - first, 40);
    cr_expect_float_eq((first + last) / 2.0, end.x, 2);
}

// Views, expressions and empty arrays

static af_window shared;

// The frame, as an array.
static af_err drawn(af_array *out, af_err error) {
    if (error) return error;
    Frame frame = take_frame();
    return af_create_array(out, frame.pixels, 2, (dim_t[]){frame.width, frame.height}, u32);
}

FORM(image, drawn(out, af_draw_image(shared, in[0], WHOLE)))
FORM(line, drawn(out, af_draw_plot_3d(shared, in[0], in[1], in[2], WHOLE)))
FORM(points, drawn(out, af_draw_plot_nd(shared, in[0], WHOLE)))
FORM(triples, drawn(out, af_draw_scatter3(shared, in[0], AF_MARKER_POINT, WHOLE)))
FORM(bars, drawn(out, af_draw_hist(shared, in[0], 0, 10, WHOLE)))
FORM(surface, drawn(out, af_draw_surface(shared, in[0], in[1], in[2], WHOLE)))
FORM(arrows, drawn(out, af_draw_vector_field_nd(shared, in[0], in[1], WHOLE)))

Test(window_charts, arrays_in_every_form) {
    shared = open_window(32, 24);
    OK(af_set_axes_limits_3d(shared, 0, 10, 0, 10, 0, 10, true, WHOLE));
    const FormCase cases[] = {
        {FORM_OF(image), {{f32, DIMS(5, 6, 3), 0, 1}}},
        {FORM_OF(image), {SOME(u8, 5, 6)}},
        {FORM_OF(line), {SOME(f32, 5), SOME(s64, 1, 5), SOME(f64, 1, 1, 5)}},
        {FORM_OF(points), {SOME(f32, 5, 2)}},
        {FORM_OF(triples), {SOME(s32, 1, 12)}},
        {FORM_OF(bars), {SOME(u32, 1, 6)}},
        {FORM_OF(surface), {SOME(f32, 1, 4), SOME(f32, 3), SOME(f32, 4, 3)}},
        {FORM_OF(arrows), {SOME(f32, 5, 3), SOME(f64, 5, 3)}},
    };
    check_forms(cases, LENGTH(cases));
}
