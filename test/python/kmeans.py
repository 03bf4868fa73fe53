"""PyPI's arrayfire clusters scikit-learn's digits through libaf, and gets NumPy's labels."""

import os
from pathlib import Path

import arrayfire as af
import numpy as np
from sklearn.datasets import load_digits

CLUSTERS = 10
MOST_ROUNDS = 100


def cluster_with_numpy(points, centres):
    labels = None
    for rounds in range(MOST_ROUNDS):
        nearest = ((points[:, None, :] - centres[None, :, :]) ** 2).sum(2).argmin(1)
        if np.array_equal(nearest, labels):
            return labels, rounds
        labels = nearest
        centres = np.stack([points[labels == k].mean(0) for k in range(CLUSTERS)])
    raise AssertionError("NumPy did not converge")


def cluster_with_arrayfire(points, centres):
    count, features = points.dims()
    tiled = af.tile(af.moddims(points, count, 1, features), 1, CLUSTERS)
    clusters = af.range(count, CLUSTERS, dim=1, dtype=af.Dtype.u32)
    labels = None
    for rounds in range(MOST_ROUNDS):
        difference = tiled - af.tile(af.moddims(centres, 1, CLUSTERS, features), count)
        _, nearest = af.imin(af.sum(difference * difference, 2), 1)
        if labels is not None and af.count(nearest != labels) == 0:
            return labels, rounds
        labels = nearest
        members = (af.tile(labels, 1, CLUSTERS) == clusters).as_type(points.dtype())
        sizes = af.tile(af.sum(members, 0).T, 1, features)
        centres = af.matmulTN(members, points) / sizes
    raise AssertionError("libaf did not converge")


def main():
    assert af.get_backend() == "unified", "the binding did not go through libaf"
    assert af.get_active_backend() == os.environ["AF_BACKEND"]
    loader = (Path(os.environ["AF_PATH"]) / "lib/libaf.so.3").resolve()
    assert str(loader) in Path("/proc/self/maps").read_text()

    for dtype in (np.float32, np.float64):
        points = load_digits().data.astype(dtype)
        # Pixels are whole numbers. Moving the centres off them leaves no point midway between two.
        jitter = np.random.default_rng(0).random((CLUSTERS, points.shape[1]))
        centres = (points[:CLUSTERS] + jitter).astype(dtype)
        expected, expected_rounds = cluster_with_numpy(points, centres)
        labels, rounds = cluster_with_arrayfire(af.from_ndarray(points), af.from_ndarray(centres))
        assert af.get_backend_id(labels) == os.environ["AF_BACKEND"]
        assert rounds == expected_rounds > 5
        np.testing.assert_array_equal(labels.to_ndarray(), expected)
        print(f"{np.dtype(dtype)}: {len(expected)} labels agree after {rounds} rounds")


main()
