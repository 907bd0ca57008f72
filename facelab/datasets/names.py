"""Names of files and people: their order, their spelling, and numbering people who have none."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from natsort import natsort_keygen, ns

from facelab.errors import InputError

_natural = natsort_keygen(alg=ns.IGNORECASE)


def natural(name: str) -> tuple[Any, ...]:
    """Sort key for files: s2 before s10, whatever the case, extension or file system."""
    return _natural(name.rpartition(".")[0] or name), _natural(name), name


def natural_person(name: str) -> tuple[Any, ...]:
    return _natural(name), name


def readable(name: str) -> str:
    """One spelling of a name, whether macOS decomposed it or it holds undecodable bytes."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())


def check_spellings(people: Iterable[tuple[str, str]]) -> None:
    """Of pairs of a person and where the name stands. Ann and ann, or s01 and s1, would be two people."""
    known: dict[str, tuple[str, str]] = {}
    for person, place in dict(reversed(list(people))).items():
        words = re.sub(r"\b[\s-]+\b|_", " ", unicodedata.normalize("NFKC", person).strip(" .").casefold())
        folded = re.sub(r"(?<![\d.])0+(?=\d)", "", words)
        other, other_place = known.setdefault(folded, (person, place))
        if other != person:
            raise InputError(
                f"'{person}' ({place}) is also spelt '{other}' ({other_place}). "
                "Use one spelling for one person, and names that differ more for two."
            )


def numbered_people(count: int, each: int) -> list[str]:
    """For samples that come in order of person."""
    if count % each:
        raise InputError(f"images_per_person: {count} samples do not divide into groups of {each}.")
    return [str(1 + i // each) for i in range(count)]


def typed_person(text: str) -> str:
    """A name from a spreadsheet's cell."""
    person = " ".join(readable(text).split())
    if not person:
        raise InputError("fill in the label.")
    if re.search(r"[\x00-\x1f\u200b\ufeff]", person):
        raise InputError(f"remove the invisible character from {person!r}.")
    return person
