// A TIFF file that libtiff has open, with its complaints.
#pragma once

#include <tiffio.h>

#include "ops/picture/codec.h"

// It is written in memory, because libtiff goes back to change what it wrote.
typedef struct {
    Coding *coding;
    TIFF *tiff;
    uint8_t *bytes; // unless it is read from coding->source
    size_t size, capacity, position;
    size_t shift;        // added to each position that is read, for pages that have no directory
    char complaint[200]; // the first; libtiff recovers from some
    bool lost_pixels;
} TiffFile;

// False on failure. Otherwise end with TIFFClose(file->tiff).
bool tiff_open(TiffFile *file, const char *mode);

// Fails the call with libtiff's complaint, and gives false.
bool tiff_fail(TiffFile *file);

// Tags of the current page, or their defaults.
uint16_t tiff_short(TIFF *tiff, uint32_t tag);
uint32_t tiff_long(TIFF *tiff, uint32_t tag);

int tiff_sample_format(af_dtype type);

// Fills coding->picture from the current page. With `keeps_indices`, a palette is not applied.
void tiff_read_page(TiffFile *file, bool keeps_indices);
