"""Video files whose content is known: numbered frames, and walkers on given tracks."""

from fractions import Fraction

import av
import numpy as np

_BITS = 10


def numbered(n, size=(160, 96)):
    """RGB with `n` in binary along the top, as bars that outlast any encoder."""
    width, height = size
    pixels = np.full((height, width, 3), (40, 90, 160), np.uint8)
    bits = n >> (np.arange(width) * _BITS // width) & 1
    pixels[: height // 2] = 255 * bits[:, None]
    return pixels


def number_of(pixels):
    height, width = pixels.shape[:2]
    middles = ((np.arange(_BITS) + 0.5) * width / _BITS).astype(int)
    return int((pixels[height // 4, middles, 1] > 127) @ (1 << np.arange(_BITS)))


def write_clip(path, frames, codec="libx264", rate=30, options=None, times=None, **settings):
    """`times` are in milliseconds. `settings` are the container's metadata, or the stream's own."""
    flags = {"movflags": "+faststart"} if str(path).endswith(".mp4") else {}
    with av.open(str(path), "w", options=flags) as container:
        container.metadata.update(settings.pop("metadata", {}))
        stream = container.add_stream(codec, rate, options or {})
        tick = Fraction(1, 1000) if times else 1 / Fraction(rate)
        stream.codec_context.time_base = tick
        layout = settings.pop("pix_fmt", "yuv420p")
        for n, pixels in enumerate(frames):
            if not n:
                (stream.height, stream.width), stream.pix_fmt = pixels.shape[:2], layout
                for name, value in settings.items():
                    setattr(stream.codec_context, name, value)
            frame = av.VideoFrame.from_ndarray(pixels, "rgba" if pixels.shape[2] == 4 else "rgb24")
            matrix = "ITU709" if stream.height >= 720 else "ITU601"
            frame = frame.reformat(format=layout, dst_colorspace=matrix)
            frame.pts, frame.time_base = times[n] if times else n, tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def write_numbered(path, count=60, codec="libx264", **settings):
    return write_clip(path, map(numbered, range(count)), codec, **settings)


def floor(size, seed=0):
    """Tiles of different shades, as floats."""
    rng, (width, height) = np.random.default_rng(seed), size
    tiles = 120 + rng.uniform(-18, 18, (9, 16, 1)) + (12, 4, -6)
    return tiles[np.arange(height) * 9 // height][:, np.arange(width) * 16 // width]


def line(start, end, since, until):
    """A track from one place to another, between two times."""

    def track(t):
        u = (t - since) / (until - since)
        return np.add(start, u * np.subtract(end, start)) if 0 <= u <= 1 else None

    return track


def walkers(tracks, seconds, size=(320, 180), rate=30, noise=3.0, light=lambda t: 1.0, radius=0.07):
    """Frames of a floor from above. A track gives shares of the frame at a time, or None."""
    rng, (width, height), ground = np.random.default_rng(1), size, floor(size).astype(np.float32)
    y, x = np.ogrid[:height, :width]
    coats = (40, 45, 70), (200, 60, 50), (225, 220, 200), (50, 120, 70)
    grain = noise * rng.standard_normal((height + 64, width + 64, 3), np.float32)
    for n in range(round(seconds * rate)):
        pixels = ground.copy()
        for k, track in enumerate(tracks):
            if (at := track(n / rate)) is not None:
                gap = (x + 0.5 - at[0] * width) ** 2 + (y + 0.5 - at[1] * height) ** 2
                pixels[gap < (radius * height) ** 2] = coats[k % len(coats)]
        top, left = rng.integers(64, size=2)
        pixels = pixels * light(n / rate) + grain[top : top + height, left : left + width]
        yield pixels.clip(0, 255).astype(np.uint8)
