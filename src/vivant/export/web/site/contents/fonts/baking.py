"""A page's file of fonts, and the shaper that reads it."""

import json
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from itertools import product
from math import prod
from typing import Any, NamedTuple

from vivant import limits
from vivant.export.web.site.contents.fonts import characters
from vivant.export.web.site.contents.fonts.axes import AxisValues
from vivant.export.web.site.contents.fonts.masters import master_of, turning_points
from vivant.export.web.site.contents.fonts.pool import Pool
from vivant.export.web.site.playing.fonts import variations
from vivant.export.web.site.playing.fonts.lookups import APPLIERS
from vivant.export.web.site.playing.fonts.master import Abilities
from vivant.export.web.site.playing.fonts.scripts import SUBSTITUTERS
from vivant.export.web.site.playing.fonts.shaper import BakedShaper, line_key, name_on_page
from vivant.media.fonts.glyphs import TYPESETTER
from vivant.media.fonts.lookup import Font, font_for, font_with, varied, weights_of
from vivant.media.fonts.shaping import script_of
from vivant.picture.assets import FontFile
from vivant.picture.nodes import Picture, Text
from vivant.picture.text import bidi
from vivant.picture.text.glyphs import Axes, FontName, Glyph, nearest_weight

# In a font's table of names: its PostScript name, copyright, licence and the licence's address.
_NOTICES = 6, 0, 13, 14
_OPEN_LICENCE = re.compile(
    r"open font licen|\bOFL\b|apache|ubuntu font licen|bitstream vera|general public licen"
    r"|public domain|permission is hereby granted",
    re.IGNORECASE,
)
# In ems: a fifth of a pixel in text of 100 pixels.
_TOLERANCE = 2e-3
# The units in an em of a line that is kept as HarfBuzz shaped it.
_EM = 2048
_LATIN = characters.with_variants(characters.of_scripts(["latin"]))


class ShapedLine(NamedTuple):
    """The arguments of `Shaper.shape`."""

    line: str
    font: FontName
    axes: Axes
    ligatures: bool


class FontBaker:
    """`showing` are the characters that the scene is known to write, and `possible` any others.

    A font that may not be passed on gives only the first kind, as it would to an SVG file.
    """

    def __init__(
        self,
        showing: set[str],
        possible: set[str],
        axes: AxisValues,
        embed: Callable[[Picture], Picture],
    ) -> None:
        self._axes = axes
        self._showing, self._all, self._embed = showing, showing | possible, embed
        self._pool, self._abilities, self._kinds = Pool(), Abilities(), set[str]()
        self._content: dict[str, Any] = {"families": {}, "faces": [], "masters": [], "lines": {}}
        self._masters: dict[tuple[Font, frozenset[str]], int] = {}
        self._used: set[str] = set()
        self._fonts: dict[Font, None] = {}
        self.withheld: list[str] = []  # families, for their licences

    def bake(
        self, families: Mapping[FontName, FontName], lines: Iterable[ShapedLine]
    ) -> tuple[bytes, BakedShaper]:
        """`families` has each font's name on the page. Each of `lines` is to be as HarfBuzz has it.

        The shaper has yet to `load` the file.
        """
        content, abilities = self._content, self._abilities
        for name, on_page in families.items():
            content["families"][name_on_page(on_page)] = self._family(name)
        with warnings.catch_warnings(action="ignore"):
            content |= characters.described(self._used)
        scripts = set(map(script_of, self._used))
        abilities.appliers = {kind: APPLIERS[kind] for kind in sorted(self._kinds)}
        abilities.substituters = {tag: it for tag, it in SUBSTITUTERS.items() if tag in scripts}
        if any(bidi.levels("".join(sorted(self._used)), unicodedata)):
            abilities.levels = bidi.levels
        content["licences"] = sorted({_notice(font) for font in self._fonts})
        trial = BakedShaper(deepcopy(abilities))
        trial.load(self._file())
        for each in lines:
            true, own = TYPESETTER.shaper.shape(*each), each._replace(font=families[each.font])
            if not is_alike(trial.shape(*own), true):
                content["lines"][line_key(*own)] = list(map(self._kept, true))
        return self._file(), BakedShaper(abilities)

    def _file(self) -> bytes:
        content = {**self._content, "pool": self._pool.parts}
        return json.dumps(content, separators=(",", ":")).encode()

    def _family(self, name: FontName) -> list[list[int]]:
        """Its font and then each fallback, with the characters that it supplies."""
        wanted = font_for(name)
        shares: dict[Font, set[str]] = {wanted: set()}
        for each in sorted(self._all - characters.INVISIBLE):
            if font := font_with(each, wanted):
                shares.setdefault(font, set()).add(each)
        faces = []
        for font, own in shares.items():
            if own and not (is_open(font) or (font == wanted and isinstance(name, FontFile))):
                # Nobody asked for the fallback that supplies a rare letter of Latin.
                asked_for = own if font == wanted else own - _LATIN
                self.withheld += [font.family] if asked_for - self._showing else []
                own = own & self._showing
            # A mark is drawn in the font of its letter.
            own = own | {it for it in self._all if font.covers(it) and _is_mark(it) and own}
            if own:
                self._used |= own
                is_alone = font == wanted and isinstance(name, FontFile) and not font.ranges
                number = self._face(font, frozenset(own), {} if is_alone else self._axes)
                faces.append([number, self._pool.add(set(map(ord, own)))])
        return faces

    def _face(self, font: Font, own: frozenset[str], given: AxisValues) -> int:
        usual = dict(zip(font.ranges, font.shaper.get_var_coords_design(), strict=True))
        stops: dict[str, list[float]] = {}
        for tag, (low, high) in font.ranges.items():
            if tag in given:
                values = given[tag] or turning_points(font, tag)
                clamped = (usual[tag] if it is None else min(max(it, low), high) for it in values)
                stops[tag] = sorted(set(clamped))
        blends = prod(map(len, stops.values())) > 1
        if not font.ranges and "wght" in given:
            needed = "".join(filter(font.covers, own))
            faces = [at for at, it in weights_of(font).items() if it.covers(needed)]
            usual["wght"], values = font.weight, given["wght"] or faces
            stops["wght"] = sorted({nearest_weight(faces, it or font.weight) for it in values})
        limits.FONT_MASTERS.check(prod(map(len, stops.values())), " Vary fewer axes of one font.")
        settings = (tuple(zip(stops, values, strict=True)) for values in product(*stops.values()))
        face = {
            "axes": [[tag, usual[tag]] for tag in stops],
            "stops": list(stops.values()),
            "blends": blends,
            "masters": [self._master(varied(font, axes), own) for axes in settings],
        }
        self._abilities.interpolate = variations.blend if blends else self._abilities.interpolate
        self._content["faces"].append(face)
        return len(self._content["faces"]) - 1

    def _master(self, font: Font, own: frozenset[str]) -> int:
        if (font, own) not in self._masters:
            master, kinds = master_of(font, own | characters.INVISIBLE, self._pool, self._color)
            self._masters[font, own], self._fonts[font] = len(self._content["masters"]), None
            self._content["masters"].append(master)
            self._kinds |= kinds
        return self._masters[font, own]

    def _color(self, colors: Picture) -> int:
        self._abilities.colors.append(self._embed(colors))
        return len(self._abilities.colors) - 1

    def _kept(self, glyph: Glyph) -> list[Any]:
        outline, colors, cluster, *place = glyph
        number = -1 if colors is None else self._color(colors)
        return [
            self._pool.contours(outline, _EM),
            _EM,
            number,
            cluster,
            *(round(it, 5) for it in place),
        ]


def is_open(font: Font) -> bool:
    """Whether the font says that anyone may pass it on."""
    return bool(_OPEN_LICENCE.search(_notice(font)))


def is_alike(ours: Sequence[Glyph], true: Sequence[Glyph]) -> bool:
    """Whether they have the same ink, letters and width."""
    widths = [sum(glyph.advance for glyph in each) for each in (ours, true)]
    ours, true = ([it for it in each if len(it.outline.points)] for each in (ours, true))
    # Each advance of a variable font is rounded, to whole font units.
    slack = _TOLERANCE * (1 + len(true) / 4)
    return (
        len(ours) == len(true)
        and abs(widths[0] - widths[1]) < slack
        and all(
            a.cluster == b.cluster
            and not isinstance(a.colors, Text)
            and a.outline.points.shape == b.outline.points.shape
            and abs(a.outline.points - b.outline.points + (a.x - b.x, a.y - b.y)).max() < slack
            for a, b in zip(ours, true, strict=True)
        )
    )


def _notice(font: Font) -> str:
    """What its licence asks to go with every copy."""
    return "\n".join(filter(None, map(font.name, _NOTICES)))


def _is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M" and script_of(character) is None
