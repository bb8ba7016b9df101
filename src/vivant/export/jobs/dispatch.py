"""Handing chunks to a pool of workers, and taking in what they make."""

import pickle
import secrets
import time
import warnings
from collections import Counter, deque
from concurrent.futures import FIRST_COMPLETED, Future, wait

from vivant.errors import VivantError
from vivant.export.frames.source import FrameSource
from vivant.export.jobs import pickling
from vivant.export.jobs.finished import FinishedChunks
from vivant.export.jobs.package import ScenePacker
from vivant.export.jobs.pool import WorkerLost, WorkerPool
from vivant.export.jobs.worker import Chunk, ChunkTask, Failure
from vivant.export.progress import Reporter

# A chunk that has cost this many workers their lives is the cause, and not bad luck.
_MOST_LOSSES = 3
# Seconds between looks at progress and at a request to cancel.
_POLL = 0.1


class WorkerFailed(VivantError):
    """A worker cannot make a chunk whose code runs well in the coordinator."""


class Dispatcher:
    def __init__(
        self, pool: WorkerPool, source: FrameSource, packer: ScenePacker, reporter: Reporter
    ) -> None:
        self._pool, self._source, self._packer, self._reporter = pool, source, packer, reporter
        self._package, self._files_sent = "", 0
        self._warned: set[str] = set()

    def complete(self, finished: FinishedChunks, in_order: bool = False) -> None:
        """Make all that is missing. `in_order` is for one worker, which needs no checkpoints."""
        pool, reporter = self._pool, self._reporter
        waiting, losses = deque(finished.missing()), Counter[range]()
        # Checkpoints are made ahead, but a task goes out only when a worker is free for it.
        ready: deque[tuple[range, bytes | None]] = deque()
        running: dict[Future[Chunk | Failure], ChunkTask] = {}
        while waiting or ready or running:
            if not (size := pool.size()):
                time.sleep(_POLL)
            if steps_ahead := bool(waiting) and len(ready) < size:
                frames = waiting.popleft()
                ready.append((frames, None if in_order else self._checkpoints(frames)))
            done = wait(running, 0 if steps_ahead else _POLL, FIRST_COMPLETED).done
            answered = {future: running.pop(future) for future in done}
            while ready and len(running) < size:
                self._send()
                task = ChunkTask(self._package, *ready.popleft())
                running[pool.submit(task)] = task
            for future, task in answered.items():
                try:
                    answer = future.result()
                except WorkerLost as lost:
                    # A new worker could not carry on from what the lost one had in its globals.
                    losses[task.frames] += _MOST_LOSSES if in_order else 1
                    self._report_loss(task.frames, losses[task.frames], lost)
                else:
                    if isinstance(answer, Chunk):
                        self._store(task.frames, answer, finished)
                        continue
                    self._diagnose(task, answer)
                ready.appendleft((task.frames, task.worlds))
            reporter.reach(max(reporter.done, finished.frame_count() + pool.painted()))

    def _checkpoints(self, frames: range) -> bytes:
        return self._packer.pickle_worlds(self._source.worlds(frames))

    def _send(self) -> None:
        """Send the scene, at first and whenever it has come to need more files."""
        packer, with_files = self._packer, not self._pool.shares_disk
        if not self._package or (with_files and packer.files_known() != self._files_sent):
            package = pickle.dumps(packer.pack(with_files))
            self._package, self._files_sent = secrets.token_hex(8), packer.files_known()
            self._pool.send(self._package, package)

    def _store(self, frames: range, chunk: Chunk, finished: FinishedChunks) -> None:
        with finished.scratch.writing(frames) as file:
            file.write(chunk.data)
        if chunk.reads:
            self._source.scene.reads.update(chunk.reads)
        finished.add(frames, chunk.report)
        for message in set(chunk.warnings) - self._warned:
            self._warned.add(message)
            warnings.warn(message, stacklevel=1)

    def _report_loss(self, frames: range, losses: int, lost: WorkerLost) -> None:
        span = f"frames {frames.start} to {frames.stop - 1}"
        if losses >= _MOST_LOSSES:
            raise VivantError(f"Workers keep dying on {span} ({lost}). Is there enough memory?")
        self._reporter.say(f"A worker was lost, so {span} are painted again.")

    def _diagnose(self, task: ChunkTask, failure: Failure) -> None:
        """Run the failed chunk's code here. Returns if the worker only lacked a file.

        A fault in the scene is raised as it would be in one process, with the user's own line.
        """
        spec = self._source.spec
        trial = FrameSource(self._source.scene, spec, self._reporter.pulse)
        if task.worlds is not None:
            trial.restore(pickling.loads(task.worlds, {}).restore())
        for number in range(task.frames.start, min(task.frames.stop + 1, spec.timing.count)):
            trial.views(number)
        self._send()
        if task.package == self._package:
            raise WorkerFailed(f"A worker failed: {failure.message}")
