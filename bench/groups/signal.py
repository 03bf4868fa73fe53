"""Fourier transforms, convolution, filters and interpolation."""

import ctypes
import math
import os
from collections.abc import Callable
from typing import Any

import numpy as np

from workload import Inputs, Lazy, Workload, af, centred, prepared, torch, uniform

TARGET = 1.1

cv2 = Lazy("cv2")
fft = Lazy("scipy.fft")
signal = Lazy("scipy.signal")

THREADS = int(os.environ.get("OMP_NUM_THREADS", -1))
SAME, AUTO = 0, 0
FILTER_GRADIENT, DATA_GRADIENT = 1, 2


def describe(shape: tuple[int, ...], dtype: type) -> str:
    names = {"float32": "f32", "float64": "f64", "complex64": "c32", "complex128": "c64"}
    return f"{'x'.join(map(str, reversed(shape)))} {names[np.dtype(dtype).name]}"


def transform(
    title: str, rank: int, shape: tuple[int, ...], dtype: type, half: bool = False
) -> Workload:
    name = "fft" + ("" if rank == 1 else str(rank)) + ("_r2c" if half else "")
    theirs, axes = "rfftn" if half else "fftn", tuple(range(-rank, 0))
    return Workload(
        f"{title}, {describe(shape, dtype)}",
        centred(shape, dtype=dtype),
        {
            "libaf": lambda a: af.call(name, a, 1.0, *[af.Dim(0)] * rank),
            "numpy": lambda a: getattr(fft, theirs)(a, axes=axes, workers=THREADS),
            "torch": lambda a: getattr(torch.fft, theirs)(a, dim=axes),
        },
    )


def inverse_real(shape: tuple[int, int], dtype: type) -> Workload:
    return Workload(
        f"2-D inverse real FFT, {describe(shape, dtype)}",
        lambda: [np.fft.rfft2(centred(shape, dtype=dtype)()[0])],
        {
            "libaf": lambda a: af.call("fft2_c2r", a, 1 / math.prod(shape), bool(shape[1] % 2)),
            "numpy": lambda a: fft.irfft2(a, shape, workers=THREADS),
            "torch": lambda a: torch.fft.irfft2(a, shape),
        },
    )


def padded_view(shape: tuple[int, int], length: int, dtype: type) -> Workload:
    inner = slice(1, -1), slice(1, -1)
    return Workload(
        f"FFT of a view padded to {length}, {describe(shape, dtype)}",
        centred(shape, dtype=dtype),
        {
            "libaf": lambda a: af.call("fft", a[inner], 1.0, af.Dim(length)),
            "numpy": lambda a: fft.fft(a[inner], length, workers=THREADS),
            "torch": lambda a: torch.fft.fft(a[inner], length),
        },
    )


def filter_line(taps: int, length: int, dtype: type) -> Workload:
    return Workload(
        f"{taps}-tap convolution, {describe((length,), dtype)}",
        centred((length,), (taps,), dtype=dtype),
        {
            "libaf": lambda a, k: af.call("convolve1", a, k, SAME, AUTO),
            "numpy": convolve_spectra if taps > 99 else lambda a, k: np.convolve(a, k, "same"),
            "opencv": lambda a, k: cv2.filter2D(
                a[None], -1, k[None, ::-1].copy(), borderType=cv2.BORDER_CONSTANT
            ),
        },
    )


def filter_image(side: int, shape: tuple[int, int], dtype: type) -> Workload:
    return Workload(
        f"{side}x{side} convolution, {describe(shape, dtype)}",
        centred(shape, (side, side), dtype=dtype),
        {
            "libaf": lambda a, k: af.call("convolve2", a, k, SAME, AUTO),
            "opencv": lambda a, k: cv2.filter2D(
                a, -1, cv2.flip(k, -1), borderType=cv2.BORDER_CONSTANT
            ),
        }
        | ({"numpy": convolve_spectra} if side > 9 else {}),
    )


def convolve_spectra(a: Any, k: Any) -> Any:
    with fft.set_workers(THREADS):
        return (signal.oaconvolve if a.ndim == 1 else signal.fftconvolve)(a, k, "same")


def channels_last(*tensors: Any) -> list[Any]:
    return [each.contiguous(memory_format=torch.channels_last) for each in tensors]


def layer(
    side: int,
    stride: int,
    shape: tuple[int, int, int, int],
    filters: int,
    dtype: type,
    backward: bool = False,
) -> Workload:
    """PyTorch does not flip its filter, so these filters are symmetric."""
    padding = side // 2
    geometry = (stride, stride), (padding, padding), (1, 1)
    result = (shape[0], filters, *((n - 1) // stride + 1 for n in shape[2:]))

    def inputs() -> Inputs:
        x, w, g = centred(shape, (filters, shape[1], side, side), result, dtype=dtype)()
        return [x, w + w[..., ::-1, ::-1], g]

    def gradients(x: Any, w: Any, g: Any) -> Any:
        kinds = DATA_GRADIENT, FILTER_GRADIENT
        return [af.call("convolve2_gradient_nn", g, x, w, g, *geometry, kind) for kind in kinds]

    def their_gradients(x: Any, w: Any, g: Any) -> Any:
        wanted = (True, True, False)
        dx, dw, _ = torch.ops.aten.convolution_backward(
            g, x, w, None, *geometry, False, (0, 0), 1, wanted
        )
        return dx, dw.flip(2, 3)

    forward: dict[str, Callable[..., Any]] = {
        "libaf": lambda x, w, _: af.call("convolve2_nn", x, w, *geometry),
        "torch": lambda x, w, _: torch.conv2d(x, w, None, *geometry),
    }
    calls = {"libaf": gradients, "torch": their_gradients} if backward else forward
    title = f"{side}x{side} layer" + " gradients" * backward
    return Workload(
        f"{title}, stride {stride}, {filters} filters, {describe(shape, dtype)}",
        inputs,
        calls | {"torch channels last": prepared(channels_last, calls["torch"])},
    )


def recursion() -> Inputs:
    return [*signal.butter(4, 0.2), *centred((33, 100_003), dtype=np.float64)()]


def resampling() -> Inputs:
    """A slight rotation about a point inside the image."""
    y, x = np.mgrid[:1500, :2000].astype(np.float32)
    xs, ys = 0.9 * x + 0.1 * y + 1, 0.8 * y - 0.1 * x + 250
    return [*uniform((1500, 2000))(), xs, ys]


WORKLOADS = [
    transform("2-D FFT", 2, (2048, 2048), np.complex64),
    transform("2-D real FFT", 2, (1080, 1921), np.float64, half=True),
    transform("3-D FFT", 3, (100, 110, 120), np.complex128),
    transform("batched FFT", 1, (4096, 1024), np.complex64),
    transform("batched FFT", 1, (1000, 1009), np.complex128),
    transform("long FFT", 1, (1 << 21,), np.complex64),
    transform("long real FFT", 1, (1_500_000,), np.float64, half=True),
    transform("batched FFT", 1, (200_000, 16), np.complex64),
    transform("2-D FFT", 2, (64, 64), np.complex64),
    transform("2-D FFT", 2, (100_000, 12), np.complex128),
    inverse_real((1080, 1920), np.float32),
    padded_view((1002, 1502), 2048, np.float64),
    transform("short FFT", 1, (1000,), np.complex128),
    filter_image(5, (2048, 2048), np.float32),
    filter_image(3, (1081, 1921), np.float64),
    filter_image(3, (100, 100), np.float32),
    filter_image(5, (100_003, 12), np.float64),
    filter_image(31, (1081, 1921), np.float32),
    Workload(
        "separable 9x9 convolution, 2048x2048 f32",
        centred((2048, 2048), (9,), dtype=np.float32),
        {
            "libaf": lambda a, k: af.call("convolve2_sep", k, k, a, SAME),
            "opencv": lambda a, k: cv2.sepFilter2D(
                a, -1, k[::-1].copy(), k[::-1].copy(), borderType=cv2.BORDER_CONSTANT
            ),
        },
    ),
    filter_line(1001, 3_000_017, np.float32),
    filter_line(11, 3_000_017, np.float64),
    filter_line(5, 10_007, np.float64),
    layer(3, 1, (4, 64, 56, 56), 64, np.float32),
    layer(5, 2, (7, 13, 75, 101), 30, np.float64),
    layer(1, 1, (8, 256, 14, 14), 512, np.float32),
    layer(3, 1, (16, 256, 7, 7), 256, np.float32),
    layer(3, 1, (4, 64, 56, 56), 64, np.float32, backward=True),
    layer(3, 2, (32, 16, 32, 32), 32, np.float32, backward=True),
    Workload(
        "IIR filter of order 4, 100003x33 f64",
        recursion,
        {
            "libaf": lambda b, a, x: af.call("iir", b, a, x),
            "numpy": lambda b, a, x: signal.lfilter(b, a, x),
        },
    ),
    Workload(
        "bilinear interpolation, 2000x1500 f32",
        resampling,
        {
            "libaf": lambda a, xs, ys: af.call("approx2", a, xs, ys, 2, ctypes.c_float(0)),
            "opencv": lambda a, xs, ys: cv2.remap(a, xs, ys, cv2.INTER_LINEAR),
        },
        tolerance=1e-3,
    ),
    Workload(
        "gradient, 2001x1500 f64",
        centred((1500, 2001), dtype=np.float64),
        {
            "libaf": lambda a: af.call_many("gradient", 2, a),
            "numpy": lambda a: np.gradient(a, axis=(1, 0)),
            "torch": lambda a: torch.gradient(a, dim=(1, 0)),
        },
    ),
]
