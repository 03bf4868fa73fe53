// Template: Bluestein's transform in TYPE. With c[j] = exp(-+ i pi j^2 / n), the transform of x is
// c times the convolution of x c with the conjugate of c.

#include "backend/kernels/support/operations.h"

// `spare` has room for one period.
static void NAME(prepare)(const LinePlan *plan, T *spare) {
    T *chirp = plan->chirp, *response = plan->response;
    dim_t n = plan->length, period = plan->period;
    bool forward = complex_kind(plan->kind) == FFT_FORWARD;
    memset(spare, 0, (size_t)period * sizeof(T));
    for (dim_t j = 0; j < n; j++) {
        double angle = (forward ? -M_PI : M_PI) * (double)((j * j + n) % (2 * n) - n) / (double)n;
        double real = cos(angle), imag = sin(angle);
        chirp[j] = (T){(PART)real, (PART)imag};
        T tap = {(PART)(real / (double)period), (PART)(-imag / (double)period)};
        if (j < output_count(plan)) spare[j] = tap;
        if (j && j < input_count(plan)) spare[period - j] = tap;
    }
    run_fftw(plan->fftw, spare, response);
}

// The inverse transform in the convolution is a forward one between two conjugations.
static void NAME(convolve)(const LinePlan *plan, const void *in, void *out, T *restrict line) {
    const T *restrict chirp = plan->chirp, *restrict response = plan->response;
    dim_t inputs = input_count(plan), outputs = output_count(plan), period = plan->period;
    T *restrict spectrum = line + period;
    if (plan->kind == FFT_REAL_FORWARD) {
        const PART *x = in;
        for (dim_t j = 0; j < inputs; j++)
            line[j] = (T){x[j] * chirp[j].real, x[j] * chirp[j].imag};
    } else {
        for (dim_t j = 0; j < inputs; j++) line[j] = NAME(MULTIPLY)(((const T *)in)[j], chirp[j]);
    }
    if (plan->kind == FFT_REAL_INVERSE) {
        // Each of these stands for its mirror image too.
        for (dim_t j = 1; j < plan->length - plan->length / 2; j++)
            line[j] = (T){2 * line[j].real, 2 * line[j].imag};
    }
    memset(line + inputs, 0, (size_t)(period - inputs) * sizeof(T));
    run_fftw(plan->fftw, line, spectrum);
    for (dim_t k = 0; k < period; k++)
        line[k] = NAME(CONJUGATE)(NAME(MULTIPLY)(spectrum[k], response[k]));
    run_fftw(plan->fftw, line, spectrum);
    if (plan->kind == FFT_REAL_INVERSE) {
        for (dim_t k = 0; k < outputs; k++)
            ((PART *)out)[k] = NAME(MULTIPLY)(NAME(CONJUGATE)(spectrum[k]), chirp[k]).real;
        return;
    }
    T *result = out;
    for (dim_t k = 0; k < outputs; k++)
        result[k] = NAME(MULTIPLY)(NAME(CONJUGATE)(spectrum[k]), chirp[k]);
    if (plan->kind == FFT_REAL_FORWARD) {
        result[0].imag = 0;
        if (plan->length % 2 == 0) result[outputs - 1].imag = 0;
    }
}
