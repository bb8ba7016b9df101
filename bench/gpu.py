"""The GPU painter at 1080p, against plain sprites on the same GPU and against the CPU painter.

A software driver says nothing about a GPU, so with one there are no rows.
"""

import statistics
import time
from collections.abc import Iterator

import vivant as v
from bench._gl_sprites import Sprites
from bench._six_fields import SIX
from bench._swarms import swarms
from bench.harness import FULL_HD, Row, race
from vivant.kit import fish
from vivant.paint.cpu import CpuPainter
from vivant.paint.gpu.device import is_software
from vivant.paint.gpu.frames import Frames
from vivant.paint.gpu.headless import open_device
from vivant.paint.kernels.threads import thread_count
from vivant.paint.raster import blank

MILLION, TARGET_RATE = 1_000_000, 120
# How many, and how long in pixels. A million cover the frame about ten times over.
SHOALS = (10_000, (20, 56)), (100_000, (20, 56)), (MILLION, (6, 16))
SCENES = "aquarium", "lagoon", "meteors", "ride", "white_room"
ROUNDS, WARM_UP = 15, 3


def rows() -> Iterator[Row]:
    device = open_device()
    if is_software(device.renderer):
        print(f"Not measured: OpenGL is {device.renderer} here.")
        return
    frames, cpu, raster = Frames(device), CpuPainter(FULL_HD), blank(FULL_HD)

    def submit(picture):
        """As a window does, with nothing read back."""
        with frames.painted(picture, FULL_HD):
            pass

    def against(work, pictures, peer, rival):
        def ours(frame):
            submit(pictures(frame))
            device.gl.finish()

        return race(work, ours, {peer: rival}, rounds=ROUNDS, warm_up=WARM_UP)

    def against_cpu(work, pictures):
        peer = f"the CPU painter on {thread_count()} cores"
        return against(work, pictures, peer, lambda frame: cpu.paint(pictures(frame), raster))

    for count, (shortest, longest) in SHOALS:
        work = f"{count:,} fish of {shortest} to {longest} px, built and painted"
        swarm = swarms(count, (shortest / fish.SPAN, longest / fish.SPAN), fish.POSES)
        sprites = Sprites(device, fish.poses(), longest / fish.SPAN)

        def crowd(frame, swarm=swarm):
            return v.crowd(fish.poses(), *swarm(frame))

        def plain(frame, swarm=swarm, sprites=sprites):
            sprites.draw(*swarm(frame))

        yield against(work, crowd, "instanced sprites on the same GPU", plain)
        yield against_cpu(work, crowd)
        if count == MILLION:
            yield frame_rate(f"{work}, on {device.renderer}", crowd, submit, device.gl.finish)
    for name in SCENES:
        run = v.Run(v.load(name), size=FULL_HD)
        pictures = [run.picture(1 + n / 60) for n in range(WARM_UP + ROUNDS)]
        yield against_cpu(f"`{name}`, painting only", pictures.__getitem__)
    for scene in SIX:
        fields = [v.field(scene(3 + n / 60), size=FULL_HD) for n in range(WARM_UP + ROUNDS)]
        yield against_cpu(f"The field `{scene.__name__}`, painting only", fields.__getitem__)


def frame_rate(work, pictures, submit, finish) -> Row:
    """As in a window, the GPU finishes one frame while the next is built."""
    spans = []
    for frame in range(WARM_UP + ROUNDS):
        started = time.perf_counter()
        picture = pictures(frame)
        built = time.perf_counter()
        finish()
        waited = time.perf_counter()
        submit(picture)
        ended = time.perf_counter()
        spans.append((ended - started, built - started, waited - built, ended - waited))
    whole, *parts = (statistics.median(each) for each in zip(*spans[WARM_UP:], strict=True))
    names = "building", "waiting for the GPU", "packing and sending"
    detail = ", ".join(f"{name} {1e3 * it:.3g} ms" for name, it in zip(names, parts, strict=True))
    return Row(work, "", 1 / whole, TARGET_RATE, "fps", detail=detail)
