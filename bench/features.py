"""libaf's detectors and homographies, on top of the binding."""

import ctypes
from ctypes import byref, c_float

import binding as af

RANSAC = 0
F64 = 2


def detect(name: str, picture: af.Array, *settings: float) -> list[af.Array]:
    """The features' x and y, and their descriptors if the function has any."""
    features = ctypes.c_void_p()
    descriptors = [af.Array()] if name in ("orb", "sift", "gloh") else []
    outputs = [byref(features), *(byref(each._as_parameter_) for each in descriptors)]
    af.run(name, *outputs, picture, *(c_float(s) if isinstance(s, float) else s for s in settings))
    positions = []
    for axis in "xy":
        lent = ctypes.c_void_p()
        af.run(f"get_features_{axis}pos", byref(lent), features)
        positions.append(af.call("retain_array", lent))
    af.run("release_features", features)
    return positions + descriptors


def scale_invariant(name: str, picture: af.Array) -> list[af.Array]:
    """SIFT or GLOH, with the settings that are OpenCV's too."""
    return detect(name, picture, 3, 0.04, 10.0, 1.6, True, 1 / 256, 0.05)


def homography(coordinates: list[af.Array], method: int) -> af.Array:
    result = af.Array()
    outputs = byref(result._as_parameter_), byref(ctypes.c_int())
    af.run("homography", *outputs, *coordinates, method, c_float(3), 2000, F64)
    return result
