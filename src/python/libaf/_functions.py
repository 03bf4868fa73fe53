"""The functions of arrays that libaf adds. Each takes and gives the binding's arrays."""

from __future__ import annotations

import ctypes
import numbers
from collections.abc import Iterable, Sequence
from typing import Any, SupportsFloat

from ._binding import adopt, call, handle_of, make

# Each in the order of its enumeration in C.
_OPERATORS = ("add", "mul", "min", "max")
_SIDES = ("left", "right")
_NAN_POLICIES = ("propagate", "omit")
_METHODS = (
    "linear",
    "lower",
    "higher",
    "nearest",
    "midpoint",
    "inverted_cdf",
    "averaged_inverted_cdf",
    "closest_observation",
    "interpolated_inverted_cdf",
    "hazen",
    "weibull",
    "median_unbiased",
    "normal_unbiased",
)

_F32, _C32, _F64, _C64 = range(4)  # af_dtype
_MAT_NONE, _MAT_UPPER, _MAT_LOWER = 0, 32, 64


def _choice(name: str, value: str, choices: Sequence[str]) -> int:
    if value not in choices:
        raise ValueError(f"{name} is {value!r}; it must be one of {', '.join(choices)}")
    return choices.index(value)


def _make_two(function: str, *arguments: Any) -> tuple[Any, Any]:
    first, second = ctypes.c_void_p(), ctypes.c_void_p()
    call(function, ctypes.byref(first), ctypes.byref(second), *arguments)
    return adopt(first), adopt(second)


def _as_array(value: Any) -> Any:
    """A number as an array of one element, of a type that holds it; anything else as it is."""
    shape = (1, ctypes.byref(ctypes.c_longlong(1)))
    if isinstance(value, numbers.Integral) and -(2**63) <= int(value) < 2**63:
        return make("af_constant_long", ctypes.c_longlong(int(value)), *shape)
    if isinstance(value, numbers.Integral) and 0 <= int(value) < 2**64:
        return make("af_constant_ulong", ctypes.c_ulonglong(int(value)), *shape)
    if not isinstance(value, numbers.Complex):
        return value
    device, has_double = ctypes.c_int(), ctypes.c_bool()
    call("af_get_device", ctypes.byref(device))
    call("af_get_dbl_support", ctypes.byref(has_double), device)
    real, imag = ctypes.c_double(complex(value).real), ctypes.c_double(complex(value).imag)
    if isinstance(value, numbers.Real):
        return make("af_constant", real, *shape, _F64 if has_double else _F32)
    return make("af_constant_complex", real, imag, *shape, _C64 if has_double else _C32)


def scatter(array: Any, indices: Any, values: Any, dim: int = 0, op: str = "add") -> Any:
    """A new array: `array` with slice k of `values` combined into slice `indices[k]` along `dim`.

    Every repeat of a position counts, as in `numpy.add.at`. `op` is "add", "mul", "min" or "max";
    the last two skip NaN. `values` broadcasts, and may be a number.
    """
    values = _as_array(values)
    handles = handle_of("array", array), handle_of("indices", indices), handle_of("values", values)
    return make("afx_scatter", *handles, ctypes.c_int(dim), _choice("op", op, _OPERATORS))


def search_sorted(array: Any, values: Any, side: str = "left") -> Any:
    """`numpy.searchsorted`: where each of `values`, an array or a number, belongs in a vector."""
    values = _as_array(values)
    handles = handle_of("array", array), handle_of("values", values)
    return make("afx_search_sorted", *handles, _choice("side", side, _SIDES))


def quantile(
    array: Any,
    q: SupportsFloat | Iterable[SupportsFloat],
    dim: int | None = None,
    method: str = "linear",
    nan_policy: str = "propagate",
) -> Any:
    """`numpy.quantile`, or with `nan_policy="omit"`, `numpy.nanquantile`.

    `q` is a fraction or several, on the host. Their quantiles take the place of dimension `dim`.
    Without one, they are those of all elements, as a column.
    """
    if dim is None:
        array = make("af_flat", handle_of("array", array))
    each: Any = [q] if isinstance(q, numbers.Real) or getattr(q, "ndim", None) == 0 else q
    fractions = [float(fraction) for fraction in each]
    return make(
        "afx_quantile",
        handle_of("array", array),
        len(fractions),
        (ctypes.c_double * len(fractions))(*fractions),
        ctypes.c_int(dim or 0),
        _choice("method", method, _METHODS),
        _choice("nan_policy", nan_policy, _NAN_POLICIES),
    )


def eig(array: Any) -> tuple[Any, Any]:
    """The eigenvalues of square matrices, and their unit eigenvectors as columns; both complex."""
    return _make_two("afx_eig", handle_of("array", array), _MAT_NONE)


def eigvals(array: Any) -> Any:
    """The first result of `eig`, in less time."""
    return make("afx_eig", None, handle_of("array", array), _MAT_NONE)


def eigh(array: Any, upper: bool = False) -> tuple[Any, Any]:
    """The ascending eigenvalues and the eigenvectors of Hermitian matrices, from one triangle."""
    return _make_two("afx_eigh", handle_of("array", array), _MAT_UPPER if upper else _MAT_LOWER)
