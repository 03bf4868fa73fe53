// The locale in which libaf writes numbers and compares letters, whatever its caller's is.
#pragma once

#include <locale.h>

// glibc keeps this one ready, so it cannot fail, and need not be freed.
static inline locale_t c_locale(void) { return newlocale(LC_ALL_MASK, "C", (locale_t)0); }
