// Fourier transforms as one pass of line transforms for each dimension.
//
// Lines that do not run along dimension 0 are gathered, a block at a time, into memory that stays
// in the cache. FFTW finds such plans only by measuring, which takes seconds for each shape.
#include <complex.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "backend/cpu/line.h"
#include "backend/cpu/pool.h"
#include "backend/cpu/scratch.h"
#include "backend/cpu/untangle.h"
#include "base/type.h"

enum {
    BLOCK_BYTES = 128,    // of neighbouring lines that are gathered together
    PREFETCH_STEPS = 8,   // few, since strides that are powers of two share a cache set
    LONG_LINE = 1 << 15,  // from here one line repays several threads,
    FEW_LINES = 4,        // unless there are so many to share out
    SPLIT_LINE = 1 << 18, // from here it is better done as a matrix
    ROTATION_RUN = 32,
    OPERATIONS_PER_POINT = 8,
};

const FftAbilities backend_fft_abilities = {.real = true, .scaling = true};

typedef struct {
    const LinePlan *plan;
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
    // Unless this is 0, element k of line j is rotated by angle * j * k, and the lines are written
    // one after another.
    long double angle;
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
    char *staged = (char *)scratch + pass->plan->scratch_bytes;
    char *result = pass->stage_out ? staged : out;
    if (pass->stage_in) in = memcpy(staged + pass->stage_out * pass->pitch, in, pass->in_bytes);
    line_transform(pass->plan, in, result, scratch);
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
    bool threaded = length >= LONG_LINE && lines < FEW_LINES;
    int mark = call_mark(call);
    Pass pass = {line_plan(call, shape->kind, shape->type, length, threaded),
                 shape->kind,
                 shape->type,
                 in,
                 out,
                 scratch_pitch(spectrum),
                 .factor = factor};
    if (!pass.plan) return;
    pass.in_bytes = shape->kind == FFT_REAL_FORWARD ? whole / 2 : spectrum;
    pass.out_bytes = shape->kind == FFT_REAL_INVERSE ? whole / 2 : spectrum;
    pass.stage_in = !lines_are_aligned(in, pass.in_bytes, lines);
    pass.stage_out = in == out || !lines_are_aligned(out, pass.out_bytes, lines);
    parallel_with_scratch(call, lines, threaded ? 0 : length * OPERATIONS_PER_POINT,
                          pass.plan->scratch_bytes + (pass.stage_in + pass.stage_out) * pass.pitch,
                          transform_line, &pass);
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

// Multiplies element k of a line by exp(i * angle * k). The factors are products of a fine and a
// coarse step, each of which is advanced with bits to spare.
static void rotate_line(const Pass *pass, void *line, long double angle) {
    double fine[2][ROTATION_RUN];
    long double complex step = cexpl(angle * I), at = 1, coarse = 1;
    for (int k = 0; k < ROTATION_RUN; k++, at *= step) {
        fine[0][k] = (double)creall(at);
        fine[1][k] = (double)cimagl(at);
    }
    step = cexpl(angle * ROTATION_RUN * I);
    for (dim_t first = 0; first < pass->length; first += ROTATION_RUN, coarse *= step) {
        int count = (int)MINIMUM(pass->length - first, ROTATION_RUN);
        double real = (double)creall(coarse), imag = (double)cimagl(coarse);
#define ROTATE(Complex, Part)                                                                      \
    for (int k = 0; k < count; k++) {                                                              \
        Complex *z = (Complex *)line + first + k;                                                  \
        Part c = (Part)(real * fine[0][k] - imag * fine[1][k]);                                    \
        Part s = (Part)(real * fine[1][k] + imag * fine[0][k]);                                    \
        *z = (Complex){z->real * c - z->imag * s, z->real * s + z->imag * c};                      \
    }
        if (pass->type == c32) ROTATE(af_cfloat, float)
        else ROTATE(af_cdouble, double)
    }
}

static void transform_block(const void *context, dim_t item, void *scratch) {
    const Pass *pass = context;
    dim_t blocks = DIVIDE_UP(pass->stride, pass->block), first = item % blocks * pass->block;
    dim_t count = MINIMUM(pass->block, pass->stride - first);
    dim_t offset = (item / blocks * pass->length * pass->stride + first) * type_size(pass->type);
    // Each line's result takes the place of the line before it.
    char *results = (char *)scratch + pass->plan->scratch_bytes, *lines = results + pass->pitch;
    if (pass->type == c32)
        move_lines(pass, pass->in + offset, lines, count, sizeof(af_cfloat), true);
    else move_lines(pass, pass->in + offset, lines, count, sizeof(af_cdouble), true);
    for (dim_t j = 0; j < count; j++) {
        char *result = results + (size_t)j * pass->pitch;
        line_transform(pass->plan, result + pass->pitch, result, scratch);
        if (pass->angle == 0) continue;
        rotate_line(pass, result, pass->angle * (long double)(first + j));
        scale_line(pass, pass->out + (size_t)(first + j) * pass->out_bytes, result);
    }
    if (pass->angle != 0) return;
    if (pass->type == c32)
        move_lines(pass, pass->out + offset, results, count, sizeof(af_cfloat), false);
    else move_lines(pass, pass->out + offset, results, count, sizeof(af_cdouble), false);
}

// Transforms lines whose elements are `stride` apart, in `count` slabs of `stride` lines each.
static void pass_across(Call *call, Pass pass, dim_t count) {
    int mark = call_mark(call);
    dim_t size = type_size(pass.type);
    pass.plan = line_plan(call, pass.kind, pass.type, pass.length, false);
    if (!pass.plan) return;
    pass.out_bytes = (size_t)(pass.length * size);
    pass.pitch = scratch_pitch(pass.out_bytes);
    pass.block = MINIMUM(pass.stride, BLOCK_BYTES / size);
    parallel_with_scratch(call, count * DIVIDE_UP(pass.stride, pass.block),
                          pass.block * pass.length * OPERATIONS_PER_POINT,
                          pass.plan->scratch_bytes + (size_t)(pass.block + 1) * pass.pitch,
                          transform_block, &pass);
    call_unwind(call, mark);
}

// The complex transforms along dimensions 1 and 2, in place.
static void passes_across(Call *call, const FftShape *shape, char *data) {
    dim_t elements = fft_elements(shape);
    Pass pass = {NULL,        complex_kind(shape->kind),
                 shape->type, data,
                 data,        .stride = elements / (shape->lengths[1] * shape->lengths[2])};
    for (int d = 1; d < shape->rank; pass.stride *= shape->lengths[d++]) {
        pass.length = shape->lengths[d];
        pass_across(call, pass, elements / (pass.length * pass.stride) * shape->batch);
    }
}

// A factor near the square root of the complex length of a line that is too long for the cache;
// otherwise 0.
static dim_t split_of(const FftShape *shape) {
    dim_t length = shape->lengths[0];
    if (fft_is_real(shape->kind)) length = length % 2 ? 0 : length / 2;
    if (length < SPLIT_LINE) return 0;
    dim_t root = (dim_t)sqrt((double)length);
    for (dim_t factor = root; factor > root / 8; factor--) {
        if (length % factor == 0) return factor;
    }
    return 0;
}

// Cooley and Tukey's step: each line is a matrix, which takes two passes of short transforms.
static void passes_split(Call *call, const FftShape *shape, char *in, char *out, double factor,
                         dim_t split) {
    dim_t length = shape->lengths[0] / (fft_is_real(shape->kind) ? 2 : 1);
    dim_t lines = shape->lengths[1] * shape->lengths[2] * shape->batch;
    size_t size = (size_t)type_size(shape->type), bytes = (size_t)length * size;
    const Buffer *spare = in == out ? buffer_workspace(call, bytes) : NULL;
    FftKind kind = complex_kind(shape->kind);
    long double angle = (kind == FFT_FORWARD ? -2 : 2) * M_PIl / (long double)length;
    for (dim_t line = 0; line < lines && !call->error; line++) {
        char *halfway = spare ? spare->memory : out;
        if (shape->kind == FFT_REAL_INVERSE) untangle(shape, in);
        pass_across(call,
                    (Pass){NULL, kind, shape->type, in, halfway, .factor = factor, .length = split,
                           .stride = length / split, .angle = angle},
                    1);
        pass_across(call,
                    (Pass){NULL, kind, shape->type, halfway, out, .length = length / split,
                           .stride = split},
                    1);
        if (shape->kind == FFT_REAL_FORWARD && !call->error) untangle(shape, out);
        in += bytes + (shape->kind == FFT_REAL_INVERSE) * size;
        out += bytes + (shape->kind == FFT_REAL_FORWARD) * size;
    }
}

void backend_fft(Call *call, const FftShape *shape, Buffer *in, Buffer *out, double factor) {
    if (shape->kind == FFT_REAL_INVERSE) passes_across(call, shape, in->memory);
    dim_t split = split_of(shape);
    if (split) passes_split(call, shape, in->memory, out->memory, factor, split);
    else pass_along_0(call, shape, in->memory, out->memory, factor);
    if (shape->kind != FFT_REAL_INVERSE) passes_across(call, shape, out->memory);
}
