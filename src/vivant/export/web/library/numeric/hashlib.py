"""The hashes by which scenes, and `random`, turn a string into a seed."""

import hashlib
import math
import random
import zlib
from functools import cache
from typing import Any, Literal

__all__ = ["md5", "sha1", "sha256", "sha512"]

_WORD = 2**32 - 1
_MD5_TURNS = (7, 12, 17, 22), (5, 9, 14, 20), (4, 11, 16, 23), (6, 10, 15, 21)
_MD5_START = [0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476]


class _Hash:
    """Merkle and Damgård's construction, on blocks of 16 words."""

    _word_bytes = 4
    _order: Literal["big", "little"] = "big"

    def __init__(self, data: bytes = b"", *, usedforsecurity: bool = True) -> None:
        self._data = b"" + data

    def _start(self) -> list[int]:
        raise NotImplementedError

    def _rounds(self, state: list[int], words: list[int]) -> Any:
        raise NotImplementedError

    def update(self, data: bytes) -> None:
        self._data += data

    def hexdigest(self) -> str:
        return self.digest().hex()

    def digest(self) -> bytes:
        size, step, order, state = len(self._data), self._word_bytes, self._order, self._start()
        padding = b"\x80" + bytes((14 * step - 1 - size) % (16 * step))
        data = self._data + padding + (8 * size).to_bytes(2 * step, order)
        words = [int.from_bytes(data[n : n + step], order) for n in range(0, len(data), step)]
        for start in range(0, len(words), 16):
            mixed = self._rounds(state, words[start : start + 16])
            state = [(x + y) % 256**step for x, y in zip(state, mixed, strict=True)]
        return b"".join([word.to_bytes(step, order) for word in state])


def _rotated_left(word: int, bits: int) -> int:
    top, rest = divmod(word & _WORD, 1 << 32 - bits)
    return (rest << bits) + top


class md5(_Hash):
    _order = "little"

    def _start(self) -> list[int]:
        return _MD5_START

    def _rounds(self, state: list[int], words: list[int]) -> Any:
        a, b, c, d = state
        for n in range(64):
            stage = n // 16
            logic = (b & c | ~b & d, d & b | ~d & c, b ^ c ^ d, c ^ (b | ~d))[stage]
            word = words[(n, 5 * n + 1, 3 * n + 5, 7 * n)[stage] % 16]
            total = a + logic + word + int(abs(math.sin(n + 1)) * 2**32)
            a, b, c, d = d, b + _rotated_left(total, _MD5_TURNS[stage][n % 4]) & _WORD, b, c
        return a, b, c, d


class sha1(_Hash):
    def _start(self) -> list[int]:
        return [*_MD5_START, 0xC3D2E1F0]

    def _rounds(self, state: list[int], words: list[int]) -> Any:
        for _ in range(64):
            words.append(_rotated_left(words[-3] ^ words[-8] ^ words[-14] ^ words[-16], 1))
        a, b, c, d, e = state
        for n, word in enumerate(words):
            logic = (b & c | ~b & d, b ^ c ^ d, b & c | b & d | c & d, b ^ c ^ d)[n // 20]
            constant = int(math.sqrt((2, 3, 5, 10)[n // 20]) * 2**30)
            total = _rotated_left(a, 5) + logic + e + word + constant
            a, b, c, d, e = total & _WORD, a, _rotated_left(b, 30), c, d
        return a, b, c, d, e


@cache
def _root_bits(degree: int, count: int, bits: int) -> list[int]:
    """The first bits after the point, in these roots of the first primes."""
    primes = [n for n in range(2, 410) if all(n % k for k in range(2, n))]
    found = []
    for prime in primes[:count]:
        root = 0
        for bit in range(bits + 4, -1, -1):
            root += (root + (1 << bit)) ** degree <= prime << bits * degree and 1 << bit
        found.append(root % 2**bits)
    return found


class sha256(_Hash):
    _count = 64
    # How far each of its four mixers turns a word. The first two shift it the third time.
    _turns = (7, 18, 3), (17, 19, 10), (6, 11, 25), (2, 13, 22)

    def _start(self) -> list[int]:
        return _root_bits(2, 8, 8 * self._word_bytes)

    def _rounds(self, state: list[int], words: list[int]) -> Any:
        bits = 8 * self._word_bytes
        mask = (1 << bits) - 1

        def mixed(word: int, mixer: int) -> int:
            (first, second, third), twice = self._turns[mixer], word << bits | word
            return (
                twice >> first ^ twice >> second ^ (twice if mixer > 1 else word) >> third
            ) & mask

        while len(words) < self._count:
            words.append(words[-16] + words[-7] + mixed(words[-15], 0) + mixed(words[-2], 1) & mask)
        a, b, c, d, e, f, g, h = state
        for word, constant in zip(words, _root_bits(3, self._count, bits), strict=True):
            low = h + mixed(e, 2) + (e & f ^ ~e & g) + constant + word
            high = mixed(a, 3) + (a & b ^ a & c ^ b & c)
            a, b, c, d, e, f, g, h = low + high & mask, a, b, c, d + low & mask, e, f, g
        return a, b, c, d, e, f, g, h


class sha512(sha256):
    _word_bytes, _count = 8, 80
    _turns = (1, 8, 7), (19, 61, 6), (14, 18, 41), (28, 34, 39)


def _adler32(data: bytes, value: int = 1, /) -> int:
    high, low = divmod(value, 2**16)
    for byte in data:
        low = (low + byte) % 65521
        high = (high + low) % 65521
    return high * 2**16 + low


# `random` has a lighter one than `hashlib` does, which newer Pythons import at its first use.
random.Random("")
SUBSTITUTES = [(getattr(random, "_sha512", hashlib.sha512), sha512), (zlib.adler32, _adler32)]
