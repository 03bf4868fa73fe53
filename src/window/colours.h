// Colour maps, and the colours of a chart's plots.
#pragma once

#include <af/defines.h>
#include <stdint.h>

enum { LEVELS = 256 };

// As 0xFFRRGGBB.
void colour_table(af_colormap map, uint32_t table[LEVELS]);

uint32_t series_colour(int position);
