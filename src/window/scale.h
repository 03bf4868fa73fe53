// The limits, ticks and labels of an axis.
#pragma once

#include "window/canvas.h"

enum { FORMAT_BYTES = 64, MOST_TICKS = 24, LABEL_BYTES = 128 };

// Of the finite values. Where there are none, `low` exceeds `high`.
Range range_of(Column column);
Range range_union(Range a, Range b);
Range range_widened(Range range, double margin);

// Wide enough that its ticks differ. It may run backwards.
Range range_usable(Range range);

// Outwards to round numbers.
Range range_rounded(Range range);

// Limits for the data, with a margin. They stay the `previous` ones, if any, while those will do,
// so that the axes of an animation keep still.
Range range_following(Range data, const Range *previous);

// Checks a printf format for one real number, and copies it. Null gives "", the automatic format.
bool format_accept(char format[FORMAT_BYTES], const char *given, const char *name, Fault *fault);

typedef struct {
    int count;
    double values[MOST_TICKS];
    char labels[MOST_TICKS][LABEL_BYTES];
    Point size; // of the widest and the tallest label
} Ticks;

// At round numbers, and as many as can be read along an axis that spans `extent` on the frame.
void ticks_choose(Ticks *ticks, Canvas *canvas, Range limits, const char *format, Point extent);
