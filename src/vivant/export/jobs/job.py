"""The coordinator: it decides who makes a job's chunks, and joins them."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, nullcontext, suppress
from itertools import chain, islice
from pathlib import Path

from vivant.errors import VivantError
from vivant.export.files.atomic import NoRoom
from vivant.export.frames.pipeline import feed
from vivant.export.frames.source import FrameSource
from vivant.export.jobs.chunks import digest, write_chunk
from vivant.export.jobs.dispatch import Dispatcher, WorkerFailed
from vivant.export.jobs.finished import FinishedChunks, SeamMismatch
from vivant.export.jobs.local import ProcessPool
from vivant.export.jobs.package import CannotTravel, ScenePacker
from vivant.export.jobs.pool import WorkerPool
from vivant.export.jobs.scratch import Scratch
from vivant.export.jobs.speedup import SpeedupEstimator
from vivant.export.progress import Cancelled, Reporter
from vivant.paint.raster import Raster

# After a fault in the scene, chunks are kept only if they took more seconds than this to make.
_WORTH_KEEPING = 30


class _Split(Exception):
    """Stops painting here, because this many workers would be faster."""


class Job:
    """`guard` raises if writing the output would destroy a file that must stay."""

    def __init__(
        self, source: FrameSource, scratch: Scratch, reporter: Reporter, guard: Callable[[], None]
    ) -> None:
        self._source, self._spec, self._reporter, self._guard = source, source.spec, reporter, guard
        self._packer = ScenePacker(source.scene, source.spec)
        self._finished = FinishedChunks(source, scratch, self._packer.fingerprint())
        self._began, self._resumed = time.monotonic(), False

    def run(self, output: Path, workers: int | None, cluster: str | None) -> None:
        spec, finished = self._spec, self._finished
        if not spec.stage.clear:
            if cluster or (workers or 1) > 1:
                self._reporter.say("This scene keeps its paint, so one process paints it in order.")
            workers, cluster = 1, None
        if workers is None and not cluster:
            try:
                # Before any frame changes the scene's globals.
                self._packer.pickle_code()
            except CannotTravel:
                workers = 1
        with closing(_connect(cluster)) if cluster else nullcontext() as pool:
            # An interruption before this is over must leave the earlier chunks as they are.
            self._resume()
            try:
                self._make_chunks(workers, pool)
                self._guard()
                chunks = [(frames, finished.scratch.path(frames)) for frames in finished.all]
                for note in spec.format.join(chunks, output, spec.encoding):
                    self._reporter.say(note)
            except BaseException as error:
                self._keep_for_resume(error)
                raise
        if finished.flattened:
            self._reporter.say(
                f"{spec.format.name} has no transparency, so {spec.encoding.matte} is "
                "behind what was clear. --background picks a colour; .webm and .mov stay clear."
            )
        finished.discard()

    def _resume(self) -> None:
        was_tried, done = self._finished.resume(), self._finished.frame_count()
        if done:
            count = self._spec.timing.count
            self._reporter.say(f"Resuming: {done:,} of {count:,} frames are already done.")
        elif was_tried:
            self._reporter.say("Starting over: the scene, its files or its settings have changed.")
        self._resumed = bool(done)
        self._reporter.reach(done)

    def _keep_for_resume(self, error: BaseException) -> None:
        is_fault = isinstance(error, Exception) and not isinstance(error, OSError | NoRoom)
        is_slight = not self._resumed and time.monotonic() - self._began < _WORTH_KEEPING
        if isinstance(error, Cancelled) or (is_fault and is_slight):
            self._finished.discard()
        self._finished.remove_unfinished()
        if done := self._finished.frame_count():
            self._reporter.say(
                f"{done:,} finished frames are kept in {self._finished.scratch.folder}. "
                "The same command carries on from them."
            )

    def _make_chunks(self, workers: int | None, cluster: WorkerPool | None) -> None:
        is_told_to_split = cluster is not None or min(workers or 1, len(self._finished.all)) > 1
        try:
            if cluster:
                self._dispatcher(cluster).complete(self._finished)
            elif is_told_to_split:
                self._make_on_processes(workers or 1)
            else:
                self._make_fastest(may_split=workers is None)
        except SeamMismatch as mismatch:
            self._finished.discard()
            if is_told_to_split:
                raise VivantError(
                    f"{self._explain(mismatch)} Mend that, or render with --workers 1."
                ) from None
            self._reporter.say(f"{self._explain(mismatch)} One process paints it from the start.")
            self._reporter.reach(0)
            if workers is None:
                # In a new process, since this one's globals have moved on.
                self._make_on_processes(1, in_order=True)
            else:
                self._make_here(may_split=False)

    def _make_fastest(self, may_split: bool) -> None:
        try:
            self._make_here(may_split)
        except _Split as split:
            with suppress(CannotTravel, WorkerFailed):
                self._make_on_processes(*split.args)
            self._reporter.reach(self._finished.frame_count())
            self._make_here(may_split=False)

    def _make_on_processes(self, workers: int, in_order: bool = False) -> None:
        with closing(ProcessPool(workers)) as pool:
            self._dispatcher(pool).complete(self._finished, in_order)

    def _dispatcher(self, pool: WorkerPool) -> Dispatcher:
        return Dispatcher(pool, self._source, self._packer, self._reporter)

    def _make_here(self, may_split: bool) -> None:
        spec, reporter, finished = self._spec, self._reporter, self._finished
        if not (missing := finished.missing()):
            return
        estimator, starts = SpeedupEstimator(self._source), {frames.start for frames in missing}
        # Where the next chunk is not made here, its first frame is painted only to be compared.
        extras = {frames.stop for frames in missing} - starts - {spec.timing.count}
        numbers = [range(each.start, each.stop + (each.stop in extras)) for each in missing]
        upcoming = chain.from_iterable(numbers)

        def write(rasters: Iterator[Raster]) -> None:
            ahead: list[Raster] = []
            for frames in missing:
                with finished.scratch.writing(frames) as file:
                    some = islice(chain(ahead, rasters), len(frames))
                    report = write_chunk(some, file, spec.format, spec.encoding)
                ahead = list(islice(rasters, 1))
                finished.add(frames, report._replace(after=digest(ahead[0]) if ahead else ""))
                if frames.stop in extras:
                    ahead = []

        def painted() -> None:
            if next(upcoming) not in extras:
                reporter.advance()
            left = reporter.total - reporter.done
            if may_split and (best := estimator.best_workers(left, finished.missing)) > 1:
                raise _Split(best)

        feed(self._source, chain.from_iterable(numbers), write, painted)

    def _explain(self, mismatch: SeamMismatch) -> str:
        """Names the likely cause, by whether the frame also differs within this process."""
        source, number = self._source, mismatch.frame
        if digest(source.frame(number)) != digest(source.frame(number)):
            cause = "changes something or draws on chance each time it is drawn, as with a counter"
        else:
            cause = (
                "depends on the process that runs it, as with the order of a set, `random` at the "
                "top of a file, or a global that `step` changes"
            )
        return (
            f"Frame {number} of {source.scene.name} came out in two ways, so the picture would "
            f"jump there. The scene {cause}. Sort sets, keep memory in a simulation's state, and "
            "take randomness from `rng`."
        )


def _connect(address: str) -> WorkerPool:
    from vivant.export.jobs.cluster import DaskPool

    return DaskPool(address)
