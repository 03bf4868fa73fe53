"""What a benchmark workload is."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Inputs = list[NDArray[Any]]
Function = Callable[..., Any]
Implementations = dict[str, Function]


@dataclass
class Workload:
    """One computation, written for libaf and for each peer that can do it.

    An implementation's name is its library's, and after a dot or a space, which way of writing it
    this is. All but the one named "libaf" are peers.
    An implementation takes the inputs as its library's arrays, and returns an array or several.
    Results must match those of the first peer within `tolerance` of their largest magnitude.
    """

    name: str
    inputs: Callable[[], Inputs]
    implementations: Implementations
    tolerance: float = 1e-4
    # Turns the results into what is compared, where they are not unique or not laid out alike.
    # It receives the library's name, the inputs and the results, all as NumPy arrays.
    summary: Callable[[str, Inputs, Inputs], Inputs] | None = None
    # Whether libaf reads NumPy's own memory, with the axes in NumPy's order.
    by_dlpack: bool = False


class Lazy:
    """A module that is imported at first use, so that each process loads only its own library."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        value = getattr(importlib.import_module(self._name), attribute)
        setattr(self, attribute, value)
        return value


af = Lazy("binding")
jax = Lazy("jax")
torch = Lazy("torch")


def uniform(*shapes: tuple[int, ...], dtype: DTypeLike = np.float32) -> Callable[[], Inputs]:
    """Makes one array of numbers from 0 to 1 for each shape, the same every time."""

    def make() -> Inputs:
        generator = np.random.default_rng(0)
        drawn = np.float32 if dtype == np.float32 else np.float64
        return [generator.random(shape, drawn).astype(dtype, copy=False) for shape in shapes]

    return make


def integers(*shapes: tuple[int, ...], dtype: type, below: int) -> Callable[[], Inputs]:
    """The same for whole numbers from 0."""

    def make() -> Inputs:
        generator = np.random.default_rng(0)
        return [generator.integers(below, size=shape).astype(dtype) for shape in shapes]

    return make


def centred(*shapes: tuple[int, ...], dtype: type) -> Callable[[], Inputs]:
    """Numbers around zero, so that no one term of a sum dwarfs the others in the check."""

    def make() -> Inputs:
        arrays = [each - 0.5 for each in uniform(*shapes, dtype=np.float64)()]
        if np.dtype(dtype).kind == "c":
            arrays = [each + 1j * np.flip(each) for each in arrays]
        return [each.astype(dtype) for each in arrays]

    return make


def prepared(prepare: Function, function: Function) -> Function:
    """Gives the function what `prepare` made of the inputs in the first run, which is untimed."""
    made: list[Any] = []

    def run(*inputs: Any) -> Any:
        if not made:
            made.extend(prepare(*inputs))
        return function(*made)

    return run


def count_phrase(count: int) -> str:
    return f"{count / 1e6:.0f}M" if count >= 1e6 else f"{count / 1e3:.0f}k"
