/**
 * @file
 * Printing for debugging, with the place in the source.
 */
#ifndef AF_MACROS_H
#define AF_MACROS_H

#include <af/device.h>
#include <stdio.h>

#ifndef AF_MSG
/** printf() as one line, after the file's name and the line's number. */
#define AF_MSG(...) (printf("%s:%d: ", __FILE__, __LINE__), printf(__VA_ARGS__), (void)puts(""));
#endif

/** Prints `title` and the figures of af_device_mem_info(). */
#define AF_MEM_INFO(title)                                                                         \
    do {                                                                                           \
        size_t af_held_[2], af_live_[2];                                                           \
        af_err af_error_ = af_device_mem_info(af_held_, af_held_ + 1, af_live_, af_live_ + 1);     \
        printf("%s:%d: %s: ", __FILE__, __LINE__, title);                                          \
        if (af_error_) printf("error %d\n", (int)af_error_);                                       \
        else                                                                                       \
            printf("%zu bytes held in %zu buffers, %zu live in %zu\n", af_held_[0], af_held_[1],   \
                   af_live_[0], af_live_[1]);                                                      \
    } while (0)

#endif
