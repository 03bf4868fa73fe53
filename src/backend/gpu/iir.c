// IIR filters in blocks. Each block is filtered from rest, the states in which the blocks really
// start are found from those results by a scan, and each is filtered again from its own.
//
// The scan multiplies by powers of the filter's companion matrix. Where those are large they would
// magnify rounding, so blocks grow until they are not. A filter that never settles is not cut.
#include <complex.h>
#include <math.h>
#include <string.h>

#include "backend/gpu/faster.h"
#include "backend/gpu/kernels/iir_blocks.h"
#include "backend/gpu/kernels/iir_states.h"
#include "backend/kernels/signal/iir.kernel.h"

enum {
    MOST_ORDER = 16,
    MOST_STATE_BYTES = 128, // a thread holds two in registers
    SHORTEST_BLOCK = 256,
    FEWEST_BLOCKS = 16,
    ENOUGH_THREADS = 1 << 16,
    MOST_GAIN = 16,
};

typedef double complex Number;

typedef struct {
    af_dtype type;
    int order;
    dim_t lines, count; // there is one filter, or one for each line
    Number *weights;    // order x count
    Number *matrices;   // order x order x count: what one block does to a state
} Filters;

static dim_t entries_of(const Filters *f) { return (dim_t)f->order * f->order * f->count; }

static void read_weights(Call *call, Filters *f, const Launch *launch) {
    const IirParameters *p = launch->parameters;
    const dim_t *lines = launch->range.n, size = type_size(f->type);
    dim_t last = OFFSET(p->coefficient_strides, 0, lines[0] - 1, lines[1] - 1, lines[2] - 1);
    size_t bytes = (size_t)((last + f->order + 1) * size);
    char *host = call_scratch(call, bytes);
    f->weights = call_scratch(call, (size_t)(f->count * f->order) * sizeof(Number));
    f->matrices = call_scratch(call, (size_t)entries_of(f) * sizeof(Number));
    if (!call->error)
        backend_read(call, host, launch->buffers[1].buffer->memory, launch->buffers[1].offset,
                     bytes);
    for (dim_t i = 0; i < f->count * f->order && !call->error; i++) {
        dim_t line = i / f->order, plane = line / lines[0];
        dim_t at =
            OFFSET(p->coefficient_strides, 0, line % lines[0], plane % lines[1], plane / lines[1]);
        af_cdouble weight =
            scalar_to_complex(f->type, scalar_load(f->type, host + (at + i % f->order + 1) * size));
        f->weights[i] = weight.real + weight.imag * I;
        for (int k = 0; k < f->order; k++) f->matrices[i * f->order + k] = k == i % f->order;
    }
}

// Runs the filters without input from each column. Squaring would lose what cancels.
static void advance(Filters *f, dim_t steps) {
    for (dim_t column = 0; column < f->count * f->order; column++) {
        Number *state = f->matrices + column * f->order;
        const Number *weights = f->weights + column / f->order * f->order;
        for (dim_t step = 0; step < steps; step++) {
            Number sum = 0;
            for (int k = f->order - 1; k >= 0; k--) {
                sum -= weights[k] * state[k];
                state[k] = k ? state[k - 1] : sum;
            }
        }
    }
}

static bool is_tame(const Filters *f, const Number *matrices) {
    for (dim_t i = 0; i < entries_of(f); i++) {
        if (!(cabs(matrices[i]) <= MOST_GAIN)) return false;
    }
    return true;
}

static void square(Number *matrix, int order) {
    Number product[MOST_ORDER * MOST_ORDER] = {0};
    for (int i = 0; i < order * order; i++) {
        for (int k = 0; k < order; k++)
            product[i] += matrix[i % order + k * order] * matrix[k + i / order * order];
    }
    for (int i = 0; i < order * order; i++) matrix[i] = product[i];
}

// The matrices of each level of the scan over so many blocks, on the device; null if any is not
// tame.
static Buffer *level_matrices(Call *call, const Filters *f, dim_t blocks) {
    if (!is_tame(f, f->matrices)) return NULL;
    dim_t levels = 0, entries = entries_of(f), size = type_size(f->type);
    for (dim_t rest = blocks; rest > 1; rest = DIVIDE_UP(rest, STATE_RUN)) levels++;
    Number *powers = call_scratch(call, (size_t)entries * sizeof *powers);
    char *host = call_scratch(call, (size_t)(levels * entries * size));
    if (call->error) return NULL;
    memcpy(powers, f->matrices, (size_t)entries * sizeof *powers);
    for (dim_t level = 0; level < levels; level++) {
        for (dim_t i = 0; i < entries; i++) {
            Scalar entry = scalar_from_complex(f->type, creal(powers[i]), cimag(powers[i]));
            memcpy(host + (level * entries + i) * size, &entry, (size_t)size);
        }
        for (int span = 1; span < STATE_RUN && span < blocks; span *= 2) {
            for (dim_t i = 0; i < entries; i += (dim_t)f->order * f->order)
                square(powers + i, f->order);
            if (!is_tame(f, powers)) return NULL;
        }
        blocks = DIVIDE_UP(blocks, STATE_RUN);
    }
    Buffer *buffer = buffer_workspace(call, (size_t)(levels * entries * size));
    if (buffer) backend_write(call, buffer->memory, 0, host, (size_t)(levels * entries * size));
    return buffer;
}

// Sets *block to the shortest that will do, and gives its matrices; or null.
static Buffer *choose_block(Call *call, Filters *f, const Launch *launch, dim_t *block) {
    dim_t length = ((const IirParameters *)launch->parameters)->length, size = SHORTEST_BLOCK;
    while (f->lines * (length / size) > 2 * (dim_t)ENOUGH_THREADS) size *= 2;
    // The host must spend much less than one of the device's threads would on a line.
    for (dim_t done = 0; size * FEWEST_BLOCKS <= length && size * entries_of(f) <= 4 * length;
         done = size, size *= 2) {
        if (!done) read_weights(call, f, launch);
        if (call->error) return NULL;
        advance(f, size - done);
        Buffer *matrices = level_matrices(call, f, DIVIDE_UP(length, size));
        if (!matrices) continue;
        *block = size;
        return matrices;
    }
    return NULL;
}

static Array *states_for(Call *call, const Filters *f, dim_t blocks) {
    return array_allocate(call, f->type, shape_of(f->order, blocks, f->lines, 1));
}

static void scan_states(Call *call, const Filters *f, Array *states, Operand matrices) {
    if (call->error) return;
    dim_t blocks = states->dims.n[1], runs = DIVIDE_UP(blocks, STATE_RUN);
    dim_t groups = DIVIDE_UP(runs * f->lines, FULL_GROUP);
    IirStatesParameters p = {blocks, runs, f->lines, f->count > 1 ? f->order * f->order : 0};
    Array *above = runs > 1 ? states_for(call, f, runs) : NULL;
    if (above) {
        LAUNCH_GROUPS(call, "iir_states.h", f->type, f->order, groups, p, operand_of(states),
                      operand_of(above), matrices);
        size_t level_bytes = (size_t)(entries_of(f) * type_size(f->type));
        scan_states(call, f, above, (Operand){matrices.buffer, matrices.offset + level_bytes});
    }
    p.writes = true;
    LAUNCH_GROUPS(call, "iir_states.h", f->type, f->order, groups, p, operand_of(states),
                  operand_of(above), matrices);
}

bool iir_in_blocks(Call *call, const Launch *launch) {
    const IirParameters *plain = launch->parameters;
    if (plain->order > MOST_ORDER || plain->order * type_size(launch->type) > MOST_STATE_BYTES)
        return false;
    Filters f = {launch->type, (int)plain->order, shape_elements(launch->range), 1};
    if (OFFSET(plain->coefficient_strides, 0, 1, 1, 1)) f.count = f.lines;
    IirBlocksParameters p = {plain->coefficient_strides, launch->range, plain->length,
                             plain->length};
    int mark = call_mark(call);
    Buffer *matrices = choose_block(call, &f, launch, &p.block);
    p.blocks = DIVIDE_UP(p.length, p.block);
    bool pays = matrices || (f.lines >= FULL_GROUP / 4 && p.length >= 16);
    dim_t groups = DIVIDE_UP(f.lines * p.blocks, FULL_GROUP);
    Array *states = matrices ? states_for(call, &f, p.blocks) : NULL;
    for (p.writes = !states; pays && p.writes <= 1; p.writes++) {
        LAUNCH_GROUPS(call, "iir_blocks.h", f.type, f.order, groups, p, operand_in(launch, 0),
                      operand_in(launch, 1), operand_of(states));
        if (!p.writes) scan_states(call, &f, states, (Operand){matrices});
    }
    call_unwind(call, mark);
    return pays || call->error;
}
