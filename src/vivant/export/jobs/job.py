"""The coordinator: it finds the chunks already made, gets the others made, and joins them."""

import pickle
import secrets
import time
import warnings
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, closing
from itertools import chain, islice
from pathlib import Path

from vivant.errors import VivantError
from vivant.export.atomic import NoRoom
from vivant.export.frames import FrameSource
from vivant.export.jobs.chunks import Written, cut, digest, write_chunk
from vivant.export.jobs.crew import Crew, WorkerLost
from vivant.export.jobs.gauge import Gauge
from vivant.export.jobs.local import LocalCrew
from vivant.export.jobs.parcel import Packer, loads
from vivant.export.jobs.scratch import Scratch
from vivant.export.jobs.worker import Chunk, Failure, Order
from vivant.export.pipeline import feed
from vivant.export.progress import Cancelled, Reporter
from vivant.paint.raster import Raster

# A chunk that has cost this many workers their lives is the cause, and not bad luck.
_MOST_LOSSES = 3
# Seconds between looks at progress and at a request to cancel.
_GLANCE = 0.1
# After a fault in the scene, chunks are kept only if they took more seconds than this to make.
_WORTH_KEEPING = 30


class _Split(Exception):
    """Stops painting here, because workers would be faster."""


class Job:
    def __init__(self, source: FrameSource, scratch: Scratch, reporter: Reporter) -> None:
        self._film, self._scratch, self._reporter = source, scratch, reporter
        self._plan = spec = source.spec
        self._packer = Packer(source.scene, spec)
        self._fingerprint = self._packer.fingerprint()
        self._packer.digests()
        self._chunks = cut(spec)
        self._finished: set[range] = set()
        self._warned: set[str] = set()
        self._began, self._resumed = time.monotonic(), False
        self._flattened = False
        self._parcel = ""
        self._sent: list[Path] = []

    def run(self, output: Path, workers: int | None, cluster: str | None) -> None:
        if not self._plan.stage.clear:
            if cluster or (workers or 1) > 1:
                self._reporter.say("This scene keeps its paint, so one process paints it in order.")
            workers, cluster = 1, None
        with ExitStack() as stack:
            crew: Crew | None = None
            if cluster:
                from vivant.export.jobs.cluster import DaskCrew

                crew = stack.enter_context(closing(DaskCrew(cluster)))
            # An interruption before this is over must leave the earlier chunks as they are.
            self._take_stock()
            try:
                if crew is None and min(workers or 1, len(self._chunks)) == 1:
                    workers = self._make_here(may_split=workers is None)
                if self._left():
                    self._make_on(crew or stack.enter_context(closing(LocalCrew(workers or 1))))
                stack.close()
                chunks = [(frames, self._scratch.path(frames)) for frames in self._chunks]
                for note in self._plan.format.join(chunks, output, self._plan.encoding):
                    self._reporter.say(note)
            except BaseException as error:
                self._put_aside(error)
                raise
        self._scratch.keep_only([])
        if self._flattened:
            self._reporter.say(
                f"{self._plan.format.name} has no transparency, so {self._plan.encoding.matte} is "
                "behind what was clear. --background picks a colour; .webm and .mov stay clear."
            )

    def _left(self) -> list[range]:
        return [frames for frames in self._chunks if frames not in self._finished]

    def _done(self) -> int:
        return sum(map(len, self._finished))

    def _take_stock(self) -> None:
        """Keep the chunks of an earlier try, if this job would make the very same."""
        signed = {f: receipt for f in self._chunks if (receipt := self._scratch.receipt(f))}
        is_same = all(
            receipt["job"] == self._fingerprint
            and all(self._packer.digest_of(Path(k)) == v for k, v in receipt["files"].items())
            for receipt in signed.values()
        )
        # Scenes can read what we cannot list, so a frame of each chunk is painted and compared.
        if is_same and all(
            digest(self._film.frame(frames.start)) == receipt["proof"]
            for frames, receipt in signed.items()
        ):
            self._finished, self._resumed = set(signed), bool(signed)
            self._flattened = any(receipt["flattened"] for receipt in signed.values())
        self._scratch.keep_only(list(self._finished))
        if self._finished:
            count = self._plan.timing.count
            self._reporter.say(f"Resuming: {self._done():,} of {count:,} frames are already done.")
        elif signed:
            self._reporter.say("Starting over: the scene or its settings have changed.")
        self._reporter.reach(self._done())

    def _put_aside(self, error: BaseException) -> None:
        is_fault = isinstance(error, Exception) and not isinstance(error, OSError | NoRoom)
        is_slight = not self._resumed and time.monotonic() - self._began < _WORTH_KEEPING
        if isinstance(error, Cancelled) or (is_fault and is_slight):
            self._finished.clear()
        self._scratch.keep_only(list(self._finished))
        if self._finished:
            self._reporter.say(
                f"{self._done():,} finished frames are kept in {self._scratch.folder}. "
                "The same command carries on from them."
            )

    def _sign(self, frames: range, written: Written) -> None:
        job = {"job": self._fingerprint, "files": self._packer.digests()}
        self._scratch.sign(frames, {**job, **written._asdict()})
        self._flattened |= written.flattened
        self._finished.add(frames)

    def _make_here(self, may_split: bool) -> int:
        """Returns how many workers should make whatever it leaves."""
        spec, reporter, left, gauge = self._plan, self._reporter, self._left(), Gauge(self._film)
        best, snapshot = 1, None
        before, numbers = len(self._finished), chain.from_iterable(left)

        def write(rasters: Iterator[Raster]) -> None:
            for frames in left:
                with self._scratch.writing(frames) as file:
                    some = islice(rasters, len(frames))
                    written = write_chunk(some, file, spec.format, spec.encoding)
                self._sign(frames, written)

        def painted() -> None:
            nonlocal may_split, best, snapshot
            number = next(numbers)
            reporter.advance()
            if may_split and best == 1:
                unfinished = left[len(self._finished) - before :]
                best = gauge.best_workers(reporter.total - reporter.done, unfinished)
                snapshot = self._packer.snapshot() if best > 1 else None
            elif may_split:
                # A scene that changed its globals in that one frame keeps memory in them.
                if snapshot == self._packer.snapshot() and self._can_travel(number):
                    raise _Split
                may_split = False

        try:
            feed(self._film, chain.from_iterable(left), write, painted)
        except _Split:
            return best
        return 1

    def _can_travel(self, number: int) -> bool:
        """Whether the scene pickles, and a copy of it shows this frame as it does.

        One that is not a function of its state would jump at the start of each chunk.
        """
        copy = FrameSource(self._film.scene, self._plan)
        try:
            self._packer.pack(with_files=False)
            worlds = self._packer.dumps(self._film.worlds(range(number, number + 1)))
            copy.restore(loads(worlds, {}))
            return copy.views(number) == self._film.views(number)
        except Cancelled:
            raise
        except Exception:
            return False

    def _make_on(self, crew: Crew) -> None:
        waiting, losses = deque(self._left()), Counter[range]()
        # Checkpoints are made ahead, but an order goes out only when a worker is free for it.
        ready: deque[tuple[range, bytes]] = deque()
        running: dict[Future[Chunk | Failure], Order] = {}
        while waiting or ready or running:
            size = max(crew.size(), 1)
            if steps_ahead := bool(waiting) and len(ready) < size:
                frames = waiting.popleft()
                ready.append((frames, self._packer.dumps(self._film.worlds(frames))))
            done = wait(running, 0 if steps_ahead else _GLANCE, FIRST_COMPLETED).done
            answered = {future: running.pop(future) for future in done}
            while ready and len(running) < size:
                self._send(crew)
                order = Order(self._parcel, *ready.popleft())
                running[crew.submit(order)] = order
            for future, order in answered.items():
                try:
                    answer = future.result()
                except WorkerLost as lost:
                    losses[order.frames] += 1
                    self._mourn(order.frames, losses[order.frames], lost)
                else:
                    if isinstance(answer, Chunk):
                        self._store(order.frames, answer)
                        continue
                    self._look_into(order, answer, crew)
                ready.appendleft((order.frames, order.worlds))
            self._reporter.reach(max(self._reporter.done, self._done() + crew.painted()))

    def _send(self, crew: Crew) -> None:
        """Send the scene, at first and whenever it has come to need more files."""
        if not self._parcel or (not crew.shares_disk and self._packer.files() != self._sent):
            # Pickled code can hold handles on files, which only pickling it brings to light.
            self._packer.pack(with_files=False)
            self._parcel, self._sent = secrets.token_hex(8), self._packer.files()
            crew.send(self._parcel, pickle.dumps(self._packer.pack(not crew.shares_disk)))

    def _store(self, frames: range, chunk: Chunk) -> None:
        with self._scratch.writing(frames) as file:
            file.write(chunk.data)
        self._packer.data_files.update(map(Path, chunk.used))
        self._sign(frames, chunk.written)
        for message in set(chunk.warnings) - self._warned:
            self._warned.add(message)
            warnings.warn(message, stacklevel=1)

    def _mourn(self, frames: range, losses: int, lost: WorkerLost) -> None:
        span = f"frames {frames.start} to {frames.stop - 1}"
        if losses >= _MOST_LOSSES:
            raise VivantError(f"Workers keep dying on {span} ({lost}). Is there enough memory?")
        self._reporter.say(f"A worker was lost, so {span} are painted again.")

    def _look_into(self, order: Order, failure: Failure, crew: Crew) -> None:
        """Run the failed chunk's code here. Returns if the worker only lacked a file.

        A fault in the scene is raised as it would be in one process, with the user's own line.
        """
        rehearsal = FrameSource(self._film.scene, self._plan, self._reporter.pulse)
        rehearsal.restore(loads(order.worlds, {}))
        for number in order.frames:
            rehearsal.views(number)
        if failure.missing:
            self._packer.data_files.add(self._film.scene.assets.folder / failure.missing)
        self._send(crew)
        if order.parcel == self._parcel:
            raise VivantError(f"A worker failed: {failure.message}")
