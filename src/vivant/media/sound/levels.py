"""A sound file's rows of levels. They are worked out as they are needed, and kept on disk."""

import threading
import weakref
from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

from vivant.errors import VivantError
from vivant.media.sound.decoding import Decoder
from vivant.picture.assets import File
from vivant.reads import Reads
from vivant.scene.input.analysis import Analyser
from vivant.scene.input.sound import ROW_BYTES, SILENT_ROW

# Seconds of silence after the end, in which the bands and the beat fall to 0.
_TAIL = 0.5


class SoundFile:
    """Any thread may use it."""

    def __init__(self, path: Path) -> None:
        self.path, self._decoder = path, Decoder(path)
        self.rate = self._decoder.rate
        self._lock = threading.Lock()
        with Reads().recording():  # It is no file of the scene's.
            self._table = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._table.close)
        self._rest, self._bytes = _analysed(self._decoder), 0

    @cached_property
    def seconds(self) -> float:
        """Counted, since the length in a file's header may be a guess."""
        count: int = sum(block.shape[1] for block in self._decoder.blocks())
        if not count:
            raise VivantError(f"{self.path.name} has no sound.")
        return count / self.rate

    @property
    def notes(self) -> list[str]:
        held = f"It gives the {self.seconds:.1f} s that it holds."
        return [f"{self.path.name} is cut short or damaged. {held}"] * self._decoder.is_damaged

    def row(self, number: int) -> bytes:
        return self.rows(number, 1) or SILENT_ROW

    def rows(self, first: int, count: int) -> bytes:
        """Fewer where the file ends."""
        with self._lock:
            try:
                while self._bytes < (first + count) * ROW_BYTES and (rows := self._next_rows()):
                    self._table.seek(self._bytes)
                    self._bytes += self._table.write(rows)
            except BaseException:
                # A live host may interrupt this, which would pass for the file's end.
                self._rest, self._bytes = _analysed(self._decoder), 0
                raise
            self._table.seek(min(first * ROW_BYTES, self._bytes))
            return self._table.read(count * ROW_BYTES)

    def _next_rows(self) -> bytes:
        # Counted among the scene's own reads, the file itself would be published with a page.
        with Reads().recording():
            return next(self._rest, b"")


@lru_cache(maxsize=8)
def sound_file(file: File) -> SoundFile:
    return SoundFile(file.path)


def _analysed(decoder: Decoder) -> Iterator[bytes]:
    analyser = Analyser(decoder.rate, decoder.channels)
    for block in decoder.blocks():
        if rows := analyser.push(block).tobytes():
            yield rows
    yield analyser.push(np.zeros((decoder.channels, round(_TAIL * decoder.rate)))).tobytes()
