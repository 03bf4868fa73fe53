// Fourier transforms as one pass of line transforms for each dimension.
//
// Lines that do not run along dimension 0 are gathered, a block at a time, into memory that stays
// in the cache. FFTW finds such plans only by measuring, which takes seconds for each shape.
#include <stdint.h>
#include <string.h>

#include "backend/cpu/fftw.h"
#include "backend/cpu/pool.h"
#include "backend/cpu/scratch.h"
#include "base/type.h"

enum {
    BLOCK_BYTES = 128,   // of neighbouring lines that are gathered together
    PREFETCH_STEPS = 8,  // few, since strides that are powers of two share a cache set
    LONG_LINE = 1 << 15, // from here one line repays several threads
    OPERATIONS_PER_POINT = 8,
};

const FftAbilities backend_fft_abilities = {.real = true, .scaling = true};

typedef struct {
    void *plan;
    FftKind kind;
    af_dtype type;
    char *in, *out;
    size_t pitch; // bytes between lines in the scratch memory
    // Along dimension 0.
    size_t in_bytes, out_bytes; // of a line
    bool stage_in, stage_out;
    double factor;
    // Along the others.
    dim_t length, stride, block;
} Pass;

static void scale_line(const Pass *pass, void *to, const void *from) {
    if (pass->type == c32) {
        float factor = (float)pass->factor;
        size_t count = pass->out_bytes / sizeof(float);
#pragma omp simd
        for (size_t i = 0; i < count; i++) ((float *)to)[i] = ((const float *)from)[i] * factor;
    } else {
        double factor = pass->factor;
        size_t count = pass->out_bytes / sizeof(double);
#pragma omp simd
        for (size_t i = 0; i < count; i++) ((double *)to)[i] = ((const double *)from)[i] * factor;
    }
}

static void transform_line(const void *context, dim_t line, void *scratch) {
    const Pass *pass = context;
    char *in = pass->in + (size_t)line * pass->in_bytes;
    char *out = pass->out + (size_t)line * pass->out_bytes;
    char *result = pass->stage_out ? scratch : out;
    if (pass->stage_in) {
        in = memcpy((char *)scratch + pass->stage_out * pass->pitch, in, pass->in_bytes);
    }
    line_transform(pass->plan, pass->kind, pass->type, in, result);
    if (pass->factor != 1) scale_line(pass, out, result);
    else if (pass->stage_out) memcpy(out, result, pass->out_bytes);
}

static bool lines_are_aligned(const char *first, size_t bytes, dim_t lines) {
    return ((uintptr_t)first | (lines > 1 ? bytes : 0)) % LINE_ALIGNMENT == 0;
}

// An odd number of cache lines, so that neighbours in the scratch memory fall in different sets.
static size_t scratch_pitch(size_t bytes) {
    return ROUND_UP(bytes, SCRATCH_ALIGNMENT) | SCRATCH_ALIGNMENT;
}

static void pass_along_0(Call *call, const FftShape *shape, char *in, char *out, double factor) {
    dim_t length = shape->lengths[0], lines = shape->lengths[1] * shape->lengths[2] * shape->batch;
    size_t size = (size_t)type_size(shape->type), whole = (size_t)length * size;
    size_t spectrum = fft_is_real(shape->kind) ? (size_t)(length / 2 + 1) * size : whole;
    bool threaded = length >= LONG_LINE && lines < pool_threads();
    int mark = call_mark(call);
    Pass pass = {line_plan(call, shape->kind, shape->type, length, threaded),
                 shape->kind,
                 shape->type,
                 in,
                 out,
                 scratch_pitch(spectrum),
                 .factor = factor};
    pass.in_bytes = shape->kind == FFT_REAL_FORWARD ? whole / 2 : spectrum;
    pass.out_bytes = shape->kind == FFT_REAL_INVERSE ? whole / 2 : spectrum;
    pass.stage_in = !lines_are_aligned(in, pass.in_bytes, lines);
    pass.stage_out = in == out || !lines_are_aligned(out, pass.out_bytes, lines);
    parallel_with_scratch(call, lines, threaded ? 0 : length * OPERATIONS_PER_POINT,
                          (pass.stage_in + pass.stage_out) * pass.pitch, transform_line, &pass);
    call_unwind(call, mark);
}

// Moves `count` neighbouring lines between the array and the scratch memory. Inlined with constant
// `size` and `gather`.
static inline __attribute__((always_inline)) void move_lines(const Pass *pass, char *array,
                                                             char *scratch, dim_t count,
                                                             size_t size, bool gather) {
    size_t step = (size_t)pass->stride * size, pitch = pass->pitch;
    for (dim_t left = pass->length; left > 0; left--, array += step, scratch += size) {
        if (left > PREFETCH_STEPS) {
            const char *ahead = array + PREFETCH_STEPS * step;
            __builtin_prefetch(ahead);
            __builtin_prefetch(ahead + BLOCK_BYTES / 2);
            __builtin_prefetch(ahead + BLOCK_BYTES - 1);
        }
#pragma GCC unroll 4
        for (dim_t j = 0; j < count; j++) {
            char *spread = array + (size_t)j * size, *packed = scratch + (size_t)j * pitch;
            memcpy(gather ? packed : spread, gather ? spread : packed, size);
        }
    }
}

static void transform_block(const void *context, dim_t item, void *scratch) {
    const Pass *pass = context;
    dim_t blocks = DIVIDE_UP(pass->stride, pass->block), first = item % blocks * pass->block;
    dim_t count = MINIMUM(pass->block, pass->stride - first);
    char *array =
        pass->out + (item / blocks * pass->length * pass->stride + first) * type_size(pass->type);
    // Each line's result takes the place of the line before it.
    char *results = scratch, *lines = results + pass->pitch;
    if (pass->type == c32) move_lines(pass, array, lines, count, sizeof(af_cfloat), true);
    else move_lines(pass, array, lines, count, sizeof(af_cdouble), true);
    for (size_t at = 0; at < (size_t)count * pass->pitch; at += pass->pitch) {
        line_transform(pass->plan, pass->kind, pass->type, lines + at, results + at);
    }
    if (pass->type == c32) move_lines(pass, array, results, count, sizeof(af_cfloat), false);
    else move_lines(pass, array, results, count, sizeof(af_cdouble), false);
}

// The complex transforms along dimensions 1 and 2, in place.
static void passes_across(Call *call, const FftShape *shape, char *data) {
    FftKind kind =
        shape->kind == FFT_FORWARD || shape->kind == FFT_REAL_FORWARD ? FFT_FORWARD : FFT_INVERSE;
    dim_t elements = fft_elements(shape), size = type_size(shape->type);
    dim_t stride = elements / (shape->lengths[1] * shape->lengths[2]);
    for (int d = 1; d < shape->rank; stride *= shape->lengths[d++]) {
        int mark = call_mark(call);
        dim_t length = shape->lengths[d], block = MINIMUM(stride, BLOCK_BYTES / size);
        Pass pass = {line_plan(call, kind, shape->type, length, false),
                     kind,
                     shape->type,
                     data,
                     data,
                     scratch_pitch((size_t)(length * size)),
                     .length = length,
                     .stride = stride,
                     .block = block};
        dim_t blocks = elements / (length * stride) * shape->batch * DIVIDE_UP(stride, block);
        parallel_with_scratch(call, blocks, block * length * OPERATIONS_PER_POINT,
                              (size_t)(block + 1) * pass.pitch, transform_block, &pass);
        call_unwind(call, mark);
    }
}

void backend_fft(Call *call, const FftShape *shape, Buffer *in, Buffer *out, double factor) {
    if (shape->kind == FFT_REAL_INVERSE) passes_across(call, shape, in->memory);
    pass_along_0(call, shape, in->memory, out->memory, factor);
    if (shape->kind != FFT_REAL_INVERSE) passes_across(call, shape, out->memory);
}
