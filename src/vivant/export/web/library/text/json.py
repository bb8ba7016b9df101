"""`json`, to and from strings."""

import json
from typing import Any

from vivant.export.web.library import js

__all__ = ["JSONDecodeError", "dumps", "load", "loads"]

_WORDS = {"None": "null", "True": "true", "False": "false"}
_WORDS |= {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}


class JSONDecodeError(ValueError):
    pass


def dumps(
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


def loads(s: str | bytes) -> Any:
    value = js.parseJson(s if isinstance(s, str) else s.decode())
    if value is NotImplemented:
        raise JSONDecodeError("This text is not JSON.")
    return value


def load(fp: Any) -> Any:
    return json.loads(fp.read())
