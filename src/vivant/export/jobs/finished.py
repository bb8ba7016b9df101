"""The chunks of a job that are made, and the proof that they are parts of one film."""

from pathlib import Path

from vivant.export.frames.source import FrameSource
from vivant.export.jobs.chunks import ChunkReport, cut, digest
from vivant.export.jobs.scratch import Scratch
from vivant.reads import digest_of


class SeamMismatch(Exception):
    """The frame just past the end of one chunk is not the first of the next."""

    def __init__(self, frame: int) -> None:
        self.frame = frame


class FinishedChunks:
    """`fingerprint` stands for all that decides the frames, apart from the files that are read."""

    def __init__(self, source: FrameSource, scratch: Scratch, fingerprint: str) -> None:
        self.scratch, self.all = scratch, cut(source.spec)
        self._source, self._fingerprint = source, fingerprint
        self._reports: dict[range, ChunkReport] = {}
        self._seams: dict[int, str] = {}
        # Now, so that saving the scene during a long render does not pass for what was rendered.
        source.scene.reads.digests()

    def missing(self) -> list[range]:
        return [frames for frames in self.all if frames not in self._reports]

    def frame_count(self) -> int:
        return sum(map(len, list(self._reports)))

    @property
    def flattened(self) -> bool:
        return any(report.flattened for report in self._reports.values())

    def add(self, frames: range, report: ChunkReport) -> None:
        """Count a chunk that is written, if it meets those beside it."""
        self._check_seams(frames, report)
        files = {str(path): each for path, each in self._source.scene.reads.digests().items()}
        self.scratch.commit(frames, {"job": self._fingerprint, "files": files, "report": report})
        self._reports[frames] = report

    def resume(self) -> bool:
        """Take up an earlier try's chunks, if this job would make the very same.

        Returns whether there were any, fit or not.
        """
        manifests = {f: found for f in self.all if (found := self.scratch.manifest(f))}
        files = {(Path(k), v) for each in manifests.values() for k, v in each["files"].items()}
        if all(each["job"] == self._fingerprint for each in manifests.values()) and all(
            digest_of(path) == then for path, then in files
        ):
            reports = {frames: ChunkReport(*each["report"]) for frames, each in manifests.items()}
            # A scene can also depend on what is no file, such as the date.
            if all(digest(self._source.frame(f.start)) == r.first for f, r in reports.items()):
                for frames, report in reports.items():
                    self._seams |= _seams_of(frames, report)
                self._reports = reports
                self._source.scene.reads.restore(path for path, _ in files)
        self.remove_unfinished()
        return bool(manifests)

    def discard(self) -> None:
        self._reports, self._seams = {}, {}
        self.remove_unfinished()

    def remove_unfinished(self) -> None:
        self.scratch.keep_only(list(self._reports))

    def _check_seams(self, frames: range, report: ChunkReport) -> None:
        for number, painted in _seams_of(frames, report).items():
            if self._seams.setdefault(number, painted) != painted:
                raise SeamMismatch(number)


def _seams_of(frames: range, report: ChunkReport) -> dict[int, str]:
    return {frames.start: report.first} | ({frames.stop: report.after} if report.after else {})
