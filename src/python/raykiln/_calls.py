"""Runs the engine's calls, so that they show progress, stop at Ctrl-C, and pass their messages on."""

import atexit
import logging
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from . import _native

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
Progress = bool | Callable[[float], object] | None

LOGGER = logging.getLogger("raykiln")
LEVELS = (logging.INFO, logging.WARNING, logging.ERROR)
POLL_SECONDS = 0.05
QUIET_SECONDS = 1.0
STOPPING_SECONDS = 0.5
BAR_WIDTH = 30

_workers: set[threading.Thread] = set()


def _in_python_terms(message: str) -> str:
    return message.replace("Trust::all", "trust=True").replace("--trust", "trust=True")


def _pass_on_log() -> None:
    for level, message in _native.take_log():
        LOGGER.log(LEVELS[level], "%s", _in_python_terms(message))


def call(
    function: Callable[Parameters, Result], *args: Parameters.args, **kwargs: Parameters.kwargs
) -> Result:
    """For a call that is over at once."""
    try:
        return function(*args, **kwargs)
    except _native.Error as error:
        raise type(error)(_in_python_terms(str(error))) from None
    finally:
        _pass_on_log()


class _Bar:
    """Appears once the work has taken a while, and is erased at its end."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._line = ""

    def __call__(self, share: float) -> None:
        seconds = time.monotonic() - self._start
        if seconds > QUIET_SECONDS:
            filled = "#" * round(share * BAR_WIDTH)
            self._show(
                f"[{filled:<{BAR_WIDTH}}] {share:4.0%} {seconds:.0f} s"
                if share
                else f"preparing, {seconds:.0f} s"
            )

    def erase(self) -> None:
        if self._line:
            self._show("")
            sys.stderr.write("\r")

    def _show(self, line: str) -> None:
        if line != self._line:
            print(f"\r{line:<{len(self._line)}}", end="", file=sys.stderr, flush=True)
            self._line = line


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def _reclaim_ctrl_c() -> None:
    """PoCL's compiler puts a handler before Python's, which deletes the files that it is working on."""
    handler = signal.getsignal(signal.SIGINT)
    if handler is not None and threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, handler)


def run(work: Callable[[_native.Task], Result], progress: Progress = None) -> Result:
    """For a call that may take long. It works on another thread, since a compiler cannot be interrupted."""
    task, done = _native.Task(), threading.Event()
    outcome: dict[str, Any] = {}

    def do_work() -> None:
        try:
            outcome["result"] = work(task)
        except BaseException as error:
            outcome["error"] = error
        finally:
            _workers.discard(threading.current_thread())
            done.set()

    def fetch() -> Result:
        if "error" in outcome:
            raise outcome.pop("error")
        result: Result = outcome.pop("result")
        return result

    bar = _Bar()
    report = (
        progress if callable(progress) else bar if progress or (progress is None and _is_watched()) else None
    )
    worker = threading.Thread(target=do_work, name="raykiln", daemon=True)
    try:
        worker.start()
        _workers.add(worker)
        while not done.wait(POLL_SECONDS):
            _reclaim_ctrl_c()
            _pass_on_log()
            if report is not None:
                report(task.share_done)
        _workers.discard(worker)
        result = call(fetch)
        if callable(progress):
            progress(1.0)
        return result
    finally:
        task.stop()
        _reclaim_ctrl_c()
        bar.erase()


@atexit.register
def _await_workers() -> None:
    """A driver must not be unloaded while it compiles.

    After Ctrl-C, Python ends by that signal, and unloads none.
    """
    is_interrupted = isinstance(getattr(sys, "last_value", None), KeyboardInterrupt)
    for worker in list(_workers):
        worker.join(STOPPING_SECONDS if is_interrupted else None)
