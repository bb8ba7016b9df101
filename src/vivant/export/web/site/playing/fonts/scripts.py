"""What Arabic and Devanagari need beyond a font's lookups, after OpenType's script guides.

Each function takes the stages of substitution that `STAGES` names, and runs them.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from vivant.export.web.site.playing.fonts.lookups import Buffer, Slot

# It is also told, of each character of the run and one on either side, how that joins.
Substituter: TypeAlias = Callable[[Buffer, Sequence[Any], list[int]], None]

JOINS_BEFORE, JOINS_AFTER, TRANSPARENT = 1, 2, 4
_FORMS = {"isol": 2, "fina": 4, "init": 8, "medi": 16}
_REPH, _HALF, _BELOW, _AFTER = 32, 64, 128, 256
# Features that apply only to the glyphs with these bits.
MASKS = {**_FORMS, "rphf": _REPH, "half": _HALF, "blwf": _BELOW, "abvf": _AFTER, "pstf": _AFTER}
LIGATURES = ("liga", "clig")
POSITIONING = ("abvm", "blwm", "curs", "dist", "kern", "mark", "mkmk")
_BASIC = ("nukt", "akhn", "rphf", "rkrf", "blwf", "abvf", "half", "pstf", "vatu", "cjct")
_PRESENTATION = ("pres", "abvs", "blws", "psts", "haln")
BY_SYLLABLE = (*_BASIC, *_PRESENTATION)
# Within a stage, lookups apply in the font's order. None stands for every other script.
STAGES: dict[str | None, list[tuple[str, ...]]] = {
    None: [("rvrn",), ("ccmp", "locl", "rlig", "calt", "rclt", *LIGATURES)],
    "Arab": [
        ("rvrn",),
        ("ccmp", "locl"),
        *[(tag,) for tag in ("isol", "fina", "medi", "init", "rlig", "calt")],
        ("rclt", "mset", *LIGATURES),
    ],
    "Deva": [
        ("rvrn",),
        ("ccmp", "locl"),
        *[(tag,) for tag in _BASIC],
        (*_PRESENTATION, "rlig", "calt", "rclt", "clig"),
    ],
}


def arabic(buffer: Buffer, stages: Sequence[Any], joining: list[int]) -> None:
    """Each letter takes its isolated, initial, medial or final form."""
    solid = [n for n, kind in enumerate(joining) if kind != TRANSPARENT]
    joined = [0] * len(joining)
    for before, after in zip(solid, solid[1:], strict=False):  # noqa: RUF007
        if joining[before] & JOINS_AFTER and joining[after] & JOINS_BEFORE:
            joined[before] |= JOINS_AFTER
            joined[after] |= JOINS_BEFORE
    for n, slot in enumerate(buffer.slots, start=1):
        if joining[n] & (JOINS_BEFORE | JOINS_AFTER):
            slot.mask |= _FORMS["isol"] << joined[n]
    for stage in stages:
        buffer.run(stage)


# Consonant, ra, vowel, nukta, halant, sign, sign that goes first, modifier, joiner and non-joiner.
_KINDS = (
    ("\u0930\u0930", "R"),
    ("\u093c\u093c", "N"),
    ("\u094d\u094d", "H"),
    ("\u093f\u093f\u094e\u094e", "I"),
    ("\u0915\u0939\u0958\u095f\u0978\u097f", "C"),
    ("\u0904\u0914\u0960\u0961\u0972\u0977", "V"),
    ("\u093a\u093b\u093e\u094f\u0955\u0957\u0962\u0963", "M"),
    ("\u0900\u0903\u0951\u0954", "S"),
    ("\u200d\u200d", "J"),
    ("\u200c\u200c", "Z"),
)
_SYLLABLE = "(?:[CRV]J?N?(?:[JZ]?HJ?[CR]J?N?)*(?:[JZ]?H[JZ]?|(?:[JZ]*[MI]N?H?)*)(?:[JZ]?S+)?)|[A-Z]"
# A syllable's parts, in the order that the font's lookups expect.
_AS_REPH, _AS_FIRST_SIGN, _BEFORE_BASE, _BASE, _AFTER_BASE, _MODIFIER = range(6)


def devanagari(buffer: Buffer, stages: Sequence[Any], _: list[int]) -> None:
    """The sign for i moves to the front of its syllable, and a leading ra to the back."""
    kinds = "".join([_kind(slot.character) for slot in buffer.slots])
    for number, found in enumerate(re.finditer(_SYLLABLE, kinds), start=1):
        for slot in buffer.slots[found.start() : found.end()]:
            slot.syllable, slot.role = number, _BASE
        if len(found[0]) > 1:
            _prepare(buffer, found.start(), found[0])
    for stage in stages[:-1]:
        buffer.run(stage)
    start = 0
    for end in range(1, len(buffer.slots) + 1):
        if end == len(buffer.slots) or buffer.slots[end].syllable != buffer.slots[start].syllable:
            _finish(buffer, start, end)
            start = end
    buffer.run(stages[-1])


def _kind(character: str) -> str:
    for ranges, kind in _KINDS:
        if any(ranges[n] <= character <= ranges[n + 1] for n in range(0, len(ranges), 2)):
            return kind
    return "X"


def _prepare(buffer: Buffer, start: int, kinds: str) -> None:
    slots = buffer.slots[start : start + len(kinds)]
    letters = [n for n, kind in enumerate(kinds) if kind in "CRV"]
    has_reph = re.match("RH[CR]", kinds) is not None
    # The base is the last consonant, but for a ra that goes below the one before.
    letters = letters[1:] if has_reph else letters
    while len(letters) > 1 and kinds[letters[-1] - 1 : letters[-1] + 1] == "HR":
        letters.pop()
    base = len(kinds) if kinds.endswith("HJ") else letters[-1]
    for n, slot in enumerate(slots):
        if has_reph and n < 2:
            slot.role, slot.mask = _AS_REPH, slot.mask | _REPH
        elif kinds[n] == "I":
            slot.role = _AS_FIRST_SIGN
        elif n < base:
            slot.role, slot.mask = _BEFORE_BASE, slot.mask | _HALF | _BELOW
        elif n > base:
            slot.role = _MODIFIER if kinds[n] == "S" else _AFTER_BASE
            slot.mask |= _BELOW | _AFTER
    if "I" in kinds:
        buffer.merge(start + base, start + kinds.rindex("I") + 1)
    buffer.slots[start : start + len(kinds)] = sorted(slots, key=lambda slot: slot.role)


def _finish(buffer: Buffer, start: int, end: int) -> None:
    """What moves stops at a halant that the font has left to show."""
    slots = buffer.slots
    base = next((n for n in range(start, end) if slots[n].role >= _BASE), end)
    base -= 1 if base > start and (base == end or slots[base].role > _BASE) else 0
    sign = next((n for n in range(start, base) if slots[n].role == _AS_FIRST_SIGN), None)
    if sign is not None:
        halants = [
            n for n in range(sign, base) if _is_halant(slots[n]) and not slots[n + 1].is_hidden
        ]
        to = max([sign, *halants])
        slots.insert(to, slots.pop(sign))
        buffer.merge(to, base + 1)
    if slots[start].role == _AS_REPH and slots[start].is_ligature and end - start > 1:
        to = end - 1
        while to > start and slots[to].role == _MODIFIER:
            to -= 1
        to = next((n for n in range(start + 1, base) if _is_halant(slots[n])), to)
        buffer.merge(start, to + 1)
        slots.insert(to, slots.pop(start))


def _is_halant(slot: Slot) -> bool:
    return slot.character == "\u094d" and not slot.is_ligature


SUBSTITUTERS: dict[str, Substituter] = {"Arab": arabic, "Deva": devanagari}
