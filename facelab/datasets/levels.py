"""Pictures that are not 8-bit are brought to 0-255 by one scale for the whole set, and keep all their levels.

The scale is a round one, such as 10 bits or 0 to 1, so that it describes the files and not their content.
"""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from facelab.arrays import Array

_STRAY_SHARE = 0.005  # of a picture's values, at each end
_OVERSHOOT = 0.1  # that resampling or noise may leave beyond black and white
_WHITES = (255, 1023, 4095, 16383, 65535)


class Extent(NamedTuple):
    """The range of one picture, without its few most extreme values."""

    kind: str
    low: float
    high: float


class Scale(NamedTuple):
    black: float
    white: float


Scales = Mapping[str, Scale]  # by kind of number, since one folder may hold both


def _kind(picture: Array) -> str:
    return "float" if picture.dtype.kind == "f" else "integer"


def extent(picture: Array) -> Extent:
    strays = min(math.ceil(_STRAY_SHARE * picture.size), (picture.size - 1) // 2)
    low, high = np.partition(picture, [strays, -1 - strays], axis=None)[[strays, -1 - strays]]
    return Extent(_kind(picture), float(low), float(high))


def _white(high: float, kind: str) -> float:
    if kind == "integer" and high <= 1:
        return 1.0
    if kind == "float" and high < 16:
        return 1.0 if high > 0.25 and high <= 1 + _OVERSHOOT else _power_of_two(high)
    slack = 1 + _OVERSHOOT if kind == "float" else 1
    return next((white for white in _WHITES if high <= white * slack), _power_of_two(high))


def _power_of_two(value: float) -> float:
    return 2.0 ** math.ceil(math.log2(value)) if value > 0 else 1.0


def _scale(low: float, high: float, kind: str) -> Scale:
    if low >= -_OVERSHOOT * high:
        return Scale(0.0, _white(high, kind))
    reach = _power_of_two(max(-low, high) / (1 + _OVERSHOOT))  # centred on zero, such as -1 to 1
    return Scale(-reach, reach)


def scales_for(extents: Iterable[Extent]) -> Scales:
    ranges: dict[str, tuple[float, float]] = {}
    for kind, low, high in extents:
        least, most = ranges.get(kind, (low, high))
        ranges[kind] = min(least, low), max(most, high)
    return {kind: _scale(low, high, kind) for kind, (low, high) in ranges.items()}


def scaled(picture: Array, scales: Scales) -> Array:
    """From 0 to 255: as bytes if that loses nothing. A kind of number without a scale gets its own."""
    if picture.dtype == np.uint8:
        return picture
    kind = _kind(picture)
    black, white = scales.get(kind) or scales_for([extent(picture)])[kind]
    levels = np.subtract(picture, black, dtype=np.float64)
    levels = (levels * (255 / (white - black))).clip(0, 255).astype(np.float32)
    whole = np.rint(levels)
    rounding = 0.1 if picture.dtype == np.float16 else 1e-3
    return whole.astype(np.uint8) if np.abs(levels - whole).max() < rounding else levels
