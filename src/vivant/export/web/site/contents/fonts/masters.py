"""A font as masters: static fonts with only some characters, between which a page blends."""

import io
import struct
from collections.abc import Callable, Collection
from itertools import count
from typing import Any

import numpy as np
import uharfbuzz as hb
from fontTools.ttLib import TTFont
from fontTools.varLib.models import piecewiseLinearMap

from vivant.export.web.site.contents.fonts.layout_tables import LayoutTables
from vivant.export.web.site.contents.fonts.pool import Pool
from vivant.export.web.site.playing.fonts.lookups import ALWAYS
from vivant.export.web.site.playing.fonts.scripts import LIGATURES, POSITIONING, STAGES
from vivant.media.fonts.glyphs import glyph_art
from vivant.media.fonts.lookup import Font
from vivant.media.fonts.shaping import script_of
from vivant.picture.assets import File
from vivant.picture.nodes import Picture

_FEATURES = {*POSITIONING, *(tag for stages in STAGES.values() for it in stages for tag in it)}
_stamps = count()


def master_of(
    font: Font, characters: Collection[str], pool: Pool, number_of: Callable[[Picture], int]
) -> tuple[dict[str, Any], set[str]]:
    """What `Master` reads, and the kinds of lookup that it needs. `number_of` keeps colours."""
    cut = _subset(font, characters)
    face = cut.shaper.face
    layout = LayoutTables(TTFont(io.BytesIO(face.blob.data)), pool)
    glyphs = {code: cut.shaper.get_nominal_glyph(code) for code in sorted(face.unicodes)}
    plans = {}
    for script in sorted({"", *filter(None, map(script_of, characters))}):
        own, stages = script or "Latn", STAGES.get(script, STAGES[None])
        fewer = [[tag for tag in stage if tag not in LIGATURES] for stage in stages]
        plan = [[layout.stage("GSUB", own, it) for it in each] for each in (stages, fewer)]
        placing = layout.stage("GPOS", own, POSITIONING)
        if not layout.stage("GPOS", own, ["kern"]) and (pairs := _old_kerning(font, glyphs)):
            placing.append([pool.add(["kern", layout.marks, pairs]), ALWAYS, 0])
            layout.kinds.add("kern")
        plans[script] = [*map(pool.add, plan), pool.add(placing)]
    arts = [glyph_art(cut, glyph) for glyph in range(face.glyph_count)]
    master = {
        "em": face.upem,
        "glyphs": pool.add(glyphs),
        "marks": pool.add(layout.marks),
        "advances": list(map(cut.shaper.get_glyph_h_advance, range(face.glyph_count))),
        "outlines": [pool.contours(outline, face.upem) for outline, _ in arts],
        "colors": {
            n: number_of(colors) for n, (_, colors) in enumerate(arts) if colors is not None
        },
        "plans": plans,
    }
    return master, layout.kinds


def turning_points(font: Font, tag: str) -> list[float]:
    """The values of an axis between which outlines change evenly."""
    file = TTFont(font.file.path, fontNumber=font.index, lazy=True)
    with file:
        place, axis = next((n, it) for n, it in enumerate(file["fvar"].axes) if it.axisTag == tag)
        # Within -1..1: where each region starts, peaks and ends.
        inner = {-1.0, 0.0, 1.0}
        if "gvar" in file:
            regions = _regions(font.shaper.face.reference_table("gvar").data)
            inner.update(each[place] for each in regions)
        stores = [
            getattr(file[it].table, "VarStore", None) for it in ("HVAR", "GDEF") if it in file
        ]
        for store in filter(None, stores):
            for region in store.VarRegionList.Region:
                own = region.VarRegionAxis[place]
                inner |= {own.StartCoord, own.PeakCoord, own.EndCoord}
        mapping = (file["avar"].segments.get(tag) if "avar" in file else None) or {-1: -1, 1: 1}
    backwards = {after: before for before, after in mapping.items()}
    outer = {*mapping, *(piecewiseLinearMap(each, backwards) for each in inner)}
    low, usual, high = axis.minValue, axis.defaultValue, axis.maxValue
    return sorted(
        {round(usual + it * (high - usual if it > 0 else usual - low), 1) for it in outer}
    )


def _regions(gvar: bytes) -> list[list[float]]:
    """The peaks that glyphs share. Reading every glyph's own would take seconds."""
    axes, peaks, offset = struct.unpack_from(">2HI", gvar, 4)
    found: list[list[float]] = (
        np.frombuffer(gvar, ">i2", axes * peaks, offset).reshape(-1, axes) / 2**14
    ).tolist()
    return found


def _subset(font: Font, characters: Collection[str]) -> Font:
    wanted, face = hb.SubsetInput(), font.shaper.face
    wanted.unicode_set.update(set(map(ord, characters)))
    wanted.flags = hb.SubsetFlags.NO_HINTING | hb.SubsetFlags.NOTDEF_OUTLINE
    wanted.layout_feature_tag_set.clear()
    wanted.layout_feature_tag_set.update({int.from_bytes(tag.encode()) for tag in _FEATURES})
    if face.has_var_data:
        for axis, value in zip(face.axis_infos, font.shaper.get_var_coords_design(), strict=True):
            wanted.pin_axis_location(face, axis.tag, value)
    cut = hb.Face(hb.Blob(hb.subset(face, wanted).blob.data))
    # Glyphs are kept by their font's stamp, and these are numbered anew.
    return Font(File(font.file.path, (-1, next(_stamps))), 0, hb.Font(cut))


def _old_kerning(font: Font, glyphs: dict[int, int]) -> dict[int, Any]:
    """From the `kern` table that came before GPOS, and which subsetting drops."""
    if "kern" not in font.shaper.face.table_tags:
        return {}
    with TTFont(font.file.path, fontNumber=font.index, lazy=True) as file:
        numbers = {
            name: glyphs[code] for code, name in file.getBestCmap().items() if code in glyphs
        }
        rows: dict[int, dict[int, list[int]]] = {}
        for table in file["kern"].kernTables:
            for (first, second), gap in getattr(table, "kernTable", {}).items():
                if first in numbers and second in numbers:
                    rows.setdefault(numbers[first], {})[numbers[second]] = [gap]
    return {first: [[None, row, 0]] for first, row in rows.items()}
