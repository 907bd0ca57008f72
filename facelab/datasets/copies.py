"""Finding copies of a picture: the same values, or saved again, resized, brightened or mirrored.

Pictures are compared by the correlation of their 32x32 thumbnails, less the smooth part that all faces share.
"""

from collections.abc import Callable, Iterator, Sequence

import cv2
import numpy as np
from PIL import Image
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from facelab.arrays import Array, by_label
from facelab.colour import greyed

SIDE = 32
LEAST_SIDE = 16  # smaller pictures have too little detail to tell a copy from a likeness
_SAME = 0.99  # different pictures reach 0.95 in ORL and 0.98 in Yale B
_WORTH_A_SECOND_LOOK = 0.75
_NEIGHBOURS = 3
_BLOCK_VALUES = 4_000_000
_MANY, _ROUGH_AXES = 3000, 64

Pair = tuple[int, int]


def thumbnail(picture: Array) -> Array:
    step = max(1, min(picture.shape[:2]) // 512)  # a photo has far more pixels than this needs
    grey = greyed(picture[None, ::step, ::step])[0]
    image = Image.fromarray(grey if grey.dtype == np.uint8 else grey.astype(np.float32))
    small = image.resize((SIDE, SIDE), Image.Resampling.BICUBIC, reducing_gap=8)
    return np.asarray(small, np.float32)


def _detail(small: Array) -> Array:
    """Of length 1; or 0, like nothing, for a blank picture."""
    detail = small - cv2.GaussianBlur(small, (0, 0), 1.5)
    detail -= detail.mean()
    length = np.linalg.norm(detail)
    return detail / length if length > 1e-4 * np.abs(small).max() else np.zeros_like(detail)


def _halves(details: Array) -> tuple[Array, Array]:
    """The parts that a mirror keeps and negates. A correlation is the sum of those of the two."""
    left, right = details[:, :, : SIDE // 2], details[:, :, : SIDE // 2 - 1 : -1]
    even, odd = (
        part.reshape(len(details), -1) * np.float32(0.5**0.5) for part in (left + right, left - right)
    )
    return even, odd


def _blocks(count: int) -> Iterator[slice]:
    step = max(1, _BLOCK_VALUES // count)
    return (slice(start, min(start + step, count)) for start in range(0, count, step))


def _within_one_person(even: Array, odd: Array) -> Iterator[tuple[int, int, float, bool]]:
    """Each picture's nearest others, with their correlation, and whether it is that of the mirror image."""
    count = min(_NEIGHBOURS, len(even) - 1)
    for rows in _blocks(len(even)):
        turned = odd[rows] @ odd.T
        alike = even[rows] @ even.T + np.abs(turned)
        np.fill_diagonal(alike[:, rows], -1)
        for row, others in enumerate(np.argpartition(-alike, count, axis=1)[:, :count].tolist()):
            for other in others:
                yield rows.start + row, other, float(alike[row, other]), bool(turned[row, other] < 0)


def _between_people(even: Array, people: Array) -> Iterator[Pair]:
    """Pairs that may be copies. Distances along a few axes are never larger, so that none is missed."""
    shown = np.flatnonzero(even.any(axis=1))
    points = even[shown]
    if len(points) > _MANY:
        sample = points[:: len(points) // _MANY]
        points = points @ np.linalg.eigh(sample.T @ sample)[1][:, -_ROUGH_AXES:]
    halves = 0.5 * np.einsum("ij,ij->i", points, points)
    for rows in _blocks(len(even)):
        near = points[rows] @ points[: rows.stop].T - halves[: rows.stop] >= halves[rows, None] - (1 - _SAME)
        first, second = np.nonzero(near)
        first, second = shown[rows][first], shown[second]
        apart = (people[first] != people[second]) & (first > second)
        yield from zip(first[apart].tolist(), second[apart].tolist(), strict=True)


def _same_throughout(first: Array, second: Array) -> bool:
    """A blink, or another person before one backdrop, correlates well too; but it differs in one place."""
    for turned in (second, second[:, ::-1]):
        cells = np.sort(np.square(first - turned).reshape(8, 4, 8, 4).sum(axis=(1, 3)), axis=None)
        if cells.sum() <= 2 * (1 - _SAME) and (cells[-4:].sum() < 0.4 * cells.sum() or cells.sum() < 1e-5):
            return True
    return False


def _in_tones_of(picture: Array, other: Array) -> Array:
    """Each grey level becomes the mean of what the other picture shows in its places."""
    bands = min(128, max(8, picture.size // 128))
    band = ((picture - picture.min()) * ((bands - 1) / (np.ptp(picture) or 1))).astype(int).ravel()
    counts = np.bincount(band)
    levels, tones = (
        np.bincount(band, each.ravel())[counts > 0] / counts[counts > 0] for each in (picture, other)
    )
    return np.interp(picture, levels, tones)


def _shrunk(picture: Array, shape: tuple[int, ...]) -> Iterator[Array]:
    """By each of the usual filters, since the crude ones move a small picture's details."""
    if picture.shape == shape:
        yield picture
        return
    for name in ("NEAREST", "BILINEAR", "BICUBIC"):
        yield np.asarray(Image.fromarray(picture).resize((shape[1], shape[0]), Image.Resampling[name]))
    for method in (cv2.INTER_NEAREST, cv2.INTER_LINEAR, cv2.INTER_AREA):
        yield cv2.resize(picture, shape[::-1], interpolation=method)


def _same_on_a_second_look(first: Array, second: Array, mirrored: bool) -> bool:
    """Whether resizing and a change of tones, which may burn out highlights, turn one into the other."""
    large, small = (greyed(each[None])[0].astype(np.float32) for each in (first, second))
    if large.size < small.size:
        large, small = small, large
    for resized in _shrunk(np.ascontiguousarray(large[:, ::-1]) if mirrored else large, small.shape):
        for source, target in ((resized, small), (small, resized)):
            toned = _in_tones_of(source, target)
            if np.vdot(_detail(thumbnail(toned)), _detail(thumbnail(target))) >= _SAME:
                return True
    return False


def near_copies(
    thumbnails: Sequence[Array],
    shapes: Sequence[tuple[int, ...]],
    people: Array,
    read: Callable[[int], Array],
) -> list[Pair]:
    """`read` gives a picture for a second look, which few need."""
    details = np.array([_detail(each) for each in thumbnails])
    even, odd = _halves(details)
    pairs = [(i, j) for i, j in _between_people(even, people) if _same_throughout(details[i], details[j])]
    for own in by_label(people, np.arange(len(people))):
        found = {
            (min(own[i], own[j]), max(own[i], own[j])): (alike, mirrored)
            for i, j, alike, mirrored in _within_one_person(even[own], odd[own])
            if alike >= _WORTH_A_SECOND_LOOK
        }
        for (i, j), (alike, mirrored) in found.items():
            if (alike >= _SAME and _same_throughout(details[i], details[j])) or (
                _may_be_retouched(thumbnails[i], thumbnails[j], shapes[i][:2] != shapes[j][:2], mirrored)
                and _same_on_a_second_look(read(i), read(j), mirrored)
            ):
                pairs.append((i, j))
    return pairs


def _may_be_retouched(first: Array, second: Array, sizes_differ: bool, mirrored: bool) -> bool:
    """Another size; or other tones, though in the same order."""
    if sizes_differ:
        return True
    first, second = first.ravel(), (second[:, ::-1] if mirrored else second).ravel()
    own, other = np.sort(first), np.sort(second)
    # Had only the tones changed, the two would differ little more than their histograms do.
    return bool(np.square(own - other).sum() > 0.5 * np.square(first - second).sum())


def groups(count: int, pairs: Sequence[Pair]) -> Array:
    """A number for each of `count` pictures, which is shared by those that `pairs` link."""
    first, second = np.array(pairs, np.int32).reshape(-1, 2).T
    links = coo_array((np.ones(len(first), bool), (first, second)), shape=(count, count))
    return connected_components(links, directed=False)[1]
