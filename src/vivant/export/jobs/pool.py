"""What a job needs of its workers."""

from concurrent.futures import Future
from typing import Protocol

from vivant.export.jobs.worker import Chunk, ChunkTask, Failure


class WorkerLost(Exception):
    """A worker died before it could answer."""


class WorkerPool(Protocol):
    """A `concurrent.futures` executor, and the little that the interface leaves out."""

    shares_disk: bool

    def send(self, name: str, package: bytes) -> None:
        """Make this the package of the tasks that follow."""

    def submit(self, task: ChunkTask) -> Future[Chunk | Failure]:
        """Start a task. Fewer than `size` may be under way."""

    def size(self) -> int:
        """How many workers there are now."""

    def painted(self) -> int:
        """Frames painted of the chunks that are under way, if that is known."""

    def close(self) -> None:
        """Stop all work and clean up."""
