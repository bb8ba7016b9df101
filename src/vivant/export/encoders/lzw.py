"""GIF's compression, for frames in which a pixel that stays may be written in two ways."""

import numpy as np
from numpy.typing import NDArray

from vivant.paint.kernels.jit import kernel

_RESET, _END, _FIRST_FREE, _CODES = 256, 257, 258, 4096
_BLOCK = 255
# A row for each index keeps a run of one index in the cache. The odd length staggers the rows.
_ROW = _CODES + 32


class Compressor:
    def __init__(self) -> None:
        self._longer = np.zeros(_ROW * 256, dtype=np.uint16)

    def compress(self, indices: NDArray[np.uint8], others: NDArray[np.uint8]) -> bytes:
        """A frame's image data. It takes a pixel from `others` where that makes a longer match."""
        # A code of at most 12 bits for each pixel, and a few resets.
        packed = np.empty(indices.size * 8 // 5 + 16, dtype=np.uint8)
        length = _compress(indices.ravel(), others.ravel(), self._longer, packed)
        return b"\x08" + blocks(packed[:length].tobytes())


def blocks(data: bytes) -> bytes:
    """Data as GIF holds any: in short pieces, each after its length, and then a zero."""
    pieces = (data[start : start + _BLOCK] for start in range(0, len(data), _BLOCK))
    return b"".join(bytes([len(piece)]) + piece for piece in pieces) + b"\0"


@kernel
def _compress(
    indices: NDArray[np.uint8],
    others: NDArray[np.uint8],
    longer: NDArray[np.uint16],
    packed: NDArray[np.uint8],
) -> int:
    """`longer[_ROW * index + code]` is the code one pixel longer, or 0. It is left all zero."""
    slots = np.empty(_CODES, dtype=np.int64)
    bits, held, length = _RESET, 9, 0
    width, free, code = 9, _FIRST_FREE, int(indices[0])
    for at in range(1, len(indices)):
        slot = _ROW * indices[at] + code
        if found := longer[slot] or longer[_ROW * others[at] + code]:
            code = int(found)
            continue
        bits, held = bits | code << held, held + width
        if free < _CODES:
            longer[slot], slots[free] = free, slot
            width, free = width + (free == 1 << width), free + 1
        else:
            bits, held = bits | _RESET << held, held + width
            for each in range(_FIRST_FREE, free):
                longer[slots[each]] = 0
            width, free = 9, _FIRST_FREE
        while held >= 8:
            packed[length] = bits & 255
            bits, held, length = bits >> 8, held - 8, length + 1
        code = int(indices[at])
    bits, held = bits | code << held, held + width
    # A decoder adds an entry for that last code too, and may have widened.
    bits, held = bits | _END << held, held + width + (free == 1 << width and width < 12)
    while held > 0:
        packed[length] = bits & 255
        bits, held, length = bits >> 8, held - 8, length + 1
    for each in range(_FIRST_FREE, free):
        longer[slots[each]] = 0
    return length
