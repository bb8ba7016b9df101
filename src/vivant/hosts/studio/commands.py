"""Settings as a command line, or as a call in Python."""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import PurePath
from typing import Any

import oslex

from vivant.scene.settings import Settings, as_option


def arguments_of(settings: Settings) -> dict[str, Any]:
    """Those that are given, as keyword arguments of the public functions."""
    given = {each.name: getattr(settings, each.name) for each in fields(settings)}
    if paper := given.pop("paper"):
        given["size"] = str(paper)
    given |= {name: as_option(value) for name, value in given.pop("senses").items()}
    return {
        name: str(value) if isinstance(value, PurePath) else value
        for name, value in given.items()
        if value is not None and value != {}
    }


def command(verb: str, reference: str, arguments: Mapping[str, Any]) -> str:
    """A line for this system's shell, from the arguments of the public function."""
    words = ["vivant", verb, f"./{reference}" if reference.startswith("-") else reference]
    for name, value in arguments.items():
        match name, value:
            case "output", _:
                words += "-o", value
            case "size", (width, height):
                words += "--size", f"{width}x{height}"
            case "pointer", (x, y):
                words += "--pointer", f"{_spelled(x)},{_spelled(y)}"
            case "params", _:
                for key, each in value.items():
                    words += "--set", f"{key}={_spelled(each)}"
            case "scroll", (first, last):
                words += "--scroll", f"{_spelled(first)}..{_spelled(last)}"
            case "dark", _:
                words.append("--dark" if value else "--light")
            case _, True:
                words.append(f"--{name}")
            case _:
                words += f"--{name}", _spelled(value)
    return oslex.join(words)


def call(verb: str, name: str, arguments: Mapping[str, Any]) -> str:
    """The same in Python, for a scene that no command can name."""
    return f"v.{verb}({', '.join([name, *(f'{k}={value!r}' for k, value in arguments.items())])})"


def _spelled(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case float():
            return repr(value).removesuffix(".0")
    return str(value)
