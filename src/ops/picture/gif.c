// GIF, through giflib, which gives each frame's indices. They are drawn here, over earlier frames.
#include "ops/picture/codec.h"

#ifdef HAVE_GIF

#include <gif_lib.h>
#include <string.h>

typedef struct {
    uint8_t red, green, blue, alpha;
} Colour;

typedef struct {
    Coding *coding;
    size_t position;
    GifFileType *file;
    GraphicsControlBlock control; // of the current frame
} Gif;

typedef struct {
    dim_t width, height, frames;
    bool has_alpha;
    Colour blank; // where no frame has drawn, or one has been cleared
    Colour *pixels;
} Canvas;

static int read_bytes(GifFileType *file, GifByteType *to, int count) {
    Gif *gif = file->UserData;
    size_t length = MINIMUM((size_t)count, gif->coding->size - gif->position);
    memcpy(to, gif->coding->bytes + gif->position, length);
    gif->position += length;
    return (int)length;
}

static bool fail(const Gif *gif, int error) {
    if (error == D_GIF_ERR_NOT_ENOUGH_MEM) return call_allocated(gif->coding->call, NULL);
    const char *cause =
        gif->position == gif->coding->size ? "it is cut short" : GifErrorString(error);
    return coding_damaged(gif->coding, "%s", cause ? cause : "its coding is not valid");
}

static bool check(const Gif *gif, int status) {
    return status == GIF_OK || fail(gif, gif->file->Error);
}

static bool read_extension(Gif *gif) {
    int code;
    GifByteType *block;
    bool good = check(gif, DGifGetExtension(gif->file, &code, &block));
    if (good && block && code == GRAPHICS_EXT_FUNC_CODE)
        DGifExtensionToGCB(block[0], block + 1, &gif->control);
    while (good && block) good = check(gif, DGifGetExtensionNext(gif->file, &block));
    return good;
}

// Some writers put zeros between blocks, and some do not mark the end.
static bool find_block(Gif *gif) {
    while (gif->position < gif->coding->size && !gif->coding->bytes[gif->position]) gif->position++;
    return gif->position < gif->coding->size;
}

// Reads up to the next frame's pixels. False at the end.
static bool find_frame(Gif *gif) {
    gif->control = (GraphicsControlBlock){.TransparentColor = NO_TRANSPARENT_COLOR};
    GifRecordType record;
    do {
        if (!find_block(gif) || !check(gif, DGifGetRecordType(gif->file, &record))) return false;
    } while (record == EXTENSION_RECORD_TYPE && read_extension(gif));
    return record == IMAGE_DESC_RECORD_TYPE && check(gif, DGifGetImageDesc(gif->file));
}

static bool skip_frame(const Gif *gif) {
    GifByteType *block;
    bool good = check(gif, DGifGetCode(gif->file, &(int){0}, &block));
    while (good && block) good = check(gif, DGifGetCodeNext(gif->file, &block));
    return good;
}

static const ColorMapObject *frame_palette(const Gif *gif) {
    return gif->file->Image.ColorMap ? gif->file->Image.ColorMap : gif->file->SColorMap;
}

// Black where the palette has no such entry.
static Colour colour_of(const ColorMapObject *palette, int index, uint8_t alpha) {
    if (!palette || index < 0 || index >= palette->ColorCount) return (Colour){.alpha = alpha};
    GifColorType entry = palette->Colors[index];
    return (Colour){entry.Red, entry.Green, entry.Blue, alpha};
}

// Finds the canvas's size and its frames, and whether what is behind it ever shows.
static void survey(Gif *gif, Canvas *canvas) {
    const GifFileType *file = gif->file;
    canvas->blank = colour_of(file->SColorMap, file->SBackGroundColor, UINT8_MAX);
    while (find_frame(gif)) {
        bool is_first = !canvas->frames++;
        if (is_first) {
            canvas->width = MAXIMUM(file->SWidth, file->Image.Left + file->Image.Width);
            canvas->height = MAXIMUM(file->SHeight, file->Image.Top + file->Image.Height);
        }
        if (!canvas->has_alpha && gif->control.TransparentColor != NO_TRANSPARENT_COLOR &&
            (is_first || gif->control.DisposalMode == DISPOSE_BACKGROUND)) {
            canvas->has_alpha = true;
            canvas->blank = colour_of(frame_palette(gif), gif->control.TransparentColor, 0);
        }
        if (!gif->coding->wants_pages || !skip_frame(gif)) break;
    }
    if (!canvas->frames) coding_damaged(gif->coding, "it ends before any picture");
}

// The part of the frame that lies on the canvas.
static GifImageDesc visible(const Canvas *canvas, GifImageDesc frame) {
    frame.Width = (int)MINIMUM(frame.Width, canvas->width - frame.Left);
    frame.Height = frame.Width > 0 ? (int)MINIMUM(frame.Height, canvas->height - frame.Top) : 0;
    return frame;
}

static Colour *row_of(const Canvas *canvas, GifImageDesc frame, int y) {
    return canvas->pixels + (frame.Top + y) * canvas->width + frame.Left;
}

static void clear(const Canvas *canvas, GifImageDesc area) {
    for (int y = 0; y < area.Height; y++) {
        for (int x = 0; x < area.Width; x++) row_of(canvas, area, y)[x] = canvas->blank;
    }
}

static bool draw_frame(const Gif *gif, const Canvas *canvas, GifPixelType *line) {
    static const struct {
        int first, step;
    } passes[] = {{0, 1}, {0, 8}, {4, 8}, {2, 4}, {1, 2}}; // plain, and then the interlaced
    GifImageDesc frame = gif->file->Image, area = visible(canvas, frame);
    if (!frame.Width || !frame.Height) return skip_frame(gif);
    if (!frame_palette(gif)) return coding_damaged(gif->coding, "a frame has no palette");
    Colour colours[UINT8_MAX + 1];
    for (int i = 0; i <= UINT8_MAX; i++) colours[i] = colour_of(frame_palette(gif), i, UINT8_MAX);
    for (int pass = frame.Interlace; pass < (frame.Interlace ? COUNT_OF(passes) : 1); pass++) {
        for (int y = passes[pass].first; y < frame.Height; y += passes[pass].step) {
            if (!check(gif, DGifGetLine(gif->file, line, frame.Width))) return false;
            for (int x = 0; y < area.Height && x < area.Width; x++) {
                if (line[x] != gif->control.TransparentColor)
                    row_of(canvas, area, y)[x] = colours[line[x]];
            }
        }
    }
    return true;
}

static void draw_frames(Gif *gif, Canvas *canvas) {
    Coding *coding = gif->coding;
    if (!coding_allocate(coding, canvas->width, canvas->height, canvas->has_alpha ? 4 : 3, u8))
        return;
    size_t bytes = (size_t)(canvas->width * canvas->height) * sizeof(Colour);
    canvas->pixels = call_scratch(coding->call, bytes);
    Colour *previous = canvas->frames > 1 ? call_scratch(coding->call, bytes) : NULL;
    GifPixelType *line = call_scratch(coding->call, UINT16_MAX);
    if (coding->call->error) return;
    clear(canvas, (GifImageDesc){0, 0, (int)canvas->width, (int)canvas->height});
    coding->pages = canvas->frames;
    for (dim_t i = 0; i < canvas->frames && !coding->call->error && find_frame(gif); i++) {
        // An opaque first frame has nothing before it to go back to.
        bool is_undone =
            previous && gif->control.DisposalMode == DISPOSE_PREVIOUS && (i || canvas->has_alpha);
        if (is_undone) memcpy(previous, canvas->pixels, bytes);
        if (draw_frame(gif, canvas, line)) coding_take_frame(coding, (uint8_t *)canvas->pixels);
        if (is_undone) memcpy(canvas->pixels, previous, bytes);
        if (gif->control.DisposalMode == DISPOSE_BACKGROUND)
            clear(canvas, visible(canvas, gif->file->Image));
    }
}

static void run_through(Coding *coding, void (*pass)(Gif *, Canvas *), Canvas *canvas) {
    if (coding->call->error) return;
    Gif gif = {coding};
    int error = 0;
    gif.file = DGifOpen(&gif, read_bytes, &error);
    if (!gif.file) {
        fail(&gif, error);
        return;
    }
    pass(&gif, canvas);
    DGifCloseFile(gif.file, &error);
}

void gif_decode(Coding *coding) {
    Canvas canvas = {0};
    run_through(coding, survey, &canvas);
    run_through(coding, draw_frames, &canvas);
}

#endif
