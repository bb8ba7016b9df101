"""An output's size as people type it: in pixels, by name, or as paper."""

import re
from dataclasses import dataclass

from vivant import limits
from vivant.errors import VivantError
from vivant.geometry.box import Bounds
from vivant.scene.stage import Size, as_size

INCH = 25.4  # millimetres
_SCREENS = {
    "360p": (640, 360),
    "480p": (854, 480),
    "720p": (1280, 720),
    "1080p": (1920, 1080),
    "1440p": (2560, 1440),
    "2160p": (3840, 2160),
    "4k": (3840, 2160),
    "8k": (7680, 4320),
}
# ISO 216 halves the longer side, and rounds down.
_PAPERS = {
    **{f"a{n}": (841 >> n // 2, 1189 >> n // 2) for n in range(0, 11, 2)},
    **{f"a{n}": (1189 >> n // 2 + 1, 841 >> n // 2) for n in range(1, 11, 2)},
    **{f"b{n}": (1000 >> n // 2, 1414 >> n // 2) for n in range(0, 11, 2)},
    **{f"b{n}": (1414 >> n // 2 + 1, 1000 >> n // 2) for n in range(1, 11, 2)},
    "letter": (215.9, 279.4),
    "legal": (215.9, 355.6),
    "tabloid": (279.4, 431.8),
}
_UNITS = {"mm": 1.0, "cm": 10.0, "in": INCH, '"': INCH}
_SIDE = r"(\d{1,2},\d{3}|\d{1,9})\s*(?:px)?"
_PIXELS = rf"{_SIDE}\s*[x×*]\s*{_SIDE}"
# "1,080" is one number, and "800,600" is two.
_PAIR = r"(?!\d{1,2},\d{3}\b)(\d{1,9})\s*(?:px)?\s*,\s*(\d{1,9})\s*(?:px)?"
# "29,7" has a decimal comma. "1,189" may not, and is refused.
_LENGTH, _UNIT = r"(\d{1,9}(?:\.\d{1,9}|,\d{1,2})?)\s*", r'(mm|cm|in|")'
_MEASURED = rf"{_LENGTH}{_UNIT}?\s*[x×*]\s*{_LENGTH}{_UNIT}"
_NAMED = r"(\w+?)(?:[\s_-]*(landscape|portrait))?"


@dataclass(frozen=True)
class Paper:
    """A true size, in millimetres."""

    width: float
    height: float

    def __post_init__(self) -> None:
        if not (self.width >= 1 and self.height >= 1):
            raise VivantError(f"Paper is at least 1 mm each way, not {self}.")
        limits.PAPER_SIDE.check(max(self.width, self.height))

    def __str__(self) -> str:
        return f"{self.width:g}x{self.height:g}mm"

    @property
    def screen_dpi(self) -> float:
        """CSS's, or less for paper that would pass 4K."""
        return min(96, 3840 * INCH / max(self.width, self.height))

    def pixels(self, dpi: float) -> Size:
        width, height = (max(1, round(side / INCH * dpi)) for side in (self.width, self.height))
        limits.CANVAS_SIDE.check(max(width, height), " Give a lower --dpi.")
        return width, height

    def within(self, size: Size) -> Bounds:
        """The part of an output that is on the paper. Whole pixels have not quite its shape."""
        k = min(size[0] / self.width, size[1] / self.height)
        left, top = (size[0] - k * self.width) / 2, (size[1] - k * self.height) / 2
        return Bounds(left, top, size[0] - left, size[1] - top)


def read_size(text: str) -> Size | Paper:
    word = text.strip().lower()
    if found := re.fullmatch(_PIXELS, word) or re.fullmatch(_PAIR, word):
        width, height = (int(side.replace(",", "")) for side in found.groups())
        return as_size((width, height))
    if word in _SCREENS:
        return _SCREENS[word]
    if found := re.fullmatch(_MEASURED, word):
        sides = (found[1], found[2] or found[4]), (found[3], found[4])
        return Paper(*(round(float(n.replace(",", ".")) * _UNITS[unit], 6) for n, unit in sides))
    if (found := re.fullmatch(_NAMED, word)) and found[1] in _PAPERS:
        return Paper(*sorted(_PAPERS[found[1]], reverse=found[2] == "landscape"))
    raise VivantError(
        "A size is pixels (800x600, 720p, 1080p, 4k) or paper (A3, A3-landscape, letter, "
        f"420x297mm), not {text!r:.40}."
    )
