// Arrays as text.
#pragma once

#include "backend/common/array/array.h"
#include "base/text.h"

// The title, the shape, and a line for each row or each column, of a dense array or of each part of
// a sparse one. The caller frees the text.
Text array_text(Call *call, const char *title, Array *a, int precision, bool by_rows);
