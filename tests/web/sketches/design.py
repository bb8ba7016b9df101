"""Type, charts and motion, as designers and teachers write them."""

import datetime
import json
import math
import re
import string
import textwrap
from fractions import Fraction
from types import SimpleNamespace

import vivant as v

STAGE = {"size": (400, 300), "background": "white", "loop": 4}
SALES = json.loads('{"North": 1200.5, "South": 800, "East": 1530.25, "West": 410}')


@v.animation(**STAGE)
def clock(f):
    minutes, seconds = divmod(36_600 + f.t * 60, 60)
    hours, minutes = divmod(int(minutes), 60)
    for n in range(1, 13):
        a = math.tau * n / 12
        yield v.text(f"{n}", (200 + 110 * math.sin(a), 156 - 110 * math.cos(a)), align="center")
    for share, length in (hours % 12 / 12, 50), (minutes / 60, 80), (seconds / 60, 95):
        yield (
            v.line((0, 0), (0, -length), stroke="black")
            .rotate(v.Turn.degrees(360 * share))
            .move(200, 150)
        )
    yield v.text(f"{hours:02d}:{minutes:02}:{seconds:04.1f}", (5, 20))


@v.animation(**STAGE)
def typewriter(f, words=v.param("The quick brown fox jumps over the lazy dog, twice a day.")):
    shown = words[: round(len(words) * v.ease(f.phase))]
    yield v.text("\n".join(textwrap.wrap(shown, 24)) + "_" * (f.t % 1 < 0.5), (20, 60), 28)


@v.animation(**STAGE)
def bars(f):
    top = max(SALES.values())
    for i, (name, value) in enumerate(sorted(SALES.items(), key=lambda kv: kv[1], reverse=True)):
        grown = value * v.ease_out(min(1, max(0, f.t - 0.2 * i)))
        yield v.rect(
            70, 40 + 55 * i, 240 * grown / top, 35, fill=v.mix("gold", "crimson", value / top)
        )
        yield v.text(name.upper().ljust(6, "."), (8, 62 + 55 * i), 14)
        yield v.text(f"${grown:,.0f} ({grown / sum(SALES.values()):.1%})", (76, 62 + 55 * i), 14)


@v.animation(**STAGE)
def wavy_letters(f, text=v.param("Hello, world"), wild=v.param(False)):
    for i, letter in enumerate(text.title()):
        if letter.isspace() or letter in string.punctuation:
            continue
        y = 160 + (40 if wild else 12) * math.sin(math.tau * f.phase + ord(letter))
        yield v.text(letter, (30 + 29 * i, y), 44, v.hsl(30 * i, 0.7, 0.5))


@v.animation(**STAGE)
def countdown(f):
    left = datetime.timedelta(days=3) - datetime.timedelta(hours=int(f.t * 10))
    day = datetime.date(2030, 1, 1) - left
    yield v.text(f"{left.days} days to go\n{day:%d %B %Y}", (200, 130), 30, align="center")


@v.animation(**STAGE)
def fractions(f):
    share = Fraction(1 + int(f.phase * 11), 12)
    for n in range(share.denominator):
        width = 360 / share.denominator
        yield v.rect(
            20 + n * width,
            120,
            width,
            60,
            fill="teal" if n < share.numerator else "#eee",
            stroke="black",
        )
    yield v.text(f"{share} = {float(share):.3g}", (20, 90), 30)


@v.animation(**STAGE)
def highlights(f, line=v.param("make *living* pictures in *plain* Python")):
    for n, part in enumerate(re.split(r"\*(.+?)\*", line)):
        yield v.text(part.strip(), (30, 60 + 40 * n), 30, "crimson" if n % 2 else "black").fade(
            v.wave(f.phase + n / 9)
        )


def eased(draw):
    def wrapper(t, *args, **options):
        return draw(t * t * (3 - 2 * t), *args, **options)

    return wrapper


@eased
def tile(t, x, y, *, side=30, **style):
    return (
        v.rect(-side / 2, -side / 2, side, side, **style).rotate(v.Turn.degrees(90 * t)).move(x, y)
    )


@v.animation(**STAGE)
def tiles(f, look=v.param("solid", choices=["solid", "outline"])):
    style = {"solid": {"fill": "tomato"}, "outline": {"stroke": "navy", "width": 2}}[look]
    yield [
        [tile((f.phase + (x + y) / 900) % 1, x, y, **style) for x in range(25, 400, 50)]
        for y in range(25, 300, 50)
    ]


@v.animation(**STAGE)
def sunset(f):
    theme = SimpleNamespace(sky=["#203", "#f64", "#fd8"], sun="#fff3")
    yield v.rect(0, 0, *f.box, fill=v.linear_gradient((0, 0), (0, 300), theme.sky))
    glow = v.group(
        v.circle((200, 150 + 60 * f.phase), r, fill=theme.sun) for r in range(20, 90, 15)
    )
    yield glow.blur(4).blend("screen").clip(v.rect(0, 0, 400, 220))
    d = "M0 300 " + " ".join(
        f"L{x} {215 + 12 * math.sin(x / 30 + f.t):.1f}" for x in range(0, 401, 20)
    )
    yield v.shape(v.Path.from_svg(d + " L400 300 Z"), fill="#102")


def bezier(points, t):
    while len(points) > 1:
        yield points
        points = [tuple(a + (b - a) * t for a, b in zip(p, q)) for p, q in zip(points, points[1:])]  # noqa: B905, RUF007
    yield points


@v.animation(**STAGE)
def de_casteljau(f):
    handle = getattr(f.pointer, "at", (120, 30))
    *scaffold, (tip,) = bezier([(30, 260), handle, (300, 40), (370, 250)], v.wave(f.phase))
    yield map(lambda line: v.polyline(line, stroke="#0006"), scaffold)  # noqa: C417
    yield v.circle(tip, 6, fill="red")


@v.animation(**STAGE)
def googly(f):
    target = f.pointer.at if f.pointer else (200 + 150 * math.cos(f.t), 150)

    def eye(x, y):
        dx, dy = target[0] - x, target[1] - y
        reach = min(1, 22 / (math.hypot(dx, dy) + 1e-9))
        return v.circle((x, y), 45, fill="white", stroke="black", width=4), v.circle(
            (x + dx * reach, y + dy * reach), 18
        )

    yield eye(145, 150), eye(255, 150)


@v.animation(**STAGE)
def spirograph(f, big=v.param(96, 20, 120), small=v.param(36, 5, 90)):
    turns, points, total = small // math.gcd(big, small), [], 0.0

    def add(x, y):
        nonlocal total
        total += math.dist(points[-1], (x, y)) if points else 0
        points.append((x, y))

    for n in range(2 + int(200 * turns * f.phase)):
        t, k = n * math.tau / 200, (big - small) / small
        add(
            200 + (big - small) * math.cos(t) + 50 * math.cos(k * t),
            150 + (big - small) * math.sin(t) - 50 * math.sin(k * t),
        )
    assert len(points) > 1, "nothing to draw"
    yield v.polyline(points, stroke="indigo")
    yield v.text("length: " + str(round(total, 1)), (8, 20))
