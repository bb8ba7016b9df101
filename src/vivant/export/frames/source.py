"""An output's frames by number, with motion blur and any cross-fade."""

import time
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING

from vivant import limits
from vivant.export.frames.timing import MAIN, Sample
from vivant.export.spec import RenderSpec
from vivant.paint.raster import Raster, blank
from vivant.picture.nodes import Group, Picture
from vivant.scene.run import Run
from vivant.scene.scenes import Scene
from vivant.scene.world import World

if TYPE_CHECKING:
    from vivant.export.frames.exposure import Exposure
    from vivant.paint.renderer import SceneRenderer

# A long seek stops this often, in steps, to let the caller cancel.
_STRIDE = 30


class FrameSource:
    """A frame depends on its number alone. They come fastest in order.

    `pulse` is called often during long work, and may raise to stop it.
    """

    def __init__(
        self, scene: Scene, spec: RenderSpec, pulse: Callable[[], None] = lambda: None
    ) -> None:
        self.scene, self.spec, self._pulse = scene, spec, pulse
        self.stepping = 0.0  # seconds spent on a simulation's steps so far
        self._runs: dict[int, Run] = {}
        self._renderers: dict[int, SceneRenderer] = {}
        self._reached: dict[int, float] = {}
        self._blurring: tuple[Exposure, Raster] | None = None

    def frame(self, number: int, out: Raster | None = None) -> Raster:
        """Premultiplied pixels, in `out` or in a new raster."""
        first, *others = self.spec.timing.samples(number)
        raster = self._renderer_at(first).frame(first.t, out)
        if others:
            if self._blurring is None:
                from vivant.export.frames.exposure import Exposure

                self._blurring = Exposure(self.spec.size), blank(self.spec.size)
            exposure, spare = self._blurring
            for sample in others:
                exposure.add(
                    raster, self._renderer_at(sample).frame(sample.t, spare), sample.weight
                )
            exposure.develop(raster)
        return raster

    def picture(self, number: int) -> Picture:
        """The frame as shapes, in pixels. It has no motion blur."""
        samples = list(self.spec.timing.samples(number))
        if not self.spec.stage.clear:
            return self._renderer_at(samples[0]).picture(samples[0].t)
        pictures = [self._run_at(sample).picture(sample.t) for sample in samples]
        if not self.spec.timing.fade:
            return pictures[0]
        return Group(
            tuple(
                # What covers all needs nothing beneath it to fade.
                Group((picture,), name=str(sample.run))
                .isolate()
                .fade(1 if sample.run == MAIN and self.spec.encoding.opaque else sample.weight)
                for picture, sample in zip(pictures, samples, strict=True)
            )
        )

    def worlds(self, frames: range) -> dict[int, World]:
        """What another source needs to start on `frames`. Copy it before using this one again."""
        firsts: dict[int, Sample] = {}
        for number in frames:
            for sample in self.spec.timing.samples(number):
                firsts.setdefault(sample.run, sample)
        return {run: self._run_at(sample).world for run, sample in firsts.items()}

    def restore(self, worlds: Mapping[int, World]) -> None:
        for which, world in worlds.items():
            # One whose insets were never followed would have to be played again from the start.
            if world.insets is not None or not self.scene.inset_hosts:
                self._run(which).world = world
            self._reached[which] = world.step / self.spec.stage.rate

    def views(self, number: int) -> list[Picture]:
        """What the scene draws for each of a frame's samples. Nothing is painted."""
        return [self._run_at(sample).view(sample.t) for sample in self.spec.timing.samples(number)]

    def _run(self, which: int) -> Run:
        if which not in self._runs:
            self._runs[which] = self.spec.run(self.scene)
        return self._runs[which]

    def _run_at(self, sample: Sample) -> Run:
        run, started = self._run(sample.run), time.perf_counter()
        for t in self._strides(sample):
            run.seek(run.step_at(t))
        run.seek(run.step_at(sample.t))
        self.stepping += time.perf_counter() - started
        return run

    def _renderer_at(self, sample: Sample) -> "SceneRenderer":
        if sample.run not in self._renderers:
            # Not at the top: a process that only hands out work never loads a painter.
            from vivant.paint.renderer import SceneRenderer

            self._renderers[sample.run] = SceneRenderer(self._run(sample.run), self.spec.painter)
        renderer = self._renderers[sample.run]
        if self.spec.stage.clear:
            self._run_at(sample)
        else:
            for t in self._strides(sample):
                renderer.frame(t)
        return renderer

    def _strides(self, sample: Sample) -> Iterator[float]:
        """Stops on the way to a distant time, for a scene that must pass through all before it."""
        self._pulse()
        t, stride = self._reached.get(sample.run, 0.0), _STRIDE / self.spec.stage.rate
        self._reached[sample.run] = sample.t
        if self.scene.remembers or not self.spec.stage.clear:
            limits.SEEK_STEPS.check((sample.t - t) * self.spec.stage.rate)
        while self.scene.remembers and (t := t + stride) < sample.t:
            yield t
            self._pulse()
