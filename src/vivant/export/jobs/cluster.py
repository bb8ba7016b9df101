"""Workers on a Dask cluster."""

import logging
import pickle
import sys
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from typing import Any

import vivant
from vivant.errors import VivantError, missing_extra
from vivant.export.jobs.pool import WorkerLost
from vivant.export.jobs.worker import Chunk, ChunkTask, Failure

# Seconds to wait for the scheduler to answer, and for a first worker to join it.
_TIMEOUT = 5
# Seconds to wait for workers to come back once all have gone.
_LONGEST_OUTAGE = 60


class DaskPool:
    shares_disk = False

    def __init__(self, address: str) -> None:
        try:
            import distributed.comm.addressing
        except ImportError:
            raise missing_extra("--cluster", "cluster") from None
        connect: Any = distributed.Client  # It is only partly annotated.
        self._address = address.strip()
        self._package: object = None
        self._unsent: bytes | None = None
        self._names: list[str] = []
        self._workers: list[str] = []
        self._counted, self._last_seen = 0.0, time.monotonic()
        self._assigned: dict[Future[bytes | str], str] = {}
        try:
            _with_timeout(lambda: distributed.comm.addressing.resolve_address(self._address))
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                self._client = _with_timeout(
                    lambda: connect(self._address, timeout=_TIMEOUT, set_as_default=False)
                )
        except (OSError, ValueError, TypeError):
            raise VivantError(
                f"No Dask scheduler answers at {self._address!r}. "
                "An address looks like tcp://host:8786."
            ) from None
        try:
            self._check_workers()
        except BaseException:
            self.close()
            raise

    def send(self, name: str, package: bytes) -> None:
        self._unsent = package
        self._names.append(name)

    def submit(self, task: ChunkTask) -> Future[Chunk | Failure]:
        answer: Future[Chunk | Failure] = Future()

        def settle(done: Future[bytes | str]) -> None:
            try:
                reply = done.result()
                answer.set_result(Failure(reply) if isinstance(reply, str) else pickle.loads(reply))
            except CancelledError:
                answer.set_exception(WorkerLost("it left the cluster"))
            except BaseException as error:
                answer.set_exception(WorkerLost(str(error) or type(error).__name__))

        # A chunk is held to one idle worker. Dask would queue every chunk where the package is,
        # and move a lost one behind another while the restarted worker stands idle.
        self._assigned = {task: at for task, at in self._assigned.items() if not task.done()}
        idle = next(each for each in self._workers if each not in self._assigned.values())
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            if self._unsent is not None:
                # As a task's result it reaches each worker once, and outlives the loss of any.
                key = f"vivant-package-{self._names[-1]}"
                self._package = self._client.submit(
                    bytes, self._unsent, key=key, workers=[idle], allow_other_workers=True
                )
                self._unsent = None
            executor = self._client.get_executor(pure=False, workers=[idle])
            running = executor.submit(_task(), self._package, pickle.dumps(task))
        self._assigned[running] = idle
        running.add_done_callback(settle)
        return answer

    def size(self) -> int:
        now = time.monotonic()
        if now - self._counted > 1:
            self._counted = now
            try:
                self._workers = list(_with_timeout(self._client.nthreads, _LONGEST_OUTAGE))
            except (OSError, RuntimeError):
                raise VivantError(f"The scheduler at {self._address} no longer answers.") from None
            for task, worker in self._assigned.items():
                if worker not in self._workers:
                    task.cancel()
        if self._workers:
            self._last_seen = now
        elif now - self._last_seen > _LONGEST_OUTAGE:
            raise VivantError(f"The cluster at {self._address} has lost all its workers.")
        return len(self._workers)

    def painted(self) -> int:
        return 0

    def close(self) -> None:
        names = self._names

        async def tidy() -> None:
            from vivant.export.jobs.worker import forget

            # On a thread, since it waits for any chunk that is under way.
            for name in names:
                threading.Thread(target=forget, args=(name,), daemon=True).start()

        logger = logging.getLogger("distributed")
        level = logger.level
        logger.setLevel(logging.CRITICAL)
        with suppress(Exception):
            if names and self._client.status == "running":
                for task in self._assigned:
                    task.cancel()
                self._client.run(tidy, on_error="ignore", callback_timeout=_TIMEOUT)
        with suppress(Exception):
            self._client.close(timeout=_TIMEOUT)
        logger.setLevel(level)

    def _check_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_TIMEOUT)
        except TimeoutError:
            raise VivantError(
                f"The cluster has no workers. Start one with: dask worker {self._address}"
            ) from None
        for worker, problem in self._client.run(_version_check(), on_error="return").items():
            if problem:
                raise VivantError(f"{worker}: {problem}")


def _with_timeout(ask: Callable[[], Any], timeout: float = 0) -> Any:
    """Dask's own timeout misses a port that takes the call and then says nothing."""
    answer: Future[Any] = Future()

    def run() -> None:
        try:
            answer.set_result(ask())
        except BaseException as error:
            answer.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return answer.result(timeout or _TIMEOUT)


# What runs on the cluster is a closure, so that it travels by value. The scheduler then needs no
# Vivant, and a worker with the wrong one can say so.


def _version_check() -> Callable[[], str | None]:
    wanted, python = vivant.__version__, sys.version_info[:2]

    def check() -> str | None:
        import sys

        try:
            from vivant import __version__ as found
        except ImportError:
            return f"This worker has no Vivant. Install version {wanted} there."
        if found != wanted:
            return f"This worker has Vivant {found}, but the render needs {wanted}."
        if sys.version_info[:2] != python:
            return f"This worker needs Python {python[0]}.{python[1]}."
        return None

    return check


def _task() -> Callable[[bytes, bytes], bytes | str]:
    check = _version_check()

    def vivant_chunk(package: bytes, task: bytes) -> bytes | str:
        # Again for each chunk, since workers may join at any time.
        if problem := check():
            return problem
        from distributed import get_worker

        from vivant.export.jobs.worker import make_chunk

        return pickle.dumps(make_chunk(package, pickle.loads(task), get_worker().state.nthreads))

    return vivant_chunk
