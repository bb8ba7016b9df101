"""Each reader, with seeds from the tests. A target is made from a folder for its files."""

import ast
import builtins
import io
import re
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import NamedTuple

import artwork
import fonts
import numpy as np
import PIL.Image
from compiling import module_from
from fontTools.ttLib import TTFont
from media import test_svg_drawing, test_svg_links
from pythonosc.osc_message_builder import build_msg

import vivant as v
from scripts.fuzz.mutations import IN_JSON, IN_TEXT, IN_XML, Vary, grafting, swapping
from vivant.cli import options
from vivant.export.contact_sheet import read_sheet
from vivant.export.formats import format_of
from vivant.export.recipes.recipe import follow, open_recipe, write_recipe
from vivant.export.spec import make_spec
from vivant.export.web.compiler import CompileError, Engine, ScriptError, compile_program
from vivant.hosts.osc.listener import OscInput
from vivant.live.session import Session
from vivant.media.svg.path_data import read_path, read_paths
from vivant.scene.input.takes import read_take
from vivant.scene.settings import Settings

TESTS = Path(artwork.__file__).parent
DRAWINGS = [
    *test_svg_drawing.FILES.values(),
    *map(test_svg_drawing.page, test_svg_drawing.BY_RESVG.values()),
    *map(test_svg_drawing.page, test_svg_links.links_to("private.png")),
    artwork.CARD,
]


class Target(NamedTuple):
    read: Callable[[bytes], object]
    seeds: list[bytes]
    modules: tuple[str, ...]  # whose branches guide the search
    vary: Vary | None = None


@v.animation(size=(32, 16), fit="adapt", loop=1)
def scene(
    f,
    gain=v.param(1.0),
    count=v.param(5, 1, 30),
    water=v.param(True),
    label=v.param("a"),
    ink=v.param("#000"),
    speed=v.param(1.0, choices=[0.5, 1.0]),
    photo=v.param(None, kind="image"),
):
    yield v.text(label, (f.scroll, count), fill=ink), [v.circle(it.at, 1) for it in f.pointers]


def _from_file(file: Path, read: Callable[[Path], object]) -> Callable[[bytes], None]:
    """Under a new name each time, since readers keep what they have read."""
    numbers = count()

    def through_file(data: bytes) -> None:
        (named := file.with_stem(str(next(numbers)))).write_bytes(data)
        try:
            read(named)
        finally:
            named.unlink()

    return through_file


def _text(data: bytes) -> str:
    """As a command line gives it."""
    return data.replace(b"\0", b"").decode(errors="surrogateescape")


def _ignore(_: str) -> None:
    pass


def _draw_artwork(file: Path) -> None:
    art = v.load_layers(file)
    v.rasterize(art.picture.scale(32 / max(art.size)), (32, 32))
    for source in artwork.by_resvg(art.picture):
        markup = re.sub(">[^<]*", ">", "".join(source.markup))
        assert all(it.startswith(("#", "data:")) for it in re.findall(' href="(.*?)"', markup))
    if art.root.outlines:
        art.path()


def svg(folder: Path) -> Target:
    seeds = [each.encode() for each in DRAWINGS]
    read = _from_file(folder / "a.svg", _draw_artwork)
    return Target(read, seeds, ("vivant.media.svg",), swapping(IN_XML, seeds))


def path(_: Path) -> Target:
    def read(data: bytes) -> None:
        alone = read_path(d := _text(data))
        if (in_bulk := read_paths([d, "M0 0" + " " * 2000]).get(d)) is not None:
            assert np.array_equal(in_bulk.verbs, alone.verbs)
            assert np.allclose(in_bulk.points, alone.points, 0, 1e-9 * abs(alone.points).max())
        v.rasterize(v.shape(v.Path.from_svg(d), fill="red", stroke="blue"), (16, 16))

    seeds = sorted(set(re.findall(rb' d="([^"]*)"', "".join(DRAWINGS).encode())))
    modules = "vivant.geometry.paths.svg_path", "vivant.media.svg.path_data"
    return Target(read, seeds, modules, swapping(IN_TEXT, seeds))


_STACK = (
    b'<layer name="a" src="a" x="3" y="-2" opacity="0.5" composite-op="svg:dst-out"/>'
    b'<stack name="b" isolation="auto" opacity="1" composite-op="svg:multiply">'
    b'<layer src="a" composite-op="svg:src-atop"/><layer src="a" visibility="hidden"/></stack>'
    b'<layer src="a" x="1" composite-op="svg:dst-in"/><text name="c"/><layer src="a"/>'
)


def _openraster(stack: bytes) -> bytes:
    images = {"a": artwork.patch("red")}
    return artwork.save_openraster(io.BytesIO(), stack.decode("latin-1"), images).getvalue()


def stack(folder: Path) -> Target:
    """The XML inside OpenRaster, which its checksum shields from `layers`."""
    read = _from_file(folder / "a.ora", _draw_artwork)
    modules, vary = ("vivant.media.layers",), swapping(IN_XML, [_STACK])
    return Target(lambda data: read(_openraster(data)), [_STACK], modules, vary)


def layers(folder: Path) -> Target:
    seeds = [_openraster(_STACK), artwork.save_psd(folder / "seed.psd").read_bytes()]
    read = _from_file(folder / "a.psd", _draw_artwork)
    return Target(read, seeds, ("vivant.media.layers",))


def image(folder: Path) -> Target:
    seeds, exif = [(TESTS / "media/turned.heic").read_bytes()], PIL.Image.Exif()
    exif[0x0112] = 6
    kinds = "PNG RGBA,PNG P,PNG I;16,JPEG CMYK,JPEG RGB,WEBP RGBA,GIF P,TIFF F,TIFF LA,BMP RGB"
    for kind, mode in map(str.split, [*kinds.split(","), "AVIF RGB"]):
        PIL.Image.new(mode, (6, 4), 9).save(stream := io.BytesIO(), kind, exif=exif)
        seeds.append(stream.getvalue())
    read = _from_file(folder / "a.png", lambda file: v.rasterize(v.image(file), (8, 8)))
    return Target(read, seeds, ("vivant.media.images",))


def font(folder: Path) -> Target:
    files = fonts.variable_font(folder / "bars.ttf"), fonts.colored_font(folder / "colored.ttf")
    drawing = '<svg><rect id="glyph2" y="-600" width="500" height="500" fill="teal"/></svg>'
    files += (fonts.drawn_font(folder / "drawn.ttf", drawing),)
    seeds, packed = [each.read_bytes() for each in files], TTFont(files[0])
    for flavor in ("woff", "woff2"):
        packed.flavor = flavor
        packed.save(stream := io.BytesIO())
        seeds.append(stream.getvalue())

    def read(file: Path) -> None:
        label = v.text("ab c", (0, 12), font=file)
        v.rasterize(v.group(label, v.shape(label.path)), (32, 16))
        v.rasterize(v.text("ab", (0, 12), font=file, weight=700), (32, 16))

    return Target(_from_file(folder / "a.ttf", read), seeds, ("vivant.media.fonts",))


def take(folder: Path) -> Target:
    def read(file: Path) -> None:
        played = read_take(file, scene)
        played.run(scene).picture(min(played.timeline.end, 100) / 60)

    seeds = [each.read_bytes() for each in sorted(TESTS.glob("*/take-version-*.jsonl"))]
    seeds += [re.sub(rb',"sound":"[^"]*"', b"", each) for each in seeds]
    read_file = _from_file(folder / "a.jsonl", read)
    return Target(read_file, seeds, ("vivant.scene",), swapping(IN_JSON, seeds))


def _plan(asked: Settings, output: str) -> None:
    """All that a render does with its settings before it paints."""
    spec = make_spec(scene, asked, format_of(Path(output)), "cpu", _ignore)
    write_recipe(scene, asked, spec)
    if asked.sheet is not None:
        read_sheet(asked.sheet, scene, spec)


def _follow(file: Path) -> None:
    open_recipe(file, scene, _ignore)
    for output in ("a.png", "a.mp4"):
        _plan(follow(file, scene, Settings(), format_of(Path(output)), _ignore), output)


def recipe(folder: Path) -> Target:
    seeds = [each.read_bytes() for each in sorted(TESTS.glob("*/recipe-version-*.json"))]
    opening = b'{"format":"vivant-recipe","version":2,"at":1,"params":{"ink":"red","speed":0.5'
    rests = b'},"sheet":"count=1..9/3"', b',"label":{"withheld":"a","choice":1}}'
    rests += b'},"sheet":"photo","cells":[{"file":"a","sha256":"0"}]', b'},"input":"a","dark":true'
    seeds += [opening + rest + b"}" for rest in rests]
    modules = "vivant.export.recipes", "vivant.export.spec", "vivant.scene"
    return Target(_from_file(folder / "a.json", _follow), seeds, modules, swapping(IN_JSON, seeds))


def output(folder: Path) -> Target:
    """A recipe inside each kind of file that holds one."""
    stills = [folder / f"seed.{kind}" for kind in ("png", "svg", "pdf", "webp")]
    films = [folder / f"seed.{kind}" for kind in ("mp4", "gif", "json", "lottie")]
    for file in stills + films:
        v.render(scene, file, progress=False, **{"at" if file in stills else "duration": 0.1})
    seeds = [each.read_bytes() for each in stills + films]
    return Target(_from_file(folder / "a.bin", _follow), seeds, ("vivant.export.recipes",))


def osc(_: Path) -> Target:
    session = Session(scene)
    listener = OscInput(0, session, _ignore)

    def read(packet: bytes) -> None:
        listener.receive(packet, "tracker", 0.0)
        session.step_once()
        assert session.problem is None, session.problem

    values = 1, 0.5, "red", b"a", True, [0.1, 0.2, 0.3]
    seeds = [build_msg(f"/param/{name}", it).dgram for name in scene.parameters for it in values]
    seeds += [build_msg("/pointer/1", [0.5, 0.5, 1]).dgram, build_msg("/pointer/1/gone").dgram]
    cursor = ["source", "a"], ["alive", 1], ["set", 1, 0.5, 0.5], ["fseq", 2]
    parts = [build_msg("/tuio/2Dcur", each).dgram for each in cursor]
    seeds.append(b"#bundle" + bytes(9) + b"".join(len(it).to_bytes(4) + it for it in parts))
    return Target(read, seeds, ("vivant.hosts.osc", "vivant.scene.params"))


def flag(_: Path) -> Target:
    def read(data: bytes) -> None:
        name, _, text = _text(data).partition(" ")
        if name in ("at", "duration"):
            _plan(Settings(**{name: options.seconds(text)}), "a.webp")
        elif name in ("background", "sheet"):
            _plan(Settings(**{name: text}), "a.png")
        elif name in ("size", "pointer", "scroll", "set"):
            given = {"assignments": [text]} if name == "set" else {name: text}
            _plan(Settings.of(options.shared(**given)), "a.png")

    seeds = b"""size 800x600;size 1,920 x 1,080px;size 720p;at 1m30s;duration 1:30.5;pointer 1,2
        ;pointer wander;scroll 0..1;background oklch(0.5 0.1 20deg / 50%);background #fa08
        ;background hsl(1turn, 50%, 50%);sheet gain=0..1/4;sheet seed=1..9;sheet time=1,2
        ;sheet ink=red,rgb(1,2,3);sheet count;set gain=1.5;set count=3;set ink=rgb(1 2 3)
        ;set water=no;set speed=0.5;set label=a;set photo=a.png"""
    listed = [each.strip() for each in seeds.split(b";")]
    modules = "vivant.cli", "vivant.scene", "vivant.picture.c", "vivant.export.contact_sheet"
    return Target(read, listed, modules, swapping(IN_TEXT, listed))


def compiler(_: Path) -> Target:
    """An input is a function's body. It is compiled and loaded, and never called."""
    source = (TESTS / "compiler/test_language.py").read_text("utf-8")
    scope = module_from(source)
    cases = [each.body for each in ast.parse(source).body if isinstance(each, ast.FunctionDef)]
    # Short ones, since a compile takes as long as hundreds of other inputs.
    runs = [body[n : n + 4] for body in cases for n in range(0, len(body), 4)]
    seeds = [ast.unparse(ast.Module(each, [])).encode() for each in runs]

    def read(data: bytes) -> None:
        try:
            body = ast.parse(data)
            # A name that nothing defines would be refused before the rest is looked at.
            names = {each.id for each in ast.walk(body) if isinstance(each, ast.Name)}
            free = ", ".join(sorted(names - scope.keys() - vars(builtins).keys()))
            (function := ast.parse(f"def run({free}): pass")).body[0].body += body.body
            run = module_from(ast.unparse(function), scope)["run"]
        except (SyntaxError, ValueError):
            return
        try:
            program = compile_program({"run": run})
        except CompileError as error:
            assert error.line, error
            raise
        try:
            Engine(program, timeout=60).close()
        except ScriptError as error:
            raise AssertionError(f"The program does not load: {error}") from None

    return Target(read, seeds, ("vivant.export.web.compiler.translation",), grafting(seeds))


TARGETS = {
    each.__name__: each
    for each in (svg, path, stack, layers, image, font, take, recipe, output, osc, flag, compiler)
}
