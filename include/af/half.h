/**
 * @file
 * Half-precision elements.
 */
#include <af/cxx.h>

#ifndef AF_HALF_H
#define AF_HALF_H

/** An element of an f16 array. */
typedef struct {
    unsigned short data_; /**< The bits of an IEEE 754 binary16 number. */
} af_half;

#endif
