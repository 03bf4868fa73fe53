// Drawing arrays of random numbers. Complex ones are pairs of reals.
#include "ops/random.h"

#include "backend/kernels/normal.kernel.h"
#include "backend/kernels/threefry.kernel.h"
#include "backend/kernels/uniform_words.kernel.h"
#include "ops/launch.h"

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
        if (draws) backend_philox(call, &parameters, drawn, out);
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
    if (!shape_elements(dims)) return array_allocate(call, type, dims);
    // Philox writes exactly its elements; the other kernels may finish their last draw.
    dim_t unit = stream->type == AF_RANDOM_ENGINE_PHILOX ? 1 : DRAW_BYTES / type_size(type);
    Array *result = array_allocate(call, type, shape_column(ROUND_UP(shape_elements(dims), unit)));
    if (call->error) return result;
    result->dims = dims;
    result->layout.strides = shape_strides(dims);
    af_dtype drawn = type_is(type, KIND_FLOATING) ? type_real(type) : type_mover(type);
    fill(call, stream, result, drawn);
    stream->counter += array_bytes(result) / (size_t)type_size(drawn);
    return result;
}

Array *normal(Call *call, Stream *stream, af_dtype type, Shape dims) {
    if (!shape_elements(dims)) return array_allocate(call, type, dims);
    // The buffer has room for whole draws, so that every value has its partner.
    af_dtype part = type_real(type), drawn = type_mover(part);
    dim_t unit = native_lanes() * DRAW_BYTES / type_size(type);
    Array *result = array_allocate(call, type, shape_column(ROUND_UP(shape_elements(dims), unit)));
    if (call->error) return result;
    UniformParameters bits = {(dim_t)array_bytes(result) / type_size(part), stream->seed,
                              stream->counter, UINT64_MAX};
    Launch launch = launch_of(&kernel_normal, part, shape_column(bits.length / 2), 16);
    launch.parameters = &(NormalParameters){0};
    launch.parameter_bytes = sizeof(NormalParameters);
    launch.buffer_count = 2;
    launch.buffers[0].buffer = launch.buffers[1].buffer = result->layout.buffer;
    if (stream->type == AF_RANDOM_ENGINE_PHILOX) {
        backend_philox_normal(call, &bits, &launch);
    } else {
        fill(call, stream, result, drawn);
        if (!call->error) backend_launch(call, &launch);
    }
    result->dims = dims;
    result->layout.strides = shape_strides(dims);
    stream->counter += array_bytes(result) / (size_t)type_size(part);
    return result;
}
