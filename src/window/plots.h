// The kinds of plot that go in a chart. None draws what is outside the limits, or not finite.
#pragma once

#include "window/view.h"

typedef void PlotPainter(Canvas *canvas, const View *view, const Plot *plot, uint32_t colour);

PlotPainter draw_line, draw_scatter, draw_bars, draw_arrows, draw_surface;

// Among so many, as a share of the limits.
double longest_arrow(double count, int dimensions);
