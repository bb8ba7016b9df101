"""Keeping this machine's folders, and so its user's name, out of what is published."""

import os
import re
from pathlib import Path, PureWindowsPath

# Where users' folders are on other systems than this one.
_USUAL_ROOTS = {"home", "Users", "Volumes", "media", "mnt", "root"}
# From the start of an absolute path to the last slash on its line, since folders hold spaces.
_FOLDERS = re.compile(
    r"(?<![\w./\\~-])(?:file:/*|~[\w.-]*(?=/)|[A-Za-z]:(?=[\\/](?!/))|\\(?=\\\w)|/(?P<root>[^\s/]+))"
    r"[^\n]*[\\/]"
)
# The last part of such a path is a folder too, and is the user's name.
_HOME = re.compile(r"(?:^/|^[A-Za-z]:[\\/])(?:home|Users)[\\/][^\\/]+$")


def bare_name(path: object) -> str:
    # Windows paths split at either slash, so this holds for a path from any system.
    return PureWindowsPath(str(path)).name


def without_folders(text: str, beside: Path) -> str:
    """The text with `…/` for any folders in it. Relative paths count if they lead somewhere."""

    def hidden(found: re.Match[str]) -> str:
        root = found["root"]
        if root is None or root in _USUAL_ROOTS or os.path.isdir(f"/{root}"):  # noqa: PTH112
            return "…/"
        return found[0][0] + without_folders(found[0][1:], beside)

    text = text if not _HOME.match(text) else f"{text}/"
    folder = text.replace("\\", "/").rpartition("/")[0]
    places = (Path(folder), beside / folder) if folder.strip("./") else ()
    if any(map(os.path.isdir, places)):
        return "…/" if text.endswith("/") or os.path.isdir(text) else f"…/{bare_name(text)}"  # noqa: PTH112
    return _FOLDERS.sub(hidden, text)
