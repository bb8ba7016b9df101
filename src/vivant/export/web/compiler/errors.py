"""What the compiler refuses, and where."""

from dataclasses import dataclass
from pathlib import PurePath

from vivant.errors import VivantError


class Unsupported(Exception):
    """Something with no translation. The message completes "A light page cannot run ..."."""


@dataclass(frozen=True, slots=True)
class Place:
    """The line that led the compiler to what it is working on."""

    file: str = ""
    line: int = 0
    is_users: bool = False


@dataclass(frozen=True, slots=True, order=True)
class Gap:
    """A spot in Vivant's or Python's own code that raises on a page."""

    file: str
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{PurePath(self.file).name}, line {self.line}: {self.cause}"


class CompileError(VivantError):
    """The user's code does something that a light page cannot."""

    def __init__(self, cause: str, file: str, line: int) -> None:
        super().__init__(cause, file, line)
        self.cause, self.file, self.line = cause, file, line

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.cause}" if self.file else self.cause
