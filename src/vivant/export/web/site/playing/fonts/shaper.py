"""The `Shaper` of a page."""

from collections.abc import Hashable
from typing import Any

from vivant.export.web.site.playing.fonts.master import Abilities, Master
from vivant.export.web.site.playing.fonts.tables import Tables, is_right_to_left
from vivant.geometry.path import Path
from vivant.picture.assets import FontFile
from vivant.picture.nodes import Text
from vivant.picture.text.glyphs import Axes, BrowserFont, FontName, Glyph, nearest_weight
from vivant.picture.text.runs import graphemes, is_visible, runs_of

# In ems: the room for a letter, an ideograph and an emoji that the browser must draw.
_NARROW, _WIDE, _EMOJI = 0.56, 1.0, 1.25
_ASCENT = 0.75
# Each of the cache's two halves, in bytes.
_CACHE_BYTES = 1 << 22


class BakedShaper:
    def __init__(self, abilities: Abilities) -> None:
        self._abilities = abilities
        self._masters: dict[int, Master] = {}

    def load(self, data: bytes) -> None:
        self._tables = Tables(data)

    def check(self, font: FontName, axes: Axes) -> None:
        """The export has checked them."""

    def shape(self, line: str, font: FontName, axes: Axes, ligatures: bool) -> list[Glyph]:
        tables, abilities, content = self._tables, self._abilities, self._tables.content
        family = content["families"].get(name_on_page(font), [])
        if known := content["lines"].get(line_key(line, font, axes, ligatures)):
            return [
                Glyph(tables.outline(contours, em), None if n < 0 else abilities.colors[n], *place)
                for contours, em, n, *place in known
            ]

        def face_of(grapheme: str) -> int:
            shown = [each for each in grapheme if is_visible(each, tables)]
            for number, characters in family:
                if all(ord(each) in tables.part(characters) for each in shown):
                    return int(number)
            return -1

        levels = abilities.levels(line, tables) if abilities.levels else [0] * len(line)
        runs = runs_of(line, levels, tables, lambda each: tables.about(each)[2], face_of)
        glyphs, pen = list[Glyph](), 0.0
        for start, end, number, level, script in _with_phrases_whole(runs, line):
            if number < 0:
                own = self._left_to_browser(line, start, end, font)
            else:
                own = self._run(
                    content["faces"][number],
                    axes,
                    line,
                    start,
                    end,
                    level % 2 > 0,
                    script,
                    ligatures,
                )
            glyphs += [Glyph(o, c, cluster, pen + x, y, a) for o, c, cluster, x, y, a in own]
            pen += sum([glyph.advance for glyph in own])
        return glyphs

    def _run(self, face: dict[str, Any], axes: Axes, *run: Any) -> list[Glyph]:
        def shape(n: int) -> list[Glyph]:
            number = face["masters"][n]
            if number not in self._masters:
                data = self._tables.content["masters"][number]
                self._masters[number] = Master(self._tables, data, self._abilities)
            return self._masters[number].shape(*run)

        given = dict(axes)
        wanted = [given.get(tag, usual) for tag, usual in face["axes"]]
        if len(face["masters"]) == 1:
            return shape(0)
        if face["blends"]:
            return list(self._abilities.interpolate(face["stops"], wanted, shape))
        weights = face["stops"][0]
        return shape(weights.index(nearest_weight(weights, wanted[0])))

    def _left_to_browser(self, line: str, start: int, end: int, font: FontName) -> list[Glyph]:
        """Characters that the page has no outlines of: each word, ideograph or emoji in a box."""
        words: list[list[Any]] = []
        for first, last in graphemes(line[start:end], self._tables):
            string = line[start + first : start + last]
            code = ord(string[0])
            width = _NARROW if code < 0x2600 else _WIDE if 0x2E80 <= code < 0x10000 else _EMOJI
            if width == _NARROW and words and ord(words[-1][1][-1]) < 0x2600:
                words[-1][1:] = words[-1][1] + string, words[-1][2] + width
            else:
                words.append([start + first, string, width])
        glyphs, x = [], 0.0
        family = BrowserFont(font if isinstance(font, str) else "sans-serif")
        for cluster, string, width in words:
            box = Glyph(Path.rect(0, -_ASCENT, width, _ASCENT), None, 0, 0.0, 0.0, width)
            text = Text(string, (0.0, 0.0), 1.0, None, family, "left", glyphs=(box,))
            glyphs.append(Glyph(box.outline, text, cluster, x, 0.0, width))
            x += width
        return glyphs


def _with_phrases_whole(runs: list[Any], line: str) -> list[Any]:
    """The browser can put right-to-left words in order only if it is given them together."""
    made: list[Any] = []
    for start, end, number, level, script in runs:
        if number < 0 and len(made) > 1 and made[-2][2] < 0 and made[-2][0] < start:
            sides, between = (line[made[-2][1] - 1], line[start]), line[made[-2][1] : start]
            if all(map(is_right_to_left, sides)) and not between.strip(" ,.:!?"):
                start, made = made[-2][0], made[:-2]
        made.append((start, end, number, level, script))
    return made


def name_on_page(font: FontName) -> str:
    return str(font.file.path) if isinstance(font, FontFile) else str(font or "")


def line_key(line: str, font: FontName, axes: Axes, ligatures: bool) -> str:
    values = [f"{tag}={round(1000 * value)}" for tag, value in axes]
    return "\n".join([line, name_on_page(font), *values, "" if ligatures else "-"])


class PageCache:
    """When the newer half is full, the older one is dropped."""

    def __init__(self) -> None:
        self._newer: dict[Hashable, tuple[Any, int]] = {}
        self._older: dict[Hashable, tuple[Any, int]] = {}
        self._size = 0

    def get(self, key: Hashable) -> Any:
        found = self._newer.get(key)
        if found is None and (found := self._older.pop(key, None)):
            self.keep(key, *found)
        return found and found[0]

    def keep(self, key: Hashable, value: Any, size: int) -> None:
        if self._size > _CACHE_BYTES:
            self._older, self._newer, self._size = self._newer, {}, 0
        self._newer[key] = value, size
        self._size += size
