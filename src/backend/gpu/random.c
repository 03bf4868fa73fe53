// The random generators. Only the twister's state travels between the host and the device.
#include "backend/interface/random.h"

#include "backend/common/expression/expression.h"
#include "backend/gpu/faster.h"
#include "backend/gpu/kernels/philox.kernel.h"
#include "backend/gpu/kernels/philox_normal.h"
#include "backend/gpu/twister_jump.h"

const dim_t backend_random_lanes = GPU_LANES;

void backend_philox(Call *call, const UniformParameters *parameters, af_dtype drawn, Array *out) {
    dim_t blocks = DIVIDE_UP(parameters->length * type_size(drawn), GPU_LANES * DRAW_BYTES);
    backend_launch(call, &(Launch){.kernel = &kernel_philox,
                                   .type = drawn,
                                   .range = shape_of(GPU_LANES, blocks, 1, 1),
                                   .parameters = parameters,
                                   .parameter_bytes = sizeof *parameters,
                                   .buffer_count = 1,
                                   .buffers = {{out->layout.buffer}}});
}

void backend_philox_for_normal(Call *call, const UniformParameters *parameters, af_dtype drawn,
                               Array *out) {
    backend_philox(call, parameters, drawn, out);
}

bool philox_normal(Call *call, Array *out, af_dtype part, uint64_t seed, uint64_t counter) {
    if (!can_cooperate(call)) return false;
    PhiloxNormalParameters p = {seed, counter};
    LAUNCH_GROUPS(call, "philox_normal.h", part, 0,
                  (dim_t)array_bytes(out) / (GPU_LANES * DRAW_BYTES), p, operand_of(out));
    return true;
}

// Fills in the states after the first, which lie 2^bits words apart, by doubling their number.
static void jump_ahead(Call *call, Buffer *states, dim_t parts, int bits) {
    const size_t bytes = sizeof(JumpPolynomial);
    int levels = 0;
    while ((dim_t)1 << levels < parts) levels++;
    Buffer *polynomials = buffer_workspace(call, (size_t)levels * bytes);
    if (!polynomials) return;
    backend_write(call, polynomials->memory, 0, jump_polynomials() + bits, (size_t)levels * bytes);
    for (int level = 0; level < levels; level++) {
        TwisterParameters p = {.parts = (dim_t)1 << level};
        LAUNCH_GROUPS(call, "twister.h", u32, TWISTER_JUMP,
                      MINIMUM(p.parts, parts - p.parts) * JUMP_PIECES, p, (Operand){states},
                      ((Operand){polynomials, (size_t)level * bytes}));
    }
}

void backend_twist(Call *call, uint32_t state[TWISTER_WORDS], Array *words) {
    enum { LEAST_BITS = 15, PART_BITS = 7 };
    const size_t bytes = TWISTER_WORDS * sizeof *state;
    dim_t count = array_elements(words);
    int bits = LEAST_BITS;
    while (count > (dim_t)1 << (bits + PART_BITS)) bits++;
    dim_t part = can_cooperate(call) && bits + PART_BITS <= JUMP_LEVELS ? (dim_t)1 << bits : count;
    TwisterParameters p = {count, part, DIVIDE_UP(count, part)};
    // The states that jumps add to start as zeros. The last state follows them.
    size_t all_bytes = (size_t)p.parts * bytes;
    Buffer *states = buffer_workspace(call, all_bytes + bytes);
    if (!states) return;
    if (p.parts > 1) {
        Shape dims = shape_column(p.parts * TWISTER_WORDS);
        evaluate_into(call, (Layout){states, 0, shape_strides(dims)}, dims,
                      expression_constant(call, u32, dims, (Scalar){0}));
    }
    if (!call->error) backend_write(call, states->memory, 0, state, bytes);
    if (p.parts > 1) jump_ahead(call, states, p.parts, bits);
    LAUNCH_GROUPS(call, "twister.h", u32, TWISTER_DRAW, p.parts, p, (Operand){states},
                  operand_of(words));
    if (!call->error) backend_read(call, state, states->memory, all_bytes, bytes);
}
