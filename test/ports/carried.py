"""The wheel's picture libraries work, and it has the licence of every library in it."""

import re
import tempfile
from importlib.metadata import files
from pathlib import Path

import arrayfire as af
import numpy as np
from numpy.testing import assert_allclose

ramp = np.asfortranarray(np.add.outer(np.arange(48), np.arange(64)), np.uint8)
with tempfile.TemporaryDirectory() as folder:
    for ending, tolerance in {"png": 0, "tif": 0, "jpg": 3}.items():
        path = f"{folder}/ramp.{ending}"
        af.save_image_native(af.from_ndarray(ramp), path)
        assert_allclose(af.load_image_native(path).to_ndarray() * 1.0, ramp, atol=tolerance)

installed = [Path(file.locate()) for file in files("libaf")]
notices = {file.name: file.read_text() for file in installed if file.parent.name == "licenses"}
assert "GPL" in notices["README.txt"] and "GNU GENERAL PUBLIC LICENSE" in notices["GPL-2"]
assert "Frigo" in notices["fftw3.txt"] and "OpenBLAS" in notices["openblas.txt"]
assert "Tennessee" in notices["lapack.txt"] and "Redistribution" in notices["LICENSE"]
everything = " ".join([*notices, *notices.values()]).lower()
carried = [file.name for file in installed if file.parent.name == "libaf.libs"]
assert carried
for name in carried:
    assert re.match("lib([a-z]+)", name.lower())[1].removesuffix("demux") in everything, name
print(f"{len(carried)} libraries are carried, with {len(notices)} files of notices")
