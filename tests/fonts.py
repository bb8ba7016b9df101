"""Fonts that tests build, whose outlines follow from formulas."""

import io

import PIL.Image
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables import sbixGlyph, sbixStrike
from fontTools.ttLib.tables.TupleVariation import TupleVariation


def stem(weight=400, width=100):
    """In ems: how wide the bar of `variable_font` is. Its advance is 0.2 more."""
    bolder = 0.3 * max(weight - 400, 0) / 500 - 0.1 * max(400 - weight, 0) / 300
    return 0.2 + bolder + 0.2 * (width - 100) / 100


def variable_font(file):
    """Its "a" and "b" are bars, 0.5 and 0.7 ems tall. "ab" is kerned by -0.1 ems."""
    font, names = FontBuilder(1000), [".notdef", "space", "a", "b"]
    font.setupGlyphOrder(names)
    font.setupCharacterMap({32: "space", 97: "a", 98: "b"})
    glyphs = {}
    for name, height in zip(names, (0, 0, 500, 700), strict=True):
        pen = TTGlyphPen(None)
        if height:
            pen.moveTo((0, 0))
            for point in ((0, height), (200, height), (200, 0)):
                pen.lineTo(point)
            pen.closePath()
        glyphs[name] = pen.glyph()
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(names, (400, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Bars", "styleName": "Regular", "psName": "Bars"})
    font.setupFvar([("wght", 100, 400, 900, "Weight"), ("wdth", 50, 100, 200, "Width")], [])

    def wider(tag, peak, by):
        # The last four points are the glyph's metrics.
        moves = [(0, 0), (0, 0), (by, 0), (by, 0), (0, 0), (by, 0), (0, 0), (0, 0)]
        return TupleVariation({tag: (min(peak, 0), peak, max(peak, 0))}, moves)

    ends = ("wght", 1, 300), ("wght", -1, -100), ("wdth", 1, 200), ("wdth", -1, -100)
    font.setupGvar({name: [wider(*end) for end in ends] for name in "ab"})
    addOpenTypeFeaturesFromString(font.font, "feature kern { pos a b -100; } kern;")
    font.save(file)
    return file


def drawn_font(file, drawing):
    """`variable_font`, whose "a" is this SVG document. That names it "glyph2"."""
    font = TTFont(variable_font(file))
    font["SVG "] = newTable("SVG ")
    font["SVG "].docList = [(drawing, 2, 2)]
    font.save(file)
    return file


def colored_font(file):
    """A font whose "a" is a square of half an em, "b" that in green and "c" a blue image."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for point in ((0, 500), (500, 500), (500, 0)):
        pen.lineTo(point)
    pen.closePath()
    names, font = [".notdef", "a", "b", "c"], FontBuilder(1000)
    font.setupGlyphOrder(names)
    font.setupCharacterMap({ord(name): name for name in "abc"})
    font.setupGlyf(dict.fromkeys(names, pen.glyph()))
    font.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    font.setupHorizontalHeader()
    font.setupCOLR({"b": [("a", 0)]}, version=0)
    font.setupCPAL([[(0, 1, 0, 1)]])
    PIL.Image.new("RGB", (10, 10), "blue").save(png := io.BytesIO(), "PNG")
    strike = sbixStrike.Strike(ppem=20)
    strike.glyphs["c"] = sbixGlyph.Glyph("c", graphicType="png ", imageData=png.getvalue())
    font.font["sbix"] = newTable("sbix")
    font.font["sbix"].strikes[20] = strike
    font.save(file)
    return file
