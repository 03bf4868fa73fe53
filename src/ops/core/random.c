// Drawing arrays of random numbers. Complex ones are pairs of reals.
#include "ops/core/random.h"

#include "backend/interface/overrides.h"
#include "backend/kernels/random/normal.kernel.h"
#include "backend/kernels/random/threefry.kernel.h"
#include "backend/kernels/random/uniform_words.kernel.h"
#include "ops/core/launch.h"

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

// Room for whole draws, `lanes` at a time. `trimmed` gives it its shape once it is filled.
static Array *room_for(Call *call, af_dtype type, Shape dims, dim_t lanes) {
    dim_t unit = MAXIMUM(lanes * DRAW_BYTES / type_size(type), 1);
    return array_allocate(call, type, shape_column(ROUND_UP(shape_elements(dims), unit)));
}

// Also moves the stream past the values that remain.
static Array *trimmed(Call *call, Stream *stream, Array *room, Shape dims) {
    if (call->error) return array_failed();
    room->dims = dims;
    room->layout.strides = shape_strides(dims);
    stream->counter += array_bytes(room) / (size_t)type_size(type_real(room->type));
    return room;
}

// Fills the array's memory with uniform values of `drawn`. A b8 is the lowest bit of a byte.
static void fill(Call *call, Stream *stream, Array *out, af_dtype drawn) {
    if (call->error) return;
    dim_t bytes = (dim_t)array_bytes(out), draws = DIVIDE_UP(bytes, DRAW_BYTES);
    UniformParameters parameters = {bytes / type_size(drawn), stream->seed, stream->counter,
                                    out->type == b8 ? 1 : UINT64_MAX};
    if (stream->type == AF_RANDOM_ENGINE_PHILOX) {
        backend_philox(call, &parameters, drawn, out);
    } else if (stream->type == AF_RANDOM_ENGINE_THREEFRY) {
        Shape range = shape_column(ROUND_UP(draws, backend_random_lanes));
        LAUNCH(call, launch_of(&kernel_threefry, drawn, range, 32), parameters, out);
    } else {
        Array *words = array_allocate(call, u32, shape_column(4 * draws));
        if (!call->error) backend_twist(call, stream->twister, words);
        LAUNCH(call, launch_of(&kernel_uniform_words, drawn, shape_column(draws), 8), parameters,
               out, words);
    }
}

Array *uniform(Call *call, Stream *stream, af_dtype type, Shape dims) {
    if (!shape_elements(dims)) return array_allocate(call, type, dims);
    // Philox stops at the last element; the other kernels finish their last draw.
    Array *room = room_for(call, type, dims, stream->type != AF_RANDOM_ENGINE_PHILOX);
    fill(call, stream, room, type_is(type, KIND_FLOATING) ? type_real(type) : type_mover(type));
    return trimmed(call, stream, room, dims);
}

Array *normal(Call *call, Stream *stream, af_dtype type, Shape dims) {
    if (!shape_elements(dims)) return array_allocate(call, type, dims);
    af_dtype part = type_real(type);
    Array *room =
        room_for(call, type, dims, backend_random_lanes); // so that each value has its partner
    dim_t count = (dim_t)array_bytes(room) / type_size(part);
    if (stream->type != AF_RANDOM_ENGINE_PHILOX || call->error) {
        fill(call, stream, room, type_mover(part));
    } else if (OVERRIDDEN(call, philox_normal, room, part, stream->seed, stream->counter)) {
        return trimmed(call, stream, room, dims);
    } else {
        UniformParameters bits = {count, stream->seed, stream->counter, UINT64_MAX};
        backend_philox_for_normal(call, &bits, type_mover(part), room);
    }
    LAUNCH(call, launch_of(&kernel_normal, part, shape_column(count / 2), 16),
           (NormalParameters){0}, room, room);
    return trimmed(call, stream, room, dims);
}
