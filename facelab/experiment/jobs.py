"""A config of either kind -> the job that runs it."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from facelab.errors import at
from facelab.experiment import config_file
from facelab.experiment.overrides import with_keys
from facelab.registry.catalogue import from_here

if TYPE_CHECKING:
    from facelab.experiment.runner import Job
    from facelab.experiment.spec import Spec

Config = str | Path | Mapping[str, Any]


def _opened(config: Config) -> tuple[dict[str, Any], Path]:
    """The keys, and the folder where relative paths start."""
    if isinstance(config, Mapping):
        return dict(config), Path()
    path = config_file.locate(config)
    with at(str(config)):
        keys = config_file.read(path)
    return {"name": path.stem} | keys, path.parent


def _face_spec(keys: dict[str, Any], folder: Path, changes: Mapping[str, Any]) -> "Spec":
    from facelab.experiment.spec import resolve

    return resolve(with_keys(with_keys({}, keys), from_here(changes)), folder)


def training_spec(config: Config, changes: Mapping[str, Any]) -> "Spec":
    """For a model, which is fitted to all images and so needs no split."""
    keys, folder = _opened(config)
    return _face_spec({"split": "leave_one_out"} | keys, folder, changes)


def job_of(config: Config, changes: Mapping[str, Any]) -> "Job":
    keys, folder = _opened(config)
    if {"algorithms", "functions"} & set(keys):
        from facelab.experiment.bench_job import BenchJob
        from facelab.experiment.bench_spec import resolve_bench, with_bench_keys

        return BenchJob(resolve_bench(with_bench_keys(keys, from_here(changes)), folder))
    spec = _face_spec(keys, folder, changes)
    from facelab.experiment.face_job import FaceJob

    return FaceJob(spec)
