"""The rows of `painting` for single nodes: `rasterize` against Skia, pycairo and pygame-ce."""

import colorsys
import math
import os
from collections.abc import Iterator
from functools import partial

import cairo
import numpy as np
import skia
from font_source_sans_pro import SourceSansPro

import vivant as v
from bench._limit import with_limit
from bench.harness import FULL_HD, Row, race
from tests.skia_reference import draw
from vivant.paint.raster import blank, premultiply
from vivant.paint.skia.drawing import surface_over

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

WIDTH, HEIGHT = FULL_HD
FRAMES = 6
MIDDLE = WIDTH / 2, HEIGHT / 2
INK, VEIL = (0.9, 0.5, 0.2, 1.0), (0.2, 0.5, 0.9, 0.6)
LINEAR = skia.SamplingOptions(skia.FilterMode.kLinear)
SURFACE = skia.Surface(WIDTH, HEIGHT, skia.kBGRA_8888_ColorType)
RGBA = surface_over(RGBA_PIXELS := blank(FULL_HD))
CAIRO = cairo.ImageSurface(cairo.FORMAT_ARGB32, WIDTH, HEIGHT)


def rows() -> Iterator[Row]:
    for part in (images, gradients, paths, text, letters, textured, effects):
        yield from part()


def by_vivant(make):
    """The picture is made inside the call, as a scene's view is."""

    def view(frame):
        yield make(frame)

    return lambda frame: v.rasterize(view(frame), FULL_HD, "#123")


def by_skia(paint):
    """Skia on both byte orders, since each has quick routes of its own."""

    def on(surface):
        def run(frame):
            canvas = surface.getCanvas()
            canvas.clear(0xFF112233)
            with skia.AutoCanvasRestore(canvas):
                paint(canvas, frame)

        return run

    return {name: on(each) for name, each in (("Skia", RGBA), ("Skia, BGRA", SURFACE))}


def by_cairo(paint):
    def run(frame):
        context = cairo.Context(CAIRO)
        context.set_source_rgb(0.07, 0.13, 0.2)
        context.paint()
        paint(context, frame)

    return {"pycairo": run}


def row(work, make, peers, target=2) -> Row:
    measured = race(work, by_vivant(make), peers, target, rounds=FRAMES - 1, warm_up=1)
    return with_limit(measured, make, peers, rounds=FRAMES - 1, warm_up=1)


def same_picture(make):
    """Skia on pictures that were built beforehand."""
    pictures = [v.group(make(frame)) for frame in range(FRAMES)]
    return by_skia(lambda canvas, frame: draw(canvas, pictures[frame]))


def places(count, frame):
    return (np.random.default_rng(count).random((count, 2)) * FULL_HD + 1.37 * frame).tolist()


class Art:
    """One image, as each library holds it."""

    def __init__(self, width, height, seed=0):
        y, x = np.mgrid[:height, :width]
        channels = [128 + 127 * np.sin(x / (9 + k + seed) + y / (17 - 3 * k)) for k in range(3)]
        pixels = np.dstack([*channels, 150 + 100 * np.sin(x / 50)]).astype(np.uint8)
        self.ours = v.image(pixels).source
        self._words = premultiply(pixels)
        self.skia = {
            kind: skia.Image.fromarray(self._words, kind, skia.kPremul_AlphaType)
            for kind in (skia.kRGBA_8888_ColorType, skia.kBGRA_8888_ColorType)
        }
        self.cairo = cairo.ImageSurface.create_for_data(
            self._words, cairo.FORMAT_ARGB32, width, height
        )


def placed_images(layout):
    """`layout(frame)` lists (art, x, y, radians, scale), each about the image's middle."""

    def ours(frame):
        for art, x, y, angle, k in layout(frame):
            w, h = art.ours.size
            if angle:
                image = v.image(art.ours, (x - k * w / 2, y - k * h / 2), (k * w, k * h))
                yield image.rotate(v.Turn.radians(angle), (x, y))
            else:
                yield v.image(art.ours, (x - k * w / 2, y - k * h / 2), (k * w, k * h))

    def with_skia(canvas, frame):
        kind, paint = canvas.imageInfo().colorType(), skia.Paint(AntiAlias=True)
        for art, x, y, angle, k in layout(frame):
            cos, sin = k * math.cos(angle), k * math.sin(angle)
            canvas.setMatrix(skia.Matrix.MakeAll(cos, -sin, x, sin, cos, y, 0, 0, 1))
            w, h = art.ours.size
            canvas.drawImage(art.skia[kind], -w / 2, -h / 2, LINEAR, paint)

    def with_cairo(context, frame):
        for art, x, y, angle, k in layout(frame):
            cos, sin = k * math.cos(angle), k * math.sin(angle)
            context.set_matrix(cairo.Matrix(cos, sin, -sin, cos, x, y))
            context.set_source_surface(art.cairo, -art.ours.size[0] / 2, -art.ours.size[1] / 2)
            context.get_source().set_filter(cairo.FILTER_BILINEAR)
            context.paint()

    return ours, by_skia(with_skia), by_cairo(with_cairo)


def images() -> Iterator[Row]:
    large, half, small = [Art(*FULL_HD, n) for n in range(3)], Art(960, 540), Art(48, 48)
    ours, skias, cairos = placed_images(
        lambda frame: [
            (art, *MIDDLE, 0.03 * (frame + 1) * (n + 1), 1) for n, art in enumerate(large)
        ]
    )
    yield row("Three translucent full-frame images, turning", ours, skias, 4)
    yield row("Three translucent full-frame images, turning", ours, cairos, 2)
    layouts = {
        "A full-frame image, moved by whole pixels": lambda n: [(large[0], 960 + n, 540, 0, 1)],
        "An image enlarged to the frame": lambda n: [(half, *MIDDLE, 0, 2.1 + n / 50)],
        "500 images of 48 px, moving": lambda n: [(small, *at, 0, 1) for at in places(500, n)],
        "500 images of 48 px, turning": lambda n: [(small, *at, at[0], 1) for at in places(500, n)],
    }
    for work, layout in layouts.items():
        ours, skias, cairos = placed_images(layout)
        yield row(work, ours, skias | cairos)


def gradients() -> Iterator[Row]:
    colors, stops = [(0.0, 0.1, 0.3), (0.2, 0.6, 0.7), (1.0, 0.8, 0.5)], [0, 0.5, 1]
    kinds = {
        "upright": (v.linear_gradient, cairo.LinearGradient, lambda n: ((0, n), (0, HEIGHT))),
        "slanted": (v.linear_gradient, cairo.LinearGradient, lambda n: ((n, 0), FULL_HD)),
        "radial": (v.radial_gradient, cairo.RadialGradient, lambda n: (MIDDLE, 900 + n)),
    }
    for name, (gradient, pattern, geometry) in kinds.items():

        def ours(frame, gradient=gradient, geometry=geometry):
            return v.rect(0, 0, *FULL_HD, fill=gradient(*geometry(frame), colors))

        def with_cairo(frame, pattern=pattern, geometry=geometry):
            start, end = geometry(frame)
            ramp = pattern(*start, *(end if isinstance(end, tuple) else (0, *start, end)))
            for stop, color in zip(stops, colors, strict=True):
                ramp.add_color_stop_rgb(stop, *color)
            context = cairo.Context(CAIRO)
            context.set_source(ramp)
            context.paint()

        peers = same_picture(ours) | {"pycairo": with_cairo}
        yield row(f"A full-frame gradient, {name}", ours, peers)


def outlines(layout, color, width=None):
    """`layout(frame)` lists (n, 2) arrays, to be filled, or stroked with `width`."""
    layout = [layout(frame) for frame in range(FRAMES)].__getitem__

    def ours(frame):
        if width is None:
            return [v.polygon(points, fill=color) for points in layout(frame)]
        return [v.polyline(each, stroke=color, width=width, join="round") for each in layout(frame)]

    def with_skia(canvas, frame):
        paint = skia.Paint(AntiAlias=True, Color4f=skia.Color4f(*color), StrokeWidth=width or 0)
        paint.setStyle(skia.Paint.kStroke_Style if width else skia.Paint.kFill_Style)
        paint.setStrokeJoin(skia.Paint.kRound_Join)
        for points in layout(frame):
            path = skia.Path.Polygon([skia.Point(*at) for at in points.tolist()], width is None)
            canvas.drawPath(path, paint)

    def with_cairo(context, frame):
        context.set_source_rgba(*color)
        context.set_line_width(width or 1)
        context.set_line_join(cairo.LINE_JOIN_ROUND)
        for points in layout(frame):
            for x, y in points.tolist():
                context.line_to(x, y)
            context.stroke() if width else context.fill()

    return ours, by_skia(with_skia) | by_cairo(with_cairo)


def flower(at, radius, points, phase):
    angle = np.linspace(0, math.tau, points, endpoint=False)
    reach = radius * (0.75 + 0.25 * np.sin(7 * angle + phase))
    return np.stack([np.cos(angle), np.sin(angle)], axis=1) * reach[:, None] + at


def wave(y, points, phase):
    x = np.linspace(0, WIDTH, points)
    return np.stack([x, y + 120 * np.sin(x / 90 + phase + y) * np.sin(x / 313)], axis=1)


def paths() -> Iterator[Row]:
    def large(frame):
        return [flower(at, 500, 400, frame / 9) for at in places(10, frame)]

    def small(frame):
        return [flower(at, 24, 21, frame / 9) for at in places(500, frame)]

    def waves(frame):
        return [wave(y, 600, frame / 9) for y in range(100, 1000, 45)]

    yield row("10 opaque paths of 1,000 px", *outlines(large, INK))
    yield row("10 translucent paths of 1,000 px", *outlines(large, VEIL))
    yield row("500 different paths of 48 px", *outlines(small, VEIL))
    yield row("20 strokes of 600 points, 1 px wide", *outlines(waves, VEIL, 1))
    yield row("20 strokes of 600 points, 6 px wide", *outlines(waves, VEIL, 6))
    yield row("500 different strokes of 48 px", *outlines(small, VEIL, 3))


def text() -> Iterator[Row]:
    # Not the system's font manager, which would start Fontconfig.
    face = skia.FontMgr.New_Custom_Empty().makeFromFile(SourceSansPro)
    page = "Living pictures, drawn by code, that move and answer to the pointer. " * 2
    layouts = {
        "200 changing labels": (18, lambda n: [(f"x = {at[0]:.1f}", at) for at in places(200, n)]),
        "A page of moving text": (
            24,
            lambda n: [(page[k:], (n / 3, 30 * k + n / 3)) for k in range(1, 36)],
        ),
        "A moving title of 400 px": (400, lambda n: [("Vivant 2D", (n / 3, 700))]),
    }
    for work, (size, layout) in layouts.items():
        font = skia.Font(face, size)
        font.setSubpixel(True)

        def with_skia(canvas, frame, font=font, layout=layout):
            paint = skia.Paint(AntiAlias=True, Color4f=skia.Color4f(*INK))
            for string, at in layout(frame):
                canvas.drawString(string, *at, font, paint)

        def ours(frame, size=size, layout=layout):
            return [v.text(string, at, size, INK) for string, at in layout(frame)]

        def shaped(canvas, frame, font=font, layout=layout):
            paint = skia.Paint(AntiAlias=True, Color4f=skia.Color4f(*INK))
            for string, (x, y) in layout(frame):
                blob = skia.TextBlob.MakeFromShapedText(string, font)
                canvas.drawTextBlob(blob, x, y - font.getSize(), paint)

        yield row(f"{work} (the peer does not shape it)", ours, by_skia(with_skia))
        if work.endswith("labels"):  # Later frames, since we keep the strings that we have shaped.
            peers = by_skia(lambda canvas, frame: shaped(canvas, frame + FRAMES))
            yield row(f"{work} (the peer shapes it too)", lambda n: ours(n + FRAMES), peers)


def letters() -> Iterator[Row]:
    """Each turns about its own middle. The peer is given its glyphs and places beforehand too."""
    words = "Livingpictures,drawnbycode,thatmoveandanswertothepointer." * 40
    lines = "\n".join(words[n : n + 80] for n in range(0, 2000, 80))
    whole = v.text(lines, (30, 40), 33, "white", tracking=7)
    own, each = whole.letters, np.arange(2000)
    middles, inks = [it.bounds.center for it in own], [v.hsl(n) for n in range(360)]
    font = skia.Font(skia.FontMgr.New_Custom_Empty().makeFromFile(SourceSansPro), 33)
    font.setSubpixel(True)
    blobs = [skia.TextBlob.MakeFromString(it.string, font) for it in own]
    outlines = [font.getPath(font.textToGlyphs(it.string)[0]) for it in own]
    colors, table = [skia.Color4f(*it) for it in inks], np.array(inks)
    assert len(own) == 2000

    def as_arrays(frame):
        angle = np.radians(0.37 * each + 5.1 * frame)
        return whole.as_crowd(angle=angle, color=table[(each + frame) % 360])

    def one_by_one(frame):
        return [
            letter.rotate(v.Turn.degrees(0.37 * n + 5.1 * frame), middle).tint(
                inks[(n + frame) % 360]
            )
            for n, (letter, middle) in enumerate(zip(own, middles, strict=True))
        ]

    def with_skia(as_paths, canvas, frame):
        paint = skia.Paint(AntiAlias=True)
        for n, (letter, middle) in enumerate(zip(own, middles, strict=True)):
            paint.setColor4f(colors[(n + frame) % 360])
            canvas.save()
            canvas.rotate(0.37 * n + 5.1 * frame, *middle)
            if as_paths:
                canvas.translate(*letter.at)
                canvas.drawPath(outlines[n], paint)
            else:
                canvas.drawTextBlob(blobs[n], *letter.at, paint)
            canvas.restore()

    peers = by_skia(partial(with_skia, False))
    peers |= {f"{name}, as paths": it for name, it in by_skia(partial(with_skia, True)).items()}
    yield row("2,000 letters, each turned and coloured", as_arrays, peers, 2)
    yield row("The same in a Python loop over `letters`", one_by_one, peers)


def textured() -> Iterator[Row]:
    sprite, ribbon = Art(32, 32), Art(512, 64)
    for count in (100, 5000):

        def layout(frame, count=count):
            return [(sprite, *at, at[0], 1.2) for at in places(count, frame)]

        def crowd(frame, count=count):
            at = np.array(places(count, frame))
            return v.crowd(sprite.ours, at, at[:, 0], 1.2)

        _, skias, cairos = placed_images(layout)
        yield row(f"A crowd of {count:,} sprites", crowd, skias | cairos)
    for count, width in ((4, 160), (40, 16)):

        def ropes(frame, count=count, width=width):
            heights = np.linspace(150, 930, count)
            return [v.rope(ribbon.ours, wave(y, 12, frame / 9), width=width) for y in heights]

        yield row(f"{count} ropes, {width} px wide", ropes, same_picture(ropes))


def effects() -> Iterator[Row]:
    def pair(at, r):
        return v.group(v.circle(at, r, fill=INK), v.rect(*at, r, r, fill=VEIL))

    ink, veil = (skia.Paint(AntiAlias=True, Color4f=skia.Color4f(*each)) for each in (INK, VEIL))

    def layer(canvas, area, paint):
        canvas.saveLayer(area, paint)

    def oval(canvas, area):
        canvas.save()
        inset = area.makeInset(0, 0.15 * area.height())
        canvas.clipRRect(skia.RRect.MakeOval(inset), skia.ClipOp.kIntersect, True)

    def blurred(canvas, area):
        sigma = area.width() / 16
        canvas.saveLayer(area, skia.Paint(ImageFilter=skia.ImageFilters.Blur(sigma, sigma)))

    def shadowed(canvas, area):
        k = area.width() / 16
        cast = skia.ImageFilters.DropShadow(k, k, k, k, 0x88000000)
        canvas.saveLayer(area, skia.Paint(ImageFilter=cast))

    gold = skia.Paint(ColorFilter=skia.ColorFilters.Blend(0xFFFFD700, skia.BlendMode.kModulate))
    hue = skia.Paint(BlendMode=skia.BlendMode.kHue)
    faint, multiply = skia.Paint(Alphaf=0.6), skia.Paint(BlendMode=skia.BlendMode.kMultiply)
    kinds = {
        "faded": (lambda at, r: pair(at, r).fade(0.6), partial(layer, paint=faint)),
        "clipped": (lambda at, r: pair(at, r).clip(v.ellipse(at, r, 0.7 * r)), oval),
        "multiplied": (lambda at, r: pair(at, r).blend("multiply"), partial(layer, paint=multiply)),
        "blurred": (lambda at, r: pair(at, r).blur(r / 8), blurred),
        "shadowed": (lambda at, r: pair(at, r).shadow((r / 8, r / 8), r / 8), shadowed),
        "tinted": (lambda at, r: pair(at, r).tint("gold"), partial(layer, paint=gold)),
        "hue-blended": (lambda at, r: pair(at, r).blend("hue"), partial(layer, paint=hue)),
    }
    for name, (effect, begin) in kinds.items():
        for count, r in ((3, 500), (200, 24)):

            def groups(frame, effect=effect, count=count, r=r):
                return [effect(at, r + frame) for at in places(count, frame)]

            def with_skia(canvas, frame, begin=begin, count=count, r=r):
                r += frame
                for x, y in places(count, frame):
                    begin(canvas, skia.Rect(x - r, y - r, x + r, y + r))
                    canvas.drawCircle(x, y, r, ink)
                    canvas.drawRect(skia.Rect(x, y, x + r, y + r), veil)
                    canvas.restore()

            yield row(f"{count} {name} groups of {2 * r:,} px", groups, by_skia(with_skia))

    yield from particles()

    def echoes(frame):
        return [pair(MIDDLE, 530 + frame), *(v.echo((7.3 * n, 4.1 * n), 0.3) for n in range(4))]

    yield row("Four echoes", echoes, same_picture(echoes))
    yield from blurs()


def particles() -> Iterator[Row]:
    """Plain loops, as beginners write them."""

    def added(frame):
        return [v.circle(at, 20, fill=VEIL).blend("add") for at in places(500, frame)]

    def faded(frame):
        return [v.circle(at, 8, fill=INK).fade(at[0] % 1) for at in places(2000, frame)]

    def turned(frame):
        for x, y in places(2000, frame):
            yield v.rect(-8, -8, 16, 16, fill=v.hsl(x)).rotate(v.Turn.degrees(y)).move(x, y)

    def skia_added(canvas, frame):
        paint = skia.Paint(AntiAlias=True, Color4f=skia.Color4f(*VEIL))
        paint.setBlendMode(skia.BlendMode.kPlus)
        for x, y in places(500, frame):
            canvas.drawCircle(x, y, 20, paint)

    def skia_faded(canvas, frame):
        paint = skia.Paint(AntiAlias=True, Color4f=skia.Color4f(*INK))
        for x, y in places(2000, frame):
            paint.setAlphaf(x % 1)
            canvas.drawCircle(x, y, 8, paint)

    def skia_turned(canvas, frame):
        paint, square = skia.Paint(AntiAlias=True), skia.Rect(-8, -8, 8, 8)
        for x, y in places(2000, frame):
            paint.setColor4f(skia.Color4f(*colorsys.hls_to_rgb(x / 360 % 1, 0.5, 1), 1))
            canvas.resetMatrix()
            canvas.translate(x, y)
            canvas.rotate(y)
            canvas.drawRect(square, paint)

    yield row("500 added circles", added, by_skia(skia_added))
    yield row("2,000 faded circles", faded, by_skia(skia_faded))
    yield row("2,000 squares, each coloured, turned and moved", turned, by_skia(skia_turned))


def blurs() -> Iterator[Row]:
    import pygame

    art = Art(*FULL_HD)
    screen = pygame.image.frombuffer(art.ours.pixels.tobytes(), FULL_HD, "RGBA")
    for sigma in (2, 4, 20):

        def ours(frame, sigma=sigma):
            return v.image(art.ours, (frame, 0)).blur(sigma)

        def with_skia(canvas, frame, sigma=sigma):
            paint = skia.Paint(ImageFilter=skia.ImageFilters.Blur(sigma, sigma))
            canvas.drawImage(art.skia[canvas.imageInfo().colorType()], frame, 0, LINEAR, paint)

        def with_pygame(frame, sigma=sigma):
            pygame.transform.box_blur(screen, round(sigma * math.sqrt(3)))

        peers = by_skia(with_skia) | {"pygame-ce's box blur": with_pygame}
        yield row(f"A full-frame blur of {sigma} px", ours, peers, 2)
