"""The ways in which people write down who is who: numbers, names, or one column for each person."""

import re
from typing import Any

import numpy as np

from facelab.arrays import Array
from facelab.datasets.names import readable
from facelab.errors import InputError

# Names of a column or a variable that holds labels, the likeliest first.
LABEL_NAMES = (
    *("gnd", "label", "labels", "person", "subject", "identity", "class", "target", "targets", "y"),
    *("people", "persons", "subjects", "identities", "classes", "name", "names"),
)


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _person(label: Any) -> str:
    values = np.ravel(label).tolist()  # a MATLAB cell is an array itself
    value = values[0] if len(values) == 1 else None
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    if isinstance(value, str) and value.strip():
        return readable(value.strip())
    if isinstance(value, int | float) and float(value).is_integer():
        return str(int(value))
    raise InputError(f"the label {label!s:.40} is neither a whole number nor a name.")


def people_of(labels: Array, first: int) -> list[str]:
    """People who are coded by the place of a 1, among zeros or -1, are numbered from `first`."""
    labels = np.atleast_1d(labels.squeeze())
    if labels.ndim == 1:
        return [_person(label) for label in labels]
    if labels.ndim == 2 and labels.dtype.kind in "buif" and np.isin(labels, (-1, 0, 1)).all():
        for marks in (labels == 1, labels.T == 1):
            if (marks.sum(axis=1) == 1).all():
                return [str(first + place) for place in marks.argmax(axis=1)]
    raise InputError(f"labels of shape {labels.shape} are neither a list, nor one-hot rows or columns.")


def look_like_labels(column: Array) -> bool:
    """Whole numbers without gaps, that come at least twice on average."""
    found = np.unique(column).astype(float)
    return bool(2 <= len(found) <= len(column) / 2 and found[0].is_integer() and (np.diff(found) == 1).all())
