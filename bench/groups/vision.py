"""Feature detectors and homographies, beside OpenCV.

The libraries choose features by rules that differ a little, so what must agree is how many there
are. matches.py judges how good they are. OpenCV has neither
SUSAN nor GLOH. Its times include making a Python object of each keypoint, which weighs on FAST.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workload import Inputs, Lazy, Workload, prepared

TARGET = 1.0

cv2 = Lazy("cv2")
features = Lazy("features")

VGA, HD = (480, 640), (1080, 1920)

Shape = tuple[int, int]


@cache
def dead_leaves(shape: Shape) -> NDArray[np.uint8]:
    """Overlapping blocks of all sizes, softened and with noise: a photograph's statistics."""
    generator = np.random.default_rng(0)
    canvas = np.full(shape, 128.0)
    for _ in range(shape[0] * shape[1] // 300):
        sides = (generator.uniform(0.5, 1.5, 2) * 8 / np.sqrt(generator.uniform(0.002, 1))).round()
        top, left = generator.integers(shape)
        canvas[top : top + int(sides[0]), left : left + int(sides[1])] = generator.uniform(20, 235)
    for axis in (0, 1):
        canvas = (np.roll(canvas, 1, axis) + 2 * canvas + np.roll(canvas, -1, axis)) / 4
    return np.asarray(canvas + generator.normal(0, 2, shape), np.uint8)


def how_many(_: str, __: Inputs, results: Inputs) -> Inputs:
    return [np.array(results[0].size, float)]


def counted(points: Any) -> NDArray[Any]:
    """Stands for OpenCV's keypoints, without the time that it would take to convert them."""
    return np.empty(len(points))


def detector(
    name: str,
    shape: Shape,
    own: Callable[[Any], Any],
    peer: Callable[[Any], Any],
    tolerance: float,
    dtype: type = np.uint8,
) -> Workload:
    kind = np.dtype(dtype)
    return Workload(
        f"{name}, {shape[1]}x{shape[0]} {kind.kind}{8 * kind.itemsize}",
        lambda: [dead_leaves(shape).astype(dtype)],
        {"libaf": own, "opencv": lambda a: counted(peer(a))},
        tolerance,
        how_many,
    )


def fast(shape: Shape, suppresses: bool) -> Workload:
    return detector(
        "FAST" if suppresses else "FAST without suppression",
        shape,
        lambda a: features.detect("fast", a, 20.0, 9, suppresses, 1.0, 3),
        lambda a: cv2.FastFeatureDetector.create(20, suppresses).detect(a),
        0.25 if suppresses else 0,
    )


def harris(shape: Shape, dtype: type) -> Workload:
    return detector(
        "Harris",
        shape,
        lambda a: features.detect("harris", a, 500, 0.0, 0.0, 5, 0.04),
        lambda a: cv2.goodFeaturesToTrack(a, 500, 0.01, 0, blockSize=5, useHarrisDetector=True),
        0,
        dtype,
    )


def orb(shape: Shape, count: int) -> Workload:
    return detector(
        f"{count} ORB features",
        shape,
        lambda a: features.detect("orb", a, 20.0, count, 1.2, 8, True),
        lambda a: cv2.ORB.create(count).detectAndCompute(a, None)[0],
        0.05,
    )


def sift(shape: Shape) -> Workload:
    return detector(
        "SIFT",
        shape,
        lambda a: features.scale_invariant("sift", a),
        lambda a: cv2.SIFT.create().detectAndCompute(a, None)[0],
        0.3,  # libaf keeps more
    )


def homography(count: int, wrong: float, by_median: bool) -> Workload:
    corners = np.array([[0, 0, 1], [1000, 0, 1], [0, 1000, 1], [1000, 1000, 1]])
    truth = np.array([[0.9, 0.2, 30], [-0.15, 1.1, -20], [1e-4, -5e-5, 1]])

    def project(points: NDArray[Any], matrix: NDArray[Any]) -> NDArray[Any]:
        moved = points @ matrix.T
        return np.asarray(moved[:, :2] / moved[:, 2:])

    def make() -> Inputs:
        generator = np.random.default_rng(0)
        source = np.c_[generator.uniform(0, 1000, (count, 2)), np.ones(count)]
        target = project(source, truth) + generator.normal(0, 0.5, (count, 2))
        lost = generator.random(count) < wrong
        target[lost] = generator.uniform(0, 1000, (lost.sum(), 2))
        return [each.astype(np.float32) for each in (*source.T[:2], *target.T)]

    def peer(method: str) -> Callable[..., Any]:
        return prepared(
            lambda x, y, u, v: [np.c_[x, y], np.c_[u, v]],
            lambda source, target: cv2.findHomography(source, target, getattr(cv2, method), 3)[0],
        )

    methods = ["LMEDS"] if by_median else ["RANSAC", "USAC_DEFAULT", "USAC_FAST"]
    return Workload(
        f"homography by {'LMedS' if by_median else 'RANSAC'}, {count} matches, {wrong:.0%} wrong",
        make,
        {
            "libaf": lambda *points: features.homography(points, int(by_median)),
            **{f"opencv {method}": peer(method) for method in methods},
        },
        2e-3,
        lambda _, __, results: [project(corners, np.squeeze(results[0]))],
    )


WORKLOADS = [
    fast(VGA, True),
    fast(HD, True),
    fast(HD, False),
    harris(VGA, np.uint8),
    harris(HD, np.float32),
    orb(VGA, 500),
    orb(HD, 5000),
    sift(VGA),
    sift(HD),
    homography(200, 0.3, False),
    homography(2000, 0.6, False),
    homography(1000, 0.3, True),
]
