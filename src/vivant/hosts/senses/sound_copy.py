"""A session's sound file, in the form that a host's player takes."""

import threading
from concurrent.futures import Future
from pathlib import Path
from tempfile import TemporaryDirectory

from vivant.errors import VivantError, explain
from vivant.live.local import LocalSession
from vivant.media.sound.scenes import SceneSound, sound_of


class SoundCopy:
    """It follows a reload or a take. It is encoded on a thread, so the picture does not wait.

    A sound that cannot be read raises at the start, and is only said later.
    """

    def __init__(self, session: LocalSession, kind: str) -> None:
        self._session, self._kind, self._scene = session, kind, session.run.scene
        self.sound: SceneSound | None = None
        self.file: Path | None = None  # once it is ready
        self._folder: TemporaryDirectory[str] | None = None
        self._job: tuple[threading.Thread, Future[Path]] | None = None
        self._adopt(sound_of(session.run))

    def update(self) -> None:
        session = self._session
        try:
            if session.run.scene is not self._scene:
                self._scene = session.run.scene
                self._adopt(sound_of(session.run))
            if self._job and self._job[1].done():
                self.file = self._job[1].result()
        except (OSError, VivantError) as error:
            self.close()
            session.say(f"The sound does not play. {explain(error).message}")

    def close(self) -> None:
        job, self._job, self.sound, self.file = self._job, None, None, None
        if job:
            job[0].join()
        if self._folder:
            self._folder.cleanup()

    def _adopt(self, sound: SceneSound | None) -> None:
        if sound == self.sound:
            return
        self.close()
        if sound is None:
            return
        self.sound = sound
        for note in sound.file.notes:
            self._session.say(note)
        self._folder = TemporaryDirectory(prefix="vivant-sound-", ignore_cleanup_errors=True)
        path, made = Path(self._folder.name) / f"sound.{self._kind}", Future[Path]()
        thread = threading.Thread(target=self._encode, args=[sound, path, made], daemon=True)
        self._job = thread, made
        thread.start()

    def _encode(self, sound: SceneSound, path: Path, made: Future[Path]) -> None:
        from vivant.export.encoders.audio import write_sound  # PyAV takes long to load.

        try:
            with path.open("wb") as file:
                write_sound(sound, self._kind, file, lambda: self.sound is sound)
            made.set_result(path)
        except Exception as error:
            made.set_exception(error)
