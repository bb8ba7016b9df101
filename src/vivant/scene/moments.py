"""What a scene is told: a `Frame` when it is drawn and a `Tick` when it steps."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from vivant.geometry.box import Box
from vivant.picture.nodes import Image
from vivant.scene.camera.placing import camera_image
from vivant.scene.input.pointers import Pointer
from vivant.scene.input.senses import NO_SENSES, Senses, Sweep
from vivant.scene.input.sound import Sound, sound_in
from vivant.scene.previous import previous_paint


def random_stream(seed: int, *stream: int) -> np.random.Generator:
    """Generators for different `stream`s of one seed are independent."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=stream))


START_STREAM, _STEP_STREAM, _FRAME_STREAM = range(3)


@dataclass(frozen=True, kw_only=True)
class _Moment:
    t: float
    box: Box
    seed: int = 0
    pointers: tuple[Pointer, ...] = ()
    keys: frozenset[str] = frozenset()
    loop: float | None = None
    _senses: Senses = field(default=NO_SENSES, compare=False, repr=False)

    @property
    def pointer(self) -> Pointer | None:
        """The first pointer, if there is one."""
        return self.pointers[0] if self.pointers else None

    @cached_property
    def sound(self) -> Sound:
        """Its `level`, `bands(n)` and `beat`, from the sound file or the microphone."""
        return sound_in(self._senses)

    @property
    def camera(self) -> Image | None:
        """The camera's latest frame, as an image that fills the box. None without one."""
        return camera_image(self._senses, self.box)

    @property
    def scroll(self) -> float:
        """How far the element has scrolled through the viewport: 0 as it enters, 1 as it leaves."""
        value = self._senses.value_of("scroll") or 0
        return value.at(self._senses.t) if isinstance(value, Sweep) else float(value)

    @property
    def dark(self) -> bool:
        """Whether the visitor prefers a dark page."""
        return bool(self._senses.value_of("dark"))


@dataclass(frozen=True, kw_only=True)
class Frame(_Moment):
    """The moment being drawn.

    `t` is seconds since the start. `phase` covers [0, 1) once each loop or duration, or each
    second if the scene has neither. `since_step` is how far a simulation's state lags behind `t`.
    `loop` is the length at which the output repeats, if it does. `transparent` is set where the
    output asks for no backdrop, so that a scene that paints its own can leave it out. `tweened`
    is set in animated SVG and Lottie, which hold moving shapes well and moving pixels badly.
    """

    phase: float = 0.0
    since_step: float = 0.0
    transparent: bool = False
    tweened: bool = False
    _run: Any = field(default=None, compare=False, repr=False)  # for `inset`

    @cached_property
    def rng(self) -> np.random.Generator:
        """Starts again from the seed in every frame, so that a random layout holds still."""
        return random_stream(self.seed, _FRAME_STREAM)

    @cached_property
    def previous(self) -> Image:
        """With `clear=False`, the paint that this step goes over, as an image on the box."""
        return previous_paint(self._run)


@dataclass(frozen=True, kw_only=True)
class Tick(_Moment):
    """One step, the `step`th from 1, which takes `dt` seconds and ends at time `t`."""

    dt: float
    step: int

    @cached_property
    def rng(self) -> np.random.Generator:
        """Derives from the seed and the step's number alone."""
        return random_stream(self.seed, _STEP_STREAM, self.step)
