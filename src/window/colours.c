// Colour maps, and the colours of a chart's plots.
#include "window/colours.h"

#include "base/macros.h"

#define STOPS(...)                                                                                 \
    {                                                                                              \
        COUNT_OF(((uint32_t[]){__VA_ARGS__})), (const uint32_t[]) { __VA_ARGS__ }                  \
    }

// Evenly spaced. The last four maps are sampled from those of Nathaniel Smith, Stéfan van der Walt
// and Eric Firing, which are in the public domain (CC0).
static const struct {
    int count;
    const uint32_t *stops;
} maps[] = {
    [AF_COLORMAP_DEFAULT] = STOPS(0x000000, 0xFFFFFF),
    [AF_COLORMAP_SPECTRUM] = STOPS(0x10001C, 0x6A00C8, 0x0030FF, 0x00C8F0, 0x00E040, 0xC8F000,
                                   0xFFA000, 0xFF2000, 0xC00000, 0x600000),
    [AF_COLORMAP_COLORS] = STOPS(0x0000FF, 0x00FFFF, 0x00FF00, 0xFFFF00, 0xFF0000),
    [AF_COLORMAP_RED] = STOPS(0x000000, 0xD81E1E, 0xFFE6DC),
    [AF_COLORMAP_MOOD] = STOPS(0x141040, 0x5A3C9C, 0xC86EB4, 0xFFDCC8),
    [AF_COLORMAP_HEAT] = STOPS(0x000000, 0xFF0000, 0xFFFF00, 0xFFFFFF),
    [AF_COLORMAP_BLUE] = STOPS(0x000000, 0x1E64DC, 0xDCF0FF),
    [AF_COLORMAP_INFERNO] = STOPS(0x000004, 0x0A0722, 0x1E0C45, 0x380962, 0x510E6C, 0x69166E,
                                  0x801F6C, 0x982766, 0xB0315B, 0xC63D4D, 0xD94D3D, 0xE9612B,
                                  0xF47918, 0xFA9407, 0xFCB014, 0xF8CD37, 0xF2EA69, 0xFCFFA4),
    [AF_COLORMAP_MAGMA] = STOPS(0x000004, 0x090720, 0x1A1042, 0x311165, 0x4A1079, 0x621980,
                                0x792282, 0x912B81, 0xAA337D, 0xC23B75, 0xD9466B, 0xEC5860,
                                0xF7725C, 0xFC8E64, 0xFEAA74, 0xFEC68A, 0xFDE2A3, 0xFCFDBF),
    [AF_COLORMAP_PLASMA] = STOPS(0x0D0887, 0x2F0596, 0x4903A0, 0x6100A7, 0x7801A8, 0x8E0CA4,
                                 0xA21D9A, 0xB42E8D, 0xC43E7F, 0xD24F71, 0xDE6164, 0xE97257,
                                 0xF3854B, 0xF99A3E, 0xFDAF31, 0xFDC627, 0xF8DF25, 0xF0F921),
    [AF_COLORMAP_VIRIDIS] = STOPS(0x440154, 0x481769, 0x472A7A, 0x433D84, 0x3D4E8A, 0x355E8D,
                                  0x2E6D8E, 0x297B8E, 0x23898E, 0x1F978B, 0x21A585, 0x2EB37C,
                                  0x46C06F, 0x65CB5E, 0x89D548, 0xB0DD2F, 0xD8E219, 0xFDE725),
};

void colour_table(af_colormap map, uint32_t table[LEVELS]) {
    const uint32_t last = LEVELS - 1, gaps = (uint32_t)maps[map].count - 1;
    for (uint32_t level = 0; level < LEVELS; level++) {
        uint32_t stop = MINIMUM(level * gaps / last, gaps - 1), past = level * gaps - stop * last;
        const uint32_t *pair = maps[map].stops + stop;
        table[level] = 0xFF000000;
        for (int shift = 0; shift < 24; shift += 8) {
            uint32_t from = pair[0] >> shift & 255, to = pair[1] >> shift & 255;
            table[level] |= (from * (last - past) + to * past + last / 2) / last << shift;
        }
    }
}

uint32_t series_colour(int position) {
    static const uint32_t colours[] = {0x1F6FC4, 0xE8710A, 0x1E9655, 0xD1344B,
                                       0x8256C8, 0x12A0B0, 0xB08C00, 0x6E7781};
    return colours[position % COUNT_OF(colours)];
}
