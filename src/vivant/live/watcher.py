"""Noticing that the files a scene reads have been saved."""

from pathlib import Path

from vivant.reads import Reads, Stamp, stamp_of

# A flip-book's thousand images cost milliseconds a look, so a call is skipped for each so many.
_FILES_A_CALL, _MOST_SKIPPED = 100, 15


class Watcher:
    """Looks at the few files by name, which costs microseconds.

    So it works as well for editors that save by renaming, and on network drives.
    """

    def __init__(self) -> None:
        self._records: list[Reads] = []
        self._seen: dict[Path, Stamp] = {}
        self._saving: dict[Path, Stamp] = {}
        self._listings: dict[Path, tuple[int, Stamp]] = {}  # each with its folder's time
        self._to_skip = 0

    def follow(self, *records: Reads) -> None:
        """Watch these files from now on, and those that join the records later."""
        self._records, self._saving, self._listings, self._to_skip = list(records), {}, {}, 0
        # A scene may write a data file that it reads, and that is no save. Code it never writes.
        self._seen = {
            path: self._seen.get(path, stamp) if path.suffix == ".py" else self._stamp(path)
            for path, stamp in self._read().items()
        }

    def changed(self) -> bool:
        """True once for each save, when two looks in a row agree that it is complete."""
        if self._to_skip:
            self._to_skip -= 1
            return False
        stamps = {path: self._stamp(path) for path in self._read()}
        self._seen = stamps | self._seen
        moved = {path: stamp for path, stamp in stamps.items() if stamp != self._seen[path]}
        is_saved = bool(moved.items() & self._saving.items())
        self._saving = moved
        if is_saved:
            self._seen = stamps
        elif not moved:
            self._to_skip = min(len(stamps) // _FILES_A_CALL, _MOST_SKIPPED)
        return is_saved

    def _stamp(self, path: Path) -> Stamp:
        """A folder's stamp is of all its names, so it is taken only when its time has moved."""
        if not any(path in each.folders for each in self._records):
            return stamp_of(path)
        try:
            time = path.stat().st_mtime_ns
        except OSError:
            return None
        if path not in self._listings or self._listings[path][0] != time:
            self._listings[path] = time, stamp_of(path)
        return self._listings[path][1]

    def _read(self) -> dict[Path, Stamp]:
        return {path: stamp for each in self._records for path, stamp in each.stamps().items()}
