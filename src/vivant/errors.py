"""The one error that Vivant raises, and how any failure is put to a user."""

import difflib
import sys
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from types import FrameType

from vivant import advice

# Short lists of right spellings are given whole; longer ones would bury the cause.
_MOST_LISTED = 12
# Below this likeness, the nearest spelling is another word altogether, and misleads.
_LEAST_LIKENESS, _ONE_WRONG_IN_THREE = 0.7, 0.66


class VivantError(ValueError):
    """Bad input. The message is short, names the cause and is meant for the user."""


def did_you_mean(name: object, known: Iterable[str]) -> str:
    """A sentence with the nearest right spelling, to go on the end of a message, or nothing."""
    spellings = {each.casefold(): each for each in known}
    word = str(name).casefold()
    least = _LEAST_LIKENESS if len(word) > 3 else _ONE_WRONG_IN_THREE
    nearest = difflib.get_close_matches(word, spellings, 1, least)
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
    places = traceback.extract_tb(error.__traceback__)
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    for place, frame in reversed(list(zip(places, frames, strict=False))):
        if is_users_file(place.filename):
            code = place.line or ""
            if frame is frames[-1]:
                remedy = _remedy(error, code, frame)
            else:
                remedy = advice.for_callback(message, frames[-1].f_globals.get("__name__", ""))
            if remedy:
                message = f"{type(error).__name__}: {error}.{remedy}"
            return Problem(message, place.filename, place.lineno, code)
    return Problem(message)


def _remedy(error: BaseException, code: str, frame: FrameType) -> str:
    """A sentence on what to write instead, for Python's own complaint about a user's line."""
    public: list[str] = sys.modules[__package__].__all__
    match error:
        case UnboundLocalError() if any(f"'{name}'" in str(error) for name in frame.f_globals):
            is_scene = type(frame.f_globals.get(frame.f_code.co_name)).__name__ == "Scene"
            return f" A scene cannot change a global. {advice.MEMORY}" if is_scene else ""
        case NameError(name=str(name)):
            return f" Did you mean `v.{name}`?" if name in public else advice.for_word(name)
        case AttributeError(obj=None) if ".pointer." in code:
            return " Test for the pointer first, as in `if f.pointer:`, since there may be none."
        case AttributeError(name=str(name), obj=owner) if hasattr(owner, "tape") and advice.is_ours(
            owner
        ):
            return (
                f" A field works on each point alone, so it has no `.{name}`. {advice.IN_A_FIELD}"
            )
        case AttributeError(name=str(name), obj=owner) if advice.is_ours(owner):
            known = [each for each in dir(owner) if not each.startswith("_")]
            return advice.for_word(name) or did_you_mean(name, known)
        case AttributeError(name=str(name)) if f".rng.{name}" in code:
            return advice.for_word(name)
        case TypeError():
            return advice.for_call(str(error), code, frame.f_globals)
    return ""


def is_users_file(file: str) -> bool:
    """Whether a Python file is neither ours, nor Python's, nor an installed package's."""
    path = Path(file)
    return path.suffix.lower() == ".py" and path.is_absolute() and not is_library_file(path)


def is_library_file(path: Path) -> bool:
    """Whether a file is ours, Python's or an installed package's."""
    if {"site-packages", "dist-packages", "__pycache__"} & set(path.parts):
        return True
    # Where Python's modules really are, which in Pyodide is a zip that sysconfig knows nothing of.
    ours, pythons = Path(__file__).parent, Path(difflib.__file__).parent
    return path.is_relative_to(ours) or path.is_relative_to(pythons)
