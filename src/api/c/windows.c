// Windows, and the settings of their charts. libafwindow does the work.
#include "api/c/windows.h"

#include <dlfcn.h>
#include <math.h>

#include "api/c/results.h"
#include "backend/common/diagnostics/origins.h"
#include "base/environment.h"
#include "base/library_file.h"

#define LIBRARY "libafwindow.so.3"

static WindowServer *load_server(Call *call) {
    static WindowServer *_Atomic server;
    if (server || !REQUIRE(call, has_room_for_text(), AF_ERR_NO_MEM, "out of host memory"))
        return server;
    char path[PATH_MAX];
    void *library =
        dlopen(find_library_file(LIBRARY, path) ? path : LIBRARY, RTLD_NOW | RTLD_LOCAL);
    CHECK(call, library, AF_ERR_NO_GFX,
          "windows need " LIBRARY ", and Cairo and Pango installed (%s). It is in the package "
          "libaf-window, and is built where their headers are found",
          dlerror());
    if (library) server = (WindowServer *)dlsym(library, WINDOW_SERVER);
    CHECK(call, server, AF_ERR_LOAD_SYM, "the " LIBRARY " found is not from this version of libaf");
    return server;
}

void window_request(Call *call, Request *request) {
    CHECK(call, request->window || request->action == WINDOW_CREATE, AF_ERR_ARG,
          "wind is null; it must be a window");
    WindowServer *server = call->error ? NULL : load_server(call);
    Fault fault = {0};
    if (server) server(request, &fault);
    CHECK(call, !fault.error, fault.error, "%s", fault.message);
}

void cell_request(Call *call, Request *request, const af_cell *props) {
    request->row = props ? props->row : -1;
    request->column = props ? props->col : -1;
    window_request(call, request);
}

// For a call that only passes its arguments on.
static af_err pass_on(const char *name, Request request, const af_cell *props) {
    Call call = call_begin_passive(name);
    cell_request(&call, &request, props);
    return call_end(&call);
}

static bool is_live(void *window) {
    Call call = call_begin_passive("a report");
    Fault fault = {0};
    WindowServer *server = load_server(&call);
    if (server) server(&(Request){WINDOW_FIND, window}, &fault);
    return !call_end(&call) && !fault.error;
}

static SharedKind windows = {{.noun = "a window"}, is_live};

af_err af_create_window(af_window *out, int width, int height, const char *title) {
    Call call = call_begin(__func__);
    const Path folder = environment_path("AF_WINDOW_OUTPUT");
    Request request = {WINDOW_CREATE, .x = width, .y = height, .texts = {title ? title : ""},
                       .folder = *folder.text ? folder.text : NULL};
    if (arg_pointer(&call, out, "out"))
        call.error = environment_integer(__func__, "AF_WINDOW_FRAMES", 1, &request.frames);
    window_request(&call, &request);
    if (!call.error && origins_are_recorded) origin_note(request.window, &windows.table);
    return CALL_RETURN_VALUE(&call, out, request.window);
}

af_err af_destroy_window(af_window wind) {
    return wind ? pass_on(__func__, (Request){WINDOW_DESTROY, wind}, NULL) : AF_SUCCESS;
}

af_err af_set_position(af_window wind, unsigned int x, unsigned int y) {
    // SDL gives some greater numbers other meanings.
    return pass_on(
        __func__,
        (Request){WINDOW_MOVE, wind, .x = MINIMUM(x, INT16_MAX), .y = MINIMUM(y, INT16_MAX)}, NULL);
}

af_err af_set_size(af_window wind, unsigned int w, unsigned int h) {
    return pass_on(__func__, (Request){WINDOW_RESIZE, wind, .x = w, .y = h}, NULL);
}

af_err af_set_title(af_window wind, const char *title) {
    return pass_on(__func__, (Request){WINDOW_RETITLE, wind, .texts = {title ? title : ""}}, NULL);
}

af_err af_set_visibility(af_window wind, bool is_visible) {
    return pass_on(__func__, (Request){WINDOW_REVEAL, wind, .flag = is_visible}, NULL);
}

af_err af_grid(af_window wind, int rows, int cols) {
    return pass_on(__func__, (Request){WINDOW_DIVIDE, wind, .x = cols, .y = rows}, NULL);
}

af_err af_show(af_window wind) { return pass_on(__func__, (Request){WINDOW_SHOW, wind}, NULL); }

af_err af_is_window_closed(bool *out, af_window wind) {
    Call call = call_begin_passive(__func__);
    Request request = {WINDOW_POLL, wind};
    arg_pointer(&call, out, "out");
    window_request(&call, &request);
    return CALL_RETURN_VALUE(&call, out, request.flag);
}

af_err af_set_axes_titles(af_window wind, const char *xtitle, const char *ytitle,
                          const char *ztitle, const af_cell *props) {
    return pass_on(__func__, (Request){CELL_NAME_AXES, wind, .texts = {xtitle, ytitle, ztitle}},
                   props);
}

af_err af_set_axes_label_format(af_window wind, const char *xformat, const char *yformat,
                                const char *zformat, const af_cell *props) {
    return pass_on(__func__,
                   (Request){CELL_FORMAT_AXES, wind, .texts = {xformat, yformat, zformat}}, props);
}

// `ends` has the two of each axis. They are widened within the call, where no exception traps.
static af_err set_limits(const char *name, af_window wind, int dimensions, const float *ends,
                         bool exact, const af_cell *props) {
    Call call = call_begin_passive(name);
    Request request = {CELL_LIMIT, wind, .flag = exact, .dimensions = dimensions};
    for (int d = 0; d < dimensions; d++) {
        Range range = request.limits[d] = (Range){ends[2 * d], ends[2 * d + 1]};
        CHECK(&call, isfinite(range.low) && isfinite(range.high), AF_ERR_ARG,
              "%cmin is %g and %cmax is %g; limits must be finite", 'x' + d, range.low, 'x' + d,
              range.high);
    }
    cell_request(&call, &request, props);
    return call_end(&call);
}

af_err af_set_axes_limits_2d(af_window wind, float xmin, float xmax, float ymin, float ymax,
                             bool exact, const af_cell *props) {
    return set_limits(__func__, wind, 2, (float[]){xmin, xmax, ymin, ymax}, exact, props);
}

af_err af_set_axes_limits_3d(af_window wind, float xmin, float xmax, float ymin, float ymax,
                             float zmin, float zmax, bool exact, const af_cell *props) {
    return set_limits(__func__, wind, 3, (float[]){xmin, xmax, ymin, ymax, zmin, zmax}, exact,
                      props);
}
