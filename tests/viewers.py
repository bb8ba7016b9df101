"""Vector files as other programs draw them."""

import base64
import io
import subprocess

import numpy as np
from PIL import Image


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


def draw_pdf(pdf, size):
    """RGB over white. Poppler puts the edges of images on whole pixels, so it draws four times
    as large."""
    command = ["pdftoppm", "-r", str(4 * 72), "-"]
    done = subprocess.run(command, input=pdf, capture_output=True, check=True)
    assert not done.stderr, done.stderr
    page = Image.open(io.BytesIO(done.stdout))
    assert page.size == (4 * size[0], 4 * size[1])
    return np.asarray(page.reduce(4))
