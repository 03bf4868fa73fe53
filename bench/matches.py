"""Judges ORB, SIFT and GLOH beside OpenCV: LIBAF=build/lib/libaf.so matches.py PICTURE...

Each picture is matched with changed copies of itself. One matcher serves both libraries, and each
fits a homography to its own matches. GLOH is set beside OpenCV's SIFT.
"""

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

import binding as af
import features

Values = NDArray[Any]
Found = tuple[Values, Values]  # positions and descriptors, a row each

LONGEST_SIDE = 640
ORB_FEATURES = 1000
RATIO = 0.8  # of the nearest descriptor's distance to the next one's
CORRECT = 3  # pixels from the true place

# Degrees, scale, tilt, and the sigmas of the blur and of the noise.
CHANGES = {
    "Turned by 30°": (30, 1, 0, 0, 0),
    "Turned by 135°": (135, 1, 0, 0, 0),
    "Scaled by 0.6": (0, 0.6, 0, 0, 0),
    "Scaled by 1.5": (0, 1.5, 0, 0, 0),
    "Tilted": (0, 1, 6e-4, 0, 0),
    "Blurred, sigma 2": (0, 1, 0, 2, 0),
    "Noise, sigma 12": (0, 1, 0, 0, 12),
    "All at once": (20, 0.8, 3e-4, 1, 6),
}


def load(path: str) -> Values:
    picture = cv2.imread(path, cv2.IMREAD_GRAYSCALE)
    if picture is None:
        raise SystemExit(f"cannot read {path}")
    factor = min(1, LONGEST_SIDE / max(picture.shape))
    return np.asarray(cv2.resize(picture, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA))


def changed(picture: Values, change: tuple[float, ...]) -> tuple[Values, Values]:
    """The new picture, and the homography that leads to it."""
    degrees, scale, tilt, blur, noise = change
    size = picture.shape[::-1]
    centre = np.eye(3)
    centre[:2, 2] = np.array(size) / 2
    turn = np.vstack([cv2.getRotationMatrix2D((0, 0), degrees, scale), [tilt, 0, 1]])
    truth = centre @ turn @ np.linalg.inv(centre)
    result = cv2.warpPerspective(picture, truth, size, flags=cv2.INTER_CUBIC)
    if blur:
        result = cv2.GaussianBlur(result, (0, 0), blur)
    noisy = result + np.random.default_rng(0).normal(0, noise, result.shape)
    return np.clip(noisy, 0, 255).round().astype(np.uint8), truth


def ours(name: str, blur: bool, picture: Values) -> Found:
    array = af.upload(picture.T)
    if name == "orb":
        found = features.detect(name, array, 20.0, ORB_FEATURES, 1.2, 8, blur)
    else:
        found = features.scale_invariant(name, array)
    x, y, descriptors = (each.download()[0, 0] for each in found)
    return np.vstack([x, y]).T, descriptors.view(np.uint8) if name == "orb" else descriptors


def theirs(detector: Any, picture: Values) -> Found:
    points, descriptors = detector.detectAndCompute(picture, None)
    return np.array([each.pt for each in points], np.float32), descriptors


def our_fit(source: Values, target: Values) -> Values:
    coordinates = [af.upload(each) for each in (*source.T, *target.T)]
    return np.squeeze(features.homography(coordinates, features.RANSAC).download())


def their_fit(source: Values, target: Values) -> Values:
    return np.asarray(cv2.findHomography(source, target, cv2.RANSAC, 3)[0])


def moved(points: Values, homography: Values) -> Values:
    return np.asarray(cv2.perspectiveTransform(points[None], homography)[0])


def judge(
    first: Found, second: Found, truth: Values, fit: Callable[[Values, Values], Values]
) -> tuple[int, float]:
    """The correct matches, and the mean distance at them between the fit and the truth."""
    if min(len(first[0]), len(second[0])) < 2:
        return 0, np.inf
    matcher = cv2.BFMatcher(cv2.NORM_HAMMING if first[1].dtype == np.uint8 else cv2.NORM_L2)
    pairs = matcher.knnMatch(first[1], second[1], 2)
    matches = [best for best, rival in pairs if best.distance < RATIO * rival.distance]
    if len(matches) < 8:
        return 0, np.inf
    source = first[0][[each.queryIdx for each in matches]]
    target = second[0][[each.trainIdx for each in matches]]
    true = moved(source, truth)
    correct = np.linalg.norm(true - target, axis=1) <= CORRECT
    errors = np.linalg.norm(true - moved(source, fit(source, target)), axis=1)[correct]
    return int(correct.sum()), float(errors.mean()) if correct.any() else np.inf


def results(
    pictures: list[Values], find: Callable[[Values], Found], fit: Callable[[Values, Values], Values]
) -> Values:
    """By picture and change: the correct matches, and the error."""
    table = []
    for picture in pictures:
        first = find(picture)
        copies = (changed(picture, change) for change in CHANGES.values())
        table.append([judge(first, find(copy), truth, fit) for copy, truth in copies])
    return np.array(table)


def report(title: str, own: Values, peer: Values) -> None:
    print(f"\n{title}: correct matches, OpenCV's, the ratio and its least for one picture;")
    print("the homography's median and greatest error in pixels, and OpenCV's")
    for i, change in enumerate(CHANGES):
        (counts, errors), (peer_counts, peer_errors) = own[:, i].T, peer[:, i].T
        least = min(counts / np.maximum(peer_counts, 1))
        print(
            f"{change:18}{counts.sum():7.0f}{peer_counts.sum():7.0f}"
            f"{counts.sum() / peer_counts.sum():6.2f}{least:6.2f}",
            *(f"{np.median(each):8.2f}{max(each):6.2f}" for each in (errors, peer_errors)),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", nargs="+")
    pictures = [load(path) for path in parser.parse_args().pictures]
    orb = results(pictures, partial(theirs, cv2.ORB.create(ORB_FEATURES)), their_fit)
    for blur in (False, True):
        report(f"ORB, blur_img {blur}", results(pictures, partial(ours, "orb", blur), our_fit), orb)
    sift = results(pictures, partial(theirs, cv2.SIFT.create()), their_fit)
    for name in ("sift", "gloh"):
        report(name.upper(), results(pictures, partial(ours, name, False), our_fit), sift)


if __name__ == "__main__":
    main()
