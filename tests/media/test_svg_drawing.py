"""SVG files look as they do in Chromium."""

import base64
import io

import artwork
import numpy as np
import PIL.Image
import pytest
from artwork import by_resvg, figma_shadow
from pixels import psnr

import vivant as v
from scripts.score_artwork import MOST_WRONG, in_chromium, wrong_share

pytestmark = pytest.mark.filterwarnings("error")


def data_address():
    y, x = np.mgrid[:40, :80]
    stream = io.BytesIO()
    PIL.Image.fromarray(np.uint8(np.dstack([3 * x, 6 * y, 200 - x]))).save(stream, "PNG")
    return "data:image/png;base64," + base64.encodebytes(stream.getvalue()).decode()


def page(body, root='width="192" height="192" viewBox="0 0 96 96"'):
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
        ' xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
        f' xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd" {root}>{body}</svg>'
    )


STOPS = '<stop stop-color="#f00"/><stop offset="60%" style="stop-color:#0c4;stop-opacity:.5"/>'
STOPS += '<stop offset="1" stop-color="navy"/>'
STAR = "M48 8 72 84 8 36h80L24 84z"
FILES = {
    "shapes": page(
        '<rect x="4" y="4" width="40" height="24" rx="12" ry="5" fill="teal"/>'
        '<rect x="50%" y="4" width="30pt" height="6mm" ry="30"/>'
        '<circle cx="20" cy="50" r="12%" fill="RGB(200, 0, 90)"/><rect width="0" height="9"/>'
        '<ellipse cx="66" cy="50" rx="22" ry="9" fill="hsl(40 90% 50%)" stroke="#0008"/>'
        '<polygon points="4,90 20-1e-1 30,90" fill-opacity="30%"/><path d="M40 90a8 8 0 0116 0"/>'
        '<polyline points="60 70 90 70 70 90" fill="none" stroke="red" stroke-width="3"/>'
        '<line x1="4" y1="94" x2="90" y2="94" stroke="blue"/>'
    ),
    "pens": page(
        '<g fill="gold" stroke="#235" stroke-width="6"><path d="M8 30 20 8l4 22"/>'
        '<path d="M40 30 52 8l4 22" stroke-linejoin="round" stroke-linecap="round"/>'
        '<path d="M8 46H90" stroke-dasharray="9,3 2" stroke-dashoffset="4"/>'
        '<circle cx="24" cy="74" r="12" paint-order="stroke"/>'
        '<circle cx="66" cy="74" r="12" stroke-opacity=".5" opacity=".6"/></g>'
    ),
    "transforms": page(
        '<g transform="translate(48,48) rotate(30)"><g transform="scale(2 .5),skewX(20)">'
        '<rect x="-9" y="-20" width="18" height="40" fill="tomato" stroke="#000" stroke-width="3"'
        ' transform="matrix(1 .2 0 1 3 0) rotate(10 5 5) skewY(-8)"/></g></g>'
    ),
    "isolation": page(
        '<rect width="96" height="96" fill="gold"/>'
        + "".join(
            f'<g style="isolation:{kind}" transform="translate(0 {y}) rotate({turn})">'
            '<rect x="8" width="40" height="16" fill="magenta"/>'
            '<rect x="28" width="50" height="16" fill="cyan" style="mix-blend-mode:multiply"/></g>'
            for kind, y, turn in [("auto", 4, 0), ("isolate", 30, 0), ("isolate", 56, 9)]
        )
    ),
    "opacity and clips isolate": page(
        '<clipPath id="c"><circle cx="48" cy="70" r="20"/></clipPath>'
        '<rect width="96" height="96" fill="#48c"/><g opacity=".9">'
        '<rect x="8" y="8" width="80" height="30" fill="#862" style="mix-blend-mode:multiply"/></g>'
        '<g clip-path="url(#c)">'
        '<rect y="44" width="96" height="50" fill="#862" style="mix-blend-mode:soft-light"/></g>'
    ),
    "style sheets": page(
        "<style><![CDATA[ .a{fill:red} g > .b, #c{fill:green} rect{fill:blue;stroke:currentColor}"
        " /* last */ .d{fill:gold !important} ]]></style>"
        '<g color="purple"><rect class="a" width="40" height="40" fill="black"/>'
        '<rect class="a b" x="50" width="40" height="40"/></g>'
        '<rect id="c" y="50" width="40" height="40" style="FILL: Pink;"/>'
        '<rect class="d" x="50" y="50" width="40" height="40" style="fill:black"/>'
    ),
    "use": page(
        '<defs><circle id="dot" r="9"/><symbol id="s" viewBox="0 0 10 5">'
        '<circle cx="5" cy="2" r="4" fill="teal"/></symbol></defs>'
        '<g id="two" fill="red"><use href="#dot" x="12" y="12"/>'
        '<use xlink:href="#dot" x="12" y="6" fill="blue" transform="scale(3 2)"/></g>'
        '<use href="#two" y="26" opacity=".5"/><use href="#s" y="56" width="40" height="40"/>'
        '<svg x="50" y="56" width="40" height="30" viewBox="0 0 10 10"'
        ' preserveAspectRatio="xMinYMax slice"><circle cx="5" cy="5" r="5"/></svg>'
    ),
    "linear gradients": page(
        f'<linearGradient id="a" x2="1" y2="1">{STOPS}</linearGradient>'
        '<linearGradient id="b" xlink:href="#a" gradientUnits="userSpaceOnUse" x1="10" x2="70"'
        ' y2="0" gradientTransform="skewX(-30) translate(40)"/>'
        '<path d="M4 40C4-8 92-8 92 40z" fill="url(#a)"/>'
        '<rect x="8" y="50" width="80" height="36" style="fill:url(\'#b\');fill-opacity:.8"'
        ' stroke="url(#a)" stroke-width="6"/>'
    ),
    "radial gradients": page(
        f'<radialGradient id="a">{STOPS}</radialGradient>'
        '<radialGradient id="b" href="#a" cx="0" cy="0" r="1" gradientUnits="userSpaceOnUse"'
        ' gradientTransform="translate(48 70) rotate(25) scale(40 16)"/>'
        '<rect width="40" height="40" fill="url(#a)"/><rect x="44" width="52" height="20"'
        ' fill="url(#a)"/><rect x="4" y="46" width="88" height="46" fill="url(#b)" stroke="red"/>'
    ),
    "fill rules": page(
        f'<path d="{STAR}" fill-rule="evenodd"/>'
        f'<path d="{STAR}" fill="#f008" transform="scale(.5)"/>'
    ),
    "clips": page(
        '<clipPath id="a" transform="translate(4)"><circle cx="20" cy="24" r="18"/>'
        '<path d="M20 10v30h60V10z"/></clipPath>'
        '<clipPath id="b" clipPathUnits="objectBoundingBox">'
        f'<path d="{STAR}" clip-rule="evenodd" transform="scale(.01)"/></clipPath>'
        '<g clip-path="url(#a)" transform="rotate(5)"><rect width="70" height="60" fill="red"/></g>'
        '<rect x="20" y="50" width="70" height="46" clip-path="url(#b)"/>'
    ),
    "as Inkscape saves": page(
        '<sodipodi:namedview id="base"/><metadata id="m"/>'
        '<g inkscape:groupmode="layer" inkscape:label="Sea" id="g1" transform="translate(0,-9)">'
        '<path style="fill:#2a7fff;stroke:#000000;stroke-width:1.26458px;stroke-dasharray:none;'
        'marker:none;-inkscape-stroke:none;vector-effect:none" d="m 5,20 c 9,-9 30,9 40,0 v 30 z"/>'
        '</g><g style="display:none"><rect width="50" height="50"/></g>'
        '<g visibility="hidden"><rect width="9" height="9"/>'
        '<circle cx="9" cy="40" r="5" visibility="visible"/></g>',
        'width="50.8mm" height="50.8mm" viewBox="0 0 50.8 50.8"',
    ),
    "as Figma saves": page(
        '<g id="Frame 1" clip-path="url(#clip0)"><rect width="192" height="192" fill="#F5F5F5"/>'
        '<rect id="Photo" x="10" y="10" width="80" height="60" rx="9" fill="url(#pattern0)"/>'
        '<mask id="mask0" style="mask-type:alpha" maskUnits="userSpaceOnUse" x="100" y="10"'
        ' width="80" height="80"><circle cx="140" cy="50" r="40" fill="#D9D9D9"/></mask>'
        '<g mask="url(#mask0)"><path d="M100 10h90v50h-90z" fill="#F24E1E"/></g>'
        '<g filter="url(#filter0)"><circle cx="60" cy="130" r="30" fill="#1ABCFE"/></g>'
        '<g style="mix-blend-mode:multiply"><circle cx="100" cy="130" r="40" fill="#FC0"/></g></g>'
        '<defs><pattern id="pattern0" patternContentUnits="objectBoundingBox" width="1" height="1">'
        '<use xlink:href="#image0" transform="matrix(0.01875 0 0 0.025 -0.25 0)"/></pattern>'
        '<filter id="filter0" x="10" y="80" width="100" height="100" filterUnits="userSpaceOnUse"'
        ' color-interpolation-filters="sRGB"><feFlood flood-opacity="0" result="Fix"/>'
        '<feBlend mode="normal" in="SourceGraphic" in2="Fix"/><feGaussianBlur stdDeviation="4"/>'
        '</filter><clipPath id="clip0"><rect width="192" height="160" fill="white"/></clipPath>'
        f'<image id="image0" width="80" height="40" xlink:href="{data_address()}"/></defs>',
        'width="192" height="192" viewBox="0 0 192 192" fill="none"',
    ),
    "images": page(
        f'<image x="4" y="4" width="40" height="40" href="{data_address()}"/>'
        f'<image x="50" y="4" width="40" height="40" preserveAspectRatio="xMaxYMid slice"'
        f' href="{data_address()}"/><image y="50" width="60" href="{data_address()}"/>'
    ),
    "a page of another shape": page(
        '<circle r="12" fill="red"/>', 'width="2in" height="2in" viewBox="-10 -5 20 10"'
    ),
}


BOX = '<rect x="12" y="12" width="60" height="50" rx="8" fill="teal" {}/>'.format
FADE = '<linearGradient id="fade"><stop stop-color="#fff"/><stop offset="1"/></linearGradient>'
FILES |= {
    "shadows": page(
        figma_shadow("a", (0, 0, 96, 96), (6, 3, 0, (0.5, 0, 0.2, 0.6)), (1, 1, 0, (0, 0, 0, 0.3)))
        + '<filter id="b"><feDropShadow dx="2" dy="3" stdDeviation="1" flood-color="red"/></filter>'
        '<rect x="8" y="8" width="30" height="30" rx="6" fill="#fff" filter="url(#a)"/>'
        '<circle cx="70" cy="24" r="16" fill="gold" filter="url(#b)"/>'
        '<path d="M20 60h50v20z" fill="teal" style="filter:drop-shadow(3px 4px 2px #008)"/>'
    ),
    "soft masks": page(
        f'{FADE}<mask id="a"><rect width="96" height="40" fill="url(#fade)"/></mask>'
        '<mask id="b" maskUnits="userSpaceOnUse" x="0" y="0" width="50" height="96">'
        '<circle cx="48" cy="70" r="22" fill="#fff" opacity=".6"/></mask>'
        '<rect width="96" height="44" fill="red" mask="url(#a)"/>'
        '<rect y="44" width="96" height="52" fill="navy" mask="url(#b)"/>'
    ),
    "clips within clips": page(
        '<clipPath id="a"><circle cx="48" cy="48" r="40"/></clipPath>'
        f'<clipPath id="b" clip-path="url(#a)"><path d="{STAR}" clip-rule="evenodd"/>'
        '<rect y="20" width="36" height="9"/></clipPath>'
        '<rect width="96" height="96" fill="teal" clip-path="url(#b)"/>'
    ),
    "bad values": page(
        '<g fill="teal" stroke="#000"><rect width="30" height="30" fill="blurple" rx="-1"'
        ' stroke-linejoin="square" transform="spin" opacity="half" stroke-width="wide"/>'
        '<path d="M40 4h40v30L5 oops 9 9" style="fill:gold;fill:#12;stroke-dasharray:3 -1"/>'
        '<polygon points="4 50 40 50 20 90 1" stroke-dasharray="10%"/></g>'
        '<g><circle cx="70" cy="70" r="20" pathLength="4" stroke="red" stroke-width="5"'
        ' stroke-dasharray="1"/></g>'
    ),
    "variables and conditions": page(
        "<style>svg{--ink:teal;--deep:var(--ink);background:ivory}"
        "@media (prefers-color-scheme: dark){svg{--ink:red}}</style>"
        '<defs><circle id="dot" r="14" style="fill:var(--dot,var(--deep))"/></defs>'
        '<use href="#dot" x="20" y="20"/><use href="#dot" x="60" y="20" style="--dot:gold"/>'
        '<switch><rect width="96" height="96" systemLanguage="xx"/><rect x="30" y="50" width="40"'
        ' height="20" style="fill:light-dark(plum,red);transform-box:fill-box;'
        'transform-origin:center;transform:rotate(30deg)"/></switch>'
    ),
    "text": page(
        '<g font-family="Liberation Serif" font-size="22"><text x="4" y="30">Cod</text>'
        '<text x="90" y="70" text-anchor="end" letter-spacing="3"'
        " style=\"font:italic bold 26px 'Liberation Sans'\">eel</text></g>"
    ),
}
# Each has a part named "it", beside a shape that must stay one.
BY_RESVG = {
    "a filter": '<filter id="f"><feColorMatrix type="hueRotate" values="90"/></filter>'
    + BOX('id="it" filter="url(#f)" opacity=".8" style="mix-blend-mode:multiply"'),
    "a turned filter": '<filter id="f"><feGaussianBlur stdDeviation="3 0"/></filter>'
    + BOX('id="it" filter="url(#f)" transform="rotate(20 48 48)"'),
    "a blur in linear light": '<filter id="f"><feGaussianBlur stdDeviation="2"/></filter>'
    '<g id="it" filter="url(#f)"><path d="M20 20h30v50H20" fill="red"/>'
    '<path d="M50 20h30v50H50" fill="lime"/></g>',
    "a spread shadow": figma_shadow("f", (0, 0, 96, 96), (6, 3, 5, (0, 0, 0, 0.5)))
    + BOX('id="it" filter="url(#f)"'),
    "a pattern with variables": '<g style="--dot:oklch(.6 .2 30)"><pattern id="p" width="12"'
    ' height="12" patternUnits="userSpaceOnUse"><circle cx="6" cy="6" r="4"'
    ' style="fill:var(--dot)"/></pattern></g><rect id="it" x="10%" width="70%" height="60"'
    ' fill="url(#p)"/>',
    "markers": '<marker id="m" overflow="visible"><circle r="3" fill="context-stroke"/></marker>'
    '<g stroke="navy" stroke-width="3" fill="none"><path id="it" d="M14 14 80 30 30 60"'
    ' style="marker:url(#m)"/></g>',
    "a focal point": f'<radialGradient id="g" fx=".3" spreadMethod="reflect">{STOPS}'
    '</radialGradient><g transform="scale(1.2 .8)"><circle id="it" cx="40" cy="44" r="36"'
    ' fill="url(#g)"/></g>',
    "a mask with a hole": '<mask id="m"><rect width="96" height="96" fill="#fff"/>'
    '<circle cx="40" cy="40" r="14"/></mask>' + BOX('id="it" mask="url(#m)"'),
    "text on a path": '<path id="arch" d="M8 60Q48 0 88 60" fill="none"/><text id="it"'
    ' font-family="Liberation Serif" font-size="20">'
    '<textPath href="#arch">Herring</textPath></text>',
    "an SVG image": '<image id="it" x="10" y="10" width="60" height="60" href="{}"/>'.format(
        artwork.data_address(page(BOX("")).encode(), "image/svg+xml")
    ),
}
BESIDE = '<rect id="beside" y="40" width="96" height="8" fill="gold"/>'


@pytest.fixture(scope="module")
def tab(chromium):
    tab = chromium.new_page(viewport={"width": 192, "height": 192})
    yield tab
    tab.close()


@pytest.mark.parametrize("name", FILES)
def test_looks_as_in_chromium(name, tab, tmp_path):
    file = tmp_path / "art.svg"
    file.write_text(FILES[name])
    tab.goto(file.as_uri())
    theirs = np.array(PIL.Image.open(io.BytesIO(tab.screenshot(omit_background=True))))
    art = v.load_svg(file)
    assert art.size == pytest.approx((192, 192)) and not by_resvg(art.picture)
    assert psnr(theirs, np.zeros((192, 192, 4))) < 25
    assert psnr(v.rasterize(art.picture, (192, 192)), theirs) > 36
    assert psnr(v.rasterize(v.image(file), (192, 192)), theirs) > 30


@pytest.mark.parametrize("name", BY_RESVG)
def test_resvg_draws_the_one_element_that_needs_it_at_the_size_shown(name, tab, tmp_path):
    (file := tmp_path / "art.svg").write_text(page(BESIDE + BY_RESVG[name]))
    art = v.load_svg(file)
    assert by_resvg(art.picture) == by_resvg(art["it"]) != []
    tab.goto("about:blank")
    for side in (192, 672):
        theirs = np.array(
            PIL.Image.open(io.BytesIO(in_chromium(tab, file.read_bytes(), (side, side))))
        )
        ours = v.rasterize(art.picture.scale(side / 192), (side, side))
        assert wrong_share(ours, theirs) < MOST_WRONG
        # Chromium puts letters on whole pixels.
        assert psnr(ours, theirs) > (26 if "text" in name else 31)


@pytest.mark.parametrize(
    "text",
    [
        '<text text-anchor="end"><tspan x="90" y="30">cod</tspan> <tspan x="90" y="70">eel</tspan>'
        "</text>",
        '<text y="40">A<tspan systemLanguage="ru">WW</tspan>B</text>',
        '<text y="40"><tspan fill="red">A</tspan><tspan systemLanguage="ru">WW</tspan>B</text>',
        '<text y="40" style="font-kerning:none">AVAV</text>',
    ],
)
def test_text_is_set_as_in_chromium(text, tab, tmp_path):
    content = page(f'<g font-family="Liberation Sans" font-size="32">{text}</g>').encode()
    (file := tmp_path / "art.svg").write_bytes(content)
    tab.goto("about:blank")
    theirs = np.array(PIL.Image.open(io.BytesIO(in_chromium(tab, content, (192, 192)))))
    assert wrong_share(v.rasterize(v.load_svg(file).picture, (192, 192)), theirs) < MOST_WRONG


def test_the_scorer_tells_right_from_wrong():
    square = v.rasterize(v.rect(20, 20, 60, 60, fill="teal"), (100, 100))
    assert wrong_share(np.roll(square, 1, axis=0), square) == 0
    assert wrong_share(np.roll(square, 3, axis=0), square) == pytest.approx(0.024, abs=0.001)
