"""The manual is true: its Python runs, its commands parse, and its links lead somewhere."""

import re
import runpy
import shlex
from pathlib import Path

import pytest
import typer.main

import vivant as v
from scripts import gallery, reference
from vivant.cli.main import build
from vivant.paint.renderer import SceneRenderer

ROOT = Path(__file__).parent.parent
PAGES = [
    ROOT / "README.md",
    *sorted(ROOT.glob("docs/**/*.md")),
    *sorted(ROOT.glob("examples/**/*.md")),
]


def blocks(language):
    return [
        pytest.param(code, id=f"{page.relative_to(ROOT)}-{n}")
        for page in PAGES
        for n, code in enumerate(
            re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
        )
    ]


@pytest.mark.parametrize("code", blocks("python"))
def test_python_runs_and_its_scenes_draw(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "snippet.py").write_text(code, "utf-8")
    defined = runpy.run_path(str(tmp_path / "snippet.py"), run_name="snippet")
    for thing in defined.values():
        is_simulation = isinstance(thing, type) and issubclass(thing, v.Simulation)
        if isinstance(thing, v.Scene) or is_simulation:
            frame = SceneRenderer(v.Run(thing, size=(320, 180), pointer="wander")).frame(0.5)
            assert (frame != frame[0, 0]).any()


@pytest.mark.parametrize("code", blocks("sh"))
def test_commands_use_real_flags(code):
    commands = typer.main.get_command(build()).commands
    for line in code.replace("\\\n", " ").splitlines():
        program, *words = shlex.split(line, comments=True) or [""]
        if program == "vivant" and not words[0].startswith("-"):
            assert commands[words[0]].make_context(words[0], [w for w in words[1:] if w != "&"])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', prose):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            slugs = {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}
            assert anchor in slugs or anchor.removesuffix("-1") in slugs, link


@pytest.mark.parametrize(
    "name", [name for name, code in reference.EXAMPLES.items() if code not in reference.EXAMPLES]
)
def test_each_reference_example_draws(name):
    pixels = reference.draw(name)
    assert (pixels != pixels[0, 0]).any()


def test_the_generated_pages_are_current_and_whole():
    functions = {name for name in reference.EXAMPLES if not name.startswith(".")}
    assert {*functions, *reference.OTHERS} == set(v.__all__)
    assert (ROOT / "docs/reference.md").read_text("utf-8") == reference.page(), "Run `make docs`."
    assert (ROOT / "docs/gallery.md").read_text("utf-8") == gallery.page(), "Run `make docs`."
