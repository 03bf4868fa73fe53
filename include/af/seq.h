/**
 * @file
 * Sequences for indexing.
 */
#include <af/cxx.h>

#ifndef AF_SEQ_H
#define AF_SEQ_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The positions from `begin` to `end` inclusive. Negative positions count from the end. */
typedef struct af_seq {
    double begin; /**< The first position. */
    double end;   /**< The last position. */
    double step;  /**< The distance between positions; 0 selects the whole dimension. */
} af_seq;

/** Selects a whole dimension. */
static const af_seq af_span = {1, 1, 0};

/** Builds an af_seq. */
AFAPI af_seq af_make_seq(double begin, double end, double step);

#ifdef __cplusplus
}
#endif

#endif
