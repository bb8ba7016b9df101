"""SHA-512, by which `random` turns a string into a seed."""

import hashlib
import random
from functools import cache

__all__ = ["sha512"]

_WORD = 2**64 - 1


@cache
def _root_bits(degree: int, count: int) -> list[int]:
    """The first 64 bits after the point, in these roots of the first primes."""
    primes = [n for n in range(2, 410) if all(n % k for k in range(2, n))]
    found = []
    for prime in primes[:count]:
        root = 0
        for bit in range(68, -1, -1):
            root += (root + (1 << bit)) ** degree <= prime << 64 * degree and 1 << bit
        found.append(root & _WORD)
    return found


def _mixed(word: int, first: int, second: int, third: int, rotates: bool = True) -> int:
    twice = word << 64 | word
    return (twice >> first ^ twice >> second ^ (twice if rotates else word) >> third) & _WORD


class sha512:
    def __init__(self, data: bytes = b"") -> None:
        self._data = bytes(data)

    def update(self, data: bytes) -> None:
        self._data += data

    def hexdigest(self) -> str:
        return self.digest().hex()

    def digest(self) -> bytes:
        size, state = len(self._data), _root_bits(2, 8)
        data = self._data + b"\x80" + bytes((111 - size) % 128) + (8 * size).to_bytes(16)
        for start in range(0, len(data), 128):
            words = [int.from_bytes(data[n : n + 8]) for n in range(start, start + 128, 8)]
            for _ in range(64):
                spread = _mixed(words[-15], 1, 8, 7, False) + _mixed(words[-2], 19, 61, 6, False)
                words.append(words[-16] + words[-7] + spread & _WORD)
            a, b, c, d, e, f, g, h = state
            for word, constant in zip(words, _root_bits(3, 80), strict=True):
                low = h + _mixed(e, 14, 18, 41) + (e & f ^ ~e & g) + constant + word
                high = _mixed(a, 28, 34, 39) + (a & b ^ a & c ^ b & c)
                a, b, c, d, e, f, g, h = low + high & _WORD, a, b, c, d + low & _WORD, e, f, g
            state = [x + y & _WORD for x, y in zip(state, (a, b, c, d, e, f, g, h), strict=True)]
        return b"".join([word.to_bytes(8) for word in state])


# `random` has a lighter one than `hashlib` does, which newer Pythons import at its first use.
random.Random("")
SUBSTITUTES = [(getattr(random, "_sha512", hashlib.sha512), sha512)]
