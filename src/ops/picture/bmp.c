// Windows bitmaps: read with a palette, run lengths or bit fields, and written uncompressed.
#include <string.h>

#include "ops/picture/codec.h"

enum { FILE_HEADER = 14, CORE_HEADER = 12, INFO_HEADER = 40, V3_HEADER = 56, V4_HEADER = 108 };
enum { PLAIN = 0, RUNS_OF_8 = 1, RUNS_OF_4 = 2, FIELDS = 3, ALPHA_FIELDS = 6 };

typedef struct {
    dim_t width, height;
    bool top_down;
    uint32_t depth, compression; // bits in a pixel
    uint32_t masks[4];           // of red, green, blue and alpha
    uint8_t palette[256][3];
    bool grey;
    const uint8_t *data;
    size_t size; // of the data
} Bitmap;

// Little-endian; what lies beyond the end reads as 0.
static uint32_t field(const Coding *coding, size_t offset, size_t bytes) {
    uint32_t value = 0;
    for (size_t i = 0; i < bytes && offset + i < coding->size; i++)
        value |= (uint32_t)coding->bytes[offset + i] << 8 * i;
    return value;
}

static void read_masks(const Coding *coding, Bitmap *bitmap, size_t header) {
    static const uint32_t five_bits[] = {0x7C00, 0x3E0, 0x1F},
                          eight_bits[] = {0xFF0000, 0xFF00, 0xFF};
    bool given = bitmap->compression != PLAIN;
    bool has_alpha = bitmap->compression == ALPHA_FIELDS || (given && header >= V3_HEADER);
    for (size_t c = 0; c < 3 + (size_t)has_alpha; c++) {
        bitmap->masks[c] = given ? field(coding, FILE_HEADER + INFO_HEADER + 4 * c, 4)
                           : bitmap->depth == 16 ? five_bits[c]
                                                 : eight_bits[c];
    }
}

// Entries that the file lacks stay black.
static void read_palette(const Coding *coding, Bitmap *bitmap, size_t header, size_t offset) {
    size_t entry = header == CORE_HEADER ? 3 : 4, start = FILE_HEADER + header;
    size_t count = MINIMUM((offset - start) / entry, 1U << bitmap->depth);
    size_t used = header >= INFO_HEADER ? field(coding, 46, 4) : 0;
    bitmap->grey = true;
    for (size_t i = 0; i < count && (!used || i < used); i++) {
        uint8_t *colour = bitmap->palette[i];
        for (size_t c = 0; c < 3; c++) colour[c] = coding->bytes[start + i * entry + 2 - c];
        bitmap->grey = bitmap->grey && colour[0] == colour[1] && colour[1] == colour[2];
    }
}

static bool read_header(Coding *coding, Bitmap *bitmap) {
    size_t offset = field(coding, 10, 4), header = field(coding, FILE_HEADER, 4);
    if (header < CORE_HEADER || offset < FILE_HEADER + header)
        return coding_damaged(coding, "its header is not valid");
    if (offset > coding->size) return coding_damaged(coding, "it is cut short");
    bool core = header == CORE_HEADER;
    dim_t height = core ? (dim_t)field(coding, 20, 2) : (int32_t)field(coding, 22, 4);
    *bitmap = (Bitmap){
        .width = core ? (dim_t)field(coding, 18, 2) : (int32_t)field(coding, 18, 4),
        .height = height < 0 ? -height : height,
        .top_down = height < 0,
        .depth = field(coding, core ? 24 : 28, 2),
        .compression = header >= INFO_HEADER ? field(coding, 30, 4) : PLAIN,
        .data = coding->bytes + offset,
        .size = coding->size - offset,
    };
    uint32_t depth = bitmap->depth, compression = bitmap->compression;
    bool indexed = depth == 1 || depth == 2 || depth == 4 || depth == 8;
    bool fields = depth == 16 || depth == 32;
    if (!(compression == PLAIN && (indexed || fields || depth == 24)) &&
        !(compression == RUNS_OF_8 && depth == 8) && !(compression == RUNS_OF_4 && depth == 4) &&
        !((compression == FIELDS || compression == ALPHA_FIELDS) && fields)) {
        return coding_unsupported(coding, "%u bits a pixel and compression %u", depth, compression);
    }
    if (indexed) read_palette(coding, bitmap, header, offset);
    else read_masks(coding, bitmap, header);
    return coding_fits(coding, bitmap->width, bitmap->height);
}

// The `y`-th row in the order of the file.
static uint8_t *row_of(const Picture *picture, const Bitmap *bitmap, dim_t y) {
    size_t row = (size_t)(bitmap->top_down ? y : bitmap->height - 1 - y);
    return (uint8_t *)picture->pixels + row * picture_row_bytes(picture);
}

static void paint(const Bitmap *bitmap, uint8_t *row, dim_t x, unsigned index) {
    if (bitmap->grey) row[x] = bitmap->palette[index][0];
    else memcpy(row + 3 * x, bitmap->palette[index], 3);
}

// The `x`-th of the indices that are packed from the high bits down.
static unsigned index_at(const uint8_t *bytes, dim_t x, uint32_t depth) {
    return (unsigned)bytes[x * depth / 8] >> (8 - depth - x * depth % 8) & ((1U << depth) - 1);
}

// Paints the runs, unless `picture` is null. Gives whether they reach the end of the picture.
static bool read_runs(const Bitmap *bitmap, const Picture *picture) {
    enum { NEXT_ROW, END, MOVE };
    dim_t x = 0, y = 0, per_byte = 8 / bitmap->depth;
    for (size_t at = 0; y < bitmap->height;) {
        if (bitmap->size - at < 2) return false;
        const uint8_t *code = bitmap->data + at;
        bool repeats = code[0], literal = !repeats && code[1] > MOVE;
        dim_t count = repeats ? code[0] : literal ? code[1] : 0;
        size_t length = 2 + (literal                       ? ROUND_UP(DIVIDE_UP(count, per_byte), 2)
                             : !repeats && code[1] == MOVE ? 2
                                                           : 0);
        if (bitmap->size - at < length) return false;
        at += length;
        for (dim_t k = 0; picture && k < count && x + k < bitmap->width; k++) {
            unsigned index = repeats ? index_at(code + 1, k % per_byte, bitmap->depth)
                                     : index_at(code + 2, k, bitmap->depth);
            paint(bitmap, row_of(picture, bitmap, y), x + k, index);
        }
        if (count) x += count;
        else if (code[1] == END) break;
        else if (code[1] == MOVE) x += code[2], y += code[3];
        else x = 0, y++;
    }
    return true;
}

static uint8_t masked(uint32_t pixel, uint32_t mask) {
    if (!mask) return 0;
    uint32_t shift = (uint32_t)__builtin_ctz(mask), most = mask >> shift;
    uint64_t value = (pixel & mask) >> shift;
    return (uint8_t)(most == UINT8_MAX ? value : (value * UINT8_MAX + most / 2) / most);
}

static void read_row(const Bitmap *bitmap, const uint8_t *from, uint8_t *to, int channels) {
    for (dim_t x = 0; x < bitmap->width; x++) {
        if (bitmap->depth <= 8) {
            paint(bitmap, to, x, index_at(from, x, bitmap->depth));
        } else if (bitmap->depth == 24) {
            for (int c = 0; c < 3; c++) to[3 * x + c] = from[3 * x + 2 - c];
        } else {
            uint32_t pixel = 0;
            for (uint32_t bit = 0; bit < bitmap->depth; bit += 8) pixel |= (uint32_t)*from++ << bit;
            for (int c = 0; c < channels; c++) *to++ = masked(pixel, bitmap->masks[c]);
        }
    }
}

void bmp_decode(Coding *coding) {
    Bitmap bitmap = {0};
    if (!read_header(coding, &bitmap)) return;
    bool runs = bitmap.compression == RUNS_OF_8 || bitmap.compression == RUNS_OF_4;
    // Some writers leave out the last row's padding.
    size_t used = (size_t)DIVIDE_UP(bitmap.width * bitmap.depth, 8), pitch = ROUND_UP(used, 4);
    bool whole =
        runs ? read_runs(&bitmap, NULL)
             : used <= bitmap.size && (size_t)bitmap.height - 1 <= (bitmap.size - used) / pitch;
    int channels = bitmap.grey ? 1 : bitmap.masks[3] ? 4 : 3;
    if (!whole) coding_damaged(coding, "it is cut short");
    if (!whole || !coding_allocate(coding, bitmap.width, bitmap.height, channels, u8)) return;
    for (dim_t y = 0; y < bitmap.height; y++) {
        uint8_t *row = row_of(&coding->picture, &bitmap, y);
        if (!runs) read_row(&bitmap, bitmap.data + (size_t)y * pitch, row, channels);
        for (dim_t x = 0; runs && x < bitmap.width; x++) paint(&bitmap, row, x, 0);
    }
    if (runs) read_runs(&bitmap, &coding->picture);
}

static void put(uint8_t *bytes, size_t offset, uint32_t value) {
    for (size_t i = 0; i < 4; i++) bytes[offset + i] = (uint8_t)(value >> 8 * i);
}

void bmp_encode(Coding *coding) {
    enum { PIXELS_A_METRE = 2835, SRGB = 0x73524742 };
    const Picture *picture = &coding->picture;
    size_t channels = (size_t)picture->channels, used = picture_row_bytes(picture);
    size_t pitch = ROUND_UP(used, 4), size = pitch * (size_t)picture->height;
    size_t header = channels == 4 ? V4_HEADER : INFO_HEADER, colours = channels == 1 ? 256 : 0;
    size_t offset = FILE_HEADER + header + 4 * colours;
    if (offset + size > INT32_MAX) coding_unsupported(coding, "more than 2 GiB of pixels");
    uint8_t start[FILE_HEADER + V4_HEADER + 4 * 256] = {'B', 'M'};
    uint8_t *row = call_scratch(coding->call, pitch);
    if (!row) return;
    put(start, 2, (uint32_t)(offset + size));
    put(start, 10, (uint32_t)offset);
    const size_t fields[] = {header,
                             (size_t)picture->width,
                             (size_t)picture->height,
                             1 | 8 * channels << 16,
                             channels == 4 ? FIELDS : PLAIN,
                             size,
                             PIXELS_A_METRE,
                             PIXELS_A_METRE,
                             colours,
                             0,
                             0xFF0000,
                             0xFF00,
                             0xFF,
                             0xFF000000,
                             SRGB};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        put(start, FILE_HEADER + 4 * i, (uint32_t)fields[i]);
    for (uint32_t i = 0; i < colours; i++) put(start, FILE_HEADER + header + 4 * i, i * 0x10101);
    fwrite(start, 1, offset, coding->stream);

    memset(row, 0, pitch);
    for (dim_t y = picture->height - 1; y >= 0; y--) {
        const uint8_t *from = (const uint8_t *)picture->pixels + (size_t)y * used;
        memcpy(row, from, used);
        for (size_t x = 0; channels > 1 && x < used; x += channels) {
            row[x] = from[x + 2];
            row[x + 2] = from[x];
        }
        fwrite(row, 1, pitch, coding->stream);
    }
}
