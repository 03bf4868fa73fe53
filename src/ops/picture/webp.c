// WebP, through libwebp: stills and animations are read, and stills are written without loss.
#include "ops/picture/codec.h"

#ifdef HAVE_WEBP

#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>

static bool check_status(Coding *coding, VP8StatusCode status) {
    if (status == VP8_STATUS_OK) return true;
    if (status == VP8_STATUS_OUT_OF_MEMORY) return call_allocated(coding->call, NULL);
    bool is_short = status == VP8_STATUS_NOT_ENOUGH_DATA || status == VP8_STATUS_SUSPENDED;
    return coding_damaged(coding, is_short ? "it is cut short" : "its coding is not valid");
}

static void read_still(Coding *coding) {
    const Picture *picture = &coding->picture;
    size_t row = picture_row_bytes(picture);
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config)) {
        coding_unsupported(coding, "this version of libwebp");
        return;
    }
    config.output.colorspace = picture->channels == 4 ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = true;
    config.output.u.RGBA =
        (WebPRGBABuffer){picture->pixels, (int)row, row * (size_t)picture->height};
    check_status(coding, WebPDecode(coding->bytes, coding->size, &config));
}

// libwebp draws each frame over those before it.
static void read_animation(Coding *coding) {
    const Picture *picture = &coding->picture;
    WebPAnimDecoder *decoder = WebPAnimDecoderNew(&(WebPData){coding->bytes, coding->size}, NULL);
    WebPAnimInfo info = {0};
    if (!decoder || !WebPAnimDecoderGetInfo(decoder, &info) || !info.frame_count ||
        info.canvas_width != picture->width || info.canvas_height != picture->height) {
        coding_damaged(coding, "its frames are cut short or not valid");
    }
    coding->pages = coding->wants_pages ? info.frame_count : 1;
    for (dim_t frame = 0; frame < coding->pages && !coding->call->error; frame++) {
        uint8_t *canvas;
        if (!WebPAnimDecoderGetNext(decoder, &canvas, &(int){0}))
            coding_damaged(coding, "frame %lld is not valid", frame);
        else coding_take_frame(coding, canvas);
    }
    WebPAnimDecoderDelete(decoder);
}

void webp_decode(Coding *coding) {
    WebPBitstreamFeatures features;
    if (check_status(coding, WebPGetFeatures(coding->bytes, coding->size, &features)) &&
        coding_allocate(coding, features.width, features.height, features.has_alpha ? 4 : 3, u8)) {
        (features.has_animation ? read_animation : read_still)(coding);
    }
}

static int write_bytes(const uint8_t *from, size_t count, const WebPPicture *webp) {
    fwrite(from, 1, count, webp->custom_ptr);
    return true;
}

static void fill_argb(WebPPicture *webp, const Picture *picture) {
    const uint8_t *from = picture->pixels;
    int step = picture->channels > 1;
    for (dim_t y = 0; y < picture->height; y++) {
        uint32_t *to = webp->argb + y * webp->argb_stride;
        for (dim_t x = 0; x < picture->width; x++, from += picture->channels) {
            uint32_t alpha = picture->channels == 4 ? from[3] : UINT8_MAX;
            to[x] = alpha << 24 | (uint32_t)(from[0] << 16 | from[step] << 8 | from[2 * step]);
        }
    }
}

void webp_encode(Coding *coding) {
    enum { EFFORT = 1 }; // of 9; more takes many times as long to save a few percent
    WebPConfig config;
    WebPPicture webp;
    if (!WebPConfigInit(&config) || !WebPConfigLosslessPreset(&config, EFFORT) ||
        !WebPPictureInit(&webp)) {
        coding_unsupported(coding, "this version of libwebp");
        return;
    }
    config.exact = true; // keeps the colours of transparent pixels
    webp.use_argb = true;
    webp.width = (int)coding->picture.width;
    webp.height = (int)coding->picture.height;
    webp.writer = write_bytes;
    webp.custom_ptr = coding->stream;
    bool allocated = WebPPictureAlloc(&webp);
    if (allocated) fill_argb(&webp, &coding->picture);
    if (!allocated || !WebPEncode(&config, &webp))
        coding_damaged(coding, "libwebp gives error %d", webp.error_code);
    WebPPictureFree(&webp);
}

#endif
