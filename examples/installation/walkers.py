"""A pretend camera in the ceiling: three visitors come in, stroll about, and stop to look."""

import math

import vivant as v

COATS = "#27335c", "#c8402f", "#2f6b4f"


def place(who, t, box):
    clock = t + 1.6 * math.sin(0.6 * t + who)  # It slows to a halt now and then.
    inside = 0.5 + 0.3 * math.sin(0.22 * clock + 2.1 * who)
    x = v.mix(1.1 if who == 1 else -0.1, inside, v.ease(t / 3))
    return box.width * x, box.height * (0.5 + 0.3 * math.sin(0.3 * clock + 2.4 * who))


@v.animation(size=(640, 360), duration=20, background="#8f8a80")
def walkers(f):
    for x in range(0, 640, 40):
        yield (v.rect(x, y, 39, 39, fill="#b3ab9b") for y in range(0, 360, 40))
    for who, coat in enumerate(COATS):
        (x, y), (x1, y1) = place(who, f.t, f.box), place(who, f.t + 0.1, f.box)
        person = v.group(v.ellipse((0, 0), 13, 24, fill=coat), v.circle((3, 0), 10, fill="#3b2a20"))
        yield person.rotate(v.Turn.radians(math.atan2(y1 - y, x1 - x))).move(x, y)
