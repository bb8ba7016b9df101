"""Artists' files that tests build."""

import base64
import io
import zipfile

import numpy as np
import PIL.Image
from psd_tools import PSDImage
from psd_tools.constants import BlendMode

from vivant.picture.assets import SvgImage
from vivant.picture.operations.walk import sources_of, walk


def png(image):
    image.save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def data_address(content, kind="image/png"):
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def patch(color, size=(20, 20)):
    return PIL.Image.new("RGBA", size, color)


def by_resvg(picture):
    """The sources in a picture that resvg draws."""
    return [it for node in walk(picture) for it in sources_of(node) if isinstance(it, SvgImage)]


def figma_shadow(name, box, *shadows, inner=False):
    """A filter as Figma saves it. Each shadow is its dy, deviation, spread, and RGBA in 0..1."""
    hard = (
        '<feColorMatrix in="SourceAlpha" type="matrix" result="hardAlpha"'
        ' values="0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 127 0"/>'
    )
    steps, beneath = ['<feFlood flood-opacity="0" result="Fix"/>'], "Fix"
    shape = '<feBlend mode="normal" in="SourceGraphic" in2="{}" result="shape"/>'
    if inner:
        steps, beneath = [*steps, shape.format(beneath)], "shape"
    cut = 'operator="arithmetic" k2="-1" k3="1"' if inner else 'operator="out"'
    for n, (dy, sigma, spread, (r, g, b, a)) in enumerate(shadows):
        steps += [
            hard,
            f'<feMorphology radius="{spread}" operator="dilate" in="SourceAlpha"/>' * bool(spread),
            f'<feOffset dy="{dy}"/><feGaussianBlur stdDeviation="{sigma}"/>',
            f'<feComposite in2="hardAlpha" {cut}/>',
            f'<feColorMatrix values="0 0 0 0 {r} 0 0 0 0 {g} 0 0 0 0 {b} 0 0 0 {a} 0"/>',
            f'<feBlend mode="normal" in2="{beneath}" result="effect{n}"/>',
        ]
        beneath = f"effect{n}"
    x, y, width, height = box
    return (
        f'<filter id="{name}" x="{x}" y="{y}" width="{width}" height="{height}"'
        ' filterUnits="userSpaceOnUse" color-interpolation-filters="sRGB">'
        f"{''.join(steps)}{'' if inner else shape.format(beneath)}</filter>"
    )


_LIFT = (12, 14, 0, (0.1, 0.1, 0.3, 0.25)), (1, 1, 0, (0, 0, 0, 0.1))
CARD = f"""<svg width="360" height="240" viewBox="0 0 360 240" fill="none"
  xmlns="http://www.w3.org/2000/svg">
<rect id="Backdrop" width="360" height="240" fill="#EEF0F7"/>
<g id="Card" filter="url(#lift)">
  <rect x="40" y="32" width="280" height="168" rx="20" fill="white"/>
  <mask id="corners" style="mask-type:alpha" maskUnits="userSpaceOnUse" x="40" y="32" width="280"
    height="168"><rect x="40" y="32" width="280" height="168" rx="20" fill="#D9D9D9"/></mask>
</g>
<g id="Cover" mask="url(#corners)">
  <rect x="40" y="32" width="280" height="84" fill="url(#dusk)"/>
  <circle cx="280" cy="44" r="56" fill="#FFD166" style="mix-blend-mode:soft-light"/>
</g>
<g id="Badge" filter="url(#sunk)"><circle cx="88" cy="116" r="28" fill="#FFD166"/></g>
<text id="Title" fill="#1D2340" xml:space="preserve" style="white-space: pre"
  font-family="Liberation Sans" font-size="20" font-weight="bold" letter-spacing="-0.02em"
  ><tspan x="60" y="176">Night tide</tspan></text>
<g id="Button" filter="url(#halo)">
  <rect x="220" y="152" width="80" height="32" rx="16" fill="#5B4BFF"/>
  <path d="M255 161l12 7-12 7z" fill="white"/>
</g>
<defs>
{figma_shadow("lift", (12, 16, 336, 224), *_LIFT)}
{figma_shadow("sunk", (60, 84, 56, 60), (-4, 3, 0, (0.8, 0.3, 0, 0.7)), inner=True)}
{figma_shadow("halo", (204, 142, 112, 64), (6, 6, 3, (0.36, 0.29, 1, 0.45)))}
<linearGradient id="dusk" x1="40" y1="32" x2="320" y2="116" gradientUnits="userSpaceOnUse">
  <stop stop-color="#5B4BFF"/><stop offset="1" stop-color="#FF6B9A"/></linearGradient>
</defs></svg>"""


def save_openraster(file, stack, images, size=(60, 40)):
    """`stack` is the XML of its layers, from front to back."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "image/openraster")
        xml = f'<image w="{size[0]}" h="{size[1]}"><stack>{stack}</stack></image>'
        archive.writestr("stack.xml", xml)
        for name, image in images.items():
            archive.writestr(name, image if isinstance(image, bytes) else png(image))
    return file


def save_psd(file):
    """60 x 40. `test_layers.py` has the colours that each layer gives."""
    document = PSDImage.new("RGB", (60, 40))

    def layer(name, color, left, top, size=(20, 20), **options):
        return document.create_pixel_layer(patch(color, size), name, top=top, left=left, **options)

    layer("paper", (200, 160, 120), 0, 0, (60, 40))
    layer("ink", (0, 128, 255), 0, 0, blend_mode=BlendMode.MULTIPLY)
    layer("veil", "white", 20, 0, opacity=128)
    half = PIL.Image.fromarray(np.uint8([[255] * 10 + [0] * 10] * 20))
    cut = layer("cut", "red", 40, 0)
    if cut.has_mask():
        cut.remove_mask()
    cut.create_mask(half, top=0, left=40)
    eyes = [layer("eye", "black", left, 25, (8, 8)) for left in (2, 6)]
    document.create_group(eyes, "face", opacity=128)
    layer("base", "blue", 20, 20, (10, 20))
    layer("stripe", "lime", 20, 30, (20, 10)).clipping = True
    layer("sketch", "magenta", 40, 20).visible = False
    document.save(file)
    return file
