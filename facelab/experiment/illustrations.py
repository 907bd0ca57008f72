"""The few faces that a report shows, kept small."""

from typing import Any

import numpy as np

from facelab.arrays import Array, derive_seed
from facelab.datasets.dataset import Dataset
from facelab.experiment.spec import Method
from facelab.experiment.views import Chains, key_of, probe_steps
from facelab.metrics.rates import Outcomes
from facelab.preprocess.geometry import resized

SHOWN_MISTAKES = 12
_SIDE = 128


def thumbnail(image: Array) -> Array:
    scale = min(1.0, _SIDE / max(image.shape[:2]))
    return resized(image, *(max(1, round(side * scale)) for side in image.shape[1::-1]))


def illustrations(method: Method, data: Dataset, outcomes: Outcomes, seed: int) -> dict[str, Any]:
    """One image after each fixed step, and the first mistakes beside the pictures that they matched."""
    if not data.samples.are_pictures:
        return {"method": method.label, "stages": [], "mistakes": []}
    steps = probe_steps(method.pipeline)
    prefixes = [steps[:count] for count in range(len(steps) + 1)]
    views = dict(Chains(prefixes, derive_seed(seed, "degrade")).apply(data.samples[data.originals[0]][None]))
    names = ["original", *(step.name for step in steps)]
    stages = [(name, views[key_of(prefix)].values[0]) for name, prefix in zip(names, prefixes, strict=True)]
    wrong = outcomes.where(outcomes.match >= 0)
    rows = np.sort(np.unique(wrong.image, return_index=True)[1])[:SHOWN_MISTAKES]
    return {
        "method": method.label,
        "stages": [(name, thumbnail(image)) for name, image in stages if image.ndim == 2],
        "mistakes": [
            [(data.people[data.labels[image]], thumbnail(data.samples[image])) for image in pair]
            for pair in zip(wrong.image[rows], wrong.match[rows], strict=True)
        ],
    }
