"""Small animations, as functions of seconds, for every writer of tracks."""

import math

import numpy as np

import vivant as v

SIZE, FPS, FRAMES = (160, 100), 20, 20
ARROW = v.Path.polygon([(-10, -8), (24, 0), (-10, 8)])
TILE = (
    np.uint8([[(255, 40, 0), (250, 200, 0)], [(0, 90, 255), (0, 200, 90)]])
    .repeat(9, 0)
    .repeat(9, 1)
)


def star(points, inner):
    angles = np.arange(2 * points) * math.pi / points
    radii = np.resize([45, inner], 2 * points)
    return np.c_[80 + radii * np.sin(angles), 50 - radii * np.cos(angles)]


def turn(t):
    return v.Turn.degrees(360 * t)


def spot(t):
    return v.circle((30 + 100 * t, 50), 12 + 10 * t, fill="crimson")


def mesh(x):
    return v.mesh(TILE, [(x, 9), (x + 60, 9), (x, 70)], [(0, 0), (1, 0), (0, 1)], [(0, 1, 2)])


SMOOTH = {
    "circle": spot,
    "rect": lambda t: v.rect(10, 10 + 30 * t, 40 + 80 * t, 20, stroke="navy", width=2 + 6 * t),
    "line": lambda t: v.line((10, 10), (150, 90 * t), width=5, dash=(9 + t, 5), dash_offset=40 * t),
    "outline": lambda t: v.polygon(star(5, 10 + 30 * t), fill="teal"),
    "curve": lambda t: v.shape(v.Path.smooth(star(4, 9 + 50 * t), closed=True), fill="teal"),
    "fine line": lambda t: v.polyline(
        [(x, 50 + 30 * math.sin(x / 25 + 2 * t)) for x in range(160)]
    ),
    "colour": lambda t: v.rect(9, 9, 140, 80, fill=v.mix("red", "#00f4", t)),
    "gradient": lambda t: v.rect(
        0, 0, *SIZE, fill=v.radial_gradient((90 * t, 0), 60 + t, ["red", v.hsl(60 * t)], [t / 2, 1])
    ),
    "opacity": lambda t: v.group(spot(0), spot(0.1)).fade(1 - t),
    "clip": lambda t: v.rect(0, 30, 160, 40, fill="navy").clip(spot(t)),
    "blur": lambda t: spot(t).blur(2 + 4 * t),
    "blend": lambda t: [v.rect(0, 0, 90, 100, fill="teal"), spot(t).blend("difference")],
    "hub": lambda t: v.rect(50, 42, 70, 16).rotate(turn(t), about=(80, 50)),
    "rolling": lambda t: v.rect(20, 42, 50, 16).rotate(turn(t), about=(40, 50)).move(60 * t, 0),
    "coin": lambda t: v.shape(ARROW).scale(2 - 4 * t, 3).rotate(turn(0.1)).move(80, 50),
    "skew": lambda t: v.shape(ARROW).transformed(v.Transform(2, t, 3 * t, 3, 70, 50)),
    "zoom": lambda t: v.circle((0.003, 0.002), 0.001, fill="red").scale(9000 + 9000 * t),
    "image": lambda t: v.image(TILE, (10 + 50 * t, 10), (40 + 40 * t, 60)),
    "drawing": lambda t: v.image((spot(0), SIZE), (70 * t, 0), (200, 100)),
    "text": lambda t: v.text(
        "eel", (10 + 40 * t, 70), size=50 + 20 * t, fill=v.mix("red", "blue", t)
    ),
    "crowd": lambda t: v.crowd(
        ARROW,
        [(30 + 90 * t, 30), (120, 70)],
        angle=[0.4, 2 * t],
        scale=[(1 + t, 1), (-1, 1.5)],
        color=[v.mix("red", "blue", t), (0, 0.5, 0, 1 - t / 2)],
    ),
    "stroked crowd": lambda t: v.crowd(ARROW, [(40, 30 + 30 * t), (99, 50)], width=2 + 3 * t),
    "twins": lambda t: v.crowd(
        [ARROW, v.Path.circle(r=6)], [(30 + 90 * t, 50)] * 2, t, 2, [0, 1], ["red", "blue"]
    ),
    "sprites": lambda t: v.crowd(TILE, [(30 + 60 * t, 50)], t, 2, color=(1, 1 - t, 1, 1 - t / 2)),
    "lines": lambda t: v.lines(
        [(10, 10), (90, 90)], (150, 90 * t), ["red", "blue"], [2, 2 + 3 * t]
    ),
    "polylines": lambda t: v.polylines([star(3, 30 + 9 * t), star(3, 20)], v.hsl(90 * t), 1.5),
    "mask": lambda t: v.rect(0, 30, 160, 40, fill="navy").mask(spot(t).fade(1 - t / 2)),
    "fading in a mask": lambda t: v.rect(0, 30, 160, 40, fill="navy").mask(spot(0.5)).fade(t),
    "tint of a glow": lambda t: v.group(spot(t).blur(9)).tint(v.mix("#fff8", "#f80c", t)),
    "clip by text": lambda t: v.rect(0, 30, 160, 40).clip(v.text("eel", (20 + 30 * t, 70), 60)),
    "shadow": lambda t: spot(t).shadow((9 * t, 8), 2 + 3 * t, v.mix("blue", "#0808", t)),
    "glow": lambda t: [v.rect(0, 0, *SIZE, fill="navy"), spot(t).glow(3 + 4 * t, v.hsl(99 * t))],
    "fading glow": lambda t: [v.rect(0, 0, *SIZE, fill="navy"), spot(t).glow(5).fade(0.9 - t / 2)],
    "fading on glass": lambda t: [
        v.rect(0, 0, *SIZE, fill="#08f8"),
        v.group(spot(0.3), spot(t).blend("difference")).fade(0.7 - t / 2),
    ],
    "tint": lambda t: v.image(TILE, (9, 9), (120, 80)).tint(v.mix("white", "#f804", t)),
    "isolate": lambda t: [spot(0.3), v.group(spot(0.5), spot(t).blend("difference")).isolate()],
    "clipped blend": lambda t: [
        v.rect(0, 0, 90, 100, fill="teal"),
        v.group(spot(t).blend("screen"), v.rect(0, 45, 160, 4)).clip(
            v.rect(0, 9 + 30 * t, 160, 50)
        ),
    ],
    "squares": lambda t: v.image(TILE[::9, ::9], (9 + 30 * t, 9), (80, 80), smooth=False),
    "moving echo": lambda t: v.group(spot(0), v.echo((9, 9), 0.5)).move(50 * t, 0).fade(1 - t / 2),
    "still mesh": lambda t: [mesh(20).move(30 * t, 0), spot(t)],
    "still echo": lambda t: [v.group(spot(0), v.echo((9, 9), 0.5)), spot(t)],
    "fast repeat": lambda t: v.circle((80, 50), 30 + 1.5 * math.sin(2 * math.tau * t)),
}


STEPPED = {
    "changing outline": lambda t: v.polygon(star(10, 18) if t >= 0.5 else star(3, 0)[::2]),
    "new outline each frame": lambda t: v.polygon(star(3 + int(FPS * t + 1e-6), 20)),
    "morph, then step": lambda t: v.polygon(star(5 if t < 0.5 else 6, 10 + 30 * t)),
    "changing kind": lambda t: spot(t) if t < 0.35 or t >= 0.5 else v.rect(9, 9, 99 * t, 50),
    "changing fill": lambda t: v.rect(
        9,
        9,
        99,
        60,
        fill=v.linear_gradient((0, 0), (99, 0), ["red", "blue"]) if t >= 0.5 else "red",
    ),
    "blinking": lambda t: [spot(0) if int(t * 10 + 1e-6) % 2 else None, v.rect(0, 45, 160, 9)],
    "switching colour": lambda t: v.rect(9, 9, 140, 80, fill="red" if t < 0.5 else "blue"),
    "wrapping": lambda t: v.circle(((80 + 160 * t) % 160, 20 + 60 * (t >= 0.5)), 9),
    "wrapping group": lambda t: v.shape(ARROW).move((80 + 160 * t) % 160, 50),
    "wrapping crowd": lambda t: v.circles([((80 + 160 * t) % 160, 30), (20 + 50 * t, 70)], 9),
    "leaving": lambda t: v.circles(
        [(20 + 40 * k + 20 * t, 50) for k in range(t >= 0.5, 3)], 9, keys=range(t >= 0.5, 3)
    ),
    "leaving with no keys": lambda t: v.circles(
        [(20 + 40 * k + 20 * t, 50) for k in range(t >= 0.5, 3)], 9
    ),
    "shared keys": lambda t: v.circles([(20, 20 + 40 * t), (90, 20 + 50 * t)], 9, keys=[7, 7]),
    "leaving a group": lambda t: [
        v.circle((20 + 40 * k + 20 * t, 50), 9, fill=v.hsl(99 * k)) for k in range(t >= 0.5, 3)
    ],
    "empty at first": lambda t: v.circles(np.full((int(t >= 0.5), 2), 60 * t), 9),
    "changing pose": lambda t: v.crowd([ARROW, v.Path.circle(r=9)], (80, 50), 0, 2, int(t >= 0.5)),
    "changing image": lambda t: v.image(TILE if t < 0.5 else TILE[::-1], (9, 9), (54, 54)),
    "counter": lambda t: v.text(int(FPS * t + 1e-6), (80, 70), size=60, align="center"),
    "cross-fade": lambda t: spot(t) if t < 0.5 else [v.group(spot(t)), spot(t - 0.5).fade(t - 0.5)],
}


def jumble(seed, without=()):
    """A scene of all the others, each with its own times of coming, going and changing places."""
    rng = np.random.default_rng(seed)
    names = [name for name in SMOOTH | STEPPED if "still" not in name and name not in without]
    scenes = [(SMOOTH | STEPPED)[name] for name in names]
    parts = [(scenes[n], *rng.random(4).tolist()) for n in rng.integers(len(scenes), size=6)]

    def draw(t):
        shown = [
            part((t + lag) % 1) if wrap < 0.6 else v.group(part(t)).move(30 * t * lag, 0)
            for part, lag, first, every, wrap in parts
            if (t + first) % (0.2 + every) < 0.7 * (0.2 + every)
        ]
        return shown[::-1] if seed % 2 and t > 0.6 else shown

    return draw


def budding(t):
    """The second is there from frame 5 to frame 14."""
    count = 1 + (0.24 < t < 0.74)
    return v.circles([(9, 9), (30 + 60 * t, 50)][:count], [4, 40 * t][:count], "teal")


HANDS = [
    v.Path.polygon([(-7, -4), (7, -4), (14 * math.cos(a), 14 * math.sin(a)), (0, 6)])
    for a in np.arange(12) * math.tau / 12
]
BEATING_FRAMES = 100


def beating(t, late=True):
    """Members go round a cycle: fast enough to lap a sprite sheet's dashes, backwards, or slowly.
    One turns over, one flattens, and one comes late.
    """
    count, frame = 7 + (late and t >= 1), FPS * t
    poses = np.rint(np.array([4, 4, -4, 2, -2, 2, 1, 2]) * frame + np.arange(8)).astype(int) % 12
    at = [(20 + 38 * (n % 4) + t, 25 + 50 * (n // 4)) for n in range(8)]
    scale = [(1, 1), (1 - 0.4 * t, 1), (1, -1), (1, 1 - 0.4 * t), *[(0.7, 1.2)] * 4]
    return v.crowd(HANDS, at[:count], 0.2 * t, scale[:count], poses[:count], "teal")


def ridge(x, t):
    return 55 + 18 * np.sin((x + 50 * t) / 23) + 6 * np.sin((x + 50 * t) / 9)


def skyline(t):
    """It is sampled by column, from a little off the canvas, at more columns in some frames."""
    x = np.linspace(-6, 166, 150 + round(FPS * t) % 3)
    return v.Path.polygon(np.vstack([np.c_[x, ridge(x, t)], (166, 106), (-6, 106)]))


def dashes(t):
    """They come nearer in perspective, and each leaves the list once it has passed."""
    depths = np.arange(1, 14) * 1.5 - 4 * t
    corners = np.array([(-0.2, 0), (0.2, 0), (0.2, 0.7), (-0.2, 0.7)])
    quads = [
        np.c_[corners[:, 0] + 0.5, np.ones(4)] * 150 / (depth + corners[:, 1:]) + (60, 0)
        for depth in depths[depths > 0.7]
    ]
    return v.Path.join(*map(v.Path.polygon, quads))


def dusk(t):
    return v.linear_gradient((0, 30 + 9 * t), (0, 90 - 20 * t), ["teal", "gold"])


# Outlines with no stroke, whose points do not carry on from frame to frame.
REGIONS = {
    "skyline": lambda t: v.shape(skyline(t), fill=dusk(t)),
    "clip": lambda t: v.rect(0, 0, *SIZE, fill="teal").clip(skyline(t)),
    "blurred": lambda t: v.shape(skyline(t), fill="teal").blur(3),
    "dashes": lambda t: v.shape(dashes(t), fill=v.mix("teal", "gold", t)),
}
