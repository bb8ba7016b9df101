"""`json`, to and from strings."""

import json
from collections.abc import Callable
from typing import Any

from vivant.export.web.library import js

__all__ = ["JSONDecodeError", "dumps", "load", "loads"]

_WORDS = {"None": "null", "True": "true", "False": "false"}
_WORDS |= {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}


class JSONDecodeError(ValueError):
    pass


def _on_one_line(
    obj: object,
    *,
    ensure_ascii: bool = True,
    sort_keys: bool = False,
    separators: tuple[str, str] = (", ", ": "),
) -> str:
    comma, colon = separators

    def write(value: object) -> str:
        if isinstance(value, str):
            return str(js.jsonString(value, ensure_ascii))
        if value is None or isinstance(value, int | float):
            text = repr(float(value) if isinstance(value, float) else value)
            return _WORDS.get(text, text)
        if isinstance(value, list | tuple):
            return f"[{comma.join([write(each) for each in value])}]"
        if not isinstance(value, dict):
            raise TypeError(f"Object of type {type(value).__name__} is not JSON serializable")
        pairs = [
            write(key if isinstance(key, str) else write(key)) + colon + write(value[key])
            for key in (sorted(value) if sort_keys else value)
        ]
        return f"{{{comma.join(pairs)}}}"

    return write(obj)


def dumps(
    obj: object,
    *,
    ensure_ascii: bool = True,
    sort_keys: bool = False,
    separators: tuple[str, str] | None = None,
    indent: int | str | None = None,
    default: Callable[[Any], object] | None = None,
) -> str:
    comma, colon = separators or (", " if indent is None else ",", ": ")
    step = " " * indent if isinstance(indent, int) else indent

    def joined(parts: list[str]) -> str:
        if step is None or not parts:
            return comma.join(parts)
        return ("\n" + f"{comma}\n".join(parts)).replace("\n", f"\n{step}") + "\n"

    def write(value: object) -> str:
        if isinstance(value, list | tuple):
            return f"[{joined([write(each) for each in value])}]"
        if isinstance(value, dict):
            keys = sorted(value) if sort_keys else value
            pairs = [
                write(k if isinstance(k, str) else write(k)) + colon + write(value[k]) for k in keys
            ]
            return f"{{{joined(pairs)}}}"
        is_plain = value is None or isinstance(value, str | int | float)
        if default and not is_plain:
            return write(default(value))
        return _on_one_line(value, ensure_ascii=ensure_ascii)

    return write(obj)


# Vivant's own calls need no more.
js.ON_REQUEST[dumps] = _on_one_line, (json.dumps,)


def loads(s: str | bytes) -> Any:
    value = js.parseJson(s if isinstance(s, str) else s.decode())
    if value is NotImplemented:
        raise JSONDecodeError("This text is not JSON.")
    return value


def load(fp: Any) -> Any:
    return json.loads(fp.read())
