"""Which characters a page can write, and what it must know about each."""

import string
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from fontTools.unicodedata import mirrored

from vivant.errors import unknown
from vivant.export.web.site.playing.fonts.scripts import JOINS_AFTER, JOINS_BEFORE, TRANSPARENT
from vivant.media.fonts.shaping import script_of, shaped_runs

# Numbers, names of keys and the like are made of these, with no trace in a scene's strings.
PLAIN = frozenset(string.printable) - frozenset(string.whitespace) | {" "}
# Joiners, direction marks and the emoji selector, which need no glyph.
INVISIBLE = frozenset("\u200b\u200c\u200d\u200e\u200f\ufe0f")
_BEH = "\u0628"
# Shapers put shadda first, and Hebrew's points in the order that fonts expect: by combining class.
_RANKS = {
    **dict(
        zip(
            range(10, 26),
            (22, 15, 16, 17, 23, 18, 19, 20, 21, 14, 24, 12, 25, 13, 10, 11),
            strict=True,
        )
    ),
    **{n: n + 1 for n in range(27, 33)},
    33: 27,
}


def _between(*ends: int) -> set[str]:
    codes = (code for n in range(0, len(ends), 2) for code in range(ends[n], ends[n + 1] + 1))
    return {chr(code) for code in codes if unicodedata.category(chr(code)) != "Cn"}


def _of_standard(codec: str, *ends: int) -> set[str]:
    """Those that a national standard has, which are the ones in common use."""
    return {each for each in _between(*ends) if len(each.encode(codec, "ignore")) == 2}


_IDEOGRAPHS = 0x3000, 0x303F, 0x4E00, 0x9FFF, 0xFF01, 0xFF5E
SCRIPTS: dict[str, Callable[[], set[str]]] = {
    "latin": lambda: _between(0xA0, 0x17F, 0x218, 0x21B) | set("ẞ‐–—‘’‚“”„•…‹›€™−"),
    "vietnamese": lambda: _between(0x1A0, 0x1A1, 0x1AF, 0x1B0, 0x1EA0, 0x1EF9),
    "greek": lambda: _between(0x384, 0x3CE),
    "cyrillic": lambda: _between(0x400, 0x45F, 0x490, 0x4FF, 0x2116, 0x2116),
    "hebrew": lambda: _between(0x5B0, 0x5F4, 0x20AA, 0x20AA),
    "arabic": lambda: _between(0x60C, 0x60C, 0x61B, 0x655, 0x660, 0x6D5, 0x6F0, 0x6F9),
    "devanagari": lambda: _between(0x900, 0x97F, 0x20B9, 0x20B9),
    "japanese": lambda: _of_standard("shift_jis", 0x3041, 0x30FF, *_IDEOGRAPHS),
    "chinese": lambda: _of_standard("gb2312", *_IDEOGRAPHS),
    "chinese-traditional": lambda: _of_standard("big5", *_IDEOGRAPHS),
    "korean": lambda: _of_standard("euc_kr", 0x3131, 0x318E, 0xAC00, 0xD7A3),
}


def as_scripts(given: str | Sequence[str]) -> tuple[str, ...]:
    """Checked names, from a list or from a text with commas."""
    listed = given if isinstance(given, list | tuple) else [given]
    names = [name.strip().lower() for each in listed for name in str(each).split(",")]
    for name in names:
        if name not in SCRIPTS:
            raise unknown("script", name, SCRIPTS)
    return tuple(names)


def of_scripts(names: Iterable[str]) -> set[str]:
    found = set[str]().union(*(SCRIPTS[name]() for name in names))
    return found | {part for each in found for part in _apart(each)}


def with_variants(strings: Iterable[str]) -> set[str]:
    """With their other cases and mirror images, and the forms that they compose to."""
    typed = list(strings)
    letters = "".join(set[str]().union(*typed, *(unicodedata.normalize("NFC", it) for it in typed)))
    found = {*letters, *letters.upper(), *letters.lower(), *map(_mirror, letters)} - {""}
    found |= {part for each in found for part in _apart(each)}
    return {each for each in found if unicodedata.category(each) not in ("Cc", "Cs")}


def described(characters: set[str]) -> dict[str, Any]:
    """The entries of the file of fonts that `Tables.about` and `Master` read."""
    groups: dict[tuple[Any, ...], str] = {}
    together = {}
    for each in sorted(characters | INVISIBLE):
        kind = unicodedata.category(each)
        rank = _RANKS.get(unicodedata.combining(each), unicodedata.combining(each))
        about = (
            kind,
            unicodedata.bidirectional(each),
            script_of(each),
            _joining(each),
            rank,
            _mirror(each),
        )
        groups[about] = groups.get(about, "") + each
        parts = unicodedata.normalize("NFD", each)
        pair = unicodedata.normalize("NFC", parts[:-1]) + parts[-1]
        if len(pair) == 2 and characters >= set(pair) and not _apart(each):
            together[pair] = each
    apart = {each: _apart(each) for each in sorted(characters) if _apart(each)}
    return {
        "characters": [list(groups), list(groups.values())],
        "together": together,
        "apart": apart,
    }


def _apart(character: str) -> str:
    """Devanagari's letters with a nukta are shaped from their two parts."""
    return unicodedata.normalize("NFD", character) if "\u0958" <= character <= "\u095f" else ""


def _mirror(character: str) -> str:
    return chr(other) if (other := mirrored(ord(character))) else ""


def _joining(character: str) -> int:
    """Python lacks Unicode's joining types, so this sees what it does to a letter beside it."""
    if character in "\u200d\u0640":
        return JOINS_BEFORE | JOINS_AFTER
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0 if character == "\u200c" else TRANSPARENT
    if script_of(character) != "Arab" or not character.isalpha():
        return 0

    def beh(line: str, at: int) -> list[int]:
        infos = ((first, it) for _, first, run in shaped_runs(line, None) for it in run.glyph_infos)
        return [it.codepoint for first, it in infos if first + it.cluster == at]

    alone = beh(_BEH, 0)
    before, after = beh(_BEH + character, 0) != alone, beh(character + _BEH, 1) != alone
    return JOINS_BEFORE * before | JOINS_AFTER * after
