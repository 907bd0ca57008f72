"""Following plug-ins as they run: what they import, which files they read, and where they fail."""

import os
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from types import CodeType, FrameType, ModuleType
from typing import Any

from facelab.errors import InputError, RunError
from facelab.registry.imports import Source, top_level
from facelab.registry.plugin_code import Plugin

loaded: dict[str, Plugin] = {}  # by module, the latest last

_IMPORTING = "<frozen importlib._bootstrap>"
# What these read is code, or a cache of it.
_PLUMBING = ("facelab.registry", "facelab.compiled", "numba", "importlib.metadata", "linecache")


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _holders(file: str) -> list[Plugin]:
    return [plugin for plugin in reversed(list(loaded.values())) if plugin.holds(file)]


def _frames_of_plugins(innermost: FrameType) -> list[FrameType]:
    """The plug-in code that facelab has called, and on whose behalf `innermost` runs."""
    found: list[FrameType] = []
    for frame, _ in traceback.walk_stack(innermost):
        file, module = frame.f_code.co_filename, _module_of(frame)
        if _holders(file):
            found.append(frame)
        elif found and module.startswith("facelab."):
            return found
        elif not found and (file == _IMPORTING or module.startswith(_PLUMBING)):
            break
    return []


def _note_access(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in ("open", "os.listdir", "os.scandir") or not loaded:
        return
    if not isinstance(arguments[0], str | bytes | os.PathLike) or not (caller := sys._getframe().f_back):
        return
    path, frames = os.fsdecode(arguments[0]), _frames_of_plugins(caller)
    if path.startswith(("/proc/", "/sys/", "/dev/")):
        return
    if any(getattr(frame.f_locals.get("self"), "kind", None) == "dataset" for frame in frames):
        return  # the data's own checksum covers it
    for plugin in (plugin for frame in frames for plugin in _holders(frame.f_code.co_filename)):
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            plugin.note_written(path)
        else:
            plugin.note_read(path)


class _Loader(SourceFileLoader):
    """Never uses a .pyc, which misses an edit of the same size within the same second."""

    def __init__(self, module: str, source: Source) -> None:
        super().__init__(module, source.path)
        self.text = source.text

    def get_code(self, fullname: str) -> CodeType:
        return compile(self.text, self.path, "exec", dont_inherit=True)


class _Finder:
    """Answers the imports that a plug-in's own lines make."""

    def find_spec(
        self, module: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        frames = (frame for frame, _ in traceback.walk_stack(sys._getframe(1)))
        importer = next((frame for frame in frames if "importlib" not in _module_of(frame)), None)
        if importer is None:
            return None
        if importer.f_code is import_plugin.__code__:
            plugin = importer.f_locals["plugin"]
        elif (owners := _frames_of_plugins(importer)) and owners[0] is importer:
            plugin = _holders(owners[-1].f_code.co_filename)[0]
        else:
            return None
        place = None if module in plugin.sources else plugin.adopt(module)
        if source := plugin.sources.get(module):
            return spec_from_file_location(module, source.path, loader=_Loader(module, source))
        if (place and place.is_dir()) or any(name.startswith(f"{module}.") for name in plugin.sources):
            namespace = ModuleSpec(module, None, is_package=True)
            namespace.submodule_search_locations = [str(place)] if place else []
            return namespace
        return None


@cache
def _start() -> None:
    sys.meta_path.insert(0, _Finder())
    sys.addaudithook(_note_access)


def track(plugin: Plugin) -> None:
    _start()
    loaded.pop(plugin.module, None)
    loaded[plugin.module] = plugin


def import_plugin(plugin: Plugin) -> None:
    __import__(plugin.module)


def forget_modules(packages: set[str]) -> None:
    for name in [name for name in sys.modules if top_level(name) in packages - {"__main__"}]:
        del sys.modules[name]


def blame(error: BaseException) -> str | None:
    """The plug-in's file and line, and what happened there; None if no plug-in had a part in it."""
    steps = [step for step in traceback.extract_tb(error.__traceback__) if _holders(step.filename)]
    if isinstance(error, SyntaxError) and _holders(str(error.filename)):
        place = f"{error.filename}, line {error.lineno}"
    elif steps:
        place = f"{steps[-1].filename}, line {steps[-1].lineno}"
    else:
        return None
    if isinstance(error, SystemExit):
        return f"the plug-in exited ({place}): sys.exit({error.code!r})"
    return f"the plug-in failed ({place}): {type(error).__name__}: {error}"


@contextmanager
def explaining(kind: type[InputError | RunError]) -> Iterator[None]:
    """Turn a plug-in's failure into one error of `kind`, even if other code has given it other words."""
    try:
        yield
    except (Exception, SystemExit) as error:
        cause: BaseException | None = error
        while cause and not isinstance(cause, KeyboardInterrupt):
            if text := blame(cause):
                if isinstance(cause, InputError | RunError) or text in str(error):
                    break  # it is in a user's words already
                raise kind(text) from cause
            cause = cause.__context__
        raise
