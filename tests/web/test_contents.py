"""A page holds what its scene can show, and nothing else of the user's."""

import base64
import gzip
import io
import json
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from publishing import DOT, holders, images, swatch, write

import vivant as v
from vivant.export.web.compiler import Engine, Program
from vivant.export.web.site.bundle import Export
from vivant.export.web.site.contents.fonts.baking import is_open
from vivant.export.web.site.light.comparison import Message
from vivant.media.fonts.lookup import font_for
from vivant.scene.settings import Settings

HEAD = "import json, os\nfrom pathlib import Path\nHERE = Path(__file__).parent\n"


@pytest.fixture(params=["light", "python"])
def runtime(request):
    return request.param


@pytest.fixture
def export(tmp_path):
    """Exports DOT with more lines before it and in it. Gives the other files that it lists."""

    def export(files, top="", *lines, arguments="", runtime="python", **options):
        source = HEAD + top + DOT.replace("(f, ", f"(f, {arguments}")
        home = tmp_path / "studio/pond"
        write(home, {**files, "dot.py": source + "".join(f"    {line}\n" for line in lines)})
        site = v.web(home / "dot.py", tmp_path / "site", runtime=runtime, **options)
        return sorted(site.bundled["dot"][1:])

    return export


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site"


@pytest.mark.parametrize(
    "listing",
    [
        "FILM = [n for n in os.listdir(HERE) if n.startswith('sprite_')]",
        "ALL = os.listdir(HERE)\nFILM = [n for n in ALL if n.startswith('sprite_')]",
        "FILM = [p for p in HERE.glob('*.*g') if p.name != 'passport.jpg']",
        "FILM = []\nfor name in sorted(os.listdir(HERE))[::-1]:\n"
        "    FILM += [name] if name.startswith('sprite_') else []",
        "import vivant as v\nFILM = [p for p in HERE.glob('*.*g') if v.image(p).size.width < 9]",
    ],
)
def test_names_that_a_scene_only_saw_in_a_listing_stay_out(export, site, listing, runtime):
    files = {"passport.jpg": swatch(size=(9, 9)), **{f"sprite_{n}.png": swatch() for n in "abc"}}
    published = export(files, listing, "yield v.image(FILM[len(f.pointers)])", runtime=runtime)
    assert published == ["sprite_a.png", "sprite_b.png", "sprite_c.png"]
    assert sorted(images(site)) == published
    assert not holders(site, "passport") or "passport" in listing


def test_a_slideshow_takes_its_photos_from_a_sibling_folder(export, runtime):
    files = {f"../photos/{name}": swatch() for name in ("a.jpg", "b.jpg", "c.jpg", "tax.png")}
    top = "SLIDES = sorted((HERE.parent / 'photos').glob('*.jpg'))"
    published = export(files, top, "yield v.image(SLIDES[int(f.t / 60)])", runtime=runtime)
    assert published == [f"../photos/{name}.jpg" for name in "abc"]


@pytest.mark.parametrize("target", ["../.secret/keys.json", "../keys.json", ".keys.json"])
def test_a_link_to_a_private_file_is_refused_as_that_file_is(export, tmp_path, target, runtime):
    write(tmp_path / "studio/pond", {target: "[1]"})
    (tmp_path / "studio/pond/settings.json").symlink_to(target)
    reads = "KEYS = json.loads((HERE / 'settings.json').read_text())"
    with pytest.raises(v.VivantError, match=r"a link to .*keys\.json, which would become public"):
        export({}, reads, runtime=runtime)
    assert not (tmp_path / "site").exists()


def test_a_hidden_file_is_refused_unless_it_is_included(export):
    with pytest.raises(v.VivantError, match=r"\.env, which would become public"):
        export({".env": "KEY=1"}, "(HERE / '.env').read_text()")
    assert export({}, "(HERE / '.env').read_text()", include=".env") == [".env"]


def layered(photo):
    stream = io.BytesIO()
    photo.save(stream, "PNG")
    address = "data:image/png;base64," + base64.b64encode(stream.getvalue()).decode()
    return f"""<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40">
    <g id="fish"><circle r="9"/><text y="9">Cod</text><text y="20" opacity="0">Ghost</text></g>
    <g id="crab"><text y="9">Pincers</text></g>
    <g id="late"><text y="9">Eventually</text></g>
    <rect id="slot" x="3" y="4" width="5" height="6" display="none"/>
    <g id="jottings" display="none">
      <text y="9">Overdue</text><image width="9" height="9" href="{address}"/>
    </g></svg>"""


@pytest.mark.parametrize(
    "drawing",
    ["ART['fish']", "[ART[n] for n in ART.names if n not in ('jottings', 'crab', 'late', 'slot')]"],
)
def test_only_the_layers_that_can_show_are_published(export, site, drawing, runtime):
    top = "import vivant as v\nART = v.load_svg('art.svg')\nSLOT = ART['slot'].bounds"
    lines = f"yield {drawing}", "assert SLOT.top == 4", "yield ART['late'] if f.t > 99 else None"
    published = export({"art.svg": layered(swatch())}, top, *lines, runtime=runtime)
    assert published == ["art.svg (the parts that show)"]
    assert holders(site, "Cod") and holders(site, "Eventually")
    assert not holders(site, "Overdue", "Pincers", "Ghost")
    assert not images(site)


def test_a_kept_artwork_that_the_rehearsal_never_draws_is_pruned_too(export, site, runtime):
    top = "import vivant as v\nARTS = [v.load_svg(each) for each in HERE.glob('*.svg')]"
    line = "yield ARTS[0]['late'] if f.t > 99 else None"
    export({"art.svg": layered(swatch())}, top, line, runtime=runtime)
    assert holders(site, "Eventually") and not holders(site, "Overdue", "Pincers")


def test_an_svg_file_as_an_image_leaves_its_hidden_layers(export, site, runtime):
    export({"art.svg": layered(swatch())}, "", "yield v.image('art.svg')", runtime=runtime)
    assert holders(site, "Pincers") and not holders(site, "Overdue", "jottings")


def test_include_publishes_a_file_whole(export, site):
    export({"art.svg": layered(swatch("blue"))}, include="*.svg")
    assert holders(site, "Overdue")
    assert [each[0, 0].tolist() for each in images(site).values()] == [[0, 0, 255]]


def portrait():
    photo = swatch("red", (100, 100))
    photo.paste("blue", (0, 0, 15, 15))
    return {"me.png": photo}


@pytest.mark.parametrize(
    ("line", "runtime"),
    [
        ("yield v.image('me.png').clip(v.circle((50, 50), 40)).move(9 * f.t, 0)", "python"),
        ("yield v.image('me.png', (f.t, 0)).clip(v.circle((50 + f.t, 50), 40))", "light"),
        ("yield v.image('me.png').mask(v.circle((50, 50), 40, fill='red')).move(f.t, 0)", "light"),
    ],
)
def test_pixels_that_a_fixed_clip_hides_stay_out(export, site, line, runtime):
    assert export(portrait(), "", line, runtime=runtime) == ["me.png (as cropped)"]
    assert (images(site)["me.png"] == (255, 0, 0)).all()


@pytest.mark.parametrize("effect", ["clip", "mask"])
def test_a_page_stops_before_it_shows_pixels_that_it_lacks(tmp_path, effect):
    window = "v.circle((50, 50), 90 if count > 50 else 40, fill='red')"
    write(
        tmp_path, {"dot.py": f"{DOT}    yield v.image('me.png').{effect}({window})", **portrait()}
    )
    light = Export(tmp_path / "dot.py", Settings()).bundle("dot", "light", set()).code

    with Engine(Program(light.program, (), frozenset(), tuple(light.error_texts))) as engine:

        def error_with(count):
            change = {"type": "set", "name": "count", "value": count}
            request = {"now": 0, "size": [40, 20], "events": [change, {"type": "step"}]}
            return Message.read(engine.call("answer", request)).status["error"]

        engine.call("open", bytes(1000), b"", False)
        assert error_with(50) is None
        assert "'me.png' only as it was cropped" in error_with(51)["message"]


@pytest.mark.parametrize(
    "line",
    [
        "yield v.image('me.png').clip(v.circle(f.pointer.at if f.pointer else (50, 50), 9))",
        "yield v.image('me.png').clip(v.circle((50, 50), count))",
        "yield v.image('me.png').move(9 * f.t, 0).clip(v.circle((50, 50), 9))",
        "yield v.image('me.png').blur(30).clip(v.circle((50, 50), 9))",
        "yield [v.image('me.png').clip(v.rect(*at, 9, 9)) for at in [(0, 0), (50, 50)]]",
    ],
)
def test_pixels_that_may_come_into_view_are_there(export, site, line):
    export(portrait(), "", line)
    assert images(site)["me.png"][4, 4].tolist() == [0, 0, 255]


def test_a_clip_that_first_moves_after_a_minute_crops_nothing(tmp_path, site):
    line = "    yield v.image('me.png').clip(v.circle((50, 50), 40 + max(f.t - 60, 0)))"
    write(tmp_path, {"dot.py": DOT.replace("loop=1, ", "") + line, **portrait()})
    v.web(tmp_path / "dot.py", site, runtime="python")
    assert images(site)["me.png"][4, 4].tolist() == [0, 0, 255]


def test_files_that_a_choice_a_flag_or_a_key_picks_are_bundled(export, site):
    levels = {f"levels/{name}.dat": "1" for name in ("easy", "hard", "night", "bonus", "draft")}
    arguments = "level=v.param('easy', choices=['easy', 'hard']), dark=False, "
    published = export(
        {**levels, "art/rare.png": swatch(), "odd\\name.png": swatch()},
        "",
        "name = 'bonus' if 'b' in f.keys else 'night' if dark else level",
        "(HERE / 'levels' / (name + '.dat')).read_text()",
        "yield v.text('Go', (0, 9), font='Source Sans Pro Bold' if dark else None)",
        r"yield [v.image('art\\rare.png'), v.image('odd\\name.png')] if f.t > 99 else None",
        arguments=arguments,
    )
    picked = [f"levels/{name}.dat" for name in ("bonus", "easy", "hard", "night")]
    assert published == ["art/rare.png", *picked, "odd\\name.png"]
    assert holders(site, "SourceSansPro-Bold")


def test_the_rehearsal_is_the_same_on_a_slow_machine(export, monkeypatch):
    files = {f"x{n}_.png": swatch() for n in range(12)}
    line = "yield v.image(''.join(['x', str(int(10 * f.phase)), '_.p', 'ng']))"
    usual, clock = export(files, "", line), iter(range(10**9))
    monkeypatch.setattr(time, "perf_counter", lambda: 10.0 * next(clock))
    assert export(files, "", line) == usual == [f"x{n}_.png" for n in range(10)]


def test_include_adds_what_cannot_be_found_and_a_typo_is_refused(export):
    files = {"extra/a.png": swatch(), "extra/b.txt": "b", "extra/.key": "", "other.png": swatch()}
    assert export(files, include=["extra/*"]) == ["extra/a.png", "extra/b.txt"]
    with pytest.raises(v.VivantError, match=r"matches no file .* write 'extra/\*'"):
        export(files, include="extra")
    with pytest.raises(v.VivantError, match=r"Did you mean 'other\.png'"):
        export(files, include="othr.png")


def test_no_folder_or_user_name_is_in_any_file(export, tmp_path, monkeypatch, runtime):
    home = tmp_path / "mallory"
    write(home, {f"{each}.png": swatch() for each in ("acme/logo", "rivals/x", "l'été/me")})
    monkeypatch.setenv("HOME", str(home))
    published = export(
        {},
        f"FOLDER = os.path.dirname(__file__)  # See {home}/invoices/todo.txt",
        f"yield v.image('{home}/acme/logo.png'), v.image('~/rivals/x.png'), v.image(art)",
        "yield v.text(label if FOLDER and HERE else '', (0, 9))",
        arguments="art=v.param(None, kind='image'), label='', ",
        params={"art": home / "l'été/me.png", "label": f"{home}/clients/x.csv"},
        runtime=runtime,
    )
    assert published == ["logo.png", "me.png", "x.png"]
    private = "mallory", tmp_path.name, "acme", "rivals", "invoices", "clients", "studio/", "été"
    ours = str(Path(v.__file__).parent)
    assert not [e for e in holders(tmp_path / "site", *private, ours) if "engine.zip" not in e]


def test_a_photo_is_upright_and_has_no_metadata(export, site, tmp_path):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "PrivateCamera"
    photo = swatch("blue", (40, 20))
    photo.paste("red", (0, 0, 20, 20))
    photo.save(tmp_path / "me.jpg", exif=exif, comment="PrivateComment")
    export({}, "", "yield v.image('../../me.jpg')")
    (pixels,) = images(site).values()
    assert not holders(site, "PrivateC")
    assert pixels.shape[:2] == (40, 20) and np.allclose(pixels[5, 10], (255, 0, 0), atol=8)


def letters_of(site):
    (file,) = site.glob("*.fonts.json")
    return set("".join(json.loads(file.read_text())["characters"][1])), len(
        gzip.compress(file.read_bytes())
    )


def test_a_font_is_cut_down_to_the_letters_that_can_show(export, site):
    export({}, "UNUSED = 'Ж'", "yield v.text('Ωmega' if f.t < 99 else 'ß', (0, 9))")
    letters, size = letters_of(site)
    assert letters >= set("Ωωß0123456789.-") and not letters & set("Жñ")
    assert size < 20_000


@pytest.mark.parametrize(("scripts", "more"), [((), ""), ("Cyrillic, greek", "Жλ")])
def test_a_text_parameter_brings_latin_and_the_scripts_asked_for(export, site, scripts, more):
    export({}, "", "yield v.text(title, (0, 9))", arguments="title='Été', ", scripts=scripts)
    assert letters_of(site)[0] & set("ÉñłЖλش") == set("Éñł" + more)


def test_vivants_own_font_may_be_passed_on():
    assert is_open(font_for(None))
