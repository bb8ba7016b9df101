"""The visitors in a video file that stands in for a camera. They depend on the time alone."""

from dataclasses import dataclass
from typing import Protocol

from vivant.geometry.box import Box
from vivant.picture.video import Video, frame_at
from vivant.scene.camera.placing import visitor_events
from vivant.scene.camera.tracking import Visitor
from vivant.scene.input.events import Event

# Each time that the file repeats, its visitors are other people.
_IDS_OF_A_PASS = 1_000_000


class Sightings(Protocol):
    def __getitem__(self, index: int, /) -> list[Visitor]:
        """Those in a frame."""
        ...


@dataclass(frozen=True)
class RecordedVisitors:
    """`clip` loops."""

    clip: Video
    sightings: Sightings

    def events(self, step: int, rate: float, box: Box) -> list[Event]:
        before = self.at((step - 1) / rate) if step else []
        return visitor_events(before, self.at(step / rate), self.clip.size, box)

    def at(self, t: float) -> list[Visitor]:
        """Between frames they glide, so that a pointer's velocity is steady."""
        starts, (passes, index) = self.clip.starts, frame_at(self.clip, t)
        share, later = 0.0, {}
        if index + 1 < len(starts):
            since = t - passes * self.clip.duration - starts[index]
            share = min(max(since / (starts[index + 1] - starts[index]), 0.0), 1.0)
            later = {each.id: each for each in self.sightings[index + 1]}
        visitors = []
        for each in self.sightings[index]:
            to = later.get(each.id, each)
            across = each.across + share * (to.across - each.across)
            down = each.down + share * (to.down - each.down)
            visitors.append(Visitor(each.id + passes * _IDS_OF_A_PASS, across, down, each.radius))
        return visitors
