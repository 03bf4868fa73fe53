// Fourier transforms as one pass of line transforms for each dimension.
//
// Lines that do not run along dimension 0 are gathered, a block at a time, into memory that stays
// in the cache. FFTW finds such plans only by measuring, which takes seconds for each shape.
#include <complex.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "backend/cpu/fft/line.h"
#include "backend/cpu/fft/real_packing.h"
#include "backend/cpu/scratch.h"
#include "backend/host/pool.h"
#include "base/type.h"

enum {
    CACHE_LINE = 64,
    BLOCK_BYTES = 128,    // of neighbouring lines that are gathered together
    PREFETCH_STEPS = 8,   // few, since strides that are powers of two share a cache set
    LONG_LINE = 1 << 15,  // from here one line repays several threads,
    FEW_LINES = 4,        // unless there are so many to share out
    SPLIT_LINE = 1 << 18, // from here it is better done as a matrix
    BUNDLE = 32,          // short lines along dimension 0 that are transformed together
    TWIDDLE_RUN = 32,
    OPERATIONS_PER_POINT = 9,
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
    dim_t lines, bundle; // in all, and for one run of the plan; the latter along any dimension
    bool stage_in, stage_out;
    double factor;
    // Along the others.
    dim_t length, stride, block;
    // Unless `angle` is 0, this is the first pass of a Split, which also transposes: line j belongs
    // to row j / inner of the matrix, and its element k is rotated by angle * row * k.
    long double angle;
    dim_t inner;
} Pass;

static void scale_line(const Pass *pass, void *to, const void *from, size_t bytes) {
    if (pass->type == c32) {
        float factor = (float)pass->factor;
        size_t count = bytes / sizeof(float);
#pragma omp simd
        for (size_t i = 0; i < count; i++) ((float *)to)[i] = ((const float *)from)[i] * factor;
    } else {
        double factor = pass->factor;
        size_t count = bytes / sizeof(double);
#pragma omp simd
        for (size_t i = 0; i < count; i++) ((double *)to)[i] = ((const double *)from)[i] * factor;
    }
}

static void transform_bundle(const void *context, dim_t item, void *scratch) {
    const Pass *pass = context;
    size_t first = (size_t)(item * pass->bundle);
    size_t count = MINIMUM((size_t)pass->bundle, (size_t)pass->lines - first);
    bool partial = count < (size_t)pass->bundle;
    char *in = pass->in + first * pass->in_bytes, *out = pass->out + first * pass->out_bytes;
    char *staged = (char *)scratch + pass->plan->scratch_bytes;
    char *result = pass->stage_out || partial ? staged : out;
    if (pass->stage_in || partial)
        in = memcpy(staged + (result == staged) * pass->pitch, in, count * pass->in_bytes);
    line_transform(pass->plan, in, result, scratch);
    if (pass->factor != 1) scale_line(pass, out, result, count * pass->out_bytes);
    else if (result != out) memcpy(out, result, count * pass->out_bytes);
}

static bool bundles_are_aligned(const Pass *pass, const char *first, size_t line_bytes) {
    size_t step = pass->lines > 1 ? line_bytes * (size_t)pass->bundle : 0;
    return ((uintptr_t)first | step) % LINE_ALIGNMENT == 0;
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
    dim_t bundle = lines >= BUNDLE && line_is_short(length) ? BUNDLE : 1;
    int mark = call_mark(call);
    Pass pass = {line_plan(call, shape->kind, shape->type, length, bundle, threaded),
                 shape->kind,
                 shape->type,
                 in,
                 out,
                 scratch_pitch(spectrum * (size_t)bundle),
                 .lines = lines,
                 .bundle = bundle,
                 .factor = factor};
    if (!pass.plan) return;
    pass.in_bytes = shape->kind == FFT_REAL_FORWARD ? whole / 2 : spectrum;
    pass.out_bytes = shape->kind == FFT_REAL_INVERSE ? whole / 2 : spectrum;
    pass.stage_in = !bundles_are_aligned(&pass, in, pass.in_bytes);
    pass.stage_out = in == out || !bundles_are_aligned(&pass, out, pass.out_bytes);
    size_t stages = bundle > 1 ? 2 : pass.stage_in + pass.stage_out;
    parallel_with_scratch(call, DIVIDE_UP(lines, bundle),
                          threaded ? 0 : bundle * length * OPERATIONS_PER_POINT,
                          pass.plan->scratch_bytes + stages * pass.pitch, transform_bundle, &pass);
    check_fftw(call, pass.plan->fftw);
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
static void apply_twiddle_factors(const Pass *pass, void *line, long double angle) {
    double fine[2][TWIDDLE_RUN];
    long double complex step = cexpl(angle * I), at = 1, coarse = 1;
    for (int k = 0; k < TWIDDLE_RUN; k++, at *= step) {
        fine[0][k] = (double)creall(at);
        fine[1][k] = (double)cimagl(at);
    }
    step = cexpl(angle * TWIDDLE_RUN * I);
    bool single = pass->type == c32;
    for (dim_t first = 0; first < pass->length; first += TWIDDLE_RUN, coarse *= step) {
        int count = (int)MINIMUM(pass->length - first, TWIDDLE_RUN);
        double real = (double)creall(coarse), imag = (double)cimagl(coarse);
        for (int k = 0; k < count; k++) {
            double c = real * fine[0][k] - imag * fine[1][k],
                   s = real * fine[1][k] + imag * fine[0][k];
            if (single) {
                af_cfloat *z = (af_cfloat *)line + first + k;
                *z = (af_cfloat){z->real * (float)c - z->imag * (float)s,
                                 z->real * (float)s + z->imag * (float)c};
            } else {
                af_cdouble *z = (af_cdouble *)line + first + k;
                *z = (af_cdouble){z->real * c - z->imag * s, z->real * s + z->imag * c};
            }
        }
    }
}

// Only lines along dimension 0, which have an `inner` of 1, are scaled.
static void write_transposed(const Pass *pass, char *line, dim_t j) {
    dim_t row = j / pass->inner;
    size_t size = (size_t)type_size(pass->type), step = (size_t)pass->inner * size;
    char *to = pass->out + (size_t)(row * pass->length) * step + (size_t)(j % pass->inner) * size;
    apply_twiddle_factors(pass, line, pass->angle * (long double)row);
    if (pass->inner == 1) {
        scale_line(pass, to, line, pass->out_bytes);
        return;
    }
    for (dim_t k = 0; k < pass->length; k++, to += step, line += size) {
        if (pass->type == c32) memcpy(to, line, sizeof(af_cfloat));
        else memcpy(to, line, sizeof(af_cdouble));
    }
}

static void transform_block(const void *context, dim_t item, void *scratch) {
    const Pass *pass = context;
    dim_t blocks = DIVIDE_UP(pass->stride, pass->block), first = item % blocks * pass->block;
    dim_t count = MINIMUM(pass->block, pass->stride - first);
    dim_t offset = (item / blocks * pass->length * pass->stride + first) * type_size(pass->type);
    // Each bundle's result takes the place of the bundle before it.
    size_t shift = ROUND_UP((size_t)pass->bundle * pass->pitch, SCRATCH_ALIGNMENT);
    char *results = (char *)scratch + pass->plan->scratch_bytes, *lines = results + shift;
    if (pass->type == c32)
        move_lines(pass, pass->in + offset, lines, count, sizeof(af_cfloat), true);
    else move_lines(pass, pass->in + offset, lines, count, sizeof(af_cdouble), true);
    for (dim_t j = 0; j < count; j++) {
        char *result = results + (size_t)j * pass->pitch;
        if (!j || pass->bundle == 1) line_transform(pass->plan, result + shift, result, scratch);
        if (pass->angle != 0) write_transposed(pass, result, first + j);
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
    pass.block = MINIMUM(pass.stride, BLOCK_BYTES / size);
    pass.bundle = line_is_short(pass.length) ? pass.block : 1;
    if (pass.bundle == 1)
        pass.block = pool_piece(pass.stride, pass.block, CACHE_LINE / size, count);
    pass.plan = line_plan(call, pass.kind, pass.type, pass.length, pass.bundle, false);
    if (!pass.plan) return;
    pass.out_bytes = (size_t)(pass.length * size);
    pass.pitch = pass.bundle > 1 ? pass.out_bytes : scratch_pitch(pass.out_bytes);
    size_t bytes = (size_t)(pass.block + pass.bundle) * pass.pitch + SCRATCH_ALIGNMENT;
    parallel_with_scratch(call, count * DIVIDE_UP(pass.stride, pass.block),
                          pass.block * pass.length * OPERATIONS_PER_POINT,
                          pass.plan->scratch_bytes + bytes, transform_block, &pass);
    check_fftw(call, pass.plan->fftw);
    call_unwind(call, mark);
}

// Cooley and Tukey's step: each of `inner` interleaved lines is a matrix, which takes two passes of
// short transforms.
typedef struct {
    FftKind kind;
    af_dtype type;
    dim_t length, inner;
    dim_t columns; // a factor near the square root of the length, or 0
} Split;

// Only lines that are too long for the cache are split.
static Split split_of(const FftShape *shape, dim_t length, dim_t inner) {
    Split split = {complex_kind(shape->kind), shape->type, length, inner};
    if (length < (inner > 1 ? LONG_LINE : SPLIT_LINE)) return split;
    dim_t root = (dim_t)sqrt((double)length);
    for (dim_t factor = root; factor > root / 8 && !split.columns; factor--) {
        if (length % factor == 0) split.columns = factor;
    }
    return split;
}

static void pass_split(Call *call, Split split, char *in, char *out, double factor) {
    int mark = call_mark(call);
    dim_t rows = split.length / split.columns;
    size_t bytes = (size_t)(split.length * split.inner * type_size(split.type));
    const Buffer *spare = in == out ? buffer_workspace(call, bytes) : NULL;
    char *halfway = spare ? spare->memory : out;
    long double angle = (split.kind == FFT_FORWARD ? -2 : 2) * M_PIl / (long double)split.length;
    pass_across(call,
                (Pass){NULL, split.kind, split.type, in, halfway, .factor = factor,
                       .length = split.columns, .stride = rows * split.inner, .angle = angle,
                       .inner = split.inner},
                1);
    pass_across(call,
                (Pass){NULL, split.kind, split.type, halfway, out, .length = rows,
                       .stride = split.columns * split.inner},
                1);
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
        dim_t slab = pass.length * pass.stride, count = elements / slab * shape->batch;
        Split split = split_of(shape, pass.length, pass.stride);
        if (!split.columns) pass_across(call, pass, count);
        for (dim_t i = 0; i < count && split.columns; i++) {
            char *lines = data + i * slab * type_size(pass.type);
            pass_split(call, split, lines, lines, 1);
        }
    }
}

// A real line is split as a complex one of half its length.
static void split_along_0(Call *call, const FftShape *shape, char *in, char *out, double factor,
                          Split split) {
    dim_t lines = shape->lengths[1] * shape->lengths[2] * shape->batch;
    size_t size = (size_t)type_size(shape->type), bytes = (size_t)split.length * size;
    for (dim_t line = 0; line < lines && !call->error; line++) {
        if (shape->kind == FFT_REAL_INVERSE) real_fft_split(shape, in);
        pass_split(call, split, in, out, factor);
        if (shape->kind == FFT_REAL_FORWARD && !call->error) real_fft_split(shape, out);
        in += bytes + (shape->kind == FFT_REAL_INVERSE) * size;
        out += bytes + (shape->kind == FFT_REAL_FORWARD) * size;
    }
}

void backend_fft(Call *call, const FftShape *shape, Buffer *in, Buffer *out, double factor) {
    if (shape->kind == FFT_REAL_INVERSE) passes_across(call, shape, in->memory);
    dim_t length = shape->lengths[0];
    if (fft_is_real(shape->kind)) length = length % 2 ? 0 : length / 2;
    Split split = split_of(shape, length, 1);
    if (split.columns) split_along_0(call, shape, in->memory, out->memory, factor, split);
    else pass_along_0(call, shape, in->memory, out->memory, factor);
    if (shape->kind != FFT_REAL_INVERSE) passes_across(call, shape, out->memory);
}
