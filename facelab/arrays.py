"""The array type, grouping by label, and seeds derived from a base seed."""

import zlib
from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]


def by_label(labels: Array, samples: Array) -> list[Array]:
    """The indices `samples`, in one group for each of their labels."""
    ordered = samples[np.argsort(labels[samples], kind="stable")]
    return np.split(ordered, np.flatnonzero(np.diff(labels[ordered])) + 1)


def derive_seed(seed: int, *purpose: int | str) -> int:
    """An independent 63-bit seed that depends on `seed` and `purpose` alone."""
    key = [part if isinstance(part, int) else zlib.crc32(part.encode()) for part in purpose]
    return int(np.random.SeedSequence(seed, spawn_key=key).generate_state(1, np.uint64)[0] >> np.uint64(1))
