"""Vector files as other programs draw them."""

import base64
import io
import re
import subprocess
import zlib

import numpy as np
from PIL import ExifTags, Image

from vivant.export.animated_svg import animated_svg

LABEL = 'cod & <eel> "x" </script>'


def screenshot(page, size):
    clip = {"x": 0, "y": 0, "width": size[0], "height": size[1]}
    shot = page.screenshot(clip=clip, omit_background=True)
    return np.asarray(Image.open(io.BytesIO(shot)).convert("RGBA"))


def show_inline(page, svg):
    page.set_content(f'<body style="margin:0">{svg}')


def show_in_img(page, svg):
    """This parses it as XML, so a file that is not well formed fails to decode."""
    address = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
    page.set_content(f'<body style="margin:0"><img src="{address}">')
    page.evaluate("document.images[0].decode()")


def draw_svg(page, svg, size):
    """Straight RGBA."""
    show_in_img(page, svg)
    return screenshot(page, size)


def seek(page, t):
    page.evaluate(
        "t => { const svg = document.querySelector('svg'); svg.pauseAnimations();"
        " svg.setCurrentTime(t); }",
        t,
    )


def tweened_to(picture, size):
    """An animated SVG of a picture on the move, and a time between frames when it is in place."""
    frames = [picture.move(2 * n - 3, 0) for n in range(4)]
    return animated_svg(frames, size, 1, quality=100), 1.5


def draw_pdf(pdf, size, *, cairo=False):
    """RGB over white. Poppler puts the edges of images on whole pixels, so it draws four times
    as large."""
    command = ["pdftoppm", "-r", str(4 * 72), "-"]
    if cairo:
        command = ["pdftocairo", "-png", "-singlefile", *command[1:], "-"]
    done = subprocess.run(command, input=pdf, capture_output=True, check=True)
    assert not done.stderr, done.stderr
    page = Image.open(io.BytesIO(done.stdout))
    assert page.size == (4 * size[0], 4 * size[1])
    return np.asarray(page.reduce(4))


def streams_in(pdf):
    """Each compressed stream, unpacked, and then the file itself."""
    packed = re.findall(rb"/FlateDecode[^>]*>> stream\n(.*?)\nendstream", pdf, re.DOTALL)
    return [*map(zlib.decompress, packed), pdf]


def phone_photo(folder):
    """A 40 x 20 JPEG with EXIF orientation 6, and the 20 x 40 pixels that it should show as."""
    stored = np.zeros((20, 40, 3), dtype=np.uint8)
    stored[..., 0], stored[..., 2] = np.linspace(0, 255, 40), np.linspace(0, 255, 20)[:, None]
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "Secret"
    Image.fromarray(stored).save(file := folder / "holiday.jpg", exif=exif, quality=98)
    return file, np.rot90(stored, -1)
