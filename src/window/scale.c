// The limits, ticks and labels of an axis. The steps are Heckbert's nice numbers.
#include "window/scale.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

// Adding zero times itself leaves a finite value alone, and makes any other NaN, which compares
// false. The lanes are independent, so that the loop is vectorised.
#define FIND_RANGE(T)                                                                              \
    do {                                                                                           \
        enum { LANES = 32 };                                                                       \
        const T *values = column.values;                                                           \
        T low[LANES], high[LANES];                                                                 \
        for (int k = 0; k < LANES; k++) low[k] = INFINITY, high[k] = -INFINITY;                    \
        for (dim_t i = 0; i < column.count; i += LANES) {                                          \
            for (dim_t k = 0; k < MINIMUM(LANES, column.count - i); k++) {                         \
                T value = values[i + k] * 0 + values[i + k];                                       \
                low[k] = MINIMUM(value, low[k]), high[k] = MAXIMUM(value, high[k]);                \
            }                                                                                      \
        }                                                                                          \
        for (int k = 0; k < LANES; k++) range = range_union(range, (Range){low[k], high[k]});      \
    } while (0)

Range range_of(Column column) {
    Range range = {INFINITY, -INFINITY};
    if (column.wide) FIND_RANGE(double);
    else FIND_RANGE(float);
    return range;
}

Range range_union(Range a, Range b) { return (Range){fmin(a.low, b.low), fmax(a.high, b.high)}; }

// The whole span may overflow.
static double half_span(Range range) { return range.high / 2 - range.low / 2; }

static double finite_value(double value) { return fmax(-DBL_MAX, fmin(value, DBL_MAX)); }

Range range_widened(Range range, double margin) {
    return (Range){finite_value(range.low - margin), finite_value(range.high + margin)};
}

Range range_usable(Range range) {
    if (!isfinite(range.low) || !isfinite(range.high)) return (Range){0, 1};
    double size = fmax(fabs(range.low), fabs(range.high));
    if (size < 1e-290) return (Range){-1, 1};
    return fabs(half_span(range)) > size * 1e-14 ? range : range_widened(range, size / 16);
}

// The least of 1, 2 or 5 times a power of ten that is at least `least`.
static double nice_step(double least) {
    double power = pow(10, floor(log10(least))), share = least / power * (1 - 1e-9);
    return power * (share <= 1 ? 1 : share <= 2 ? 2 : share <= 5 ? 5 : 10);
}

Range range_rounded(Range range) {
    range = range_usable(range);
    double step = copysign(nice_step(fabs(half_span(range)) / 5), half_span(range));
    // Limits arrive as floats, in which 0.1 is a little more than a tenth.
    return (Range){finite_value(floor(range.low / step + 1e-5) * step),
                   finite_value(ceil(range.high / step - 1e-5) * step)};
}

Range range_following(Range data, const Range *previous) {
    if (data.low > data.high && previous) return *previous;
    data = range_usable(data);
    Range fitted = range_widened(data, half_span(data) / 12);
    if (!previous) return fitted;
    Range kept = {data.low >= previous->low ? previous->low : fitted.low,
                  data.high <= previous->high ? previous->high : fitted.high};
    return half_span(kept) / 2 <= half_span(fitted) ? kept : fitted;
}

bool format_accept(char format[FORMAT_BYTES], const char *given, const char *name, Fault *fault) {
    // ArrayFire's C++ and Python APIs misspell their default so.
    const char *text = !given ? "" : strcmp(given, "4.1%f") == 0 ? "%4.1f" : given;
    int numbers = 0;
    bool good = strlen(text) < FORMAT_BYTES;
    for (const char *at = text; good && (at = strchr(at, '%')); at++) {
        if (*++at == '%') continue;
        at += strspn(at, "-+ #0");
        size_t width = strspn(at, "0123456789"), precision = 0;
        at += width;
        if (*at == '.') precision = strspn(++at, "0123456789");
        at += precision;
        at += *at == 'l';
        good = width <= 2 && precision <= 2 && *at && strchr("eEfFgG", *at) && ++numbers == 1;
    }
    if (!good) {
        return fail(fault, AF_ERR_ARG,
                    "%s is \"%.80s\"; it must be under %d bytes, and convert at most one number, "
                    "by %%f, %%e or %%g, as \"%%.2f ms\" does",
                    name, text, FORMAT_BYTES);
    }
    snprintf(format, FORMAT_BYTES, "%s", text);
    return true;
}

// With just the digits that tell it from its neighbours, and in the same style as theirs.
static void write_label(char label[LABEL_BYTES], double value, double step, double greatest) {
    int last = (int)floor(log10(step) + 1e-9), first = (int)floor(log10(greatest) + 1e-9);
    if ((first < 6 || last < 3) && first >= -3 && first < 15) {
        snprintf(label, LABEL_BYTES, "%.*f", MAXIMUM(-last, 0), value);
    } else if (value == 0) {
        snprintf(label, LABEL_BYTES, "0");
    } else {
        snprintf(label, LABEL_BYTES, "%.*fe%d", MAXIMUM(first - last, 0), value / pow(10, first),
                 first);
    }
}

// Gives whether neighbouring labels differ.
static bool place_ticks(Ticks *ticks, Canvas *canvas, Range limits, const char *format,
                        double step) {
    double first = ceil(limits.low / step - 1e-6), last = floor(limits.high / step + 1e-6);
    double greatest = fmax(fmax(fabs(first), fabs(last)), 1) * step;
    bool differ = true;
    ticks->count = (int)fmin(last - first + 1, MOST_TICKS);
    ticks->size = (Point){0, 0};
    for (int i = 0; i < ticks->count; i++) {
        char *label = ticks->labels[i];
        double value = ticks->values[i] = finite_value((first + i) * step);
        if (*format) snprintf(label, LABEL_BYTES, format, value);
        else write_label(label, value, step, finite_value(greatest));
        size_t padding = strspn(label, " ");
        memmove(label, label + padding, strlen(label + padding) + 1);
        differ &= !i || strcmp(label, ticks->labels[i - 1]) != 0;
        Point size = text_size(canvas, label);
        ticks->size = (Point){fmax(ticks->size.x, size.x), fmax(ticks->size.y, size.y)};
    }
    return differ;
}

void ticks_choose(Ticks *ticks, Canvas *canvas, Range limits, const char *format, Point extent) {
    limits = (Range){fmin(limits.low, limits.high), fmax(limits.low, limits.high)};
    double half = half_span(limits), em = canvas->font_size;
    double most = fmin(fmax(hypot(extent.x / 3.6, extent.y / 2.4) / em, 2.5), 12);
    double step = fmin(nice_step(half / most * 2), 1e308);
    // One tick would give no scale.
    while (floor(limits.high / step) - ceil(limits.low / step) < 1) step = nice_step(step / 2.6);
    for (;;) {
        step = fmin(step, 1e308);
        bool differ = place_ticks(ticks, canvas, limits, format, step);
        double share = step / 2 / half;
        bool apart =
            fabs(extent.x) * share >= ticks->size.x + em || fabs(extent.y) * share >= ticks->size.y;
        if ((differ && apart) || ticks->count <= 2 || step == 1e308) return;
        step = nice_step(finite_value(step * 1.5));
    }
}
