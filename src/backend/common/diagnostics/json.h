// Strings in JSON.
#pragma once

#include "base/text.h"

// Appends `before`, and then a member whose value is any bytes, or null.
void json_member(Text *text, const char *before, const char *name, const char *value);
