// Passing calls to libafwindow.
#pragma once

#include "backend/common/runtime/call.h"
#include "window/interface.h"

// Does nothing once the call has failed.
void window_request(Call *call, Request *request);

// The same for the cell that `props` names, or the whole window where that is null.
void cell_request(Call *call, Request *request, const af_cell *props);
