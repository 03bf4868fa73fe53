// The functions that are not implemented. They are exported because bindings link them.
#include "api/everything.h"
#include "base/message.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define FORWARDED(...)
#define BY_HANDLE(...)
#define ROUTED(...)
#define UNWRITTEN(name, parameters, arguments)                                                     \
    af_err name parameters {                                                                       \
        return message_set(AF_ERR_NOT_SUPPORTED, #name, "libaf does not implement this yet");      \
    }
#define GRAPHICS(name, parameters, arguments)                                                      \
    af_err name parameters { return message_set(AF_ERR_NO_GFX, #name, "libaf has no graphics"); }
#include "api/functions.def"
