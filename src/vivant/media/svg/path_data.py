"""Path data as files have it."""

import re

from vivant.errors import VivantError
from vivant.geometry.path import Path

_NUMBER = r"[\s,]*+[-+]?+(?:\d++\.?+\d*+|\.\d++)(?:e[-+]?+\d++)?+"
_ARGUMENTS = {
    "[mlt]": _NUMBER * 2,
    "[hv]": _NUMBER,
    "[sq]": _NUMBER * 4,
    "c": _NUMBER * 6,
    "a": _NUMBER * 3 + r"[\s,]*+[01]" * 2 + _NUMBER * 2,
}
_COMMAND = "|".join(f"{letters}(?:{numbers})++" for letters, numbers in _ARGUMENTS.items())
_VALID = re.compile(rf"(?=\s*m)(?:[\s,]*+(?:z|{_COMMAND}))*+", re.I | re.ASCII)


def read_path(d: str) -> Path:
    """As in browsers, it ends at its first mistake."""
    try:
        return Path.from_svg(d)
    except VivantError as error:
        if "Too many" in str(error):
            raise
        valid = _VALID.match(d)
        return Path.from_svg(valid[0] if valid else "")
