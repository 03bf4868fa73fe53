// Real windows, on an X server of the test's own. A second connection looks at them, and plays the
// window manager.
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "frames.h"

static pid_t server;
static Display *display;

static void start_server(void) {
    start_frames();
    unsetenv("LD_PRELOAD");
    // SDL would look for the desktop's message bus.
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", true);
    setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:", true);
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    if (!(server = fork())) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(ends[1], STDOUT_FILENO);
        execlp("Xvfb", "Xvfb", "-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp",
               "-extension", "GLX", "-noreset", NULL);
        _exit(1);
    }
    close(ends[1]);
    char name[16] = ":";
    FILE *announcement = fdopen(ends[0], "r");
    cr_assert_eq(fscanf(announcement, "%8s", name + 1), 1, "Xvfb did not start");
    fclose(announcement);
    setenv("DISPLAY", name, true);
    cr_assert_not_null(display = XOpenDisplay(name));
}

static void stop_server(void) {
    finish_frames();
    XCloseDisplay(display);
    kill(server, SIGTERM);
    waitpid(server, NULL, 0);
}

TestSuite(window_display, .init = start_server, .fini = stop_server);

// Lets the window answer the server until the condition holds.
#define EVENTUALLY(window, condition)                                                              \
    for (int tries = 0; is_closed(window), !(condition); usleep(5000))                             \
        if (++tries == 1000) cr_assert_fail("never: %s", #condition)

static bool has_title(Window window, const char *title) {
    XTextProperty text = {0};
    XGetTextProperty(display, window, &text, XInternAtom(display, "_NET_WM_NAME", False));
    bool has = text.value && strcmp((char *)text.value, title) == 0;
    XFree(text.value);
    return has;
}

// The first that is called "test".
static Window native_window(void) {
    Window root, parent, *children, found = 0;
    unsigned count;
    XQueryTree(display, DefaultRootWindow(display), &root, &parent, &children, &count);
    for (unsigned i = 0; i < count && !found; i++)
        found = has_title(children[i], "test") ? children[i] : 0;
    XFree(children);
    return found;
}

static XWindowAttributes attributes(Window window) {
    XWindowAttributes facts;
    XGetWindowAttributes(display, window, &facts);
    return facts;
}

static Frame on_screen(Window window) {
    XWindowAttributes facts = attributes(window);
    Frame frame = {facts.width, facts.height, scratch(4UL * facts.width * facts.height)};
    XImage *image = XGetImage(display, window, 0, 0, facts.width, facts.height, AllPlanes, ZPixmap);
    for (int i = 0; i < frame.width * frame.height; i++)
        frame.pixels[i] = XGetPixel(image, i % frame.width, i / frame.width) & 0xFFFFFF;
    XDestroyImage(image);
    return frame;
}

static void xdotool(const char *format, ...) {
    char command[256] = "xdotool ";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command + 8, sizeof command - 8, format, arguments);
    va_end(arguments);
    cr_assert_eq(system(command), 0);
}

Test(window_display, the_program_places_names_and_hides_its_window) {
    unsetenv("AF_WINDOW_OUTPUT");
    af_window window = open_window(60, 40);
    Window native = native_window();
    cr_assert(native && attributes(native).width == 60 && attributes(native).height == 40);
    OK(af_set_title(window, "Окно 窓"));
    OK(af_set_position(window, 30, 70));
    OK(af_set_size(window, 80, 50));
    OK(af_set_visibility(window, false));
    is_closed(window);
    XWindowAttributes facts = attributes(native);
    cr_expect(facts.x == 30 && facts.y == 70 && facts.width == 80 && facts.height == 50);
    cr_expect(has_title(native, "Окно 窓") && facts.map_state == IsUnmapped);
    OK(af_set_visibility(window, true));
    cr_expect_eq(attributes(native).map_state, IsViewable);

    // On a display, no number of frames closes it, and Control-C still ends the program.
    for (int i = 0; i < 40; i++) OK(af_show(window));
    cr_expect(!is_closed(window) && !frames_waiting());
    cr_expect_eq(signal(SIGINT, SIG_DFL), SIG_DFL);
}

Test(window_display, a_title_is_cut_and_made_valid) {
    af_window window = open_window(60, 40);
    Window native = native_window();
    OK(af_set_title(window, "20 \xB0"
                            "C"));
    EVENTUALLY(window, has_title(native, "20 ?C"));
    const size_t bytes = 17 << 20; // more than a request to the server holds
    char *title = memset(scratch(bytes + 1), 'a', bytes);
    title[bytes] = '\0';
    OK(af_set_title(window, title));
    title[511] = '\0';
    EVENTUALLY(window, has_title(native, title));
}

Test(window_display, the_user_resizes_and_closes_it) {
    af_window window = open_window(60, 40);
    Window native = native_window();
    af_array image = random_array(u8, DIMS(40, 60, 3), 0, 255);
    OK(af_draw_image(window, image, WHOLE));
    Frame small = take_frame();
    EVENTUALLY(window, frames_equal(on_screen(native), small));

    // The picture is drawn again while the program only asks whether to go on.
    XResizeWindow(display, native, 180, 120);
    EVENTUALLY(window, pixel(on_screen(native), 178, 118) == pixel(small, 59, 39));
    cr_expect_eq(frames_waiting(), 0);
    OK(af_draw_image(window, image, WHOLE));
    Frame large = take_frame();
    cr_assert(large.width == 180 && large.height == 120);
    XClearArea(display, native, 0, 0, 0, 0, True);
    EVENTUALLY(window, frames_equal(on_screen(native), large));

    af_window other = open_window(20, 20);
    XEvent close = {.xclient = {ClientMessage, .window = native, .format = 32,
                                .message_type = XInternAtom(display, "WM_PROTOCOLS", False),
                                .data.l = {(long)XInternAtom(display, "WM_DELETE_WINDOW", False)}}};
    cr_expect(!is_closed(window));
    XSendEvent(display, native, False, 0, &close);
    XFlush(display);
    EVENTUALLY(other, is_closed(window));
    cr_expect(!is_closed(other));
}

Test(window_display, the_mouse_moves_a_chart_and_escape_closes_it) {
    af_window window = open_window(200, 150);
    Window native = native_window();
    OK(af_set_axes_limits_2d(window, 0, 10, 0, 10, true, WHOLE));
    OK(af_draw_scatter_2d(window, VECTOR(f32, 2), VECTOR(f32, 2), AF_MARKER_POINT, WHOLE));
    Frame before = take_frame();
    int at = 0;
    while (!is_coloured(before.pixels[at])) at++;
    const int x = at % 200, y = at / 200;

    xdotool("windowfocus %lu mousemove --window %lu 90 80 mousemove_relative 1 1", native, native);
    is_closed(window);
    xdotool("mousedown 1 mousemove_relative -- 40 -30 mouseup 1");
    EVENTUALLY(window, count_coloured(on_screen(native), x + 39, y - 31, x + 42, y - 28));
    cr_expect(!is_closed(window) && !count_coloured(on_screen(native), 0, 0, x + 20, 150));
    xdotool("click --repeat 2 --delay 10 1");
    EVENTUALLY(window, frames_equal(on_screen(native), before));
    xdotool("key Escape");
    EVENTUALLY(window, is_closed(window));
}
