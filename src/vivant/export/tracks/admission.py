"""What an animation of shapes cannot hold, found as each frame arrives."""

from vivant import limits
from vivant.errors import VivantError
from vivant.geometry.extent import Extent
from vivant.paint.plan.weights import weight_of
from vivant.picture.assets import Bitmap
from vivant.picture.nodes import Crowd, Drawing, Field, Group, Mesh, Picture, Source
from vivant.picture.operations.walk import sources_of
from vivant.picture.video import VideoFrame
from vivant.scene.stage import Size

# A bitmap that is new in every frame and fills this share of the output is a video.
_VIDEO_SHARE = 0.25
# In pixels. Its images come to some megabytes a second.
_LARGEST_CHANGING_FIELD = 256 * 256
_CHANGING_FIELD = "a field or a shade that changes, unless shapes replace it where `f.tweened`"
_INSTEAD = " Render to WebP (.webp) instead."


class Admission:
    """What must be an image may come and go, but not be new in two frames running."""

    def __init__(self, size: Size, name: str, *, flips_images: bool) -> None:
        """`name` is the format's, to start a sentence with. One that `flips_images` takes a video
        or a small changing field as an image for each frame, up to a limit.
        """
        self._name, self._flips_images = name, flips_images
        self._area = size[0] * size[1]
        self._frame = -1
        self._seen: set[Picture | Source] = set()
        self._last_new: dict[str, int] = {}
        self._things = 0
        self._pixels = 0.0

    def admit(self, nodes: list[Picture]) -> None:
        """For the nodes of the next frame."""
        self._frame += 1
        members = 0
        for node in nodes:
            if isinstance(node, Mesh):
                if self._is_new(node):
                    self._note("a mesh or rope that moves")
            elif isinstance(node, Group):
                if node.has_echo and self._is_new(Group(node.children)):
                    self._note("an echo that moves")
            elif not isinstance(node, Field):
                if isinstance(node, Crowd):
                    members += len(node.at) // max(node.segments, 1)
                    limits.ANIMATED_MEMBERS.check(members, _INSTEAD)
                for source in sources_of(node):
                    self._look_at(source)

    def admit_fields(self, fields: list[tuple[Field, float]]) -> None:
        """For those of the latest frame, with their areas in pixels. Each new one is an image."""
        for field, area in fields:
            if self._is_new(field):
                if not self._flips_images or area > _LARGEST_CHANGING_FIELD:
                    self._note(_CHANGING_FIELD)
                self._count_pixels(area)

    def admit_as_image(self, part: Picture, box: Extent, what: str) -> None:
        """For a part of the latest frame that the format must embed. `box` is in pixels."""
        if self._is_new(part):
            self._note(what)
            self._count_pixels(max(box[2] - box[0], 0) * max(box[3] - box[1], 0))

    def count_things(self, more: int) -> None:
        self._things += more
        limits.ANIMATED_THINGS.check(self._things, _INSTEAD)

    def _look_at(self, source: Source) -> None:
        if not self._is_new(source):
            return
        pixels = source.size.width * source.size.height
        if isinstance(source, Drawing):  # A light one is written as shapes.
            pixels = min(pixels, weight_of(source) / 4)
        if isinstance(source, Bitmap) and pixels >= _VIDEO_SHARE * self._area:
            self._note("kept paint (clear=False), or a large image that changes in every frame")
        if isinstance(source, VideoFrame) and not self._flips_images:
            self._note("a video that plays")
        self._count_pixels(pixels)

    def _count_pixels(self, pixels: float) -> None:
        self._pixels += min(pixels, self._area) * (self._frame > 0)
        limits.ANIMATED_PIXELS.check(self._pixels, _INSTEAD)

    def _is_new(self, thing: Picture | Source) -> bool:
        count = len(self._seen)
        self._seen.add(thing)
        return len(self._seen) > count

    def _note(self, what: str) -> None:
        if self._last_new.get(what) == self._frame - 1:
            raise VivantError(f"{self._name} cannot hold {what}.{_INSTEAD}")
        self._last_new[what] = self._frame
