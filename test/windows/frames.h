// Windows whose frames go to a temporary folder, and looking at those frames.
#pragma once

#include "support/support.h"

#define WINDOW_SUITE(name) TestSuite(name, .init = start_frames, .fini = finish_frames)
void start_frames(void);
void finish_frames(void);

const char *frames_folder(void);

// Until the test ends.
af_window open_window(int width, int height);

bool is_closed(af_window window);

#define CELL(row, column) (&(af_cell){row, column, NULL, AF_COLORMAP_DEFAULT})
#define WHOLE CELL(-1, -1)

typedef struct {
    int width, height;
    uint32_t *pixels; // 0xRRGGBB, by rows
} Frame;

int frames_waiting(void);

// Reads and removes the folder's one file.
Frame take_frame(void);

static inline uint32_t pixel(Frame frame, double x, double y) {
    if (x < 0 || y < 0 || x >= frame.width || y >= frame.height)
        cr_assert_fail("(%g, %g) is outside", x, y);
    return frame.pixels[(int)y * frame.width + (int)x];
}

// The greatest difference in any channel.
int colour_distance(uint32_t a, uint32_t b);

// Plots have colour, and all else in a chart is grey.
bool is_coloured(uint32_t colour);

// In the rectangle, from its top left corner to just before its bottom right.
int count_coloured(Frame frame, double left, double top, double right, double bottom);
int count_different(Frame a, Frame b, double left, double top, double right, double bottom);

static inline bool frames_equal(Frame a, Frame b) {
    return !count_different(a, b, 0, 0, a.width, a.height);
}
