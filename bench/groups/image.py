"""Image filters, geometry, histograms, regions and matching, beside OpenCV."""

from collections.abc import Callable
from ctypes import c_float
from typing import Any

import numpy as np

from workload import Inputs, Lazy, Workload, af

TARGET = 0.8

cv2 = Lazy("cv2")

BILINEAR = 2
SSD = 3
U32 = 6

Shape = tuple[int, ...]


def noise(dtype: type, *shapes: Shape) -> Callable[[], Inputs]:
    """Pixels from 0 to 255."""

    def make() -> Inputs:
        generator = np.random.default_rng(0)
        return [(256 * generator.random(shape)).astype(dtype) for shape in shapes]

    return make


def interior(margin: int) -> Callable[[str, Inputs, Inputs], Inputs]:
    """Leaves out the border, which the libraries treat differently."""
    return lambda _, __, results: [np.squeeze(results[0])[margin:-margin, margin:-margin]]


def title(name: str, shape: Shape, dtype: type) -> str:
    kind = np.dtype(dtype)
    return f"{name}, {shape[-1]}x{shape[-2]} {kind.kind}{8 * kind.itemsize}"


def median(side: int, shape: Shape, dtype: type) -> Workload:
    return Workload(
        title(f"{side}x{side} median", shape, dtype),
        noise(dtype, shape),
        {
            "libaf": lambda a: af.call("medfilt2", a, af.Dim(side), af.Dim(side), 1),
            "opencv": lambda a: cv2.medianBlur(a, side),
        },
        tolerance=0,
        summary=interior(side // 2),
    )


def dilation(side: int, shape: Shape, dtype: type, disc: bool = False) -> Workload:
    offsets = np.arange(side) - side // 2
    mask = (np.hypot(offsets, offsets[:, None]) <= (side / 2 if disc else side)).astype(np.uint8)
    return Workload(
        title(f"{side}x{side} dilation{' by a disc' if disc else ''}", shape, dtype),
        lambda: [*noise(dtype, shape)(), mask],
        {"libaf": lambda a, m: af.call("dilate", a, m), "opencv": lambda a, m: cv2.dilate(a, m)},
        tolerance=0,
    )


def histogram(shape: Shape, dtype: type) -> Workload:
    return Workload(
        title("histogram", shape, dtype),
        noise(dtype, shape),
        {
            "libaf": lambda a: af.call("histogram", a, 256, 0.0, 256.0),
            "opencv": lambda a: cv2.calcHist([a], [0], None, [256], [0, 256]),
        },
    )


def sobel(shape: Shape, dtype: type) -> Workload:
    def peer(a: Any) -> list[Any]:
        if dtype == np.uint8:
            return list(cv2.spatialGradient(a))
        return [cv2.Sobel(a, -1, 1, 0), cv2.Sobel(a, -1, 0, 1)]

    return Workload(
        title("Sobel", shape, dtype),
        noise(dtype, shape),
        {"libaf": lambda a: af.call_many("sobel_operator", 2, a, 3), "opencv": peer},
    )


def resize(shape: Shape, to: Shape, dtype: type) -> Workload:
    """OpenCV aligns the pixels' centres and libaf their corners, so only the means must agree."""
    return Workload(
        title(f"bilinear resize to {to[1]}x{to[0]}", shape, dtype),
        noise(dtype, shape),
        {
            "libaf": lambda a: af.call("resize", a, af.Dim(to[1]), af.Dim(to[0]), BILINEAR),
            "opencv": lambda a: cv2.resize(a, to[::-1]),
        },
        tolerance=0.01,
        summary=lambda _, __, results: [np.array(results[0].mean())],
    )


def affine(shape: Shape, dtype: type) -> Workload:
    # Every pixel comes from inside the image.
    matrix = np.array([[0.8125, 0.125, 2], [-0.0625, 0.78125, 150]], np.float32)
    size = shape[::-1]
    return Workload(
        title("bilinear affine transform", shape, dtype),
        lambda: [*noise(dtype, shape)(), matrix],
        {
            "libaf": lambda a, m: af.call("transform", a, m, af.Dim(0), af.Dim(0), BILINEAR, True),
            "opencv": lambda a, m: cv2.warpAffine(
                a, m, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            ),
        },
        tolerance=0.005,
    )


def regions(shape: Shape) -> Workload:
    """The libraries number regions in different orders, so their sorted areas are compared."""
    return Workload(
        title("regions of 30% noise", shape, np.uint8),
        lambda: [noise(np.float32, shape)()[0] < 0.3 * 256],
        {
            "libaf": lambda a: af.call("regions", a, 8, U32),
            "opencv": lambda a: cv2.connectedComponents(a.view(np.uint8))[1],
        },
        tolerance=0,
        summary=lambda _, __, results: [np.sort(np.bincount(results[0].ravel()))],
    )


def canny(shape: Shape) -> Workload:
    """Thinning and thresholds differ in detail, so only the numbers of edge pixels must agree."""

    def blobs() -> Inputs:
        y, x = np.indices(shape)
        waves = np.sin(x / 23 + 2 * np.sin(y / 71)) * np.sin(y / 31 + np.sin(x / 57))
        return [(100 * (waves > 0.2) + noise(np.uint8, shape)()[0] // 16).astype(np.uint8)]

    return Workload(
        title("blur and Canny", shape, np.uint8),
        blobs,
        {
            "libaf": lambda a: af.call("canny", a, 0, c_float(0.2), c_float(0.5), 3, False),
            "opencv": lambda a: cv2.Canny(
                cv2.GaussianBlur(a, (5, 5), 1.4), 50, 125, L2gradient=True
            ),
        },
        tolerance=0.2,
        summary=lambda _, __, results: [np.array(np.count_nonzero(results[0]))],
    )


def summed_areas(shape: Shape) -> Workload:
    return Workload(
        title("summed-area table", shape, np.uint8),
        noise(np.uint8, shape),
        {"libaf": lambda a: af.call("sat", a), "opencv": lambda a: cv2.integral(a)[1:, 1:]},
        tolerance=0,
    )


def template(side: int, shape: Shape) -> Workload:
    return Workload(
        title(f"{side}x{side} template by squared differences", shape, np.float32),
        noise(np.float32, shape, (side, side)),
        {
            "libaf": lambda a, t: af.call("match_template", a, t, SSD),
            "opencv": lambda a, t: cv2.matchTemplate(a, t, cv2.TM_SQDIFF),
        },
        summary=lambda _, __, results: [
            np.squeeze(results[0])[: shape[0] - side + 1, : shape[1] - side + 1]
        ],
    )


HD, ODD = (1080, 1920), (1201, 1667)

WORKLOADS = [
    median(3, HD, np.float32),
    median(3, ODD, np.uint8),
    median(5, ODD, np.float32),
    dilation(7, HD, np.float32),
    dilation(7, ODD, np.float64),
    dilation(31, ODD, np.uint8),
    dilation(9, HD, np.uint8, disc=True),
    histogram((3000, 5000), np.uint8),
    histogram(ODD, np.float32),
    sobel(HD, np.uint8),
    sobel(ODD, np.float32),
    resize(HD, (777, 1333), np.uint8),
    resize(ODD, (1800, 2500), np.float32),
    affine(HD, np.uint8),
    affine(ODD, np.float32),
    regions(HD),
    canny(HD),
    summed_areas(HD),
    template(15, ODD),
]
