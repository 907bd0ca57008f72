"""Intervals and paired tests over splits that overlap.

Nadeau and Bengio, "Inference for the Generalization Error".
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import stdtr, stdtrit

from facelab.arrays import Array
from facelab.metrics.open_set import CURVE_FIGURES
from facelab.metrics.ranking import SIGNIFICANCE
from facelab.metrics.rates import Outcomes, rates


def sampling_units(outcomes: Outcomes, overlap: float) -> Array:
    """A number for each outcome's sample: its test set, or where `overlap` is 0, its image.

    A test set that comes again, as each of leave-one-out's does in every repeat, is no new sample.
    """
    if not overlap:
        return outcomes.image
    splits = np.unique(outcomes.split, return_inverse=True)[1]
    images = outcomes.image[np.lexsort((outcomes.image, splits))]
    numbers: dict[bytes, int] = {}
    test_sets = np.split(images, np.cumsum(np.bincount(splits))[:-1])
    return np.array([numbers.setdefault(each.tobytes(), len(numbers)) for each in test_sets])[splits]


def samples(outcomes: Outcomes, overlap: float) -> dict[str, Array]:
    """The rates of each sample. `overlap` is test over training size, or 0 if there is one split."""
    return rates(outcomes, sampling_units(outcomes, overlap))


def overlap_of(metric: str, outcomes: Outcomes, overlap: float) -> float:
    """Counting only the test images that the metric is taken over."""
    if metric in CURVE_FIGURES:
        return overlap
    return overlap * float(np.mean(outcomes.rank == 0 if metric == "fpir" else outcomes.rank > 0))


def _standard_error(values: Array, overlap: float) -> float:
    if len(values) < 2 or np.ptp(values) < 1e-12:
        return 0.0
    return float(np.sqrt(values.var(ddof=1) * (1 / len(values) + overlap)))


def interval(
    centre: float, values: Array, overlap: float, limits: tuple[float, float] = (0, 1)
) -> list[float] | None:
    """The 95% interval of a mean, or None where the samples show no spread to estimate it from."""
    values = values[~np.isnan(values)]
    if not (error := _standard_error(values, overlap)):
        return None
    reach = stdtrit(len(values) - 1, 0.975) * error
    return np.clip([centre - reach, centre + reach], *limits).tolist()


def paired(first: Outcomes, second: Outcomes, metric: str, overlap: float) -> dict[str, Any]:
    """First minus second, on the same splits, with the corrected resampled t-test."""
    difference = float(np.mean(rates(first, first.repeat)[metric] - rates(second, second.repeat)[metric]))
    gaps = samples(first, overlap)[metric] - samples(second, overlap)[metric]
    gaps, overlap = gaps[~np.isnan(gaps)], overlap_of(metric, first, overlap)
    sample = {"samples": len(gaps), "by_image": not overlap}
    if not gaps.any():
        return sample | {"difference": 0.0, "interval": [0.0, 0.0], "p": 1.0}
    error = _standard_error(gaps, overlap)
    return sample | {
        "difference": difference,
        "interval": interval(difference, gaps, overlap, (-1, 1)),
        "p": float(2 * stdtr(len(gaps) - 1, -abs(difference) / error)) if error else None,
    }


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's step-down correction. Tests that could not be made (None) still count towards the family."""
    filled = np.array([1.0 if p is None else p for p in p_values])
    order = np.argsort(filled)
    filled[order] = np.minimum(np.maximum.accumulate(filled[order] * np.arange(len(filled), 0, -1)), 1)
    return [None if p is None else float(adjusted) for p, adjusted in zip(p_values, filled, strict=True)]


def with_holm(tests: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [test | {"p_holm": p} for test, p in zip(tests, holm([test["p"] for test in tests]), strict=True)]


def paired_family(tests: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Paired tests with Holm's correction. One with too few images to reach significance is not made."""
    # By chance, all n images favour the same method once in 2**(n - 1) times.
    needed = 2 + math.floor(math.log2(max(len(tests), 1) / SIGNIFICANCE))
    unmade = {"p": None, "interval": None, "images_needed": needed}
    return with_holm(
        [test | unmade if test["by_image"] and test["samples"] < needed else test for test in tests]
    )
