"""Running a scene's code on a thread of its own, so that one that is stuck freezes no host."""

import ctypes
import linecache
import sys
import threading
import time
import traceback
import weakref
from collections.abc import Callable
from concurrent import futures
from contextvars import copy_context
from queue import SimpleQueue
from typing import Any, TypeAlias, TypeVar

from vivant.errors import Problem, is_users_file

_T = TypeVar("_T")
_Jobs: TypeAlias = "SimpleQueue[tuple[futures.Future[Any], Callable[[], Any]] | None]"

# A scene may catch an interruption, so it is repeated: this many times, this many seconds apart.
_ATTEMPTS, _BETWEEN_ATTEMPTS = 20, 0.05
_STUCK = "The scene is stuck here, or very slow."


class Interrupted(BaseException):
    """Raised inside code that is stuck. `except Exception` lets it through."""


class Watchdog:
    """Runs one job at a time, always on the same thread until that has to be interrupted."""

    def __init__(self) -> None:
        self._jobs: _Jobs | None = None
        self._thread: threading.Thread | None = None
        self._started = 0.0

    @property
    def seconds(self) -> float:
        """Since the last job started."""
        return time.monotonic() - self._started

    def start(self, work: Callable[[], _T]) -> "futures.Future[_T]":
        if self._jobs is None:
            self._jobs = SimpleQueue()
            # A daemon, since one that is stuck outside Python can only be left behind.
            self._thread = threading.Thread(
                target=_serve, args=[self._jobs], name="vivant-scene", daemon=True
            )
            self._thread.start()
            weakref.finalize(self, self._jobs.put, None)
        job, context = futures.Future[_T](), copy_context()
        self._started = time.monotonic()
        self._jobs.put((job, lambda: context.run(work)))
        return job

    def where(self) -> Problem | None:
        """The innermost line of the user's own code that is running, if any is."""
        return _users_line(self._thread) if self._thread else None

    def close(self) -> None:
        """End the thread and any job that it runs. The next job gets a new one."""
        if self._jobs and self._thread:
            self._jobs.put(None)
            interrupt(self._thread)
        self._jobs = self._thread = None


def interrupt(thread: threading.Thread) -> None:
    """Wait for a thread to end, raising `Interrupted` in it while it is in the user's code.

    Our own code ends by itself, and must be left to clean up.
    """
    attempts = 0
    thread.join(_BETWEEN_ATTEMPTS)
    while thread.is_alive() and attempts < _ATTEMPTS:
        if _users_line(thread):
            attempts, ident = attempts + 1, ctypes.c_ulong(thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(Interrupted))
        thread.join(_BETWEEN_ATTEMPTS)


def _users_line(thread: threading.Thread) -> Problem | None:
    top = sys._current_frames().get(thread.ident or 0)
    for frame, line in traceback.walk_stack(top) if top else ():
        if is_users_file(file := frame.f_code.co_filename):
            line = line or frame.f_code.co_firstlineno
            linecache.checkcache(file)
            return Problem(_STUCK, file, line, linecache.getline(file, line).strip())
    return None


def _serve(jobs: _Jobs) -> None:
    try:
        while _run(jobs.get()):
            pass
    except Interrupted:
        return


def _run(entry: "tuple[futures.Future[Any], Callable[[], Any]] | None") -> bool:
    if entry is not None:
        job, work = entry
        try:
            job.set_result(work())
        except BaseException as error:
            job.set_exception(error)
    return entry is not None
