"""Decoding what `render` makes, and running the command."""

import os
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import Interpolation
from PIL import Image, ImageSequence

import vivant as v

COMMAND = [sys.executable, "-P", "-m", "vivant", "render"]
_EXACT = Interpolation.BILINEAR | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT


def decode(path):
    """Every frame as straight RGBA."""
    path = Path(path)
    if "%" in path.name:
        return [decode(each)[0] for each in sorted(path.parent.glob("*.png"))]
    if path.suffix in (".png", ".gif", ".webp"):
        with Image.open(path) as image:
            return [np.array(frame.convert("RGBA")) for frame in ImageSequence.Iterator(image)]
    with av.open(str(path)) as container:
        video = container.streams.video[0]
        # FFmpeg's own VP9 decoder drops alpha.
        is_vp9 = path.suffix == ".webm"
        decoder = av.CodecContext.create("libvpx-vp9", "r") if is_vp9 else video.codec_context
        return [
            frame.to_ndarray(format="rgba", src_colorspace="itu709", interpolation=_EXACT)
            for packet in container.demux(video)
            for frame in decoder.decode(packet)
        ]


def delays(path):
    """How long each frame of a GIF or WebP lasts, in milliseconds."""
    with Image.open(path) as image:
        return [each.load() and each.info["duration"] for each in ImageSequence.Iterator(image)]


def stamps(path):
    """When each frame of a video shows, in seconds."""
    with av.open(str(path)) as container:
        return [frame.time for frame in container.decode(video=0)]


def painted(scene, t, **settings):
    run = v.Run(v.load(scene), **settings)
    return v.rasterize(run.picture(t), run.size)


def command(*arguments, cwd, **options):
    words = [*COMMAND, *map(str, arguments)]
    return subprocess.run(words, cwd=cwd, capture_output=True, text=True, timeout=300, **options)


def begin(*arguments, cwd, **variables):
    return subprocess.Popen(
        [*COMMAND, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, **variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def contents(folder):
    """Everything in a folder, hidden files too."""
    return {
        each.relative_to(folder).as_posix(): each.is_file() and each.read_bytes()
        for each in Path(folder).rglob("*")
    }
