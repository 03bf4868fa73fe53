"""Image filters, geometry, colour, histograms, regions and matching, beside OpenCV."""

from collections.abc import Callable
from ctypes import c_float
from dataclasses import replace
from typing import Any

import numpy as np

from workload import Inputs, Lazy, Workload, af, torch

TARGET = 1.1

cv2 = Lazy("cv2")

NEAREST, BILINEAR, LOWER, BICUBIC = 0, 2, 4, 7
SSD, ZNCC, SHD = 3, 7, 8
U32 = 6

# Each method's name, and OpenCV's flag for it.
METHODS = {
    NEAREST: ("nearest", 0),
    LOWER: ("nearest", 0),
    BILINEAR: ("bilinear", 1),
    BICUBIC: ("bicubic", 2),
}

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


def mean(_: str, __: Inputs, results: Inputs) -> Inputs:
    return [np.array(results[0].mean())]


def grey(a: Any) -> Any:
    return af.call("rgb2gray", a, c_float(0.299), c_float(0.587), c_float(0.114))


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


def bilateral(shape: Shape, dtype: type) -> Workload:
    """A 9x9 window, of which OpenCV takes only the 49 pixels in a disc; the means must agree."""
    return Workload(
        title("bilateral filter", shape, dtype),
        noise(dtype, shape),
        {
            "libaf": lambda a: af.call("bilateral", a, c_float(3), c_float(40), False),
            "opencv": lambda a: cv2.bilateralFilter(a, 9, 40, 3),
        },
        tolerance=0.01,
        summary=mean,
    )


def resize(method: int, shape: Shape, to: Shape, dtype: type) -> Workload:
    """OpenCV aligns the pixels' centres and libaf their corners, so only the means must agree."""
    name, flag = METHODS[method]
    return Workload(
        title(f"{name} resize to {to[1]}x{to[0]}", shape, dtype),
        noise(dtype, shape),
        {
            "libaf": lambda a: af.call("resize", a, af.Dim(to[1]), af.Dim(to[0]), method),
            "opencv": lambda a: cv2.resize(a, to[::-1], interpolation=flag),
        },
        tolerance=0.01,
        summary=mean,
    )


def transform(method: int, shape: Shape, dtype: type, perspective: bool = False) -> Workload:
    """Every pixel comes from inside the image. Only bilinear pixels are defined alike."""
    rows = [[0.8125, 0.125, 2], [-0.0625, 0.78125, 150], [0, 2**-14, 1]]
    matrix = np.array(rows if perspective else rows[:2], np.float32)
    name, flag = METHODS[method]

    def peer(a: Any, m: Any) -> Any:
        warp = cv2.warpPerspective if perspective else cv2.warpAffine
        return warp(a, m, shape[::-1], flags=flag | cv2.WARP_INVERSE_MAP)

    return Workload(
        title(f"{name} {'perspective' if perspective else 'affine'} transform", shape, dtype),
        lambda: [*noise(dtype, shape)(), matrix],
        {
            "libaf": lambda a, m: af.call("transform", a, m, af.Dim(0), af.Dim(0), method, True),
            "opencv": peer,
        },
        tolerance=0.005,
        summary=None if method == BILINEAR else mean,
    )


def colour(name: str, shape: Shape, own: Callable[[Any], Any], code: str) -> Workload:
    """Each library has the channels as it likes them: libaf apart, and OpenCV together."""

    def both_ways() -> Inputs:
        planes = noise(np.float32, (3, *shape))()[0]
        return [planes, np.moveaxis(planes, 0, -1).copy()]

    def last_channel(library: str, _: Inputs, results: Inputs) -> Inputs:
        pixels = np.atleast_3d(results[0])
        return [pixels[0, -1] if library == "libaf" else pixels[..., -1]]

    return Workload(
        title(f"RGB to {name}", shape, np.float32),
        both_ways,
        {"libaf": lambda a, _: own(a), "opencv": lambda _, a: cv2.cvtColor(a, getattr(cv2, code))},
        summary=last_channel,
    )


def equalisation(shape: Shape) -> Workload:
    return Workload(
        title("equalisation", shape, np.uint8),
        noise(np.uint8, shape),
        {
            "libaf": lambda a: af.call("hist_equal", a, af.call("histogram", a, 256, 0.0, 256.0)),
            "opencv": lambda a: cv2.equalizeHist(a),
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


def summed_areas(shape: Shape, dtype: type) -> Workload:
    return Workload(
        title("summed-area table", shape, dtype),
        noise(dtype, shape),
        {"libaf": lambda a: af.call("sat", a), "opencv": lambda a: cv2.integral(a)[1:, 1:]},
        tolerance=0 if dtype == np.uint8 else 1e-9,
    )


def template(measure: int, side: int, shape: Shape) -> Workload:
    name, code = (
        ("squared differences", "TM_SQDIFF")
        if measure == SSD
        else ("correlation", "TM_CCOEFF_NORMED")
    )
    return Workload(
        title(f"{side}x{side} template by {name}", shape, np.float32),
        noise(np.float32, shape, (side, side)),
        {
            "libaf": lambda a, t: af.call("match_template", a, t, measure),
            "opencv": lambda a, t: cv2.matchTemplate(a, t, getattr(cv2, code)),
        },
        tolerance=1e-3,
        summary=lambda _, __, results: [
            np.squeeze(results[0])[: shape[0] - side + 1, : shape[1] - side + 1]
        ],
    )


def neighbours(queries: int, samples: int, features: int, dtype: type) -> Workload:
    """Bytes are compared by their bits, and other types by squared differences."""
    bits = dtype == np.uint8

    def peer(a: Any, b: Any) -> Any:
        kind, norm = (cv2.CV_32S, cv2.NORM_HAMMING) if bits else (cv2.CV_32F, cv2.NORM_L2SQR)
        return cv2.batchDistance(a, b, kind, normType=norm, K=2)[0]

    def by_product(a: Any, b: Any) -> Any:
        partial = torch.addmm((b * b).sum(1), a, b.T, alpha=-2)
        return partial.topk(2, largest=False).values + (a * a).sum(1, keepdim=True)

    def own(a: Any, b: Any) -> Any:
        return af.call_many("nearest_neighbour", 2, a, b, af.Dim(0), 2, SHD if bits else SSD)[1]

    return Workload(
        title(f"2 nearest of {samples} samples", (queries, features), dtype),
        noise(dtype, (queries, features), (samples, features)),
        {"libaf": own, "opencv": peer} | ({} if bits else {"torch": by_product}),
    )


def cropped(workload: Workload) -> Workload:
    """The same on a view of the image without its margins."""

    def on_view(function: Callable[..., Any]) -> Callable[..., Any]:
        return lambda a, *rest: function(a[37:-50, 101:-20], *rest)

    each = {library: on_view(work) for library, work in workload.implementations.items()}
    return replace(workload, name=f"{workload.name}, cropped", implementations=each)


SMALL, VGA, HD, ODD, PHOTO = (121, 160), (480, 640), (1080, 1920), (1201, 1667), (4000, 6000)
NARROW = (20000, 50)

WORKLOADS = [
    median(3, HD, np.float32),
    median(3, ODD, np.uint8),
    median(3, SMALL, np.uint8),
    cropped(median(3, PHOTO, np.uint16)),
    median(5, ODD, np.float32),
    median(15, HD, np.uint8),
    dilation(3, NARROW, np.float32),
    dilation(5, VGA, np.int16),
    dilation(7, HD, np.float32),
    dilation(7, ODD, np.float64),
    dilation(31, ODD, np.uint8),
    dilation(9, HD, np.uint8, disc=True),
    bilateral(HD, np.float32),
    histogram((3000, 5000), np.uint8),
    histogram(ODD, np.float32),
    cropped(histogram(HD, np.uint16)),
    equalisation(HD),
    sobel(HD, np.uint8),
    sobel(ODD, np.float32),
    sobel(SMALL, np.float64),
    resize(BILINEAR, HD, (777, 1333), np.uint8),
    resize(BILINEAR, ODD, (1800, 2500), np.float32),
    resize(BILINEAR, VGA, (224, 224), np.uint16),
    resize(LOWER, PHOTO, HD, np.uint8),
    resize(BICUBIC, VGA, HD, np.float32),
    transform(BILINEAR, HD, np.uint8),
    transform(BILINEAR, ODD, np.float32),
    transform(NEAREST, ODD, np.uint16, perspective=True),
    transform(BICUBIC, HD, np.float32),
    colour("grey", HD, grey, "COLOR_RGB2GRAY"),
    colour("HSV", ODD, lambda a: af.call("rgb2hsv", a), "COLOR_RGB2HSV"),
    regions(HD),
    canny(HD),
    summed_areas(HD, np.uint8),
    summed_areas(ODD, np.float64),
    template(SSD, 15, ODD),
    template(ZNCC, 48, VGA),
    neighbours(500, 5000, 128, np.float32),
    neighbours(500, 5000, 32, np.uint8),
]
