"""Telling enrolled people from impostors: curves, their summaries, and thresholds for a target rate.

A score is accepted when it is at least the threshold.
"""

import numpy as np

from facelab.arrays import Array
from facelab.metrics.rates import Outcomes

CURVE_FIGURES = ("eer", "auc", "dir_at_1_percent", "dir_at_10_percent")


def genuine_and_impostor(outcomes: Outcomes) -> tuple[Array, Array]:
    """The true person's score for enrolled probes, and the top score for the others."""
    return outcomes.true_score[outcomes.rank > 0], outcomes.score[outcomes.rank == 0]


def error_curve(genuine: Array, impostor: Array) -> tuple[Array, Array]:
    """Impostors accepted (rising) and genuine scores rejected (falling), at each distinct threshold."""
    thresholds = np.append(np.unique(np.concatenate([genuine, impostor])), np.inf)[::-1]
    accepted = 1 - np.searchsorted(np.sort(impostor), thresholds) / len(impostor)
    return accepted, np.searchsorted(np.sort(genuine), thresholds) / len(genuine)


def equal_error_rate(genuine: Array, impostor: Array) -> float:
    accepted, rejected = error_curve(genuine, impostor)
    return float(np.interp(0, accepted - rejected, accepted))


def area_under_roc(genuine: Array, impostor: Array) -> float:
    accepted, rejected = error_curve(genuine, impostor)
    return float(np.trapezoid(1 - rejected, accepted))


def identification_rate(outcomes: Outcomes, fpir: float) -> float:
    """Enrolled probes that are right, at the lowest threshold that lets at most `fpir` of impostors in."""
    genuine, impostor = genuine_and_impostor(outcomes)
    first_refused = np.sort(impostor)[::-1][int(fpir * len(impostor) + 1e-9)]
    return float(np.sum((outcomes.rank == 1) & (outcomes.score > first_refused)) / len(genuine))


def open_set_figures(outcomes: Outcomes, groups: Array) -> dict[str, Array]:
    """Each of CURVE_FIGURES within each group, such as a repeat."""
    rows = []
    for own in (outcomes.where(groups == group) for group in np.unique(groups)):
        scores = genuine_and_impostor(own)
        identified = [identification_rate(own, fpir) for fpir in (0.01, 0.1)]
        rows.append([equal_error_rate(*scores), area_under_roc(*scores), *identified])
    return dict(zip(CURVE_FIGURES, np.transpose(rows), strict=True))


def _tail_place(rate: float, count: int) -> int:
    """A new score lies beyond the k-th most extreme of n with chance k / (n + 1)."""
    return min(max(int(rate * (count + 1) + 1e-9), 1), count) - 1


def threshold_for_frr(held_out: Array, frr: float) -> float:
    return float(np.sort(held_out)[_tail_place(frr, len(held_out))])


def threshold_for_fpir(impostor: Array, fpir: float) -> float:
    return float(np.nextafter(np.sort(impostor)[::-1][_tail_place(fpir, len(impostor))], np.inf))
