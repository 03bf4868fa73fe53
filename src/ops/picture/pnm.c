// Netpbm's PBM, PGM and PPM: read as text or binary, written as binary.
#include <string.h>

#include "ops/picture/codec.h"

typedef struct {
    const uint8_t *next, *end;
} Cursor;

static bool is_digit(uint8_t c) { return c >= '0' && c <= '9'; }
static bool is_space(uint8_t c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

static void skip_comment(Cursor *at) {
    if (at->next == at->end || *at->next != '#') return;
    while (at->next < at->end && *at->next != '\n' && *at->next != '\r') at->next++;
}

// The next number, after any blanks and comments; -1 if there is none, or it is too large.
static dim_t read_number(Cursor *at, bool one_digit) {
    for (skip_comment(at); at->next < at->end && is_space(*at->next); skip_comment(at)) at->next++;
    dim_t value = -1;
    while (at->next < at->end && is_digit(*at->next) && !(one_digit && value >= 0)) {
        value = MAXIMUM(value, 0) * 10 + (*at->next++ - '0');
        if (value > INT32_MAX) return -1;
    }
    return value;
}

static void read_bits(Picture *picture, const uint8_t *bytes) {
    uint8_t *pixel = picture->pixels;
    for (dim_t y = 0; y < picture->height; y++, bytes += DIVIDE_UP(picture->width, 8)) {
        for (dim_t x = 0; x < picture->width; x++) *pixel++ = bytes[x / 8] << x % 8 & 128 ? 0 : 255;
    }
}

// Rescales the values from 0 to `most` to the whole range of the picture's type.
static void read_samples(Coding *coding, Cursor at, bool text, bool bitmap, dim_t most) {
    Picture *picture = &coding->picture;
    dim_t count = picture->width * picture->height * picture->channels;
    dim_t full = picture->type == u16 ? UINT16_MAX : UINT8_MAX;
    if (!text && most == UINT8_MAX) {
        memcpy(picture->pixels, at.next, (size_t)count);
        return;
    }
    for (dim_t i = 0; i < count; i++) {
        dim_t value = text ? read_number(&at, bitmap) : *at.next++;
        if (!text && picture->type == u16) value = value << 8 | *at.next++;
        if (value < 0 || value > most) {
            coding_damaged(coding, "sample %lld is not a number from 0 to %lld", i, most);
            return;
        }
        if (bitmap) value = !value;
        if (most != full) value = (value * full + most / 2) / most;
        if (picture->type == u16) ((uint16_t *)picture->pixels)[i] = (uint16_t)value;
        else ((uint8_t *)picture->pixels)[i] = (uint8_t)value;
    }
}

void pnm_decode(Coding *coding) {
    int kind = coding->bytes[1] - '1', channels = kind % 3 == 2 ? 3 : 1;
    bool text = kind < 3, bitmap = kind % 3 == 0;
    Cursor at = {coding->bytes + 2, coding->bytes + coding->size};
    dim_t width = read_number(&at, false), height = read_number(&at, false);
    dim_t most = bitmap ? 1 : read_number(&at, false);
    skip_comment(&at);
    if (width < 0 || height < 0 || most < 1 || most > UINT16_MAX || at.next == at.end ||
        !is_space(*at.next++)) {
        coding_damaged(coding, "its header is not valid");
        return;
    }
    if (!coding_fits(coding, width, height)) return;
    bool wide = most > UINT8_MAX, packed = bitmap && !text;
    dim_t row_bytes = packed ? DIVIDE_UP(width, 8) : width * channels * (wide && !text ? 2 : 1);
    if (row_bytes > (at.end - at.next) / height) {
        coding_damaged(coding, "it is cut short");
    } else if (coding_allocate(coding, width, height, channels, wide ? u16 : u8)) {
        if (packed) read_bits(&coding->picture, at.next);
        else read_samples(coding, at, text, bitmap, most);
    }
}

void pnm_encode(Coding *coding) {
    Picture *picture = &coding->picture;
    size_t bytes = picture_row_bytes(picture) * (size_t)picture->height;
    fprintf(coding->stream, "P%d\n%lld %lld\n%d\n", picture->channels == 1 ? 5 : 6, picture->width,
            picture->height, picture->type == u16 ? UINT16_MAX : UINT8_MAX);
    uint8_t *pixels = picture->pixels;
    for (size_t i = 0; picture->type == u16 && i < bytes; i += 2) {
        uint16_t value = ((const uint16_t *)picture->pixels)[i / 2];
        pixels[i] = (uint8_t)(value >> 8);
        pixels[i + 1] = (uint8_t)value;
    }
    fwrite(pixels, 1, bytes, coding->stream);
}
