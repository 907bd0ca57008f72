"""The clock behind every reported time: this thread's CPU time, less what it spent on compiling."""

import sys
import threading
import time
from functools import cache
from typing import Any

# Windows counts a thread's time in ticks of 15.6 ms, which is longer than many fits.
_now = time.perf_counter if sys.platform == "win32" else time.thread_time


class _Compiling(threading.local):
    depth, since, seconds = 0, 0.0, 0.0


_compiling = _Compiling()


@cache
def _listen_to_numba() -> None:
    from numba.core import event

    class Listener(event.Listener):
        def on_start(self, _: Any) -> None:
            if not _compiling.depth:
                _compiling.since = _now()
            _compiling.depth += 1

        def on_end(self, _: Any) -> None:
            _compiling.depth = max(0, _compiling.depth - 1)
            if not _compiling.depth:
                _compiling.seconds += _now() - _compiling.since

    event.register("numba:compiler_lock", Listener())  # it is also held while cached code is loaded


def seconds() -> float:
    """Only the difference of two readings on one thread has a meaning."""
    if "numba" in sys.modules:
        _listen_to_numba()
    return _now() - _compiling.seconds
