// Pictures in host memory, and the codecs that turn them into the bytes of a file and back.
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "backend/common/runtime/call.h"

// Rows from the top, with each pixel's channels together: grey, grey and alpha, RGB or RGBA,
// and then any extra ones.
typedef struct {
    dim_t width, height;
    int channels;
    af_dtype type;
    void *pixels; // lasts until the call ends
    int extras;   // of the channels, those that are neither colour nor alpha
} Picture;

size_t picture_row_bytes(const Picture *picture);

// Samples of a u8 or u16 picture.

static inline uint32_t picture_white(const Picture *picture) {
    return picture->type == u16 ? UINT16_MAX : UINT8_MAX;
}

static inline uint32_t picture_get(const Picture *picture, dim_t i) {
    return picture->type == u16 ? ((uint16_t *)picture->pixels)[i]
                                : ((uint8_t *)picture->pixels)[i];
}

static inline void picture_set(const Picture *picture, dim_t i, uint32_t value) {
    if (picture->type == u16) ((uint16_t *)picture->pixels)[i] = (uint16_t)value;
    else ((uint8_t *)picture->pixels)[i] = (uint8_t)value;
}

// Spreads values from 0 to `most` over the whole range of the type.
void picture_stretch(const Picture *picture, uint32_t most);

// A picture on its way from or to a file.
typedef struct Coding {
    Call *call;
    const char *name;   // for messages: the file's name in quotes, or other words
    const char *format; // "PNG"
    Picture picture;
    // For decoding.
    const uint8_t *bytes;
    size_t size;
    FILE *source; // unless null, the codec reads this itself, and `bytes` has only its start
    dim_t most_pixels;
    bool wants_grey;  // a hint, for formats that store the brightness apart
    bool is_native;   // values are not stretched, and every channel is wanted
    bool wants_pages; // every page or frame, rather than the first picture
    // A decoder that sets this above 1 hands over each with coding_take_page. Without wants_pages,
    // they are the channels of one picture.
    dim_t pages;
    void (*take_page)(struct Coding *coding);
    void *taker;
    // For encoding. Write errors are left in the stream.
    FILE *stream;
} Coding;

// Checks the size against the limit, and makes room for the picture. False on failure.
bool coding_allocate(Coding *coding, dim_t width, dim_t height, int channels, af_dtype type);

// The same check alone.
bool coding_fits(Coding *coding, dim_t width, dim_t height);

// Hands over coding->picture as the next page, unless it is the only one.
void coding_take_page(Coding *coding);

// The same, having filled the u8 picture from RGBA pixels.
void coding_take_frame(Coding *coding, const uint8_t *rgba);

// Both fail the call with a message that names the file, and give false. Where errno, which is
// cleared before a codec runs, tells of a failed allocation, the first gives AF_ERR_NO_MEM instead.
bool coding_damaged(Coding *coding, const char *cause, ...) PRINTF_LIKE(2, 3);
bool coding_unsupported(Coding *coding, const char *feature, ...) PRINTF_LIKE(2, 3);

// Decoders are given bytes that start with their format's signature, and encoders a picture that
// their line in formats.c allows. Only the first three pairs are always built.
void bmp_decode(Coding *coding);
void bmp_encode(Coding *coding);
void pnm_decode(Coding *coding);
void pnm_encode(Coding *coding);
void pfm_decode(Coding *coding);
void pfm_encode(Coding *coding);
void png_decode(Coding *coding);
void png_encode(Coding *coding);
void jpeg_decode(Coding *coding);
void jpeg_encode(Coding *coding);
void tiff_decode(Coding *coding);
void tiff_encode(Coding *coding);
void webp_decode(Coding *coding);
void webp_encode(Coding *coding);
void gif_decode(Coding *coding);
