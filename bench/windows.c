// Frames a second, for windows.py: bench_windows SECONDS. Each line has a rate and then a name.
#include <arrayfire.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "support.h"

enum { POINTS = 1000000, MOST_FRAMES = 1000 };

// The arrays last as long as the process.
#define MADE(function, ...)                                                                        \
    ({                                                                                             \
        af_array made;                                                                             \
        check(function(&made, __VA_ARGS__));                                                       \
        check(af_eval(made));                                                                      \
        made;                                                                                      \
    })

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

typedef struct {
    const char *name;
    int width, height;
    af_array x, y; // an image, or a line
    af_colormap map;
} Scene;

static void measure(Scene scene, double duration) {
    af_window window;
    check(af_create_window(&window, scene.width, scene.height, scene.name));
    const af_cell whole = {-1, -1, NULL, scene.map};
    double times[MOST_FRAMES], end = seconds() + duration;
    int count = 0;
    for (; count < 3 || (count < MOST_FRAMES && seconds() < end); count++) {
        double start = seconds();
        check(scene.y ? af_draw_plot_2d(window, scene.x, scene.y, &whole)
                      : af_draw_image(window, scene.x, &whole));
        check(af_is_window_closed(&(bool){0}, window));
        times[count] = seconds() - start;
    }
    check(af_destroy_window(window));
    qsort(times, (size_t)count, sizeof *times, compare);
    printf("%.0f %s, in %d×%d\n", 1 / times[count / 2], scene.name, scene.width, scene.height);
}

int main(int count, char **arguments) {
    const dim_t frame[] = {1080, 1920, 3}, length = POINTS;
    af_array colour = MADE(af_randu, 3, frame, f32), steps = MADE(af_range, 1, &length, 0, f32);
    af_array noise = MADE(af_randn, 1, &length, f32), more = MADE(af_randn, 1, &length, f32);
    af_array period = MADE(af_constant, POINTS / (40 * M_PI), 1, &length, f32);
    const Scene scenes[] = {
        {"1080p image, RGB f32", 1920, 1080, colour},
        {"1080p image, RGB f32", 1280, 720, colour},
        {"1080p image, RGB u8", 1920, 1080, MADE(af_randu, 3, frame, u8)},
        {"1080p image, f32 with a colour map", 1920, 1080, MADE(af_randu, 2, frame, f32), NULL,
         AF_COLORMAP_VIRIDIS},
        {"million-point line, a sine", 1280, 720, steps,
         MADE(af_sin, MADE(af_div, steps, period, false))},
        {"million-point line, noise", 1280, 720, steps, noise},
        {"million-point line, noise", 1920, 1080, steps, noise},
        {"million-point line, a random walk in the plane", 1280, 720, MADE(af_accum, noise, 0),
         MADE(af_accum, more, 0)},
    };
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
        measure(scenes[i], count > 1 ? strtod(arguments[1], NULL) : 1);
    return 0;
}
