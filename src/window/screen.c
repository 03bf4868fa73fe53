// Windows on a display, through SDL2, which is loaded when the first is opened.
#include "window/screen.h"

#ifdef HAVE_SDL

#include <SDL.h>
#include <dlfcn.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// clang-format off
#define FUNCTIONS(X)                                                                               \
    X(ConvertPixels) X(CreateWindow) X(DestroyWindow) X(FilterEvents) X(GetCurrentVideoDriver)     \
    X(GetError) X(GetWindowData) X(GetWindowFromID) X(GetWindowSize) X(GetWindowSurface)           \
    X(HideWindow) X(InitSubSystem) X(PumpEvents) X(SetHint) X(SetWindowData) X(SetWindowPosition)  \
    X(SetWindowSize) X(SetWindowTitle) X(ShowWindow) X(UpdateWindowSurface) X(WasInit)
// clang-format on

static struct {
#define MEMBER(name) __typeof__(SDL_##name) *name;
    FUNCTIONS(MEMBER)
} sdl;

static pid_t owner;    // the process that is connected
static bool is_shared; // the program uses SDL too, and has events of its own

struct Screen {
    SDL_Window *window;
    Events events;
};

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

static bool connect_display(Fault *why) {
    if (owner == getpid()) return true;
    if (owner) return fail(why, AF_ERR_NO_GFX, "a forked child cannot use its parent's display");
    // Left to itself, SDL would take over the console, or pretend to have a display.
    bool x11 = is_set("DISPLAY"), wayland = is_set("WAYLAND_DISPLAY");
    if (!x11 && !wayland && !is_set("SDL_VIDEODRIVER"))
        return fail(why, AF_ERR_NO_GFX, "there is no display");
    void *library = dlopen("libSDL2-2.0.so.0", RTLD_NOW | RTLD_LOCAL);
    if (!library) return fail(why, AF_ERR_NO_GFX, "a display needs SDL2 installed (%s)", dlerror());
#define LOAD(name)                                                                                 \
    if (!(sdl.name = (__typeof__(sdl.name))dlsym(library, "SDL_" #name)))                          \
        return fail(why, AF_ERR_NO_GFX, "SDL2 lacks SDL_" #name);
    FUNCTIONS(LOAD)

    is_shared = sdl.WasInit(SDL_INIT_VIDEO);
    if (!is_shared) {
        // The environment overrides each of these.
        sdl.SetHint("SDL_VIDEODRIVER", !wayland ? "x11" : !x11 ? "wayland" : "x11,wayland");
        sdl.SetHint("SDL_NO_SIGNAL_HANDLERS", "1");
        sdl.SetHint("SDL_VIDEO_ALLOW_SCREENSAVER", "1");
        sdl.SetHint("SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR", "0");
        sdl.SetHint("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1");
    }
    if (sdl.InitSubSystem(SDL_INIT_VIDEO) != 0)
        return fail(why, AF_ERR_NO_GFX, "the display cannot be reached (%s)", sdl.GetError());
    // X takes frames from shared memory, with no need for OpenGL.
    if (!is_shared && strcmp(sdl.GetCurrentVideoDriver(), "x11") == 0)
        sdl.SetHint("SDL_FRAMEBUFFER_ACCELERATION", "0");
    owner = getpid();
    return true;
}

static bool is_usable(const Screen *screen) { return screen && owner == getpid(); }

// A display may end the connection over a title that is long, or is not UTF-8.
static const char *fit_title(char fitted[TITLE_BYTES], const char *title) {
    snprintf(fitted, TITLE_BYTES, "%s", title);
    for (const char *bad; !g_utf8_validate(fitted, -1, &bad);) fitted[bad - fitted] = '?';
    return fitted;
}

Screen *screen_open(const char *title, int width, int height, Fault *why) {
    Screen *screen = connect_display(why) ? allocated(why, calloc(1, sizeof *screen)) : NULL;
    if (!screen) return NULL;
    screen->window =
        sdl.CreateWindow(fit_title((char[TITLE_BYTES]){0}, title), SDL_WINDOWPOS_UNDEFINED,
                         SDL_WINDOWPOS_UNDEFINED, width, height, SDL_WINDOW_RESIZABLE);
    if (!screen->window) {
        fail(why, AF_ERR_NO_GFX, "the display refuses the window (%s)", sdl.GetError());
        free(screen);
        return NULL;
    }
    sdl.SetWindowData(screen->window, "libaf", screen);
    return screen;
}

void screen_close(Screen *screen) {
    if (is_usable(screen)) sdl.DestroyWindow(screen->window);
    free(screen);
    screens_poll(); // which sends the request
}

void screen_move(Screen *screen, int x, int y) {
    if (is_usable(screen)) sdl.SetWindowPosition(screen->window, x, y);
}

void screen_resize(Screen *screen, int width, int height) {
    if (is_usable(screen)) sdl.SetWindowSize(screen->window, width, height);
}

void screen_retitle(Screen *screen, const char *title) {
    if (is_usable(screen))
        sdl.SetWindowTitle(screen->window, fit_title((char[TITLE_BYTES]){0}, title));
}

void screen_reveal(Screen *screen, bool visible) {
    if (is_usable(screen)) (visible ? sdl.ShowWindow : sdl.HideWindow)(screen->window);
}

void screen_present(Screen *screen, cairo_surface_t *frame, Fault *fault) {
    if (!is_usable(screen)) return;
    SDL_Surface *to = sdl.GetWindowSurface(screen->window);
    int width = cairo_image_surface_get_width(frame),
        height = cairo_image_surface_get_height(frame);
    if (!to ||
        sdl.ConvertPixels(MINIMUM(width, to->w), MINIMUM(height, to->h), SDL_PIXELFORMAT_RGB888,
                          cairo_image_surface_get_data(frame),
                          cairo_image_surface_get_stride(frame), to->format->format, to->pixels,
                          to->pitch) != 0 ||
        sdl.UpdateWindowSurface(screen->window) != 0)
        fail(fault, AF_ERR_RUNTIME, "the display refuses the frame: %s", sdl.GetError());
}

// Gives whether the event stays in SDL's queue.
static int note_event(void *unused, SDL_Event *event) {
    // Each of these kinds starts with the same members.
    bool has_window = event->type == SDL_WINDOWEVENT || event->type == SDL_KEYDOWN ||
                      (event->type >= SDL_MOUSEMOTION && event->type <= SDL_MOUSEWHEEL);
    SDL_Window *window = has_window ? sdl.GetWindowFromID(event->window.windowID) : NULL;
    Screen *screen = window ? sdl.GetWindowData(window, "libaf") : NULL;
    if (!screen) return is_shared;
    Events *events = &screen->events;
    switch (event->type) {
    case SDL_WINDOWEVENT:
        events->closed |= event->window.event == SDL_WINDOWEVENT_CLOSE;
        events->exposed |= event->window.event == SDL_WINDOWEVENT_EXPOSED;
        break;
    case SDL_KEYDOWN: events->closed |= event->key.keysym.sym == SDLK_ESCAPE; break;
    case SDL_MOUSEBUTTONDOWN: events->double_click |= event->button.clicks == 2; break;
    case SDL_MOUSEWHEEL: events->wheel += event->wheel.y; break;
    case SDL_MOUSEMOTION:
        if (event->motion.state)
            events->drag.x += event->motion.xrel, events->drag.y += event->motion.yrel;
        else if (!events->drag.x && !events->drag.y)
            events->pointer = (Point){event->motion.x, event->motion.y};
        break;
    default: break;
    }
    return false;
}

void screens_poll(void) {
    if (!owner || owner != getpid()) return;
    sdl.PumpEvents();
    sdl.FilterEvents(note_event, NULL);
}

bool screen_take_events(Screen *screen, Events *events) {
    if (!is_usable(screen)) return false;
    *events = screen->events;
    screen->events = (Events){.pointer = events->pointer};
    sdl.GetWindowSize(screen->window, &events->width, &events->height);
    return true;
}

#else

Screen *screen_open(const char *title, int width, int height, Fault *why) {
    fail(why, AF_ERR_NO_GFX, "a display needs SDL2, without which libaf was built");
    return NULL;
}

void screen_close(Screen *screen) {}
void screen_move(Screen *screen, int x, int y) {}
void screen_resize(Screen *screen, int width, int height) {}
void screen_retitle(Screen *screen, const char *title) {}
void screen_reveal(Screen *screen, bool visible) {}
void screen_present(Screen *screen, cairo_surface_t *frame, Fault *fault) {}
void screens_poll(void) {}
bool screen_take_events(Screen *screen, Events *events) { return false; }

#endif
