// Random samples for pictures, and TIFF files of them that libtiff writes.
#pragma once

#include <tiffio.h>

#include "pictures/files.h"

enum { HEIGHT = 21, WIDTH = 37, PIXELS = HEIGHT * WIDTH };

static inline Number *random_samples(int channels, int depth) {
    return random_numbers(u32, (dim_t)PIXELS * channels, 0, (1 << depth) - 1);
}

static inline Number palette_colour(Number index, int channel) {
    return ((int)creall(index) * (7 + 4 * channel) + 40 * channel) % 256;
}

static inline Number *through_palette(const Number *indices, int channels) {
    Number *colours = scratch(sizeof *colours * PIXELS * 4);
    for (int i = 0; i < PIXELS * channels; i++)
        colours[i] = palette_colour(indices[i / channels], i % channels);
    return colours;
}

typedef struct {
    int photometric, channels, depth, compression;
    bool tiled, planar;
    int extras, extra_kind; // of the channels, the last so many
    bool sparse;            // every other block is left out
} Tiff;

// In tiles of 16 or strips of 5 rows.
static inline void add_page(TIFF *tiff, Tiff kind, const Number *samples) {
    const uint32_t tags[][2] = {
        {TIFFTAG_IMAGEWIDTH, WIDTH},
        {TIFFTAG_IMAGELENGTH, HEIGHT},
        {TIFFTAG_BITSPERSAMPLE, (uint32_t)kind.depth},
        {TIFFTAG_SAMPLESPERPIXEL, (uint32_t)kind.channels},
        {TIFFTAG_PHOTOMETRIC, (uint32_t)kind.photometric},
        {TIFFTAG_COMPRESSION, (uint32_t)kind.compression},
        {TIFFTAG_PLANARCONFIG, kind.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
        {kind.tiled ? TIFFTAG_TILEWIDTH : TIFFTAG_ROWSPERSTRIP, kind.tiled ? 16 : 5}};
    for (int i = 0; i < LENGTH(tags); i++) TIFFSetField(tiff, tags[i][0], tags[i][1]);
    if (kind.tiled) TIFFSetField(tiff, TIFFTAG_TILELENGTH, 16);
    if (kind.extras)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, kind.extras,
                     (uint16_t[8]){(uint16_t)kind.extra_kind});
    uint16_t map[3][256];
    for (int i = 0; i < 3 * 256; i++)
        map[i / 256][i % 256] = (uint16_t)(257 * creall(palette_colour(i % 256, i / 256)));
    if (kind.photometric == PHOTOMETRIC_PALETTE)
        TIFFSetField(tiff, TIFFTAG_COLORMAP, map[0], map[1], map[2]);

    int width = kind.tiled ? 16 : WIDTH, height = kind.tiled ? 16 : 5,
        together = kind.planar ? 1 : kind.channels;
    int across = (WIDTH + width - 1) / width, down = (HEIGHT + height - 1) / height;
    int pitch = (width * together * kind.depth + 7) / 8;
    for (int block = 0; block < across * down * (kind.channels / together); block++) {
        if (kind.sparse && block % 2) continue;
        int left = block % across * width, top = block / across % down * height,
            plane = block / across / down;
        int rows = kind.tiled || top + height < HEIGHT ? height : HEIGHT - top;
        uint8_t *bytes = scratch((size_t)pitch * (size_t)rows);
        for (int i = 0; i < rows * width * together; i++) {
            int k = i % (width * together), row = i / (width * together), x = left + k / together,
                y = top + row;
            if (x >= WIDTH || y >= HEIGHT) continue;
            uint16_t value =
                (uint16_t)creall(samples[(y * WIDTH + x) * kind.channels + plane + k % together]);
            uint8_t *line = bytes + row * pitch;
            if (kind.depth == 16) memcpy(line + 2 * k, &value, sizeof value);
            for (int bit = 0, at = k * kind.depth; kind.depth < 16 && bit < kind.depth; bit++, at++)
                line[at / 8] |= (uint8_t)((value >> (kind.depth - 1 - bit) & 1) << (7 - at % 8));
        }
        (kind.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, (uint32_t)block, bytes,
                                                                    (tmsize_t)pitch * rows);
    }
    TIFFWriteDirectory(tiff);
}

// Big-endian.
static inline const char *tiff_file(Tiff kind, const Number *samples) {
    TIFF *tiff = TIFFOpen("scan", "wb");
    add_page(tiff, kind, samples);
    TIFFClose(tiff);
    return "scan";
}
