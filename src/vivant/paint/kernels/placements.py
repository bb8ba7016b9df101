"""Where the items of a batch lie, as the numbers that start each row of a kernel's table."""

import struct
from collections.abc import Iterable, Iterator
from typing import Any

from vivant.paint.plan.display_list import Item

# Doubles: the six of a transform, and then the four of a scissor.
PLACEMENT = 10
_pack = struct.Struct(f"{PLACEMENT}d").pack


def with_placements(items: Iterable[Item]) -> Iterator[tuple[Any, bytes]]:
    """Each item with its placement. Siblings share theirs, which is packed once."""
    transform, scissor, packed = None, None, b""
    for item in items:
        if item.transform is not transform or item[2] is not scissor:
            # Unpacking by name is twice as quick as spreading a tuple into a call.
            a, b, c, d, e, f = transform = item.transform
            left, top, right, bottom = scissor = item[2]
            packed = _pack(a, b, c, d, e, f, left, top, right, bottom)
        yield item, packed
