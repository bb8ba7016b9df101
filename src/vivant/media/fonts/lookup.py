"""Finding fonts: the default one, files, installed families and fallbacks.

The system's font folders are read directly. That needs no Fontconfig, gives every font a file
that can travel, and makes the same choice on machines that have the same fonts.
"""

import os
import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

import font_source_sans_pro
import uharfbuzz as hb

from vivant.errors import VivantError, unknown
from vivant.media.fonts.woff import sfnt
from vivant.picture.assets import File, FontFile
from vivant.picture.text.glyphs import Axes, FontName, nearest_weight
from vivant.picture.text.runs import is_visible

_OWN_FOLDER = Path(font_source_sans_pro.font_directory)
_SYSTEM_FOLDERS = (
    "~/.local/share/fonts",
    "~/.fonts",
    "/usr/local/share/fonts",
    "/usr/share/fonts",
    "~/Library/Fonts",
    "/Library/Fonts",
    "/System/Library/Fonts",
    "${LOCALAPPDATA}/Microsoft/Windows/Fonts",
    "${WINDIR}/Fonts",
)
_SUFFIXES = {".ttf", ".otf", ".ttc", ".otc"}
# CSS's generic names, and the families that stand for them on macOS, Windows and Linux.
_GENERIC = {
    "sansserif": ("Source Sans Pro",),
    "serif": ("Times New Roman", "Liberation Serif", "Noto Serif", "DejaVu Serif"),
    "monospace": ("Menlo", "Consolas", "DejaVu Sans Mono", "Liberation Mono", "Noto Sans Mono"),
}
_NAMES = hb.OTNameIdPredefined
_REGULAR_WEIGHT, _REGULAR_WIDTH = 400, 100
# From here on symbols are emoji unless told otherwise. Below, they need the selector.
_FIRST_EMOJI, _EMOJI_SELECTOR = "\U0001f000", "\ufe0f"


@dataclass(frozen=True, slots=True)
class Font:
    """One face of a font file. `index` is its place in a collection (.ttc), and otherwise 0."""

    file: File
    index: int
    shaper: hb.Font = field(compare=False, repr=False)
    axes: Axes = ()  # where a variable font is set, if not as it opens

    def __hash__(self) -> int:
        # Each letter is looked up by its font, and a path is slow to hash.
        return hash((self.file.stamp[1], self.axes))

    def content(self) -> bytes:
        return sfnt(self.file)

    def covers(self, characters: str) -> bool:
        return all(map(self.shaper.get_nominal_glyph, map(ord, characters)))

    def name(self, which: int) -> str:
        return self.shaper.face.get_name(which) or ""

    @property
    def family(self) -> str:
        return self.name(_NAMES.TYPOGRAPHIC_FAMILY) or self.name(_NAMES.FONT_FAMILY)

    @property
    def weight(self) -> float:
        return float(self.shaper.get_style_value(hb.StyleTag.WEIGHT))

    @property
    def space(self) -> float:
        """The width of a space, in ems."""
        advance = self.shaper.get_glyph_h_advance(self.shaper.get_nominal_glyph(32) or 0)
        return float(advance / self.shaper.scale[0])

    @property
    def is_italic(self) -> bool:
        style = self.shaper.get_style_value
        return bool(style(hb.StyleTag.ITALIC) or style(hb.StyleTag.SLANT_ANGLE))

    @property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """The least and the most of each axis, by its tag."""
        return {it.tag: (it.min_value, it.max_value) for it in self.shaper.face.axis_infos}

    @property
    def is_colored(self) -> bool:
        face = self.shaper.face
        kinds = face.has_color_png, face.has_color_layers, face.has_color_paint, face.has_color_svg
        return any(kinds)


@lru_cache(maxsize=64)
def font_for(font: FontName) -> Font:
    """The font that a `Text.font` means."""
    if font is None:
        return _mapped(_OWN_FOLDER / "SourceSansPro-Regular.ttf")[0]
    if isinstance(font, FontFile):
        # Read, not mapped: saving over a mapped file would crash a live scene.
        if faces := _faces(font.file, hb.Blob(sfnt(font.file))):
            return faces[0]
        raise VivantError(
            f"Cannot read the font {str(font.file.path)!r}. "
            "It is damaged, or is not TrueType, OpenType, WOFF or WOFF2."
        )
    assert isinstance(font, str), "Only a page has a browser's fonts."
    for fonts in (_own, _installed):
        named = _by_name(fonts())
        plain = {plain_name(name): each for name, each in reversed(named.items())}
        for name in _GENERIC.get(plain_name(font), (font,)):
            if plain_name(name) in plain:
                return plain[plain_name(name)]
    for each in all_fonts():
        for instance in each.shaper.face.named_instances:
            if plain_name(each.family + each.name(instance.subfamily_name_id)) == plain_name(font):
                return varied(each, tuple(zip(each.ranges, instance.design_coords, strict=True)))
    raise unknown("font", font, {**_by_name(_own()), **named})


@lru_cache(maxsize=256)
def font_at(name: FontName, axes: Axes) -> Font:
    """The font that a `Text.font` means, with its axes set."""
    font = font_for(name)
    for tag, _ in axes:
        if tag in font.ranges or (tag == "wght" and not isinstance(name, FontFile)):
            continue
        if font.ranges:
            raise unknown(f"axis of {font.family}", tag, font.ranges)
        called = font.file.path.name if isinstance(name, FontFile) else font.family
        kind = "weight" if tag == "wght" else f"axis {tag!r}"
        raise VivantError(f"{called} is not a variable font, so it has no {kind} to set.")
    return varied(font, axes)


@lru_cache(maxsize=256)
def varied(font: Font, axes: Axes) -> Font:
    """With those of the axes that it has. Without a weight axis, the nearest face of its family."""
    if not axes:
        return font
    ranges, weight = font.ranges, dict(axes).get("wght")
    if weight is not None and "wght" not in ranges:
        faces = weights_of(font)
        font = faces[nearest_weight(list(faces), weight)]
        ranges = font.ranges
    own = {tag: min(max(at, ranges[tag][0]), ranges[tag][1]) for tag, at in axes if tag in ranges}
    if not own:
        return font
    own = dict(font.axes) | own
    shaper = hb.Font(font.shaper.face)
    shaper.set_variations({"wght": _REGULAR_WEIGHT, **own})
    return Font(font.file, font.index, shaper, tuple(own.items()))


@lru_cache(maxsize=64)
def weights_of(font: Font) -> dict[float, Font]:
    """The faces that differ from this one in weight alone, and the font itself."""
    fonts = _own() if font.file.path.parent == _OWN_FOLDER else _installed()
    style = font.family, oddness(font)[:2]
    kin = [each for each in fonts if (each.family, oddness(each)[:2]) == style]
    return {each.weight: each for each in [*reversed(kin), font]}


@lru_cache(maxsize=8192)
def font_with(cluster: str, wanted: Font) -> Font | None:
    """The font to draw a character and its marks in: `wanted` if it can, or None if none can."""
    shown = visible(unicodedata.normalize("NFC", cluster))
    is_emoji = _EMOJI_SELECTOR in cluster or _FIRST_EMOJI <= cluster[0] < "\U00020000"
    for font in (wanted, font_for(None)):
        if font.covers(shown):
            return font
    able = [font for font in _installed() if font.covers(shown)]
    return min(able, key=lambda font: font.is_colored != is_emoji, default=None)


def visible(characters: str) -> str:
    return "".join(each for each in characters if is_visible(each, unicodedata))


def plain_name(name: str) -> str:
    return re.sub(r"[\s_'\"-]", "", name).casefold()


def _by_name(fonts: tuple[Font, ...]) -> dict[str, Font]:
    """A family's name means its plainest face. Each face has a full name, as in "Arial Bold"."""
    named: dict[str, Font] = {}
    for font in fonts:
        for name in (font.family, font.name(_NAMES.FONT_FAMILY), font.name(_NAMES.FULL_NAME)):
            if name:
                named.setdefault(name, font)
    return named


def all_fonts() -> tuple[Font, ...]:
    """Vivant's own, and then those that are installed."""
    return _own() + _installed()


@cache
def _own() -> tuple[Font, ...]:
    return _plainest_first(sorted(_OWN_FOLDER.glob("*.ttf")))


@cache
def _installed() -> tuple[Font, ...]:
    folders = (Path(os.path.expandvars(name)).expanduser() for name in _SYSTEM_FOLDERS)
    paths = (path for folder in folders for path in sorted(folder.rglob("*")))
    return _plainest_first([p for p in paths if p.suffix.lower() in _SUFFIXES and p.is_file()])


def _plainest_first(paths: list[Path]) -> tuple[Font, ...]:
    fonts = (font for path in paths for font in _mapped(path))
    # macOS's LastResort covers every character, with a box.
    return tuple(sorted((f for f in fonts if "LastResort" not in f.family), key=oddness))


def oddness(font: Font) -> tuple[float, ...]:
    style, family = font.shaper.get_style_value, font.family
    return (
        font.is_italic,
        abs(style(hb.StyleTag.WIDTH) - _REGULAR_WIDTH),
        abs(style(hb.StyleTag.WEIGHT) - _REGULAR_WEIGHT),
        "Mono" in family,
        "Sans" not in family,
    )


def _mapped(path: Path) -> list[Font]:
    """Mapping an installed font reads only the tables that are asked for."""
    try:
        blob, status = hb.Blob.from_file_path(path), path.stat()
    except hb.HarfBuzzError:
        return []
    return _faces(File(path, (status.st_mtime_ns, status.st_size)), blob)


def _faces(file: File, blob: hb.Blob) -> list[Font]:
    """The faces that have glyphs we can draw. A file that is no font has none."""
    faces = (hb.Face(blob, index) for index in range(hb.Face(blob).count))
    fonts = [Font(file, face.index, hb.Font(face)) for face in faces if _is_drawable(face)]
    for font in fonts:
        if font.shaper.face.has_var_data:  # Many variable fonts open at their thinnest.
            font.shaper.set_variation("wght", _REGULAR_WEIGHT)
    return fonts


def _is_drawable(face: hb.Face) -> bool:
    try:
        tags, _ = face.table_tags, face.axis_infos
    except UnicodeError:  # Tags are ASCII, unless the font is damaged.
        return False
    has_outlines = bool({"glyf", "CFF ", "CFF2"} & set(tags))
    return bool(face.glyph_count and (face.has_color_png or has_outlines))
