"""Images that a user picks in the page. A browser gives no path, so they are kept in a cache."""

import base64
import hashlib
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import platformdirs

from vivant import limits
from vivant.errors import VivantError
from vivant.export.files.atomic import atomic_file
from vivant.media.images import decode, open_image
from vivant.picture.assets import ImageFile, find

# The latest so many stay, so that a command that names one still works another day.
_MOST_KEPT = 50
_LONGEST_NAME = 60


class Upload:
    """Gathers a file from its parts. Jupyter drops a connection that sends 10 MB at once."""

    def __init__(self) -> None:
        self._content = bytearray()

    def add(self, part: Mapping[str, Any]) -> Path | None:
        """The file, once its last part is in. One that is no image raises."""
        limits.CHOSEN_IMAGE_BYTES.check(part["total"])
        if part["offset"] == 0:
            self._content.clear()
        if part["offset"] != len(self._content):
            raise VivantError("Part of the image was lost on its way. Choose it again.")
        self._content += base64.b64decode(part["data"])
        if len(self._content) < part["total"]:
            return None
        content, self._content = self._content, bytearray()
        return _keep(content, str(part["file"]))


def _keep(content: bytearray, name: str) -> Path:
    cache = platformdirs.user_cache_path("vivant", appauthor=False) / "images"
    plain = "".join(each if each.isalnum() or each in ".-_" else "-" for each in name)
    folder = cache / hashlib.sha256(content).hexdigest()[:12]
    file = folder / (plain[-_LONGEST_NAME:].strip(".") or "image")
    if not file.is_file():
        with atomic_file(file) as draft:
            draft.write_bytes(content)
    try:
        if isinstance(image := open_image(find(file, "image")), ImageFile):
            decode(image.file)  # One that is cut short has a whole header.
    except VivantError as error:
        shutil.rmtree(folder)
        raise VivantError(str(error).replace(repr(str(file)), repr(name))) from None
    folder.touch()
    for stale in sorted(cache.iterdir(), key=lambda each: each.stat().st_mtime)[:-_MOST_KEPT]:
        shutil.rmtree(stale, ignore_errors=True)
    return file
