// Each free function of the C++ API, against known values, or against its C function with every
// default written out.
#include <af/cuda.h>

#include <unistd.h>

#include "checks.hpp"

using namespace af;

#define AS_IN_C(expression, ...) EXPECT(same(expression, af_detail::make(__VA_ARGS__)))

static void elementwise() {
    const array x = {0.3}, y = {1.7};
#define AS_IN_LIBM(name, at) EXPECT(holds(name(at), {std::name((at).scalar<double>())}))
    AS_IN_LIBM(sin, x), AS_IN_LIBM(cos, x), AS_IN_LIBM(tan, x), AS_IN_LIBM(asin, x),
        AS_IN_LIBM(acos, x), AS_IN_LIBM(atan, x);
    AS_IN_LIBM(sinh, x), AS_IN_LIBM(cosh, x), AS_IN_LIBM(tanh, x), AS_IN_LIBM(asinh, x),
        AS_IN_LIBM(acosh, y), AS_IN_LIBM(atanh, x);
    AS_IN_LIBM(exp, x), AS_IN_LIBM(expm1, x), AS_IN_LIBM(log, x), AS_IN_LIBM(log1p, x),
        AS_IN_LIBM(log2, x), AS_IN_LIBM(log10, x);
    AS_IN_LIBM(erf, x), AS_IN_LIBM(erfc, x), AS_IN_LIBM(tgamma, x), AS_IN_LIBM(lgamma, x),
        AS_IN_LIBM(sqrt, x), AS_IN_LIBM(cbrt, x);
    AS_IN_LIBM(abs, -y), AS_IN_LIBM(floor, -y), AS_IN_LIBM(ceil, x), AS_IN_LIBM(trunc, -y),
        AS_IN_LIBM(round, y);
    const array four = {4.}, odd = {0., -Inf, NaN};
    EXPECT(holds(pow2(four), {16}) && holds(rsqrt(four), {0.5}) && holds(factorial(four), {24}) &&
           holds(sigmoid(four * 0), {0.5}));
    EXPECT(holds(iszero(odd), {1, 0, 0}) && holds(isInf(odd), {0, 1, 0}) &&
           holds(isNaN(odd), {0, 0, 1}) && holds(sign(odd), {0, 1, 0}));
    EXPECT(holds(arg(conjg(complex(0, four))), {-Pi / 2}) && holds(real(complex(four)), {4}) &&
           holds(atan2(four, 0), {Pi / 2}));
    EXPECT(holds(hypot(3, four), {5}) && holds(pow(four, 3), {64}) && holds(root(2, four), {2}) &&
           holds(mod(7, four), {3}) && holds(rem(7, four), {-1}));
    EXPECT(holds(min(x, y), {0.3}) && holds(max(x, 1.), {1}) && holds(clamp(four, 0, 1), {1}) &&
           holds(clamp(x, y, 2), {1.7}) && holds(clamp(four, 0, y), {1.7}));
}

static void rearranging() {
    array a = iota(dim4(2, 2)), v = range(2) + 1;
    EXPECT(holds(identity(2, 2), {1, 0, 0, 1}) && holds(diag(a), {0, 3}) &&
           holds(diag(v, 0, false), {1, 0, 0, 2}));
    EXPECT(holds(lower(a), {0, 1, 0, 3}) && holds(upper(a, true), {1, 0, 2, 1}) &&
           holds(tile(v, dim4(2)), {1, 2, 1, 2}));
    EXPECT(holds(join(0, v, -v, v * 2), {1, 2, -1, -2, 2, 4}) && join(1, v, a, v, a).dims(1) == 6 &&
           join(1, v, a).dims(1) == 3);
    EXPECT(holds(reorder(a, 1, 0), {0, 2, 1, 3}) && holds(shift(a, 0, 1), {2, 3, 0, 1}) &&
           holds(flip(flat(a), 0), {3, 2, 1, 0}));
    EXPECT(holds(pad(v, dim4(1, 0, 0, 0), dim4(), AF_PAD_ZERO), {0, 1, 2}) &&
           constant(1, 1, 2, 3, 4).elements() == 24);
    const array first = v == 1;
    EXPECT(holds(select(first, v, -v), {1, -2}) && holds(select(first, 0.5, v), {0.5, 2}) &&
           holds(select(first, v, 0.5), {1, 0.5}) && holds(select(first, 7U, v), {7, 2}));
    replace(v, first, 0);
    replace(v, !first, 0.5);
    replace(v, first, v - 1);
    EXPECT(holds(v, {0.5, -1}));
}

static void reductions() {
    const array row = array{2.F, 0.F, 5.F, 1.F}.T(), keys = {1, 1, 2, 2}, gap = {2., NaN};
    EXPECT(holds(sum(row), {8}) && holds(product(row + 1), {36}) && holds(min(row), {0}) &&
           holds(max(row, 0), {2, 0, 5, 1}) && holds(count(row), {3}));
    EXPECT(holds(alltrue(row), {0}) && holds(anytrue(row), {1}) && holds(mul(row), {0}) &&
           !alltrue<bool>(row) && anytrue<bool>(row) && mul<int>(keys) == 4);
    EXPECT(sum<float>(row) == 8 && min<int>(row) == 0 && max<af::half>(row).data_ == 0x4500 &&
           count<unsigned>(row) == 3 && holds(sum<array>(row), {8}));
    EXPECT(holds(sum(gap, 0, 1), {3}) && holds(product(gap, 0, 4), {8}) &&
           sum<double>(gap, 5) == 7 && holds(product<array>(gap, 3), {6}));
    EXPECT(sum<cfloat>(complex(row, 1)) == cfloat(8, 4));
    array k, v;
    EXPECT((sumByKey(k, v, keys, row), holds(k, {1, 2}) && holds(v, {2, 6})) &&
           (productByKey(k, v, keys, row), holds(v, {0, 5})));
    EXPECT((minByKey(k, v, keys, row), holds(v, {0, 1})) &&
           (maxByKey(k, v, keys, row), holds(v, {2, 5})) &&
           (countByKey(k, v, keys, row), holds(v, {1, 2})));
    EXPECT((allTrueByKey(k, v, keys, row), holds(v, {0, 1})) &&
           (anyTrueByKey(k, v, keys, row), holds(v, {1, 1})));
    EXPECT((sumByKey(k, v, array{1, 1}, gap, 0, 3), holds(v, {5})) &&
           (productByKey(k, v, array{1, 1}, gap, 0, 3), holds(v, {6})));
    EXPECT((min(v, k, row), holds(k, {1})) && (max(v, k, row), holds(v, {5})) &&
           (max(v, k, row, array{2U}, 1), holds(v, {2})));
    float value;
    unsigned place;
    EXPECT((min(&value, &place, row), place == 1) &&
           (max(&value, &place, row), value == 5 && place == 2));

    const array c = row.T();
    EXPECT(holds(accum(c), {2, 2, 7, 8}) && holds(scan(c, 0, AF_BINARY_MAX), {2, 2, 5, 5}) &&
           holds(scanByKey(keys, c), {2, 2, 5, 6}));
    EXPECT(holds(where(c), {0, 2, 3}) && holds(diff1(c), {-2, 5, -4}) && holds(diff2(c), {7, -9}) &&
           holds(sort(c), {0, 1, 2, 5}));
    EXPECT((sort(k, v, c, keys), holds(v, {1, 2, 1, 2})) &&
           (topk(v, k, c, 2), holds(v, {5, 2}) && holds(k, {2, 0})));
    EXPECT(holds(setunique(keys), {1, 2}) && holds(setunion(keys, keys + 1), {1, 2, 3}) &&
           holds(setintersect(keys, keys + 1), {2}));

    const array ones = constant(1, 1, 4), w = array{1.F, 0.F, 1.F, 0.F}.T();
    EXPECT(holds(mean(row), {2}) && holds(mean(row, w), {3.5}) && mean<float>(row) == 2 &&
           mean<float>(row, w) == 3.5 && holds(median(row), {1.5}) && median<float>(row) == 1.5);
    EXPECT(holds(var(row), {3.5}) && holds(var(row, AF_VARIANCE_SAMPLE), {14. / 3}) &&
           holds(var(row, ones), {3.5}));
    EXPECT(near(var<double>(row, true), 14. / 3) &&
           near(var<double>(row, AF_VARIANCE_POPULATION), 3.5) &&
           near(var<double>(row, ones), 3.5));
    EXPECT(holds(stdev(row), {std::sqrt(3.5)}) &&
           holds(stdev(row, AF_VARIANCE_SAMPLE), {std::sqrt(14. / 3)}));
    EXPECT(near(stdev<double>(row), std::sqrt(3.5)) &&
           near(stdev<double>(row, AF_VARIANCE_SAMPLE), std::sqrt(14. / 3)));
    EXPECT(holds(cov(c, c), {3.5}) && holds(cov(c, c, AF_VARIANCE_SAMPLE), {14. / 3}) &&
           near(corrcoef<double>(c, -c), -1));
    EXPECT((meanvar(k, v, row, array()), holds(k, {2}) && holds(v, {3.5})));
}

static void additions() {
    const array x = {4.F, 1.F, 2.F}, at = {2, 0, 2};
    EXPECT(holds(afx::scatter(x, at, x), {5, 1, 8}) &&
           holds(afx::scatter(x.T(), at, x, 1, AF_BINARY_MAX), {4, 1, 4}));
    EXPECT(holds(afx::searchSorted(sort(x), x), {2, 0, 1}) &&
           holds(afx::searchSorted(sort(x), x, AFX_SIDE_RIGHT), {3, 1, 2}));
    EXPECT(holds(afx::quantile(x.T(), 0.75), {3}) && holds(afx::quantile(x, {1, 0.25}), {4, 1.5}) &&
           holds(afx::quantile(x, 0.75, 0, AFX_QUANTILE_LOWER), {2}));
    const array a(dim4(2, 2), {2.F, 0.F, 1.F, 3.F});
    array w, v;
    afx::eig(w, v, a);
    EXPECT(holds(real(w), {2, 3}) && same(afx::eig(a), w) && same(matmul(a.as(c32), v), v * w.T()));
    afx::eigh(w, v, a);
    EXPECT(holds(w, {2, 3}) && holds(afx::eigh(a, AF_MAT_UPPER), {1.381966, 3.618034}));
}

static void linear_algebra() {
    const array a(dim4(2, 2), {4.F, 2.F, 1.F, 3.F}), x = {1.F, 2.F}, b = {6.F, 8.F},
                                                     spd = matmulTN(a, a);
    EXPECT(same(matmul(a, x), b) && same(matmulNT(a, x.T()), b) &&
           same(matmulTT(a.T(), x.T()), b) && holds(spd, {20, 10, 10, 10}));
    EXPECT(holds(matmul(x.T(), a, x), {22}) && holds(matmul(a, a, a, x), {164, 172}) &&
           holds(dot(x, b), {22}) && dot<float>(x, b) == 22);
    EXPECT(same(solve(a, b), x) && same(matmul(inverse(a), b), x) &&
           same(matmul(pinverse(a), b), x));
    EXPECT(rank(a) == 2 && near(det<double>(a), 10) && near(norm(b), 10) && isLAPACKAvailable());
    array p, q, r, work = a;
    EXPECT((transposeInPlace(work), same(work, transpose(a))) &&
           (svd(p, q, r, a), same(matmul(p, diag(q, 0, false), r), a)));
    EXPECT((svdInPlace(p, q, r, work), same(matmul(p, diag(q, 0, false), r), a.T())) &&
           (lu(p, q, r, a), same(matmul(p, q), a)));
    EXPECT((lu(p, q, a), same(solveLU(p, q, b), x)) && (qr(p, q, r, a), same(matmul(p, q), a)) &&
           (qr(p, r, a), same(upper(p), q)));
    EXPECT(cholesky(p, spd) == 0 && same(matmulTN(p, p), spd) && choleskyInPlace(work = -spd) == 1);

    const array s = sparse(upper(a));
    storage format;
    sparseGetInfo(p, q, r, format, s);
    EXPECT(format == AF_STORAGE_CSR && holds(p, {4, 1, 3}) &&
           same(dense(sparse(2, 2, p, q, r)), upper(a)) && sparseGetNNZ(s) == 3);
    EXPECT(same(sparseGetValues(s), p) && holds(sparseGetRowIdx(s), {0, 2, 3}) &&
           holds(sparseGetColIdx(s), {0, 1, 1}));
    const float one = 1;
    const int rows[] = {0, 0, 1}, column = 0;
    EXPECT(sparseGetStorage(sparseConvertTo(s, AF_STORAGE_COO)) == AF_STORAGE_COO &&
           holds(dense(sparse(2, 1, 1, &one, rows, &column)), {0, 1}));
}

static void signals() {
    const array x = randu(6, 4, 2), z = complex(x), k = randu(3, 2, 2), v = {1.F, 2.F, 4.F},
                at = {0.5F};
    setFFTPlanCacheSize(4);
    EXPECT(holds(real(fft(v, 2)), {3, -1}) && same(ifft(fft(x)), z) && same(ifft2(fft2(x)), z) &&
           same(ifft3(fft3(x)), z));
    EXPECT(same(ifft2(z, 8), ifft2Norm(z, 1. / 32, 8, 4)) && same(dft(x), fft3(x)) &&
           same(dft(x.slice(0), dim4(2, 2)), fft2(x.slice(0), 2, 2)));
    EXPECT(same(idft(dft(v)), complex(v * 3)) && same(idft(dft(x)), z * 48));
    EXPECT(same(fftC2R<1>(fftR2C<1>(v), true), v * 3) &&
           same(fftC2R<2>(fftR2C<2>(x), false, 0), x) &&
           same(fftC2R<3>(fftR2C<3>(x), false, 0), x));
    array w = z;
    EXPECT((fftInPlace(w), same(w, fft(x))) && (ifftInPlace(w), fft2InPlace(w), same(w, fft2(x))));
    EXPECT((ifft2InPlace(w), fft3InPlace(w), same(w, fft3(x))) &&
           (ifft3InPlace(w, 2), same(w, z * 2)));
    EXPECT(holds(convolve(v, v, AF_CONV_EXPAND), {1, 4, 12, 16, 16}) &&
           same(convolve(x, k.slice(0)), fftConvolve2(x, k.slice(0))));
    EXPECT(same(convolve3(x, k), fftConvolve(x, k)) && same(filter(x, v), fftConvolve1(x, v)) &&
           same(convolve(v, v, x), convolve2(x, matmulNT(v, v))));
    const dim4 unit(1, 1), none(0, 0);
    const array y = convolve2NN(x, k, unit, none, unit);
    EXPECT(y.dims() == dim4(4, 3) &&
           holds(y(0), {sum<double>(x(seq(2, 0, -1), seq(1, 0, -1)) * k)}));
    EXPECT(near(
        sum<double>(convolve2GradientNN(y, x, k, y, unit, none, unit, AF_CONV_GRADIENT_FILTER) * k),
        sum<double>(y * y)));
    EXPECT(holds(fir(array{1.F, 1.F}, v), {1, 3, 6}) &&
           holds(iir(array{1.F}, array{1.F, -1.F}, v), {1, 3, 7}) && holds(medfilt1(v), {1, 2, 2}));
    EXPECT(holds(approx1(v, at), {1.5}) && holds(approx1(v, at, 0, 0, 0.25), {4}));
    EXPECT(holds(approx2(tile(v, 1, 2), at, at), {1.5}) &&
           holds(approx2(tile(v, 1, 2), at, 0, 0, 0.25, at, 1, 0, 1), {4}));
    AS_IN_C(medfilt(x), af_medfilt, x, 3, 3, AF_PAD_ZERO);
    AS_IN_C(medfilt2(x, 5, 3), af_medfilt2, x, 5, 3, AF_PAD_ZERO);
}

static void images() {
    const array rgb = randu(12, 10, 3), x = rgb.slice(0), mask = constant(1, 3, 3),
                cube = constant(1, 3, 3, 3), k = gaussiankernel(3, 5);
    const array moved(dim4(3, 2), {1.F, 0.F, 2.F, 0.F, 1.F, 1.F}), seed = {4U, 5U};
    AS_IN_C(k, af_gaussian_kernel, 3, 5, 0, 0);
    AS_IN_C(resize(0.5F, x), af_resize, x, 6, 5, AF_INTERP_NEAREST);
    AS_IN_C(rotate(x, 1), af_rotate, x, 1, true, AF_INTERP_NEAREST);
    AS_IN_C(transform(x, moved), af_transform, x, moved, 0, 0, AF_INTERP_NEAREST, true);
    AS_IN_C(transformCoordinates(identity(3, 3), 2, 3), af_transform_coordinates, identity(3, 3), 2,
            3);
    AS_IN_C(translate(x, 1, 2), af_translate, x, 1, 2, 0, 0, AF_INTERP_NEAREST);
    AS_IN_C(scale(x, 2, 3), af_scale, x, 2, 3, 0, 0, AF_INTERP_NEAREST);
    AS_IN_C(skew(x, 0.5, 0.25), af_skew, x, 0.5, 0.25, 0, 0, AF_INTERP_NEAREST, true);
    AS_IN_C(minfilt(x), af_minfilt, x, 3, 3, AF_PAD_ZERO);
    AS_IN_C(dilate3(rgb, cube), af_dilate3, rgb, cube);
    AS_IN_C(bilateral(x, 1, 2), af_bilateral, x, 1, 2, false);
    AS_IN_C(meanShift(x, 1, 2, 3), af_mean_shift, x, 1, 2, 3, false);
    AS_IN_C(anisotropicDiffusion(x, 0.125, 1, 2), af_anisotropic_diffusion, x, 0.125, 1, 2,
            AF_FLUX_EXPONENTIAL, AF_DIFFUSION_GRAD);
    AS_IN_C(iterativeDeconv(x, k, 2, 1, AF_ITERATIVE_DECONV_LANDWEBER), af_iterative_deconv, x, k,
            2, 1, AF_ITERATIVE_DECONV_LANDWEBER);
    AS_IN_C(inverseDeconv(x, k, 1, AF_INVERSE_DECONV_TIKHONOV), af_inverse_deconv, x, k, 1,
            AF_INVERSE_DECONV_TIKHONOV);
    AS_IN_C(canny(x, AF_CANNY_THRESHOLD_MANUAL, 0.25, 0.5), af_canny, x, AF_CANNY_THRESHOLD_MANUAL,
            0.25, 0.5, 3, false);
    AS_IN_C(regions(x > 0.5), af_regions, x > 0.5, AF_CONNECTIVITY_4, f32);
    AS_IN_C(confidenceCC(x, seed.T(), 1, 2, 3, 9), af_confidence_cc, x, array{4U}, array{5U}, 1, 2,
            3, 9);
    AS_IN_C(histequal(x, histogram(x, 4)), af_hist_equal, x, histogram(x, 4));
    AS_IN_C(matchTemplate(x, k), af_match_template, x, k, AF_SAD);
    AS_IN_C(dog(x, 2, 1), af_dog, x, 2, 1);
    AS_IN_C(rgb2ycbcr(rgb), af_rgb2ycbcr, rgb, AF_YCC_601);
    AS_IN_C(ycbcr2rgb(rgb), af_ycbcr2rgb, rgb, AF_YCC_601);
    EXPECT(histogram(array(), 2).isempty());
    const unsigned at[] = {4, 5};
    EXPECT(same(confidenceCC(x, 1, at, at + 1, 1, 2, 3, 9), confidenceCC(x, seed.T(), 1, 2, 3, 9)));
    EXPECT(same(dilate(x, mask), maxfilt(x)) && same(erode(x, mask), -dilate(-x, mask)) &&
           same(erode3(rgb, cube), -dilate3(-rgb, cube)));
    EXPECT(same(wrap(unwrap(x, 3, 2, 3, 2), 12, 10, 3, 2, 3, 2), x) &&
           same(sat(x), accum(accum(x), 1)) && holds(histogram(array{1, 2, 5}, 2), {2, 1}));
    EXPECT(same(hsv2rgb(rgb2hsv(rgb)), rgb) &&
           same(colorspace(rgb, AF_HSV, AF_RGB), rgb2hsv(rgb)) && same(rgb2gray(gray2rgb(x)), x));
    double total[4];
    moments(total, x);
    EXPECT(near(total[0], sum<double>(x)) && holds(moments(x), {total, total + 4}));
    array a, b;
    EXPECT((grad(a, b, range(dim4(3, 3))), holds(a(1, 1), {1}) && holds(b(1, 1), {0})));
    EXPECT((sobel(a, b, x),
            same(sobel(x), sqrt(a * a + b * b)) && same(sobel(x, 3, true), abs(a) + abs(b))));
    EXPECT(
        (nearestNeighbour(a, b, array{5.F}, array{1.F, 7.F}.T()), holds(a, {1}) && holds(b, {4})));
    EXPECT((hammingMatcher(a, b, array{7U}, array{8U, 3U}.T()), holds(a, {1}) && holds(b, {1})));
}

static void files() {
    const std::string name = "cxx_functions_" + std::to_string(getpid()) + ".pgm";
    const char *path = name.c_str();
    const array x = iota(dim4(3, 2)) * 50;
    EXPECT(saveArray("a", -x, path) == 0 && saveArray("b", x, path, true) == 1 &&
           readArrayCheck(path, "b") == 1);
    EXPECT(same(readArray(path, "b"), x) && same(readArray(path, 0U), -x));
    EXPECT((afx::saveNpy(path, x), same(afx::loadNpy(path), x)));
    EXPECT(isImageIOAvailable() && (saveimage(path, x), same(loadimage(path), x)));
    EXPECT(same(afx::loadImageStack(path), x.as(u8)));
#if __has_include(<dlpack/dlpack.h>)
    EXPECT(same(afx::fromDLPack(afx::toDLPack(x, AFX_EXPORT_COPY)), x));
#endif
    EXPECT((saveImageNative(path, x.as(u8)), same(loadImageNative(path), x.as(u8))) &&
           unlink(path) == 0);
    void *picture = saveImageMem(x, AF_FIF_BMP);
    EXPECT(same(loadImageMem(picture).slice(0), x));
    deleteImageMem(picture);
    char *text = nullptr;
    toString(&text, "x", x, 1);
    const char *fuller = toString("x", x);
    EXPECT(std::strstr(text, "250.0") && !std::strstr(text, "250.00") &&
           std::strstr(fuller, "250.0000"));
    freeHost(text);
    freeHost(fuller);
    af_print(x) af_print(x, 1);
}

static bool is_pending(const array &a) { return af_detail::get(af_get_data_ref_count, a) == 0; }

static void devices_and_engines() {
    setBackend(AF_BACKEND_CPU);
    deviceset(0);
    const array x = eval(randu(4, 3));
    EXPECT(getActiveBackend() == AF_BACKEND_CPU && getBackendId(x) == AF_BACKEND_CPU &&
           getDeviceId(x) == 0 && deviceget() == 0);
    EXPECT((getAvailableBackends() & AF_BACKEND_CPU) && getBackendCount() >= 1 &&
           devicecount() == 1 && isDoubleAvailable(0) && isHalfAvailable(0));
    char name[64], platform[10], toolkit[64], compute[10];
    deviceprop(name, platform, toolkit, compute);
    const char *text = infoString();
    EXPECT(std::strstr(text, "libaf") && !std::strcmp(platform, "CPU"));
    freeHost(text);
    info();
    printMemInfo();
    EXPECT((setMemStepSize(64), getMemStepSize() == 64) &&
           (setManualEvalFlag(true), getManualEvalFlag()) && getSizeOf(c64) == 16);
    setManualEvalFlag(false);
    array a = randu(1000) + 1, b = randu(1000) + 2, c = randu(1000) + 3, *last = &c;
    EXPECT(is_pending(a) &&
           (eval(a, b), eval(1, &last), !is_pending(a) && !is_pending(b) && !is_pending(c)));
    EXPECT(*static_cast<float *>(getRawPtr(x)) == x.scalar<float>());
    EXPECT(getOffset(x.col(1)) == 4 && getStrides(x)[1] == 4 && !isLinear(x.rows(0, 1)) &&
           isOwner(x) && same(exampleFunction(x, AF_ID), x * 2));
    const int data[] = {0, 1, 2, 3, 4};
    EXPECT(holds(createStridedArray(data, 1, dim4(1, 2), dim4(1, 3), s32, afHost), {1, 4}));
    event done;
    done.mark();
    event(std::move(done)).enqueue();
    event().block();

    randomEngine engine, twin = engine;
    engine.setType(AF_RANDOM_ENGINE_THREEFRY);
    engine.setSeed(7);
    setDefaultRandomEngineType(twin.getType());
    setSeed(twin.getSeed());
    EXPECT(getSeed() == 7 && getDefaultRandomEngine().getType() == AF_RANDOM_ENGINE_THREEFRY);
    EXPECT(same(randu(3, f32, engine), randu(3)) &&
           same(randn(dim4(2, 2), f64, twin), randn(2, 2, f64)));
    EXPECT(fails(AF_ERR_NOT_SUPPORTED, "afcu_get_stream", [] { afcu::getStream(0); }));
    EXPECT(fails(AF_ERR_NOT_SUPPORTED, "afcu_set_native_id", [] { afcu::setNativeId(0); }));
    EXPECT(fails(AF_ERR_NOT_SUPPORTED, "afcu_get_native_id", [] { afcu::getNativeId(0); }));
}

// Each member reaches its own C function, which refuses a null window.
static void members_of_windows() {
    Window none(static_cast<af_window>(nullptr));
    const array x = range(3);
#define REFUSED(function, member) EXPECT(fails(AF_ERR_ARG, #function, [&] { none(0, 0).member; }))
    REFUSED(af_set_position, setPos(1, 2)), REFUSED(af_set_size, setSize(1, 2)),
        REFUSED(af_set_title, setTitle(""));
    REFUSED(af_set_visibility, setVisibility(true)), REFUSED(af_grid, grid(1, 2)),
        REFUSED(af_is_window_closed, close()), REFUSED(af_show, show());
    REFUSED(af_draw_image, image(x)), REFUSED(af_draw_hist, hist(x, 0, 1)),
        REFUSED(af_draw_surface, surface(x));
    REFUSED(plot_nd, plot(x)), REFUSED(plot_2d, plot(x, x)), REFUSED(plot_3d, plot(x, x, x)),
        REFUSED(plot3, plot3(x));
    REFUSED(scatter_nd, scatter(x)), REFUSED(scatter_2d, scatter(x, x)),
        REFUSED(scatter_3d, scatter(x, x, x)), REFUSED(scatter3, scatter3(x));
    REFUSED(field_nd, vectorField(x, x)), REFUSED(field_2d, vectorField(x, x, x, x)),
        REFUSED(field_3d, vectorField(x, x, x, x, x, x));
    REFUSED(limits_compute, setAxesLimits(x, x)), REFUSED(limits_2d, setAxesLimits(0, 1, 0, 1)),
        REFUSED(limits_3d, setAxesLimits(0, 1, 0, 1, 0, 1));
    REFUSED(af_set_axes_titles, setAxesTitles()),
        REFUSED(af_set_axes_label_format, setAxesLabelFormat());
}

// A bright block, whose corners are at rows 30 and 49 and columns 24 and 63.
static void feature_detectors() {
    array picture = constant(0, 80, 96);
    picture(seq(30, 49), seq(24, 63)) = 200;
    picture = convolve2(picture, gaussianKernel(3, 3));
    for (const features &found : {fast(picture), harris(picture)}) {
        EXPECT(found.getNumFeatures() == 4);
        EXPECT(mean<float>(found.getX()) == 43.5F && mean<float>(found.getY()) == 39.5F);
        EXPECT(min<float>(found.getScore()) > 0 && max<float>(found.getOrientation()) == 0);
        EXPECT(sum<float>(found.getSize()) == 4);
    }
    const array outlives = susan(picture).getX();
    EXPECT(mean<float>(outlives) == 39.5F);
    features found, copy(3);
    array descriptors;
    EXPECT(found.getNumFeatures() == 0 && copy.getNumFeatures() == 3);
    const auto describes = [&](dim_t length) {
        const dim_t count = static_cast<dim_t>(found.getNumFeatures());
        return count > 0 && descriptors.dims() == dim4(length, count);
    };
    orb(found, descriptors, picture);
    EXPECT(describes(8));
    sift(found, descriptors, picture);
    EXPECT(describes(128));
    gloh(found, descriptors, picture);
    EXPECT(describes(272));
    copy = harris(picture);
    const array x = copy.getX(), y = copy.getY();
    array matrix;
    int inliers = 0;
    homography(matrix, inliers, x, y, x + 5, 2 * y);
    const float expected[] = {1, 0, 5, 0, 2, 0, 0, 0, 1};
    EXPECT(inliers == 4 && max<float>(abs(matrix - array(3, 3, expected))) < 1e-4F);
}

int main() {
    return run({elementwise, rearranging, reductions, additions, linear_algebra, signals, images,
                files, devices_and_engines, members_of_windows, feature_detectors});
}
