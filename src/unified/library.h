// Finding and loading the backend libraries.
#pragma once

#include "api/everything.h"
#include "base/link.h"

// A backend library's functions.
typedef struct {
#define FORWARDED(name, parameters, ...) af_err(*name) parameters;
#define BY_HANDLE FORWARDED
#define ROUTED(...)
#include "api/functions.def"
} Functions;

typedef struct {
    Functions functions;
    af_backend id;
    const Link *link;
    bool accelerated;
    af_err error;       // why it cannot run, or AF_SUCCESS
    bool misconfigured; // the reason is a setting that makes no sense
    Text reason;
} Library;

// Loads and starts the library at a position in backend_names, once. The caller checks `error`.
const Library *library_load(int position);

// The library if it has been loaded and can run; otherwise null.
const Library *library_if_running(int position);
