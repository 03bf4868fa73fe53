// Undoing a known blur, by way of spectra.
#include "ops/image/deconvolution.h"

#include "backend/common/runtime/fft_plans.h"
#include "ops/core/rearrange.h"
#include "ops/image/pixels.h"
#include "ops/signal/fft.h"

// The image with its edges continued, so that the blur does not wrap round, and the blur's
// spectrum.
typedef struct {
    Shape dims, margins; // of the image as given, and before it in `padded`
    Array *padded, *blur;
} Problem;

static Array *spectrum(Call *call, Array *a) { return real_fft(call, a, 2, a->dims, 1); }

static Array *from_spectrum(Call *call, const Problem *problem, Array *a) {
    Shape dims = problem->padded->dims;
    return inverse_real_fft(call, a, 2, dims.n[0], 1 / (double)shape_below(dims, 2));
}

static bool pose(Call *call, Problem *problem, Array *image, Array *point) {
    if (call->error) return false;
    Shape none = shape_of(0, 0, 0, 0), before = none, after = none, zeros = none, centre = none;
    for (int d = 0; d < 2; d++) {
        dim_t length = fft_fast_length(image->dims.n[d] + point->dims.n[d]);
        before.n[d] = (length - image->dims.n[d]) / 2;
        after.n[d] = length - image->dims.n[d] - before.n[d];
        zeros.n[d] = length - point->dims.n[d];
        centre.n[d] = -(point->dims.n[d] / 2);
    }
    af_dtype type = real_result_type(image->type);
    point = shift(call, pad(call, cast(call, point, type), none, zeros, AF_PAD_ZERO), centre);
    *problem = (Problem){image->dims, before,
                         pad(call, cast(call, image, type), before, after, AF_PAD_CLAMP_TO_EDGE),
                         spectrum(call, point)};
    return !call->error;
}

static Array *cropped(Call *call, const Problem *problem, Array *a) {
    for (int d = 0; d < 2; d++) a = slice(call, a, d, problem->margins.n[d], problem->dims.n[d], 1);
    return copy(call, a);
}

static Array *power(Call *call, Array *z) {
    return real_part(call, multiply(call, z, conjugate(call, z)));
}

static Array *filtered(Call *call, const Problem *problem, Array *a, Array *response) {
    return from_spectrum(call, problem, multiply(call, spectrum(call, a), response));
}

// A step takes each frequency x to kept * x + gained, so steps can be doubled like powers.
Array *landweber(Call *call, Array *image, Array *psf, unsigned iterations, double relaxation) {
    Problem problem;
    if (!pose(call, &problem, image, psf)) return array_failed();
    Array *energy = power(call, problem.blur), *one = number(call, energy, 1);
    int mark = call_mark(call);
    enum { KEPT, GAINED, RESPONSE };
    Array *state[] = {subtract(call, one, scale(call, energy, relaxation)),
                      scale(call, conjugate(call, problem.blur), relaxation),
                      constant(call, problem.blur->type, problem.blur->dims, 1)};
    for (; iterations && !call->error; iterations /= 2) {
        if (iterations % 2)
            state[RESPONSE] =
                add(call, multiply(call, state[KEPT], state[RESPONSE]), state[GAINED]);
        state[GAINED] = multiply(call, add(call, state[KEPT], one), state[GAINED]);
        state[KEPT] = multiply(call, state[KEPT], state[KEPT]);
        for (int i = 0; i < COUNT_OF(state); i++) evaluate(call, state[i]);
        array_unwind(call, mark, state, COUNT_OF(state));
    }
    return cropped(call, &problem, filtered(call, &problem, problem.padded, state[RESPONSE]));
}

Array *richardson_lucy(Call *call, Array *image, Array *psf, unsigned iterations) {
    Problem problem;
    if (!pose(call, &problem, image, psf)) return array_failed();
    Array *estimate = problem.padded, *zero = number(call, estimate, 0);
    Array *reversed = evaluate(call, conjugate(call, problem.blur));
    for (int mark = call_mark(call); iterations && !call->error; iterations--) {
        Array *expected = filtered(call, &problem, estimate, problem.blur);
        Array *ratio = choose(call, expected, divide(call, problem.padded, expected), zero);
        estimate =
            evaluate(call, multiply(call, estimate, filtered(call, &problem, ratio, reversed)));
        array_unwind(call, mark, &estimate, 1);
    }
    return cropped(call, &problem, estimate);
}

Array *tikhonov(Call *call, Array *image, Array *psf, double gamma) {
    Problem problem;
    if (!pose(call, &problem, image, psf)) return array_failed();
    Array *energy = power(call, problem.blur);
    Array *response =
        divide(call, conjugate(call, problem.blur), add(call, energy, number(call, energy, gamma)));
    return cropped(call, &problem, filtered(call, &problem, problem.padded, response));
}
