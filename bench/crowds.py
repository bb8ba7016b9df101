"""Crowds at 1080p against the loops that people write in Skia, Cairo, pygame and OpenGL.

Every rival starts from the same arrays, which change each frame, and paints a whole frame.
"""

import math
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence

import cairo
import numpy as np
import skia
from llvmlite.binding import get_host_cpu_features

import vivant as v
from bench._swarms import Swarm, swarms
from bench.harness import FULL_HD, Row, race
from vivant.kit import fish
from vivant.kit.shoal import Shoal
from vivant.kit.species import Species
from vivant.paint.skia.values import to_skia_path

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
import pygame

WIDTH, HEIGHT = FULL_HD
FISH_SPAN, FISH_POSES = 38, 48
Rival = Callable[[int], object]


def listed(*arrays):
    return zip(*(array.tolist() for array in arrays), strict=True)


def in_vivant(picture: Callable[[int], object]) -> Rival:
    return lambda frame: v.rasterize(picture(frame), FULL_HD, "white")


def in_skia(draw) -> Rival:
    surface, paint = skia.Surface(*FULL_HD), skia.Paint(AntiAlias=True)

    def rival(frame):
        surface.getCanvas().clear(skia.ColorWHITE)
        draw(surface.getCanvas(), paint, frame)

    return rival


def in_cairo(draw) -> Rival:
    context = cairo.Context(cairo.ImageSurface(cairo.FORMAT_ARGB32, *FULL_HD))

    def rival(frame):
        context.set_source_rgb(1, 1, 1)
        context.paint()
        draw(context, frame)

    return rival


def in_pygame(draw) -> Rival:
    surface = pygame.Surface(FULL_HD, depth=32)

    def rival(frame):
        surface.fill("white")
        draw(surface, frame)

    return rival


def as_bytes(color):
    return np.rint(color * 255).astype(np.int64)


def as_words(color):
    return (as_bytes(color) << (16, 8, 0, 24)).sum(axis=1)


def skia_loop(poses: Sequence[v.Path], swarm):
    """A drawPath for each member: the baseline."""
    paths = [to_skia_path(pose) for pose in poses]

    def draw(canvas, paint, frame):
        at, angle, scale, pose, color = swarm(frame)
        cos, sin = np.cos(angle) * scale, np.sin(angle) * scale
        for (x, y), c, s, index, word in listed(at, cos, sin, pose, as_words(color)):
            canvas.setMatrix(skia.Matrix.MakeAll(c, -s, x, s, c, y, 0, 0, 1))
            paint.setColor(word)
            canvas.drawPath(paths[index], paint)

    return draw


def cairo_loop(poses: Sequence[v.Path], swarm):
    pen, paths = cairo.Context(cairo.ImageSurface(cairo.FORMAT_A8, 1, 1)), []
    pen.scale(1000, 1000)  # Cairo keeps points in 256ths of a pixel.
    for pose in poses:
        for verb, values in pose.segments():
            if len(values) == 4:
                start, (control, end) = pen.get_current_point(), np.reshape(values, (2, 2))
                pen.curve_to(*(start + 2 * control) / 3, *(end + 2 * control) / 3, *end)
            else:
                (pen.move_to, pen.line_to, None, pen.curve_to, pen.close_path)[verb](*values)
        paths.append(pen.copy_path())
        pen.new_path()

    def draw(context, frame):
        at, angle, scale, pose, color = swarm(frame)
        cos, sin = np.cos(angle) * scale, np.sin(angle) * scale
        for (x, y), c, s, index, rgba in listed(at, cos, sin, pose, color):
            context.set_matrix(cairo.Matrix(c, s, -s, c, x, y))
            context.set_source_rgba(*rgba)
            context.append_path(paths[index])
            context.fill()

    return draw


def pygame_sprites(poses: Sequence[v.Path], swarm, largest):
    """Sprites made beforehand, then turned and scaled. They are not even tinted."""
    sprites = []
    for pose in poses:
        left, top, right, bottom = (np.array(pose.bounds) * largest).tolist()
        picture = v.shape(pose, fill=(0, 0.4, 0.8, 0.5)).scale(largest).move(-left, -top)
        size = math.ceil(right - left), math.ceil(bottom - top)
        sprites.append(pygame.image.frombytes(v.rasterize(picture, size).tobytes(), size, "BGRA"))

    def draw(surface, frame):
        at, angle, scale, pose, _ = swarm(frame)
        for place, degrees, k, index in listed(at, -np.degrees(angle), scale / largest, pose):
            sprite = pygame.transform.rotozoom(sprites[index], degrees, k)
            surface.blit(sprite, sprite.get_rect(center=place))

    return draw


def skia_circles(swarm):
    def draw(canvas, paint, frame):
        at, _, scale, _, color = swarm(frame)
        for (x, y), r, word in listed(at, scale, as_words(color)):
            paint.setColor(word)
            canvas.drawCircle(x, y, r, paint)

    return draw


def fishes():
    return [fish.outline(math.tau * n / FISH_POSES) for n in range(FISH_POSES)]


def fish_swarms(count, size=FULL_HD):
    return swarms(count, (20 / FISH_SPAN, 56 / FISH_SPAN), FISH_POSES, size)


def fish_row(count, target, note="") -> Row:
    poses, swarm = fishes(), fish_swarms(count)
    ours = in_vivant(lambda frame: v.crowd(poses, *swarm(frame)))
    peers = {"the Skia loop": in_skia(skia_loop(poses, swarm))}
    # Short frames are noisy, and cheap to repeat.
    rounds, warm_up = min(41, max(3, 110_000 // count)), 2
    return race(f"{count:,} fish{note}", ours, peers, target, rounds, warm_up)


def sprites_rows() -> Iterator[Row]:
    """A software driver paints on every core, as we do."""
    from bench._gl_sprites import Sprites
    from vivant.paint.gpu.headless import open_device

    poses = fishes()
    sprites = Sprites(open_device(), poses, 56 / FISH_SPAN)
    peer = f"instanced OpenGL sprites on {sprites.renderer.split(' (')[0]}"
    for count in (1_000, 10_000, 100_000):
        swarm = fish_swarms(count)
        ours = in_vivant(lambda frame, swarm=swarm: v.crowd(poses, *swarm(frame)))
        peers = {peer: lambda frame, swarm=swarm: sprites.draw(*swarm(frame))}
        yield race(f"{count:,} fish", ours, peers, 2, min(21, max(3, 110_000 // count)))


def coloured_fish_row() -> Row:
    """Ours includes working out the crowd from the shoal. Skia is given that for nothing."""
    clownfish = v.group(
        v.shape(v.Path.from_svg(data), fill=color)
        for data, color in [
            ("M3 0L-9-7Q-6 0-9 7z", "#d04a10"),
            ("M0 0C6-9 22-11 29 0C22 10 6 9 0 0z", "#ff7a1a"),
            ("M7-5.5Q9 0 7 5.3L10 6.5Q12 0 10-6.8z", "#fffaf0"),
            ("M16-7.4Q18 0 16 7L19 6.6Q21 0 19-7z", "#fff0e0"),
            ("M25.8-2a1.8 1.8 0 1 0 0 .01z", "white"),
            ("M25.3-2a1 1 0 1 0 0 .01z", "black"),
        ]
    )
    box, rng, count = v.Box(*FULL_HD), np.random.default_rng(0), 2_000
    species = Species("clownfish", body=clownfish, school=1, depth=(0.3, 1))
    shoals = [Shoal(count, box, rng, species, scale=1) for _ in range(3)]
    for shoal in shoals:
        shoal.motion.at[:] = rng.uniform((0, 0), FULL_HD, (count, 2))

    def crowd(frame):
        return shoals[frame % 3].picture(v.Frame(t=0, box=box), haze="navy")

    crowds = [crowd(frame) for frame in range(3)]
    assert len(crowds[0].at) == 6 * count
    given = [Swarm(it.at, it.angle, it.scale_by[:, 1], it.pose, it.color) for it in crowds]
    peers = {"the Skia loop": in_skia(skia_loop(crowds[0].poses, lambda frame: given[frame % 3]))}
    return race("2,000 coloured fish of six paths each", in_vivant(crowd), peers, 15, 11, 3)


def avx2_row() -> Row:
    """Numba picks its instructions as it starts, so this needs a process of its own."""
    features = "+avx,+avx2,+fma,+bmi,+bmi2,+lzcnt,+popcnt"
    settings = os.environ | {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": features}
    script = (
        "import bench.crowds as b; row = b.fish_row(10_000, None); print(row.value, row.detail)"
    )
    output = subprocess.check_output([sys.executable, "-c", script], env=settings, text=True)
    ratio, detail = output.strip().split(" ", 1)
    return Row("10,000 fish, with AVX2 alone", "the Skia loop", float(ratio), detail=detail)


def quality_row() -> Row:
    """A sixteenth of the frame, as crowded as 10,000 fish make the whole of it."""
    width, height, fine = WIDTH // 4, HEIGHT // 4, 8
    poses, swarm = fishes(), fish_swarms(10_000 // 16, (width, height))(0)
    ours = v.rasterize(v.crowd(poses, *swarm), (width, height), "white")
    large = np.full((height * fine, width * fine, 4), 255, dtype=np.uint8)
    canvas = skia.Canvas(large, skia.kRGBA_8888_ColorType, skia.kPremul_AlphaType)
    enlarged = swarm._replace(at=swarm.at * fine, scale=swarm.scale * fine)
    skia_loop(poses, lambda _: enlarged)(canvas, skia.Paint(AntiAlias=True), 0)
    error = ours - large.reshape(height, fine, width, fine, 4).mean(axis=(1, 3))
    decibels = 10 * math.log10(255**2 / np.mean(error[..., :3] ** 2))
    return Row("Quality of the fish", "an 8x supersampled render", decibels, 40, "dB")


def shapes_row(work, poses, count, scales) -> Row:
    swarm = swarms(count, scales, len(poses))
    peers = {
        "skia-python": in_skia(skia_loop(poses, swarm)),
        "pycairo": in_cairo(cairo_loop(poses, swarm)),
        "pygame-ce": in_pygame(pygame_sprites(poses, swarm, scales[1])),
    }
    return race(work, in_vivant(lambda frame: v.crowd(poses, *swarm(frame))), peers, 2, rounds=5)


def rough_discs(count, edges, roughness):
    rng, turns = np.random.default_rng(edges), np.arange(edges) * math.tau / edges
    radii = rng.uniform(1 - roughness, 1, (count, edges, 1))
    return [v.Path.polygon(points) for points in radii * np.c_[np.cos(turns), np.sin(turns)]]


def specks_row() -> Row:
    swarm = swarms(100_000, (1, 1))
    sprite = pygame.Surface((2, 2), pygame.SRCALPHA)
    sprite.fill((0, 100, 200, 128))

    def blit(surface, frame):  # Of one colour and on whole pixels, which flatters it.
        surface.fblits([(sprite, place) for place in swarm(frame).at.tolist()])

    def points(canvas, paint, frame):  # Of one colour too.
        paint.setStrokeWidth(2)
        paint.setStrokeCap(skia.Paint.kRound_Cap)
        paint.setColor(0x800064C8)
        places = list(map(skia.Point, *swarm(frame).at.T.tolist()))
        canvas.drawPoints(skia.Canvas.kPoints_PointMode, places, paint)

    ours = in_vivant(lambda frame: v.circles(swarm(frame).at, 1, swarm(frame).color))
    peers = {"pygame-ce": in_pygame(blit), "skia-python": in_skia(points)}
    return race("100,000 specks of 2 px", ours, peers, 2, rounds=3, warm_up=1)


def lines_row(work, lengths) -> Row:
    swarm = swarms(50_000, lengths)
    ends = [swarm(frame).ends for frame in range(3)]

    def with_skia(canvas, paint, frame):
        paint.setStrokeWidth(1)
        at, color = swarm(frame).at, as_words(swarm(frame).color)
        for x0, y0, x1, y1, word in listed(*at.T, *ends[frame % 3].T, color):
            paint.setColor(word)
            canvas.drawLine(x0, y0, x1, y1, paint)

    def with_pygame(surface, frame):
        at, color = swarm(frame).at, as_bytes(swarm(frame).color)
        for start, end, rgba in listed(at, ends[frame % 3], color):
            pygame.draw.aaline(surface, rgba, start, end)

    ours = in_vivant(lambda frame: v.lines(swarm(frame).at, ends[frame % 3], swarm(frame).color))
    peers = {"skia-python": in_skia(with_skia), "pygame-ce": in_pygame(with_pygame)}
    return race(work, ours, peers, 5, rounds=3, warm_up=1)


def discs_row() -> Row:
    swarm = swarms(30_000, (0, 15))

    def discs(frame):
        return v.circles(swarm(frame).at, swarm(frame).scale, swarm(frame).color)

    peers = {"a Skia drawCircle loop": in_skia(skia_circles(swarm))}
    return race("30,000 discs of up to 30 px", in_vivant(discs), peers, 8, rounds=5)


def separate_circles_row() -> Row:
    swarm = swarms(5_000, (2, 12))

    def one_by_one(frame):
        at, _, scale, _, color = swarm(frame)
        for (x, y), r, (red, green, blue, alpha) in listed(at, scale, color):
            yield v.circle((x, y), r, fill=(red, green, blue, alpha))

    peers = {"a Skia drawCircle loop": in_skia(skia_circles(swarm))}
    return race("5,000 separate v.circle calls", in_vivant(one_by_one), peers, 2)


def rows() -> Iterator[Row]:
    yield fish_row(1_000, 30)
    yield fish_row(10_000, 60)
    yield fish_row(100_000, 75)
    yield from sprites_rows()
    yield coloured_fish_row()
    if get_host_cpu_features().get("avx2"):
        yield avx2_row()
    yield quality_row()
    yield specks_row()
    yield shapes_row("200 fish of 500 px", fishes(), 200, (500 / FISH_SPAN,) * 2)
    yield shapes_row("1,000 outlines of 1,000 edges", rough_discs(4, 1000, 0.1), 1_000, (20, 60))
    yield shapes_row("5,000 different poses", rough_discs(5_000, 24, 0.5), 5_000, (10, 28))
    yield lines_row("50,000 lines of 5 to 20 px", (5, 20))
    yield lines_row("50,000 lines of 200 to 1,000 px", (200, 1000))
    yield discs_row()
    yield separate_circles_row()
