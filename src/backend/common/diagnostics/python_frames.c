// Reading the stack of a Python interpreter that is in the process, through its stable ABI.
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#include "backend/common/diagnostics/site.h"

typedef struct Object Object;

#define FUNCTIONS(X)                                                                               \
    X(int, Py_IsInitialized, void)                                                                 \
    X(int, PyGILState_Ensure, void)                                                                \
    X(void, PyGILState_Release, int)                                                               \
    X(void, PyErr_Fetch, Object **, Object **, Object **)                                          \
    X(void, PyErr_Restore, Object *, Object *, Object *)                                           \
    X(Object *, PyEval_GetFrame, void)                                                             \
    X(Object *, PyFrame_GetBack, Object *)                                                         \
    X(Object *, PyFrame_GetCode, Object *)                                                         \
    X(int, PyFrame_GetLineNumber, Object *)                                                        \
    X(Object *, PyObject_GetAttrString, Object *, const char *)                                    \
    X(Object *, PyDict_GetItemString, Object *, const char *)                                      \
    X(const char *, PyUnicode_AsUTF8AndSize, Object *, void *)                                     \
    X(void, Py_IncRef, Object *)                                                                   \
    X(void, Py_DecRef, Object *)

#define DECLARE(result, name, ...) static result (*name)(__VA_ARGS__);
FUNCTIONS(DECLARE)

static bool has_python;

static void find_python(void) {
#define FIND(result, name, ...) &&(*(void **)&name = dlsym(RTLD_DEFAULT, #name))
    has_python = true FUNCTIONS(FIND);
}

static const char *text_of(Object *string) {
    const char *text = string ? PyUnicode_AsUTF8AndSize(string, NULL) : NULL;
    return text ? text : "?";
}

static bool is_in_binding(Object *frame) {
    static const char *const packages[] = {"arrayfire", "arrayfire_wrapper", "libaf"};
    Object *globals = PyObject_GetAttrString(frame, "f_globals");
    const char *module = text_of(globals ? PyDict_GetItemString(globals, "__name__") : NULL);
    size_t length = strcspn(module, ".");
    bool found = false;
    for (int i = 0; i < COUNT_OF(packages); i++)
        found = found || (strlen(packages[i]) == length && !memcmp(module, packages[i], length));
    Py_DecRef(globals);
    return found;
}

static const Frame *describe(Object *frame) {
    Object *code = PyFrame_GetCode(frame);
    Object *name = PyObject_GetAttrString(code, "co_name");
    Object *file = PyObject_GetAttrString(code, "co_filename");
    const Frame *described = frame_intern(
        (Frame){text_of(name), text_of(file), NULL, (uintptr_t)PyFrame_GetLineNumber(frame)});
    Py_DecRef(file);
    Py_DecRef(name);
    Py_DecRef(code);
    return described;
}

int python_frames(const Frame **frames, int most) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_python);
    if (!has_python || !Py_IsInitialized()) return 0;
    int count = 0, state = PyGILState_Ensure();
    Object *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    Object *frame = PyEval_GetFrame();
    for (Py_IncRef(frame); frame && count < most;) {
        if (!is_in_binding(frame) && (frames[count] = describe(frame))) count++;
        Object *caller = PyFrame_GetBack(frame);
        Py_DecRef(frame);
        frame = caller;
    }
    Py_DecRef(frame);
    PyErr_Restore(type, value, traceback);
    PyGILState_Release(state);
    return count;
}
