// Drawing arrays of random numbers. Complex ones are pairs of reals.
#include "ops/random.h"

#include "backend/kernels/normal.kernel.h"
#include "backend/kernels/philox.kernel.h"
#include "backend/kernels/threefry.kernel.h"
#include "backend/kernels/uniform_words.kernel.h"
#include "ops/launch.h"

enum { DRAW_BYTES = 16 };

// MTGP's seeding, which uses the low half of the seed.
static void seed_twister(uint32_t *state, uint32_t seed) {
    uint32_t hidden = twister_matrix(4) ^ twister_matrix(8) << 16, folded = hidden + (hidden >> 16);
    uint32_t filler = ((folded + (folded >> 8)) & 0xFF) * 0x01010101U;
    state[0] = seed;
    for (uint32_t i = 1; i < TWISTER_WORDS; i++) {
        uint32_t mixed = 1812433253U * (state[i - 1] ^ state[i - 1] >> 30) + i;
        state[i] = mixed ^ (i == 1 ? hidden : filler);
    }
}

Stream stream_start(af_random_engine_type type, uint64_t seed) {
    Stream stream = {type, seed};
    if (type == AF_RANDOM_ENGINE_MERSENNE) seed_twister(stream.twister, (uint32_t)seed);
    return stream;
}

static dim_t native_lanes(void) { return backend_id == AF_BACKEND_CPU ? 1 : GPU_LANES; }

// Fills the array's memory with uniform values of `drawn`. A b8 is the lowest bit of a byte.
static void fill(Call *call, Stream *stream, Array *out, af_dtype drawn) {
    dim_t bytes = (dim_t)array_bytes(out), draws = DIVIDE_UP(bytes, DRAW_BYTES);
    UniformParameters parameters = {bytes / type_size(drawn), stream->seed, stream->counter,
                                    out->type == b8 ? 1 : UINT64_MAX};
    if (stream->type == AF_RANDOM_ENGINE_PHILOX) {
        Shape range =
            shape_of(MINIMUM(GPU_LANES, parameters.length), DIVIDE_UP(draws, GPU_LANES), 1, 1);
        LAUNCH(call, launch_of(&kernel_philox, drawn, range, 16), parameters, out);
    } else if (stream->type == AF_RANDOM_ENGINE_THREEFRY) {
        Shape range = shape_column(ROUND_UP(draws, native_lanes()));
        LAUNCH(call, launch_of(&kernel_threefry, drawn, range, 32), parameters, out);
    } else {
        Array *words = array_allocate(call, u32, shape_column(4 * draws));
        if (array_elements(words)) backend_twist(call, stream->twister, words);
        LAUNCH(call, launch_of(&kernel_uniform_words, drawn, shape_column(draws), 8), parameters,
               out, words);
    }
}

Array *uniform(Call *call, Stream *stream, af_dtype type, Shape dims) {
    Array *result = array_allocate(call, type, dims);
    af_dtype drawn = type_is(type, KIND_FLOATING) ? type_real(type) : type_mover(type);
    fill(call, stream, result, drawn);
    stream->counter += array_bytes(result) / (size_t)type_size(drawn);
    return result;
}

// On the CPU, ArrayFire makes each Philox draw for normal numbers the counter of the next, and lets
// the key run on. That leaves nothing to share among threads.
static void fill_chained(const Stream *stream, Array *out, af_dtype drawn) {
    uint32_t words[4] = {(uint32_t)stream->counter, (uint32_t)(stream->counter >> 32), 0, 0};
    uint32_t key0 = (uint32_t)stream->seed, key1 = (uint32_t)(stream->seed >> 32);
    uint32_t *to = out->layout.buffer->memory, *end = to + array_bytes(out) / sizeof *to;
    int swap = drawn == u64; // the first word is the high one
    for (; to < end; to += 4, key0 += 9 * PHILOX_STEP_0, key1 += 9 * PHILOX_STEP_1) {
        philox(words, key0, key1);
        for (int k = 0; k < 4; k++) to[k ^ swap] = words[k];
    }
}

Array *normal(Call *call, Stream *stream, af_dtype type, Shape dims) {
    if (!shape_elements(dims)) return array_allocate(call, type, dims);
    // The buffer has room for whole draws, so that every value has its partner.
    af_dtype part = type_real(type), drawn = type_mover(part);
    dim_t unit = native_lanes() * DRAW_BYTES / type_size(type);
    Array *result = array_allocate(call, type, shape_column(ROUND_UP(shape_elements(dims), unit)));
    if (call->error) return result;
    if (stream->type == AF_RANDOM_ENGINE_PHILOX && backend_id == AF_BACKEND_CPU) {
        fill_chained(stream, result, drawn);
    } else {
        fill(call, stream, result, drawn);
    }
    NormalParameters parameters = {0};
    Shape pairs = shape_column((dim_t)array_bytes(result) / type_size(part) / 2);
    LAUNCH(call, launch_of(&kernel_normal, part, pairs, 16), parameters, result, result);
    result->dims = dims;
    result->layout.strides = shape_strides(dims);
    stream->counter += array_bytes(result) / (size_t)type_size(part);
    return result;
}
