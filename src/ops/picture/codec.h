// Pictures in host memory, and the codecs that turn them into the bytes of a file and back.
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "backend/common/runtime/call.h"

// Rows from the top, with each pixel's channels together: grey, grey and alpha, RGB or RGBA.
typedef struct {
    dim_t width, height;
    int channels;
    af_dtype type;
    void *pixels; // lasts until the call ends
} Picture;

size_t picture_row_bytes(const Picture *picture);

// A picture on its way from or to a file.
typedef struct {
    Call *call;
    const char *name;   // for messages: the file's name in quotes, or other words
    const char *format; // "PNG"
    Picture picture;
    // For decoding.
    const uint8_t *bytes;
    size_t size;
    dim_t most_pixels;
    bool wants_grey; // a hint, for formats that store the brightness apart
    // For encoding. Write errors are left in the stream.
    FILE *stream;
} Coding;

// Checks the size against the limit, and makes room for the picture. False on failure.
bool coding_allocate(Coding *coding, dim_t width, dim_t height, int channels, af_dtype type);

// The same check alone.
bool coding_fits(Coding *coding, dim_t width, dim_t height);

// Both fail the call with a message that names the file, and give false. Where errno, which is
// cleared before a codec runs, tells of a failed allocation, the first gives AF_ERR_NO_MEM instead.
bool coding_damaged(Coding *coding, const char *cause, ...) PRINTF_LIKE(2, 3);
bool coding_unsupported(Coding *coding, const char *feature, ...) PRINTF_LIKE(2, 3);

// Decoders are given bytes that start with their format's signature, and encoders a picture that
// their line in formats.c allows. Only the first two pairs are always built.
void bmp_decode(Coding *coding);
void bmp_encode(Coding *coding);
void pnm_decode(Coding *coding);
void pnm_encode(Coding *coding);
void png_decode(Coding *coding);
void png_encode(Coding *coding);
void jpeg_decode(Coding *coding);
void jpeg_encode(Coding *coding);
void tiff_decode(Coding *coding);
void tiff_encode(Coding *coding);
