"""Typed parameters. One declaration feeds `--set`, the panels and OSC."""

from __future__ import annotations

import math
import numbers
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar, cast, get_args, get_origin

from vivant.errors import VivantError, unknown
from vivant.picture.assets import IMAGE_SUFFIXES, Assets, is_in_scene
from vivant.picture.color import Color, as_color
from vivant.picture.media import media

Kind: TypeAlias = Literal["number", "flag", "choice", "color", "text", "image"]
# Plain JSON values, so that takes, recipes and pages can hold them. A colour is a CSS string.
Value: TypeAlias = int | float | bool | str | None
_Default = TypeVar("_Default")

_FLAG_WORDS = {
    **dict.fromkeys(["true", "yes", "on", "1"], True),
    **dict.fromkeys(["false", "no", "off", "0"], False),
}
_LOOKS_LIKE_COLOR = re.compile(r"#([0-9a-f]{3,4}){1,2}|(rgba?|hsla?|hwb|oklch)\(.*\)", re.I)


@dataclass(frozen=True)
class Param:
    name: str
    kind: Kind
    default: Value
    low: float | None = None
    high: float | None = None
    whole: bool = False
    choices: tuple[Value, ...] = ()
    help: str = ""
    restarts: bool = True
    gives_color: bool = False  # it was declared as a `Color`, and not as text

    def for_scene(self, value: Value) -> Value | Color:
        """A value as the scene's code gets it."""
        return as_color(str(value)) if self.gives_color else value

    def parse(self, value: object) -> Value:
        """The checked value, from a Python value or from text as people type it."""
        match self.kind:
            case "number":
                return self._number(value)
            case "flag":
                word = str(value).strip().lower().removesuffix(".0")
                if word not in _FLAG_WORDS:
                    raise VivantError(f"{self.name} is true or false, not {value!r}.")
                return _FLAG_WORDS[word]
            case "choice":
                return self._choice(value)
            case "color":
                color = as_color(cast(Color, value))
                alpha = f"{round(255 * color.a):02x}" if color.a < 1 else ""
                return value.strip() if isinstance(value, str) else color.hex + alpha
            case "text":
                if value is None or isinstance(value, list | dict | bytes):
                    raise VivantError(f"{self.name} must be text, not {value!r:.40}.")
                return str(value)
            case "image":
                return self._image(value)

    def _choice(self, value: object) -> Value:
        word = str(value).strip()
        exact = {str(choice): choice for choice in self.choices}
        loose = {name.casefold(): choice for name, choice in exact.items()}
        if word.casefold() in loose:
            return exact.get(word, loose[word.casefold()])
        with suppress(ValueError):  # 2 is 2.0, whose end JSON and people leave off.
            for choice in self.choices:
                if not isinstance(choice, bool) and choice == float(word):
                    return choice
        raise unknown(self.name, value, exact)

    def _number(self, value: Any) -> float:
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not math.isfinite(number) or (self.whole and not number.is_integer()):
            kind = "a whole number" if self.whole else "a number"
            raise VivantError(f"{self.name} must be {kind}, not {value!r}.")
        if (self.low is not None and number < self.low) or (
            self.high is not None and number > self.high
        ):
            raise VivantError(f"{self.name} must be {self.span}, not {number:.12g}.")
        return int(number) if self.whole else number

    def _image(self, value: object) -> Value:
        """A file that a user names is relative to where they are; one in a scene, to that."""
        if value == self.default:
            return self.default
        if value is None or value == "":
            return None if self.default is None else self.default
        if not isinstance(value, str | os.PathLike):
            raise VivantError(f"{self.name} must name an image file, not {value!r}.")
        if is_in_scene():
            media().find(value, "image")
            return os.fspath(value)
        with Assets(Path.cwd()).active():
            return str(media().find(value, "image").path)

    @property
    def span(self) -> str:
        """The values allowed, in words."""
        if self.choices:
            return " | ".join(map(str, self.choices))
        if self.low is not None and self.high is not None:
            return f"from {self.low:.12g} to {self.high:.12g}"
        if self.low is not None:
            return f"at least {self.low:.12g}"
        return self.kind if self.high is None else f"at most {self.high:.12g}"


@dataclass(frozen=True)
class Declaration:
    """What `param` returns, until the scene gives it a name and an annotation."""

    default: object
    low: float | None = None
    high: float | None = None
    choices: tuple[Value, ...] = ()
    kind: Kind | None = None
    help: str = ""
    restarts: bool = True

    def __float__(self) -> float:
        raise VivantError(
            "`v.param` goes in an animation's arguments, as in `def scene(f, n=v.param(5, 1, 9))`, "
            "or in a simulation's class, whose methods read it as `self.n`."
        )

    def named(self, name: str, annotation: object, scope: dict[str, Any]) -> Param:
        if isinstance(annotation, str):  # Under `from __future__ import annotations`.
            with suppress(Exception):
                annotation = eval(annotation, scope)
        if self.low is not None and self.high is not None and self.low > self.high:
            raise VivantError(
                f"{name} is declared out of order. Write v.param(default, low, high)."
            )
        choices = get_args(annotation) if get_origin(annotation) is Literal else self.choices
        kind = self.kind or ("choice" if choices else self._kind(name, annotation))
        whole = annotation is not float and all(
            isinstance(each, numbers.Integral | None)
            for each in (self.default, self.low, self.high)
        )
        limits = self.low, self.high, whole, choices
        gives_color = kind == "color" and (annotation is Color or isinstance(self.default, Color))
        blank = Param(name, kind, None, *limits, self.help, self.restarts, gives_color)
        if kind == "image":
            return replace(blank, default=None if self.default is None else str(self.default))
        return replace(blank, default=blank.parse(self.default))

    def _kind(self, name: str, annotation: object) -> Kind:
        match self.default:
            case bool():
                return "flag"
            case numbers.Real():
                return "number"
            case Color():
                return "color"
            case str(text) if annotation is Color or _LOOKS_LIKE_COLOR.fullmatch(text):
                return "color"
            case str(text):
                return "image" if text[1:].lower().endswith(IMAGE_SUFFIXES) else "text"
            case os.PathLike():
                return "image"
            case [str(), *_] as choices:
                raise VivantError(f"Write {name} as v.param({choices[0]!r}, choices={choices!r}).")
        raise VivantError(f"Say what the parameter {name} is, with kind='color' or kind='image'.")


def param(
    default: _Default,
    low: float | None = None,
    high: float | None = None,
    *,
    choices: Sequence[Value] = (),
    kind: Kind | None = None,
    help: str = "",
    restarts: bool = True,
) -> _Default:
    """Declare something that users can change: a number, flag, choice, colour, text or image.

    The default shows which: `param(12, 1, 40)`, `param(True)`, `param("a", choices=["a", "b"])`,
    `param("#fa0")`, `param("Hello")`, `param("moon.png")`. Where it cannot, say so:
    `param("gold", kind="color")`, `param(None, kind="image")`. A colour comes as CSS text, unless
    its default or its annotation is a `Color`.

    Changing one that a simulation's `start` read restarts it, unless `restarts=False`.
    """
    if kind is not None and kind not in get_args(Kind):
        raise unknown("kind of parameter", kind, get_args(Kind))
    # The scene sees the value, never the declaration, so that is the type to give.
    return cast(_Default, Declaration(default, low, high, tuple(choices), kind, help, restarts))
