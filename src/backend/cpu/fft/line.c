// Fourier transforms of one line: FFTW's, or a convolution for the lengths that it is slow over.
#include "backend/cpu/fft/line.h"

#include <stdlib.h>
#include <string.h>

#include "backend/common/runtime/fft_plans.h"
#include "backend/cpu/scratch.h"
#include "backend/kernels/support/types.h"
#include "base/type.h"

enum {
    SHORT_LINE = 64, // FFTW has straight-line code, with vectors across lines, up to here
    SLOW_PRIME = 37, // FFTW takes longer over such a factor than a convolution does,
    LONGEST_CONVOLVED = 1 << 15, // while that stays in the cache
    FEWEST_PIECES = 8,
    MOST_PIECES = 64,
    PIECE_POINTS = 2048,
};

static dim_t input_count(const LinePlan *plan) { return fft_inputs(plan->kind, plan->length); }

static dim_t output_count(const LinePlan *plan) { return fft_outputs(plan->kind, plan->length); }

#define TYPE c32
#include "backend/cpu/fft/bluestein.inc"
#undef TYPE
#define TYPE c64
#include "backend/cpu/fft/bluestein.inc"
#undef TYPE

static bool is_better_convolved(dim_t length) {
    if (length >= LONGEST_CONVOLVED) return false;
    for (dim_t factor = 2; factor < SLOW_PRIME; factor++) {
        while (length % factor == 0) length /= factor;
    }
    return length > 1;
}

bool line_is_short(dim_t length) { return length <= SHORT_LINE && !is_better_convolved(length); }

static void plan_convolution(Call *call, LinePlan *plan) {
    plan->period = fft_fast_length(input_count(plan) + output_count(plan) - 1);
    size_t bytes = ROUND_UP((size_t)(plan->period * type_size(plan->type)), SCRATCH_ALIGNMENT);
    plan->scratch_bytes = 2 * bytes;
    plan->response = call_allocated(call, aligned_alloc(SCRATCH_ALIGNMENT, 2 * bytes));
    void *spare = call_scratch(call, bytes);
    plan->fftw = plan_fftw(call, FFT_FORWARD, plan->type, plan->period, 1, 1);
    if (call->error) return;
    plan->chirp = (char *)plan->response + bytes;
    if (plan->type == c32) prepare_c32(plan, spare);
    else prepare_c64(plan, spare);
    check_fftw(call, plan->fftw);
}

void backend_fft_destroy(int device, const FftShape *shape, void *plan) {
    LinePlan *line = plan;
    if (line->fftw) destroy_fftw(line->fftw);
    free(line->response);
    free(line);
}

void *backend_fft_plan(Call *call, const FftShape *shape) {
    LinePlan *plan = call_allocated(call, malloc(sizeof *plan));
    if (!plan) return NULL;
    *plan = (LinePlan){shape->kind, shape->type, shape->lengths[0]};
    if (is_better_convolved(plan->length)) plan_convolution(call, plan);
    else
        plan->fftw = plan_fftw(call, plan->kind, plan->type, plan->length, shape->lengths[1],
                               (int)shape->batch);
    if (!call->error) return plan;
    backend_fft_destroy(call->device, shape, plan);
    return NULL;
}

// By the shape alone, since the plan decides how results are rounded. FFTW's plans for many pieces
// take up to three times as long, except for powers of two.
static dim_t pieces_of(FftKind kind, dim_t length) {
    if (length & (length - 1)) return FEWEST_PIECES;
    dim_t pieces = length / PIECE_POINTS / (fft_is_real(kind) ? 4 : 1);
    return MINIMUM(MAXIMUM(pieces, FEWEST_PIECES), MOST_PIECES);
}

// A plan has one dimension, so the rest of the shape is free to tell the cache its lines and
// pieces.
const LinePlan *line_plan(Call *call, FftKind kind, af_dtype type, dim_t length, dim_t lines,
                          bool threaded) {
    FftShape shape = {kind, type, 1, {length, lines, 1}, threaded ? pieces_of(kind, length) : 1};
    return fft_plan_borrow(call, &shape);
}

void line_transform(const LinePlan *plan, void *in, void *out, void *scratch) {
    if (!plan->period) run_fftw(plan->fftw, in, out);
    else if (plan->type == c32) convolve_c32(plan, in, out, scratch);
    else convolve_c64(plan, in, out, scratch);
}
