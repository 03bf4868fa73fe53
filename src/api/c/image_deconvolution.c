// Undoing a known blur.
#include "api/c/image_arguments.h"
#include "ops/image/deconvolution.h"

static Array *arg_psf(Call *call, af_array psf, const char *name, const Array *image) {
    Array *point = arg_typed(call, psf, name, KIND_REAL);
    check_unbatched(call, point, name, AF_ERR_SIZE);
    check_not_empty(call, image, "in");
    check_not_empty(call, point, name);
    return point;
}

af_err af_iterative_deconv(af_array *out, af_array in, af_array ker, unsigned iterations,
                           float relax_factor, af_iterative_deconv_algo algo) {
    Call call = call_begin(__func__);
    bool lucy = algo == AF_ITERATIVE_DECONV_RICHARDSONLUCY;
    check_positive(&call, iterations, "iterations");
    if (!lucy) check_positive(&call, relax_factor, "relax_factor");
    CHECK(&call, (unsigned)algo <= AF_ITERATIVE_DECONV_RICHARDSONLUCY, AF_ERR_ARG,
          "algo is %d, which is not an af_iterative_deconv_algo", algo);
    Array *image = arg_image(&call, in, "in", AF_ERR_SIZE);
    Array *point = arg_psf(&call, ker, "ker", image);
    return call_return(&call, out,
                       lucy ? richardson_lucy(&call, image, point, iterations)
                            : landweber(&call, image, point, iterations, relax_factor));
}

af_err af_inverse_deconv(af_array *out, af_array in, af_array psf, float gamma,
                         af_inverse_deconv_algo algo) {
    Call call = call_begin(__func__);
    check_positive(&call, gamma, "gamma");
    CHECK(&call, (unsigned)algo <= AF_INVERSE_DECONV_TIKHONOV, AF_ERR_ARG,
          "algo is %d, which is not an af_inverse_deconv_algo", algo);
    Array *image = arg_image(&call, in, "in", AF_ERR_SIZE);
    return call_return(&call, out,
                       tikhonov(&call, image, arg_psf(&call, psf, "psf", image), gamma));
}
