// Netpbm's PBM, PGM and PPM, read as text or binary and written as binary, and its PFM of floats.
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

static void skip_blanks(Cursor *at) {
    for (skip_comment(at); at->next < at->end && is_space(*at->next); skip_comment(at)) at->next++;
}

// The next number, after any blanks and comments; -1 if there is none, or it is too large.
static dim_t read_number(Cursor *at, bool one_digit) {
    skip_blanks(at);
    dim_t value = -1;
    while (at->next < at->end && is_digit(*at->next) && !(one_digit && value >= 0)) {
        value = MAXIMUM(value, 0) * 10 + (*at->next++ - '0');
        if (value > INT32_MAX) return -1;
    }
    return value;
}

// Checks that the rows are there, after the one blank that ends the header. That may be CR LF,
// where the file's size says so.
static bool find_rows(Coding *coding, Cursor *at, dim_t row_bytes, dim_t height) {
    dim_t left = at->end - at->next;
    if (row_bytes > left / height) return coding_damaged(coding, "it is cut short");
    if (left == row_bytes * height + 1 && at->next[-1] == '\r' && *at->next == '\n') at->next++;
    return true;
}

static void read_bits(Picture *picture, const uint8_t *bytes) {
    uint8_t *pixel = picture->pixels;
    for (dim_t y = 0; y < picture->height; y++, bytes += DIVIDE_UP(picture->width, 8)) {
        for (dim_t x = 0; x < picture->width; x++) *pixel++ = bytes[x / 8] << x % 8 & 128 ? 0 : 255;
    }
}

static void read_samples(Coding *coding, Cursor at, bool text, bool bitmap, dim_t most) {
    Picture *picture = &coding->picture;
    dim_t count = picture->width * picture->height * picture->channels;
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
        picture_set(picture, i, (uint32_t)(bitmap ? !value : value));
    }
    if (bitmap || !coding->is_native) picture_stretch(picture, (uint32_t)most);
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
    if (find_rows(coding, &at, row_bytes, height) &&
        coding_allocate(coding, width, height, channels, wide ? u16 : u8)) {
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

// PFM's rows go from the bottom up. The sign of its scale gives the byte order, and the size of the
// scale, which is only a unit, is not applied.

// -1 or 1; 0 if the next word is not a number with a sign to tell.
static int read_sign(Cursor *at) {
    skip_blanks(at);
    const uint8_t *start = at->next;
    bool is_zero = true;
    for (; at->next < at->end && !is_space(*at->next); at->next++) {
        if (!is_digit(*at->next) && (!*at->next || !strchr("+-.eE", *at->next))) return 0;
        is_zero &= *at->next <= '0';
    }
    return is_zero ? 0 : *start == '-' ? -1 : 1;
}

void pfm_decode(Coding *coding) {
    enum { HOST_SIGN = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? -1 : 1 };
    Cursor at = {coding->bytes + 2, coding->bytes + coding->size};
    dim_t width = read_number(&at, false), height = read_number(&at, false);
    int sign = read_sign(&at), channels = coding->bytes[1] == 'F' ? 3 : 1;
    if (width < 0 || height < 0 || !sign || at.next++ == at.end) {
        coding_damaged(coding, "its header is not valid");
        return;
    }
    dim_t row = width * channels;
    if (!coding_fits(coding, width, height) || !find_rows(coding, &at, 4 * row, height) ||
        !coding_allocate(coding, width, height, channels, f32)) {
        return;
    }
    for (dim_t y = height - 1; y >= 0; y--, at.next += 4 * row) {
        uint32_t *to = (uint32_t *)coding->picture.pixels + y * row;
        memcpy(to, at.next, 4 * (size_t)row);
        for (dim_t i = 0; sign != HOST_SIGN && i < row; i++) to[i] = __builtin_bswap32(to[i]);
    }
}

void pfm_encode(Coding *coding) {
    const Picture *picture = &coding->picture;
    dim_t count = picture->width * picture->channels;
    float *row = call_scratch(coding->call, (size_t)count * sizeof *row);
    if (!row) return;
    fprintf(coding->stream, "P%c\n%lld %lld\n%s1.0\n", picture->channels == 1 ? 'f' : 'F',
            picture->width, picture->height, __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "-" : "");
    for (dim_t start = (picture->height - 1) * count; start >= 0; start -= count) {
        for (dim_t i = 0; i < count; i++) {
            row[i] = picture->type == f32 ? ((const float *)picture->pixels)[start + i]
                                          : (float)picture_get(picture, start + i);
        }
        fwrite(row, sizeof *row, (size_t)count, coding->stream);
    }
}
