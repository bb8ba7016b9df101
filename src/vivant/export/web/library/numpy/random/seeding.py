"""Seeds, and the bit generator that they start."""

import operator
from typing import Any

import numpy as np

from vivant.export.web.compiler.errors import Unsupported
from vivant.export.web.library import js


def _words(value: Any) -> list[int]:
    """Each integer as 32-bit words, from the lowest."""
    if js.hasAxes(value):
        return [word for each in value for word in _words(each)]
    number = operator.index(value)
    if number < 0:
        raise ValueError("expected non-negative integer")
    return [number] if number < 2**32 else [number % 2**32, *_words(number >> 32)]


class SeedSequence:
    def __init__(
        self, entropy: Any = None, *, spawn_key: Any = (), n_children_spawned: int = 0
    ) -> None:
        self.entropy = js.freshEntropy() if entropy is None else entropy
        self.spawn_key = tuple(spawn_key)
        self.n_children_spawned = n_children_spawned

    def spread(self, count: int) -> Any:
        own = _words(self.entropy)
        return js.spreadEntropy(own + [0] * (4 - len(own)) + _words(self.spawn_key), count)

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> Any:
        if np.dtype(dtype) == np.uint32:
            return np.array(self.spread(n_words), dtype)
        words = np.array(self.spread(2 * n_words), dtype)
        return words[::2] | words[1::2] << 32

    def spawn(self, n_children: int) -> list["SeedSequence"]:
        first = self.n_children_spawned
        self.n_children_spawned += n_children
        keys = [(*self.spawn_key, first + n) for n in range(n_children)]
        return [SeedSequence(self.entropy, spawn_key=key) for key in keys]


class PCG64:
    def __init__(self, seed: Any = None) -> None:
        self.seed_seq = seed if isinstance(seed, SeedSequence) else SeedSequence(seed)
        self.bits = js.seededPcg(self.seed_seq.spread(8))

    def spawn(self, n_children: int) -> list["PCG64"]:
        return [PCG64(each) for each in self.seed_seq.spawn(n_children)]


def _thaw_sequence(entropy: Any, key: Any, children: int) -> SeedSequence:
    return SeedSequence(entropy, spawn_key=key, n_children_spawned=children)


def _thaw_pcg(sequence: SeedSequence, words: list[int]) -> PCG64:
    generator = PCG64(sequence)
    js.restorePcg(generator.bits, words)
    return generator


@js.freezes(np.random.SeedSequence)
def _sequence(sequence: Any) -> Any:
    if sequence.pool_size != 4:
        raise Unsupported("a SeedSequence with a larger pool")
    return _thaw_sequence, (sequence.entropy, sequence.spawn_key, sequence.n_children_spawned)


@js.freezes(np.random.PCG64)
def _pcg(generator: Any) -> Any:
    state = generator.state
    both = state["state"]["state"] | state["state"]["inc"] << 128
    words = [both >> 32 * n & 0xFFFFFFFF for n in range(8)]
    return _thaw_pcg, (generator.seed_seq, [*words, state["has_uint32"], state["uinteger"]])
