"""Where a user's files lie on a page, which names none of the folders that they came from."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

import vivant

# Stands for any folder of the user's that the page has nothing from.
_NOWHERE = "/nowhere"
_FAR = "_elsewhere"
# Either slash, also as it is escaped in Python's or JSON's strings.
_SLASH = r"(?:\\{1,2}|\\?/)"


class Places:
    """Files near the scene keep their places relative to it. Other folders become numbers.

    `root` holds all of one scene's files on the page. `absolute` are folders that must be
    numbered however near they are, because the scene does not reach them by a relative path.
    `given` are files that it knows only as a parameter's value, which get a number each.
    """

    def __init__(
        self, root: str, folder: Path, files: set[Path], absolute: Iterable[Path], given: set[Path]
    ) -> None:
        self.root, self._folder = root, folder
        outside = sorted({each.parent for each in files - given if not each.is_relative_to(folder)})
        named = [each for each in absolute if each.name]
        near, far = list[Path](), dict[Path, None]()
        for each in outside:
            above = [anchor for anchor in named if each.is_relative_to(anchor)]
            if above or not self._is_near(each):
                far[max(above, default=each)] = None
            else:
                near.append(each)
        climb = max((len(folder.parts) - len(_common(e, folder).parts) for e in near), default=0)
        home = PurePosixPath(root, *["_"] * climb)
        self.home = str(home)
        # All that lies under one of these moves with it.
        self._trees = {each: PurePosixPath(root, _FAR, str(n)) for n, each in enumerate(far)}
        self._trees[folder] = home
        for each in sorted(each for each in given if not each.is_relative_to(folder)):
            self._trees[each] = PurePosixPath(root, _FAR, str(len(self._trees) - 1), each.name)
        self._folders = dict(zip(folder.parents[:climb], home.parents, strict=False))
        for each in near:
            shared = _common(each, folder)
            self._folders[each] = self._folders[shared].joinpath(*each.relative_to(shared).parts)
        others = [Path.home(), *(each for each in folder.parents if len(each.parts) > 2)]
        others.append(Path(vivant.__file__).parent)  # An inset from the gallery knows its file.
        prefixes = {each for each in [*self._trees, *self._folders, *others] if each.name}
        self._prefixes = sorted(prefixes, reverse=True)  # Each comes before its parents.
        spelt = "|".join(f"({_spellings(each)})" for each in self._prefixes)
        rest = rf"(?P<rest>(?:{_SLASH}[^\\/\"'\n]+)*)"
        self._pattern = re.compile(rf"(?<![\w.])(?:{spelt})(?![\w.-]){rest}")

    def on_page(self, file: Path) -> str:
        if file.parent in self._folders and file not in self._trees:
            return str(self._folders[file.parent] / file.name)
        tree = max(each for each in self._trees if file.is_relative_to(each))
        return str(self._trees[tree].joinpath(*file.relative_to(tree).parts))

    def listed(self, file: Path) -> str:
        """How the command names a file of the user's."""
        is_far = _FAR in PurePosixPath(self.on_page(file)).parts
        return file.name if is_far else Path(os.path.relpath(file, self._folder)).as_posix()

    def rewrite(self, text: str) -> str:
        """The text with the page's paths in place of the user's."""
        return self._pattern.sub(self._rewritten, text)

    def read(self, file: Path) -> bytes:
        """The file's content, rewritten if it is text."""
        content, errors = file.read_bytes(), "surrogateescape"
        is_binary = b"\0" in content
        return (
            content
            if is_binary
            else self.rewrite(content.decode(errors=errors)).encode(errors=errors)
        )

    def _rewritten(self, match: re.Match[str]) -> str:
        prefix = next(
            each for each, met in zip(self._prefixes, match.groups(), strict=False) if met
        )
        names = re.split(_SLASH, match["rest"])[1:]
        if prefix in self._trees:
            return "/".join([str(self._trees[prefix]), *names])
        if prefix in self._folders and len(names) < 2:
            return "/".join([str(self._folders[prefix]), *names])
        return "/".join([_NOWHERE, *names[-1:]])

    def _is_near(self, folder: Path) -> bool:
        """Whether the way there from the scene names neither the user nor a whole disk."""
        if folder.anchor != self._folder.anchor:
            return False
        shared = _common(folder, self._folder)
        enters_home = folder.is_relative_to(Path.home()) and not shared.is_relative_to(Path.home())
        return bool(shared.name) and not enters_home


def _common(one: Path, other: Path) -> Path:
    return Path(os.path.commonpath([one, other]))


def _spellings(folder: Path) -> str:
    """Matches its path as it stands, from `~`, or as JSON escapes it."""
    ways = [[folder.drive, *folder.parts[1:]]]
    if Path.home() in folder.parents:
        ways.append(["~", *folder.relative_to(Path.home()).parts])
    return "|".join(
        _SLASH.join(f"(?:{re.escape(n)}|{re.escape(json.dumps(n)[1:-1])})" for n in names)
        for names in ways
    )
