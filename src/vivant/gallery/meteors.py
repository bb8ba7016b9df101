"""After *Eight of Combustion* by Tangerine Development. The artwork is our own."""

import vivant as v
from vivant.gallery import meteors_art as art
from vivant.kit.eyes import Eye
from vivant.kit.meteors import Meteor

# Each launch, from behind the hills: where, how fast, how steep, whether leftwards, and when.
LAUNCHES = [
    ((420, 480), 250, 77, True, 5.3),
    ((630, 480), 208, 74, False, 6.9),
    ((330, 480), 200, 75, True, 8.6),
    ((510, 480), 238, 71, False, 0.3),
    ((450, 480), 232, 70, True, 2.0),
    ((560, 480), 252, 78, False, 3.6),
    ((-40, 480), 258, 68, False, 1.1),
    ((1000, 480), 250, 69, True, 6.0),
]
EYES = [Eye((art.MOON[0] + side * 41, art.MOON[1] - 12), 24, 14, pupil=11) for side in (-1, 1)]


@v.animation(size=art.CARD, loop=10, background=art.CREAM)
def meteors(
    f: v.Frame,
    count: int = v.param(6, 0, len(LAUNCHES)),
    reach: float = v.param(300.0, 0, 2000, help="how near the pointer stirs a meteor"),
    title: str = v.param("The Sleepless Moon"),
    sky: str | None = v.param(None, kind="image", help="cropped to fill the card"),
    moon: str | None = v.param(None, kind="image", help="fitted behind the eyes"),
    streamer: str | None = v.param(None, kind="image", help="with its head at the right"),
    ember: str | None = v.param(None, kind="image"),
    land: str | None = v.param(None, kind="image", help="stands across the bottom"),
    eyes: bool = v.param(True),
    layers: str | None = v.param(None, kind="image", help="with layers named as the five images"),
) -> v.Pictures:
    """A cut-paper card. The moon's eyes follow the pointer, which jostles the streamers."""
    own = art.chosen(layers, sky=sky, moon=moon, streamer=streamer, ember=ember, land=land)
    yield None if f.transparent else art.sky(f, own["sky"])
    yield None if own["moon"] else art.rays(f)
    for n, (start, speed, angle, leftwards, delay) in enumerate(LAUNCHES[:count]):
        meteor = Meteor(start, speed, v.Turn.degrees(angle), leftwards, delay, reach=reach)
        tail, head = art.streamer(n, own["streamer"]), art.ember(f, own["ember"])
        yield meteor.draw(f, tail, ember=head).key(n)
    yield art.moon(own["moon"])
    if eyes:
        yield [eye.draw(f, art.WHITE, art.TEAL, art.INK, art.LID, droop=0.2) for eye in EYES]
    yield None if own["sky"] else art.clouds(f)
    if not f.transparent:
        yield art.land(f, own["land"])
        yield art.border(title)
