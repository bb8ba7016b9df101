"""What common players can decode."""

import math

from vivant.export.formats import FORMATS, Encoding, Format

# Of Windows' H.264 decoder: its largest frame, and level 5.1's blocks of 16 x 16 pixels a second.
_MOST_SIDES, _MOST_BLOCKS_A_SECOND = (2304, 4096), 983_040


def beyond_players(format: Format, encoding: Encoding) -> str | None:
    """A note, if the output may not play."""
    blocks = math.prod(math.ceil(side / 16) for side in encoding.size)
    fits = all(side <= most for side, most in zip(sorted(encoding.size), _MOST_SIDES, strict=True))
    if format is not FORMATS[".mp4"] or (fits and blocks * encoding.fps <= _MOST_BLOCKS_A_SECOND):
        return None
    return "Windows' own players may refuse an MP4 beyond 4K at 30 frames a second."
