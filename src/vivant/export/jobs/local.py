"""Worker processes on this machine.

`multiprocessing` would run the user's script again in each, lose them all when one dies, and leave
them running if the coordinator is killed. These talk over their pipes, and end when those close.
"""

import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue

from vivant.export.jobs.pool import WorkerLost
from vivant.export.jobs.worker import Chunk, ChunkTask, Failure, make_chunk
from vivant.paint.kernels.threads import thread_count

# With -P, a file such as random.py in the current folder shadows nothing.
# Ctrl-C reaches every process of the terminal, but is the coordinator's to handle.
_START = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); "
    f"sys.path[:] = sys.argv[1:]; del sys.argv[1:]; from {__name__} import serve; serve()"
)
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class ProcessPool:
    """One thread for each worker, which starts it, hands it tasks and waits for its answers."""

    shares_disk = True

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._threads = max(1, thread_count() // workers)
        self._executor = ThreadPoolExecutor(workers, thread_name_prefix="vivant-worker")
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._painted: dict[int, int] = {}
        self._package = b""
        self._starting = threading.Lock()
        self._closed = False

    def send(self, name: str, package: bytes) -> None:
        self._package = package

    def submit(self, task: ChunkTask) -> Future[Chunk | Failure]:
        return self._executor.submit(self._relay, self._package, task)

    def size(self) -> int:
        return self._workers

    def painted(self) -> int:
        return sum(list(self._painted.values()))

    def close(self) -> None:
        with self._starting:
            self._closed = True
        for process in list(self._processes.values()):
            process.kill()
        self._executor.shutdown(cancel_futures=True)
        for process in self._processes.values():
            _kill(process)

    def _relay(self, package: bytes, task: ChunkTask) -> Chunk | Failure:
        me = threading.get_ident()
        message = pickle.dumps((package, task, self._threads))
        with self._starting:
            if self._closed:
                raise WorkerLost
            if me not in self._processes:
                self._processes[me] = self._start()
            process = self._processes[me]
        assert process.stdin and process.stdout
        try:
            process.stdin.write(message)
            process.stdin.flush()
            while (answer := pickle.load(process.stdout)) is None:
                self._painted[me] = self._painted.get(me, 0) + 1
        except (OSError, EOFError, pickle.UnpicklingError):
            _kill(self._processes.pop(me))
            raise WorkerLost(f"exit status {process.returncode}") from None
        finally:
            self._painted[me] = 0
        assert isinstance(answer, Chunk | Failure)
        return answer

    def _start(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **dict.fromkeys(_THREAD_VARIABLES, str(self._threads))},
        )


def _kill(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with suppress(OSError), process:
        pass


def serve() -> None:
    """A worker's life. It answers None after each frame, and then gives the chunk."""
    incoming, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a scene prints must not get among the answers. And on Windows, a thread that waits on
    # the standard input can hang the loading of libraries.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdout = sys.stderr
    tasks: SimpleQueue[tuple[bytes, ChunkTask, int]] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                tasks.put(pickle.load(incoming))
        finally:
            os._exit(0)

    def answer(message: Chunk | Failure | None = None) -> None:
        try:
            pickle.dump(message, answers, pickle.HIGHEST_PROTOCOL)
            answers.flush()
        except OSError:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        answer(make_chunk(*tasks.get(), answer))
