// Drawing arrays of random numbers, in the streams that ArrayFire gives on the same backend.
#pragma once

#include "backend/interface/random.h"

// A generator and its place in its stream.
typedef struct {
    af_random_engine_type type;
    uint64_t seed;
    uint64_t counter;                // how many real numbers have been drawn
    uint32_t twister[TWISTER_WORDS]; // for the Mersenne type only
} Stream;

Stream stream_start(af_random_engine_type type, uint64_t seed);

// These move the stream on. `normal` takes floating-point types.
Array *uniform(Call *call, Stream *stream, af_dtype type, Shape dims);
Array *normal(Call *call, Stream *stream, af_dtype type, Shape dims);
