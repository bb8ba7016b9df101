"""The one error that Vivant raises, and how any failure is put to a user."""

import difflib
import sysconfig
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

# Short lists of right spellings are given whole; longer ones would bury the cause.
_MOST_LISTED = 12


class VivantError(ValueError):
    """Bad input. The message is short, names the cause and is meant for the user."""


def did_you_mean(name: object, known: Iterable[str]) -> str:
    """A sentence with the nearest right spelling, to go on the end of a message, or nothing."""
    spellings = {each.casefold(): each for each in known}
    nearest = difflib.get_close_matches(str(name).casefold(), spellings, n=1)
    return f" Did you mean {spellings[nearest[0]]!r}?" if nearest else ""


def unknown(kind: str, name: object, known: Iterable[str]) -> VivantError:
    """The error for a name that is not among `known`."""
    names = list(known)
    hint = did_you_mean(name, names)
    if not hint and 0 < len(names) <= _MOST_LISTED:
        hint = f" Choose from: {', '.join(names)}."
    return VivantError(f"Unknown {kind} {name!r}.{hint}")


def missing_extra(feature: str, extra: str) -> VivantError:
    """The error for a feature whose optional packages are not installed."""
    return VivantError(
        f'{feature} needs the {extra!r} extra. In Vivant\'s checkout run: pip install ".[{extra}]"'
    )


@dataclass(frozen=True, slots=True)
class Problem:
    """A failure as a user sees it: what went wrong and, if in their code, where."""

    message: str
    file: str | None = None
    line: int | None = None
    code: str = ""

    def __str__(self) -> str:
        if self.file is None:
            return self.message
        quoted = f"\n    {self.code}" if self.code else ""
        return f"{self.file}, line {self.line}: {self.message}{quoted}"


def explain(error: BaseException) -> Problem:
    """Point at the innermost line of the user's own code, and leave out our stack."""
    if isinstance(error, SyntaxError) and error.filename:
        message = f"{type(error).__name__}: {error.msg}"
        return Problem(message, error.filename, error.lineno, (error.text or "").strip())
    if isinstance(error, VivantError):
        message = str(error)
    else:
        summary = traceback.TracebackException.from_exception(error).format_exception_only()
        message = "".join(summary).strip()
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if is_users_file(frame.filename):
            return Problem(message, frame.filename, frame.lineno, frame.line or "")
    return Problem(message)


def is_users_file(file: str) -> bool:
    """Whether a Python file is neither ours, nor Python's, nor an installed package's."""
    path = Path(file)
    if path.suffix != ".py" or not path.is_absolute():
        return False
    if {"site-packages", "dist-packages"} & set(path.parts):
        return False
    ours, pythons = Path(__file__).parent, sysconfig.get_path("stdlib")
    return not (path.is_relative_to(ours) or path.is_relative_to(pythons))
