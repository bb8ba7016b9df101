"""Where a camera's frame, and the visitors in it, lie in a scene's box."""

from collections.abc import Sequence

from vivant.geometry.box import Box
from vivant.picture.nodes import Image
from vivant.picture.video import video
from vivant.scene.camera.tracking import Visitor
from vivant.scene.input.events import Event, PointerAt, PointerGone
from vivant.scene.input.senses import Senses

# Above the ids of the mouse, of fingers and of visitors that arrive by OSC.
FIRST_ID = 2_000


def camera_image(senses: Senses, box: Box) -> Image | None:
    """Centred, in its own shape, and just large enough to fill the box."""
    value = senses.value_of("camera")  # a file's name, a device's number, or what a host feeds
    if value is None or isinstance(value, int):
        return None
    source = video(value, loop=True).at(senses.t).source if isinstance(value, str) else value()
    size = _cover(source.size, box)
    return Image(source, ((box.width - size.width) / 2, (box.height - size.height) / 2), size)


def visitor_events(
    before: Sequence[Visitor], now: Sequence[Visitor], frame: Box, box: Box
) -> list[Event]:
    """Those who are within the box are pointers, where `camera_image` shows them."""
    size = _cover(frame, box)
    here: dict[int, Event] = {}
    for visitor in now:
        x = box.width / 2 + (visitor.across - 0.5) * size.width
        y = box.height / 2 + (visitor.down - 0.5) * size.height
        if 0 <= x <= box.width and 0 <= y <= box.height:
            here[visitor.id] = PointerAt(FIRST_ID + visitor.id, (round(x, 2), round(y, 2)))
    gone = [PointerGone(FIRST_ID + each.id) for each in before if each.id not in here]
    return [*gone, *here.values()]


def _cover(frame: Box, box: Box) -> Box:
    if frame.width * box.height > frame.height * box.width:
        return Box(frame.width * box.height / frame.height, box.height)
    return Box(box.width, frame.height * box.width / frame.width)
