import codecs
import gzip
import pickle
import random
import re
import warnings
from functools import reduce

import numpy as np
import pytest
from artwork import by_resvg, data_address
from hypothesis import given, settings
from hypothesis import strategies as st

import vivant as v
from vivant import limits
from vivant.media.svg.path_data import read_paths
from vivant.picture.nodes import Drawing, Group, Text

pytestmark = pytest.mark.filterwarnings("error")

FISH = """<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:i="http://www.inkscape.org/namespaces/inkscape"
     width="25.4mm" height="12.7mm" viewBox="0 0 48 24">
  <style>.wet { fill: url(#sea); stroke: red; stroke-dasharray: 2 1 }</style>
  <linearGradient id="sea" x2="1"><stop offset="0"/><stop offset="1"/></linearGradient>
  <clipPath id="cut"><circle r="90"/></clipPath>
  <g id="layer1" i:label="Poisson d'été" transform="translate(4 2)" clip-path="url(#cut)">
    <rect id="fin" class="wet" x="1" y="2" width="10" height="5"/>
    <path id="&#233;&#173;&#154;" d="M20 2h4v4z" opacity="0.5"/>
    <g i:label="Asleep" style="display:none"><rect x="30" width="4" height="4"/></g>
    <use href="#fin" y="10"/>
    <text x="2" y="20" font-size="4">cod</text>
  </g>
</svg>"""


@pytest.fixture
def load(tmp_path):
    def load(content):
        file = tmp_path / f"art{len(list(tmp_path.iterdir()))}.svg"
        if isinstance(content, str) and not content.startswith(("<?", "<!", "<svg")):
            content = f'<svg width="100" height="100">{content}</svg>'
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return v.load_svg(file)

    return load


def alpha(picture):
    return v.rasterize(picture, (100, 100))[..., 3]


def test_parts_are_named_and_lie_where_they_do_on_the_page(load):
    art = load(FISH)
    assert art.size == pytest.approx((96, 48))
    assert art.names == ("Poisson d'été", "layer1", "fin", "魚", "Asleep")
    assert art.path("fin").bounds == pytest.approx((10, 8, 30, 18))
    assert alpha(art["fin"])[12, 20] == 255
    assert not alpha(art["fin"])[22:].any()
    assert "fin" in art and "gill" not in art


def test_a_hidden_layer_shows_only_when_asked_for(load):
    art = load(FISH)
    assert alpha(art.picture)[8, 72] == 0
    assert alpha(art["Asleep"])[8, 72] == 255
    assert art.path("layer1").bounds.right == pytest.approx(56)


def test_a_name_matches_however_its_accents_were_typed(load):
    art = load('<circle id="e\u0301te\u0301" r="9"/>')
    assert art["été"] == art["e\u0301te\u0301"]


def test_an_unknown_name_gives_the_nearest(load):
    with pytest.raises(v.VivantError, match="Did you mean 'fin'"):
        load(FISH)["Fins"]


def test_a_name_used_twice_means_both_but_not_a_thing_twice(load):
    eye = '<rect data-name="eye" x="{}" width="9" height="9" opacity=".5"/>'
    art = load(f'<g id="eye">{eye.format(0)}</g>{eye.format(20)}')
    assert alpha(art["eye"])[4, [4, 24]] == pytest.approx(128, abs=1)


def test_a_groups_path_covers_what_its_shapes_do(load):
    art = load(
        '<path d="M10 10h50v50H10z M20 20h30v30H20z" fill-rule="evenodd"/>'
        '<path d="M40 5v90h40V5z M65 70h9v9h-9z"/>'
        '<circle cx="-60" cy="30" r="25" transform="scale(-1 1)"/>'
        '<path d="M5 90Q5 50 50 55C60 60 60 90 5 90"/>'
    )
    shapes, path = alpha(art.picture), alpha(v.shape(art.path()))
    assert shapes[25, 25] == shapes[75, 70] == 0
    assert np.abs(shapes.astype(int) - path).max() < 128


@pytest.mark.parametrize(
    "content",
    [
        codecs.BOM_UTF8 + FISH.encode(),
        gzip.compress(FISH.encode()),
        FISH.replace("\n", "\r\n").encode(),
        FISH.encode("utf-16"),
        codecs.BOM_UTF16_BE + FISH.encode("utf-16-be"),
        FISH.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        b"\n  " + FISH.encode(),
    ],
    ids=["BOM", "SVGZ", "CRLF", "UTF-16", "UTF-16 BE", "Latin-1", "blank line"],
)
def test_a_file_reads_the_same_however_it_was_saved(load, content, tmp_path):
    clean, saved = load(FISH), load(content)
    assert (saved.names, saved.picture) == (clean.names, clean.picture)
    assert v.image(tmp_path / "art1.svg").source == Drawing(clean.picture, clean.size)


@pytest.mark.parametrize(
    ("root", "size"),
    [
        ('viewBox="0 0 40 20"', (40, 20)),
        ('viewBox="0,0,40,20" width="100%" height="100%"', (40, 20)),
        ('viewBox="0 0 40 20" height="72pt"', (192, 96)),
        ('width="10"', (10, 150)),
    ],
)
def test_size(load, root, size):
    assert load(f"<svg {root}/>").size == pytest.approx(size)


def test_artwork_pickles(load):
    art = load(FISH)
    copy = pickle.loads(pickle.dumps(art))
    assert (copy.picture, copy.path("fin")) == (art.picture, art.path("fin"))


def test_a_shape_with_no_area_adds_nothing_to_a_path(load):
    art = load('<filter id="f"/><rect width="9" height="9"/><circle filter="url(#f)"/>')
    assert art.path().bounds == (0, 0, 9, 9)


def test_a_group_hands_down_its_underline(load):
    beneath = slice(52, 60)
    plain = '<text y="50" font-size="40">mn</text>'
    assert not alpha(load(plain).picture)[beneath].any()
    assert alpha(load(f'<g text-decoration="underline">{plain}</g>').picture)[beneath].any()


def test_text_keeps_its_lines(load):
    art = load(
        '<text style="font-size:9pt;text-anchor:middle;font-weight:bold" fill="red">\n'
        '<tspan x="50" y="20">cod &amp;\n  eel</tspan><tspan x="50" dy="1.5em">ray</tspan></text>'
    )
    style = 12, v.color("red"), "Source Sans Pro Bold", "center"
    lines = Text("cod & eel", (50, 20), *style), Text("ray", (50, 38), *style)
    assert art.picture.children == (Group(lines),)
    assert alpha(art.picture).any()


@pytest.mark.parametrize(
    ("outer", "own", "string"),
    [
        ("", "", "cod eel"),
        ("", 'xml:space="preserve"', "  cod   eel "),
        ('xml:space="preserve"', "", "  cod   eel "),
        ('xml:space="preserve"', 'xml:space="default"', "cod eel"),
        ('style="white-space:pre"', "", "  cod   eel "),
    ],
)
def test_spaces_in_text_collapse_unless_they_are_preserved(load, outer, own, string):
    art = load(f'<g {outer}><text id="it" {own}>  cod\t <tspan> eel </tspan></text></g>')
    assert [line.string for line in art["it"].children] == [string]


BOX = 'id="it" width="9" height="9"'


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (f'<rect {BOX} fill="url(#gone)"/>', "#gone"),
        (f'<rect {BOX} fill="color-mix(in srgb, red, blue)"/>', "color-mix"),
        (f'<rect {BOX} style="backdrop-filter:blur(2px)"/>', "backdrop-filter"),
        (f'<rect {BOX} style="clip-path:circle(40%)"/>', "clip-path: circle"),
        (f'<rect {BOX} transform="perspective(3px)"/>', "perspective"),
        ('<path id="it" d="M0 0 1e300 1e300H9"/>', "out of range"),
        ('<foreignObject id="it"/>', "foreignObject"),
        ('<text y="9"><tspan id="it" filter="blur(1px)">a</tspan></text>', "filter of a <tspan>"),
        ('<text id="it" y="9" font-stretch="expanded">a</text>', "Expanded"),
        (
            f'<mask {BOX} color-interpolation="linearRGB"/><path d="M0 0H9V9" mask="url(#it)"/>',
            "linearRGB",
        ),
        (
            '<filter id="it" primitiveUnits="objectBoundingBox"><feDiffuseLighting><fePointLight/>'
            '</feDiffuseLighting></filter><path d="M0 0H9V9" filter="url(#it)"/>',
            "fePointLight",
        ),
        ('<rect width="9" height="9"><animate id="it"/></rect>', "animation"),
        ('<text id="it" font-family="Inter">a</text>', "Inter"),
        ('<image id="it" href="data:image/png;base64,AAAA"/>', "damaged"),
    ],
)
def test_what_cannot_be_drawn_is_named(load, body, named):
    with pytest.warns(UserWarning, match=f"art0.svg.*{named}.*'it'") as caught:
        art = load(body + '<circle cx="50" cy="50" r="9"/>')
    assert len(caught) == 1
    assert named in art.left_out[0]
    assert alpha(art.picture)[50, 50] == 255


def test_a_rem_is_named_where_the_root_changes_it(load):
    assert load('<rect id="it" width="2rem" height="1"/>')["it"].bounds.width == 32
    with pytest.warns(UserWarning, match="rem.*'it'"):
        load('<style>svg { font-size: 5px }</style><rect id="it" width="2rem" height="1"/>')


def test_files_beside_it_are_never_opened(load, tmp_path):
    import PIL.Image

    PIL.Image.new("RGB", (9, 9)).save(tmp_path / "beside.png")
    (tmp_path / "beside.svg").write_text(FISH)
    (tmp_path / "beside.css").write_text("g { stroke: red }")
    with pytest.warns(UserWarning, match="@import.*beside.png.*beside.svg"):
        art = load(
            '<style>@import "beside.css";</style>'
            '<image href="beside.png"/><use href="beside.svg#fin"/>'
        )
    assert not alpha(art.picture).any()
    with pytest.raises(v.VivantError, match="entity 'x'"):
        load('<!DOCTYPE svg [<!ENTITY x SYSTEM "beside.css">]><svg><text>&x;</text></svg>')


def test_illustrators_plain_entities_are_read(load):
    art = load(
        '<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" '
        '[<!ENTITY ns "http://www.w3.org/2000/svg">]><svg xmlns="&ns;"><circle r="9"/></svg>'
    )
    assert alpha(art.picture)[2, 2] == 255


DOUBLING = "".join(f'<g id="a{n + 1}">' + f'<use href="#a{n}"/>' * 9 + "</g>" for n in range(12))
MASKS = "".join(
    f'<mask id="m{n + 1}">' + f'<circle r="9" mask="url(#m{n})"/>' * 9 + "</mask>"
    for n in range(12)
)
PATTERNS = "".join(
    f'<pattern id="m{n + 1}"><g fill="url(#m{n})">' + '<circle r="9"/>' * 9 + "</g></pattern>"
    for n in range(12)
)
VARIABLES = ";".join(f"--a{n + 1}:" + f"var(--a{n})" * 9 for n in range(12))
FILTERED = '<filter id="f">{}</filter><circle r="9" filter="url(#f)"/>'


def embedding(inner, _):
    return f'<svg><image href="{data_address(inner.encode(), "image/svg+xml")}"/></svg>'


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<!DOCTYPE s [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><svg>&b;</svg>', "entity 'b'"),
        (f'<!DOCTYPE s [<!ENTITY a "{"a" * 9999}">]><svg>{"&a;" * 9999}</svg>', "Too many bytes"),
        (f'<rect id="a0"/>{DOUBLING}', "Too many elements"),
        ("<g>" * 5000 + "</g>" * 5000, "Too many levels"),
        (f'<mask id="m0"/>{MASKS}<circle r="9" mask="url(#m12)"/>', "Too many elements"),
        (f'<pattern id="m0"/>{PATTERNS}<circle r="9" fill="url(#m12)"/>', "Too many elements"),
        (f'<g style="--a0:0;{VARIABLES}"/>', "Too many characters in a CSS value"),
        (FILTERED.format("<feTile/>" * 999), "Too many primitives"),
        (FILTERED.format(f'<feConvolveMatrix kernelMatrix="{"1 " * 9999}"/>'), "Too many weights"),
        (gzip.compress(b"<svg>" + b" " * 60_000_000, 1), "Too many bytes"),
        (reduce(embedding, range(6), "<svg/>"), "Too many levels of SVG files"),
        (FISH[:300], "not valid XML.*line 5"),
        (b"", "not valid XML"),
        (b"<html/>", "<html>, not <svg>"),
        ('<svg width="-1" height="4"/>', "size"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_bad_files_are_refused_by_name(load, content, cause):
    with pytest.raises(v.VivantError, match=f"art0.svg.*{cause}"):
        load(content)


@pytest.mark.parametrize(
    "body",
    [
        FILTERED.format('<feTurbulence baseFrequency=".1" numOctaves="2000000000"/>'),
        FILTERED.format('<feMorphology operator="dilate" radius="9999"/>'),
        '<filter id="f" primitiveUnits="objectBoundingBox"><feMorphology operator="dilate"'
        ' radius="1"/></filter><circle r="90" filter="url(#f)"/>',
        '<filter id="f"><feMorphology operator="dilate" radius="2"/></filter>'
        '<circle r="1" transform="scale(90)" filter="url(#f)"/>',
        '<pattern id="p" width="1e6" height="1e6" x="5" patternUnits="userSpaceOnUse">'
        '<rect width="1e6" height="1e6"/></pattern><circle r="9" fill="url(#p)"/>',
    ],
)
def test_what_would_take_resvg_for_ever_is_bounded(load, body):
    assert v.rasterize(load(body).picture.scale(10), (90, 90))[..., 3].any()


@pytest.mark.parametrize(
    ("units", "radius", "scale"), [("objectBoundingBox", 0.25, 1), ("userSpaceOnUse", 0.5, 40)]
)
def test_a_wide_morphology_is_drawn_on_fewer_pixels(load, units, radius, scale):
    """A window of 40 across a box of at least 80 by 80."""
    art = load(
        f'<filter id="f" primitiveUnits="{units}"><feMorphology radius="{radius}"/></filter>'
        f'<rect width="{80 / scale}" height="{80 / scale}" transform="scale({scale})"'
        ' filter="url(#f)"/>'
    )
    (source,) = by_resvg(art.picture)
    assert 4 < source.most_scale <= (5e8 / (80 * 80 * 40)) ** (1 / 3)
    row = v.rasterize(art.picture, (100, 100))[40, :, 3]
    assert row[[17, 23, 57, 63]].tolist() == [
        0,
        255,
        255,
        0,
    ]


def test_a_reference_to_itself_is_dropped(load):
    with pytest.warns(UserWarning, match="leads back to itself"):
        art = load('<g id="a"><circle r="9" opacity=".5"/><use href="#a"/></g>')
    assert alpha(art.picture)[2, 2] == pytest.approx(128, abs=1)


def test_an_animation_is_drawn_as_it_starts(load):
    with pytest.warns(UserWarning, match="animation"):
        art = load(
            '<rect id="it" width="9" height="9"><animateTransform attributeName="transform"'
            ' values="0 0;40 20" dur="4s" begin="-1s"/><set attributeName="width" to="5"/></rect>'
        )
    assert art["it"].bounds == pytest.approx((10, 5, 15, 14))


def test_too_large_a_file_is_refused(tmp_path):
    with (tmp_path / "big.svg").open("wb") as stream:
        stream.truncate(limits.SVG_BYTES.most + 1)
    with pytest.raises(v.VivantError, match="Too many bytes"):
        v.load_svg(tmp_path / "big.svg")


def test_paths_read_in_bulk_are_those_read_one_by_one():
    rng = random.Random(0)
    takes = dict(zip("mlhvcsqzt", (2, 2, 1, 1, 6, 4, 4, 0, 2), strict=True))
    words = ["1", "-2.5", ".5", "30.", "+7", "-.25"] * 60 + ["-", ".", "", "1e2"]

    def command(letter):
        numbers = rng.choices(words, k=takes[letter] * rng.randint(1, 3))
        text = "".join(rng.choice([" ", ",", " " * it[:1].isdigit()]) + it for it in numbers)
        return rng.choice([letter, letter.upper()]) + text

    letters = ("m" + "".join(rng.choices("mlhvcsq" * 6 + "zzzzt", k=5)) for _ in range(2000))
    found = read_paths(["".join(map(command, each.replace("z", "zm", 1))) for each in letters])
    assert len(found) > 500
    for d, path in found.items():
        alone = v.Path.from_svg(d)
        assert path.verbs.tolist() == alone.verbs.tolist(), d
        assert np.allclose(path.points, alone.points), d


ODD = ["", "0", "-1", "1e999", "1e300", "1e-300", "none", "inherit", "50%", "#fin", "#layer1", "魚"]
ODD += ["url(#cut)", "url(#sea)", "url(#fin)", "scale(0)", "scale(1e200)", "0 0 0 0", "auto", "{"]
ATTRIBUTES = ["fill", "stroke", "mask", "clip-path", "filter", "transform", "viewBox", "href"]
ATTRIBUTES += ["gradientTransform", "font-size", "stroke-width", "stroke-dasharray", "rx", "style"]


@settings(max_examples=150)
@given(st.data())
def test_any_attribute_gives_artwork_or_our_error(tmp_path, data):
    text = FISH
    for _ in range(3):
        spot = data.draw(st.sampled_from(list(re.finditer(r'<[a-zA-Z]+|(?<==")[^"]*', text))))
        value, name = data.draw(st.sampled_from(ODD)), data.draw(st.sampled_from(ATTRIBUTES))
        new = f'{spot[0]} {name}="{value}"' if spot[0].startswith("<") else value
        text = text[: spot.start()] + new + text[spot.end() :]
    file = tmp_path / f"{abs(hash(text))}.svg"
    file.write_bytes(text.encode())
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            art = v.load_svg(file)
        except v.VivantError as error:
            assert file.name in str(error)
        else:
            assert v.rasterize(art.picture, (16, 16)).shape == (16, 16, 4)


def test_artwork_or_its_path_in_place_of_a_picture_says_what_to_write(tmp_path):
    file = tmp_path / "box.svg"
    file.write_text('<svg xmlns="http://www.w3.org/2000/svg"><rect width="8" height="8"/></svg>')
    art = v.load_svg(file)
    with pytest.raises(v.VivantError, match=r"got Artwork\. Draw art\.picture"):
        v.group(art)
    with pytest.raises(v.VivantError, match=r"got Path\. Draw it with v\.shape"):
        v.group(art.path())
