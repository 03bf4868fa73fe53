// JPEG, through libjpeg-turbo, whose error handler must not return: ours does a longjmp.
#include "ops/picture/codec.h"

#ifdef HAVE_JPEG

#include <jpeglib.h>
#include <setjmp.h>

// After jpeglib.h, which says which messages there are.
#include <jerror.h>

enum {
    QUALITY = 90,
    MOST_SCANS = 500, // each costs a pass over the picture; real files have about ten
};

typedef struct {
    struct jpeg_error_mgr errors; // first, so that the library's pointer to it is one to the whole
    struct jpeg_progress_mgr progress;
    jmp_buf exit;
    Coding *coding;
    union {
        struct jpeg_decompress_struct reader;
        struct jpeg_compress_struct writer;
    };
} Session;

static void on_error(j_common_ptr common) {
    Session *session = (Session *)common->err;
    char message[JMSG_LENGTH_MAX];
    session->errors.format_message(common, message);
    int code = session->errors.msg_code;
    if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED)
        coding_unsupported(session->coding, "12 bits a sample, or lossless coding,");
    else if (code == JERR_OUT_OF_MEMORY) call_allocated(session->coding->call, NULL);
    // A failed write is left in the stream, whose owner knows the cause.
    else if (code != JERR_FILE_WRITE) coding_damaged(session->coding, "%s", message);
    longjmp(session->exit, 1);
}

// The library only warns of missing pixels, and makes them up. Some other warnings are harmless,
// and cameras cause them.
static void on_message(j_common_ptr common, int level) {
    int code = common->err->msg_code;
    bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
                    code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
    if (level < 0 && !harmless) on_error(common);
}

static void on_progress(j_common_ptr common) {
    Session *session = (Session *)common->err;
    if (session->reader.input_scan_number <= MOST_SCANS) return;
    coding_damaged(session->coding, "it has more than %d scans", MOST_SCANS);
    longjmp(session->exit, 1);
}

// Adobe's programs, which mark their files, store the inks inverted.
static void inks_to_rgb(uint8_t *to, const uint8_t *inks, dim_t width, bool inverted) {
    unsigned flip = inverted ? 0 : UINT8_MAX;
    for (dim_t x = 0; x < width; x++, inks += 4) {
        for (int c = 0; c < 3; c++)
            *to++ = (uint8_t)(((inks[c] ^ flip) * (inks[3] ^ flip) + UINT8_MAX / 2) / UINT8_MAX);
    }
}

static void read_picture(Session *session) {
    Coding *coding = session->coding;
    j_decompress_ptr reader = &session->reader;
    jpeg_create_decompress(reader);
    session->progress.progress_monitor = on_progress;
    reader->progress = &session->progress;
    jpeg_mem_src(reader, coding->bytes, coding->size);
    jpeg_read_header(reader, TRUE);
    if (coding->wants_grey && reader->jpeg_color_space == JCS_YCbCr)
        reader->out_color_space = JCS_GRAYSCALE;
    bool grey = reader->out_color_space == JCS_GRAYSCALE,
         inks = reader->out_color_space == JCS_CMYK;
    if (!grey && !inks && reader->out_color_space != JCS_RGB)
        coding_unsupported(coding, "%d channels", reader->num_components);
    dim_t width = reader->image_width;
    uint8_t *ink_row = inks ? call_scratch(coding->call, 4 * (size_t)width) : NULL;
    if (!coding_allocate(coding, width, reader->image_height, grey ? 1 : 3, u8)) return;
    jpeg_start_decompress(reader);
    for (uint8_t *row = coding->picture.pixels; reader->output_scanline < reader->output_height;
         row += picture_row_bytes(&coding->picture)) {
        jpeg_read_scanlines(reader, inks ? &ink_row : &row, 1);
        if (inks) inks_to_rgb(row, ink_row, width, reader->saw_Adobe_marker);
    }
}

static void write_picture(Session *session) {
    const Picture *picture = &session->coding->picture;
    j_compress_ptr writer = &session->writer;
    jpeg_create_compress(writer);
    jpeg_stdio_dest(writer, session->coding->stream);
    writer->image_width = (JDIMENSION)picture->width;
    writer->image_height = (JDIMENSION)picture->height;
    writer->input_components = picture->channels;
    writer->in_color_space = picture->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(writer);
    jpeg_set_quality(writer, QUALITY, TRUE);
    jpeg_start_compress(writer, TRUE);
    for (uint8_t *row = picture->pixels; writer->next_scanline < writer->image_height;
         row += picture_row_bytes(picture)) {
        jpeg_write_scanlines(writer, &row, 1);
    }
    jpeg_finish_compress(writer);
}

static void guarded(void (*work)(Session *), Session *session) {
    session->reader.err = jpeg_std_error(&session->errors); // both structs start alike
    session->errors.error_exit = on_error;
    session->errors.emit_message = on_message;
    if (!setjmp(session->exit)) work(session);
    jpeg_destroy((j_common_ptr)&session->reader);
}

void jpeg_decode(Coding *coding) { guarded(read_picture, &(Session){.coding = coding}); }

void jpeg_encode(Coding *coding) { guarded(write_picture, &(Session){.coding = coding}); }

#endif
