"""What a browser's painter holds from earlier frames, as its packer knows it."""

import zlib
from collections.abc import Hashable
from dataclasses import dataclass

from vivant.paint.plan.display_list import RenderPass
from vivant.picture.assets import Bitmap
from vivant.picture.effects import Silhouette, Tint
from vivant.picture.nodes import Source

# What both sides keep beyond the needs of the latest frame.
MOST_KEPT = 512
MOST_KEPT_BYTES = 64 << 20
# Of arrays that have never come back after leaving the picture, as a simulation's never do.
MOST_UNPROVEN, MOST_UNPROVEN_BYTES = 32, 1 << 20
# The pixels of layers that the painter keeps: eight full ones at 1080p.
MOST_LAYER_PIXELS = 1 << 24
# Layers of one size and transform that are compared with a new one, so that time stays linear.
_MOST_COMPARED = 8


@dataclass(slots=True)
class _Sent:
    key: Hashable
    id: int
    size: int
    frame: int


@dataclass(slots=True)
class _Pass:
    source: RenderPass
    recolor: Tint | Silhouette | None
    id: int  # 0 until it has come in two frames running, and the painter keeps its pixels


class _Hashed:
    """A source with its hash, which is slow to work out for a large one."""

    def __init__(self, source: Source) -> None:
        self.source = source
        if isinstance(source, Bitmap):
            # Its own hash reads few pixels, so frames of a film would all collide.
            self._hash = zlib.crc32(source.pixels.tobytes())
        else:
            self._hash = hash(source)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Hashed) and self.source == other.source


class Held:
    """Gives out ids, and decides what both sides forget."""

    def __init__(self) -> None:
        self._sent: dict[Hashable, _Sent] = {}
        # Oldest first, and by id, since a key may be slow to hash.
        self._by_age: dict[int, _Sent] = {}
        self._frame = self._sent_bytes = self._last_id = self._layer_pixels = 0
        self._unproven: dict[int, _Sent] = {}
        # By address. Each entry holds its source, so no other can take that.
        self._hashed: dict[int, _Hashed] = {}
        self._hashed_before: dict[int, _Hashed] = {}
        # By size and transform. Comparing the few that match is far quicker than hashing them all.
        self._passes: dict[Hashable, list[_Pass]] = {}
        self._passes_before: dict[Hashable, list[_Pass]] = {}

    def next_frame(self) -> None:
        self._frame += 1
        self._hashed_before, self._hashed = self._hashed, {}
        self._passes_before, self._passes, self._layer_pixels = self._passes, {}, 0

    def find(self, key: Hashable) -> int:
        """The id of what was sent under this key, or 0."""
        sent = self._sent.get(key)
        if sent is None:
            return 0
        self._by_age[sent.id] = self._by_age.pop(sent.id)
        if sent.frame < self._frame - 1:
            self._unproven.pop(sent.id, None)
        sent.frame = self._frame
        return sent.id

    def new_id(self) -> int:
        self._last_id += 1
        return self._last_id

    def add(self, key: Hashable, number: int, size: int, is_array: bool = False) -> None:
        """`size` is the bytes that it takes in the browser. An array is quick to send again."""
        self._sent[key] = self._by_age[number] = sent = _Sent(key, number, size, self._frame)
        if is_array:
            self._unproven[number] = sent
        self._sent_bytes += size

    def key_of(self, source: Source) -> Hashable:
        address = id(source)
        hashed = self._hashed.get(address) or self._hashed_before.get(address) or _Hashed(source)
        self._hashed[address] = hashed
        return hashed

    def id_of_pass(self, source: RenderPass, recolor: Tint | Silhouette | None) -> int:
        """Positive if the painter has its pixels, negative if it is to keep them, and else 0."""
        key, number = (source.size, source.transform), 0
        before = self._passes_before.get(key, [])
        pixels = self._layer_pixels + source.size[0] * source.size[1]
        if pixels <= MOST_LAYER_PIXELS:
            for index, each in enumerate(before[:_MOST_COMPARED]):
                if each.recolor == recolor and each.source == source:
                    number, self._layer_pixels = before.pop(index).id or -self.new_id(), pixels
                    break
        self._passes.setdefault(key, []).append(_Pass(source, recolor, abs(number)))
        return number

    def drop(self) -> list[int]:
        """Forget the layers that this frame did not use, and the oldest of the rest."""
        dropped = [each.id for unused in self._passes_before.values() for each in unused if each.id]
        self._passes_before = {}
        count = size = 0
        for sent in list(self._unproven.values())[::-1]:
            if sent.frame != self._frame:
                count, size = count + 1, size + sent.size
                if count > MOST_UNPROVEN or size > MOST_UNPROVEN_BYTES:
                    dropped.append(self._remove(sent))
        for sent in list(self._by_age.values()) if self._is_full() else ():
            if sent.frame == self._frame or not self._is_full():
                break
            dropped.append(self._remove(sent))
        return dropped

    def _is_full(self) -> bool:
        return len(self._sent) > MOST_KEPT or self._sent_bytes > MOST_KEPT_BYTES

    def _remove(self, sent: _Sent) -> int:
        del self._sent[sent.key], self._by_age[sent.id]
        self._unproven.pop(sent.id, None)
        self._sent_bytes -= sent.size
        return sent.id
