"""The GPU painter at 1080p, against plain sprites on the same GPU and against the CPU painter.

A software driver says nothing about a GPU, so with one there are no rows.
"""

import statistics
import time
from collections.abc import Iterator

import vivant as v
from bench._gl_sprites import Sprites
from bench._six_fields import SIX
from bench._workloads import MILLION, ROUNDS, SHOALS, TARGET_RATE, WARM_UP, ScatteredFish, gallery
from bench.harness import FULL_HD, Row, race
from vivant.kit import fish
from vivant.paint.cpu import CpuPainter
from vivant.paint.gpu.device import is_software
from vivant.paint.gpu.frames import Frames
from vivant.paint.gpu.headless import open_device
from vivant.paint.kernels.threads import thread_count
from vivant.paint.raster import blank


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

    for count, lengths in SHOALS:
        shoal = ScatteredFish(count, lengths)
        sprites = Sprites(device, fish.poses(), shoal.scales[1])

        def plain(frame, shoal=shoal, sprites=sprites):
            sprites.draw(*shoal.swarm(frame))

        yield against(shoal.work, shoal.crowd, "instanced sprites on the same GPU", plain)
        yield against_cpu(shoal.work, shoal.crowd)
        if count == MILLION:
            work = f"{shoal.work}, on {device.renderer}"
            yield frame_rate(work, shoal.crowd, submit, device.gl.finish)
    for work, pictures in gallery():
        yield against_cpu(work, pictures)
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
