"""Arrays of numbers -> pictures or vectors.

A picture's neighbouring values are alike, and a vector's are not. That also shows how long a flat
picture's lines are, and so whether it was stored by rows or by columns.
"""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from facelab.arrays import Array
from facelab.errors import InputError

Order = Literal["rows", "columns"]

_LEAST_SIDE = 8
_SMOOTH = 0.4  # correlation of neighbours; faces have about 0.9, and embeddings 0
_ROUGH = 0.03
_CLEARLY = 0.1  # by which one reading must beat another
_LOOKED_AT = 2_000_000  # values


class Shaped(NamedTuple):
    samples: Array
    are_pictures: bool
    remark: str | None = None
    only_exact_copies: bool = False  # a square number of bytes may as well be a quantized embedding


class Layout(NamedTuple):
    """Flat values as `lines` runs of `length` pixels."""

    lines: int
    length: int
    channels: Literal["grey", "interleaved", "planes"] = "grey"

    def apply(self, rows: Array) -> Array:
        if self.channels == "planes":
            return np.moveaxis(rows.reshape(len(rows), 3, self.lines, self.length), 1, 3)
        shape = (self.lines, self.length) if self.channels == "grey" else (self.lines, self.length, 3)
        return rows.reshape(len(rows), *shape)


def _few(samples: Array) -> Array:
    count = max(8, _LOOKED_AT // samples[0].size)
    return samples[:: math.ceil(len(samples) / count)].astype(np.float64)


def _variation(samples: Array) -> Array:
    """How a few samples differ from each other, with all features and samples on one footing."""
    few = _few(samples)
    few -= few.mean(axis=0)
    few /= np.maximum(few.std(axis=0), 1e-300)
    return few - few.mean(axis=tuple(range(1, few.ndim)), keepdims=True)


def _likeness(variation: Array, axis: int, step: int = 1) -> float:
    """The correlation of values that lie `step` apart."""
    along = np.moveaxis(variation, axis, 0)
    return float(np.mean(along[step:] * along[:-step]) / max(np.mean(np.square(variation)), 1e-300))


def _smoothness(variation: Array) -> float:
    if min(variation.shape[1:3]) < _LEAST_SIDE:
        return 0.0
    return min(_likeness(variation, 1), _likeness(variation, 2))


def picture_likeness(samples: Array) -> float:
    """Of samples along the first axis, flat or not."""
    if samples.ndim > 2:
        return _smoothness(_variation(_channels_last(samples))) if _may_be_pictures(samples) else 0.0
    variation = _variation(samples)
    return max((_smoothness(each.apply(variation)) for each in _layouts(samples.shape[1])), default=0.0)


def _as_bytes(samples: Array) -> Array | None:
    """8-bit values, even if they were stored as floats or divided by 255."""
    if samples.dtype == np.uint8:
        return samples
    if samples.min() < 0 or samples.max() > 255:
        return None
    factor, result = 255.0 if samples.max() <= 1 else 1.0, np.empty(samples.shape, np.uint8)
    for row, sample in enumerate(samples):
        levels = sample.astype(np.float64) * factor
        result[row] = np.rint(levels)
        if np.abs(levels - result[row]).max() > 1e-4:
            return None
    return result


def _as_they_are(samples: Array) -> Shaped:
    single = samples.dtype.kind == "f" and samples.itemsize <= 4
    return Shaped(np.asarray(samples, np.float32 if single else np.float64), are_pictures=False)


def _channels_last(samples: Array) -> Array:
    if samples.ndim == 4 and samples.shape[3] > 4:
        return np.moveaxis(samples, 1, 3)  # as PyTorch has them
    return samples


def _may_be_pictures(samples: Array) -> bool:
    return samples.ndim == 3 or (samples.ndim == 4 and _channels_last(samples).shape[3] <= 4)


def _two_dimensional(samples: Array, remark: str | None = None) -> Shaped:
    if (pixels := _as_bytes(samples)) is not None:
        return Shaped(pixels, True, remark)
    if samples.ndim == 4 or _smoothness(_variation(samples)) > _SMOOTH:
        return Shaped(samples, True, remark)
    return _as_they_are(samples)  # features in the shape of a picture


def _layouts(size: int) -> Iterator[Layout]:
    """Those that are thinkable for a picture of unknown size."""
    for length in range(_LEAST_SIDE, math.isqrt(2 * size) + 1):
        lines = size // length
        if lines * length == size and lines <= 2 * length and (lines == length or size >= 256):
            yield Layout(lines, length)
    if 3 * (side := math.isqrt(size // 3)) ** 2 == size:
        yield from (Layout(side, side, "interleaved"), Layout(side, side, "planes"))


def _found_layout(rows: Array) -> Layout | None:
    variation = _variation(rows)
    scores = {layout: _smoothness(layout.apply(variation)) for layout in _layouts(rows.shape[1])}
    if scores and scores[best := max(scores, key=scores.__getitem__)] > _SMOOTH:
        # A spectrum or a signal is smooth too, but in a picture the next line is nearer than half a line.
        lines = best.apply(variation)
        run_on = lines.reshape(len(lines), best.lines * best.length, -1)
        if _likeness(lines, 1) > _likeness(run_on, 1, best.length // 2) + _CLEARLY:
            return best
    side = math.isqrt(rows.shape[1])
    if side >= _LEAST_SIDE and side**2 == rows.shape[1] and _as_bytes(rows) is not None:
        return Layout(side, side)
    return None


def _order_by_symmetry(lines: Array, usual: Order) -> Order:
    """A mean face is far more like its left-right mirror image than like its upside-down one."""
    mean = _few(lines).mean(axis=0)
    along, across = (np.abs(mean - np.flip(mean, axis)).mean() for axis in (1, 0))
    if along < 0.55 * across:
        return "rows"
    return "columns" if across < 0.55 * along else usual


def _given_layout(
    rows: Array, width: int | None, height: int | None, order: Order | None, usual: Order
) -> tuple[Layout, Order | None]:
    size = rows.shape[1]
    width, height = width or size // (height or 1), height or size // (width or 1)
    if size not in (width * height, 3 * width * height):
        raise InputError(f"samples of {size} values are not {width}x{height}. Correct `width` and `height`.")
    kinds: tuple[Literal["grey", "interleaved", "planes"], ...]
    kinds = ("grey",) if size == width * height else ("interleaved", "planes")
    sides: dict[Order, tuple[int, int]] = {"rows": (height, width), "columns": (width, height)}
    variation = _variation(rows)
    readings = [(Layout(*sides[way], kind), way) for way in ([order] if order else sides) for kind in kinds]
    layout, way = max(
        readings,
        key=lambda each: _smoothness(each[0].apply(variation)) + (_CLEARLY if each[1] == usual else 0),
    )
    return layout, order if width == height else way


def _flat(rows: Array, width: int | None, height: int | None, order: Order | None, usual: Order) -> Shaped:
    layout: Layout | None
    asked = order
    if width or height:
        layout, order = _given_layout(rows, width, height, order, usual)
    else:
        layout = _found_layout(rows)
    if layout is None or min(layout.lines, layout.length) == 1:
        return _as_they_are(rows)
    lines = layout.apply(rows)
    order = order or _order_by_symmetry(lines, usual)
    pictures = lines if order == "rows" else lines.swapaxes(1, 2)
    if not (width or height) and _smoothness(_variation(lines)) < _ROUGH:
        return _two_dimensional(pictures)._replace(only_exact_copies=True)
    guessed = order != (asked or usual) or (layout.lines != layout.length and not (width or height))
    remark = (
        f"The samples are read as pictures of {pictures.shape[2]}x{pictures.shape[1]}, stored by {order}. "
        "If that is wrong, give `width`, `height` and `order`."
    )
    return _two_dimensional(pictures, remark if guessed else None)


def shaped(
    samples: Array, width: int | None, height: int | None, order: Order | None, usual: Order
) -> Shaped:
    """`samples` has one along its first axis. `usual` is the order that the file's format suggests."""
    if not np.isfinite([samples.min(), samples.max()]).all():
        row = int(np.argmin([np.isfinite(sample).all() for sample in samples]))
        raise InputError(f"sample {row + 1} holds NaN or infinity. Remove it, or fill in its values.")
    sides = [side for side in samples.shape[1:] if side > 1]
    if len(sides) < 2:
        return _flat(samples.reshape(len(samples), -1), width, height, order, usual)
    if not _may_be_pictures(samples := samples.reshape(len(samples), *sides)):
        return _as_they_are(samples.reshape(len(samples), -1))  # such as a network's feature maps
    return _two_dimensional(_channels_last(samples))
