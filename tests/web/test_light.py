"""Which scenes get a light page, and that none gets another picture."""

import http.client
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from textwrap import indent
from urllib.parse import urlsplit

import pytest
from publishing import DOT, contents, holders, swatch, write

import vivant as v
from scripts.reference import EXAMPLES
from vivant.export.web.compiler import program
from vivant.export.web.site.bundle import why_not_light
from vivant.export.web.site.light import building

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), *ROOT.glob("examples/**/*.md")]
MANUAL = [
    pytest.param(code, id=f"{page.relative_to(ROOT)}-{n}")
    for page in PAGES
    for n, code in enumerate(
        re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    )
    if re.search(r"^@v\.animation|^class .*\(v\.Simulation", code, re.M)
]
UNSUPPORTED = (
    "import zlib\n" + DOT + "    yield v.circle((len(zlib.compress(b'a' * count)), 9), 2)\n"
)


@pytest.mark.parametrize("code", MANUAL)
def test_each_scene_in_the_manual_is_light(code, tmp_path):
    write(tmp_path, {"snippet.py": code})
    names = re.findall(r"^@v\.animation.*?^def (\w+)|^class (\w+)\(v\.Sim", code, re.M | re.S)
    assert [why_not_light(f"{tmp_path}/snippet.py:{a or b}") for a, b in names] == [None] * len(
        names
    )


def test_each_picture_in_the_reference_can_be_made_on_a_light_page(tmp_path):
    """But for those that define or show a scene, or write a file."""
    outside = re.compile(r"v\.(animation|Simulation|Run|load|rasterize|render|new)|\bopen\(|write_")
    codes = [e for e in EXAMPLES.values() if e not in EXAMPLES and not outside.search(e)]
    assert len(codes) > 40
    functions = (
        f"def e{n}():\n{indent(e, '    ')}\n    return picture\n" for n, e in enumerate(codes)
    )
    scene = "@v.animation(size=(240, 120), loop=0.1)\ndef each(f):\n    return "
    scene += ", ".join(f"e{n}()" for n in range(len(codes)))
    write(tmp_path, {"all.py": "\n".join(["import numpy as np, vivant as v", *functions, scene])})
    assert why_not_light(tmp_path / "all.py") is None


@pytest.mark.parametrize("file", ["collage/octopus.py", "homepage/banner.py"])
def test_each_example_is_light(file):
    assert why_not_light(ROOT / "examples" / file) is None


def test_a_scene_that_cannot_compile_gets_python_and_is_told_the_line_and_the_cost(tmp_path):
    write(tmp_path, {"dot.py": UNSUPPORTED})
    command = [sys.executable, "-m", "vivant", "web", "dot.py", "-o", "site"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert re.search(
        r"not light, which costs each visitor 9\.\d MB:\n.*dot.py, line 8: .*zlib", printed.stdout
    )
    assert "dot.zip/dot.py" in contents(tmp_path / "site")
    with pytest.raises(v.VivantError, match=r"(?s)cannot have a light page.*line 8"):
        v.web(tmp_path / "dot.py", tmp_path / "other", runtime="light")
    assert not (tmp_path / "other").exists()
    with pytest.raises(v.VivantError, match="Did you mean 'light'"):
        v.web(tmp_path / "dot.py", tmp_path / "other", runtime="lihgt")


@pytest.mark.parametrize(
    ("line", "when"),
    [
        ("yield v.circle((12.25, 5), 2)", "at 0 s."),
        ("yield v.circle((12.25 if f.phase > 0.5 else 1, 5), 2)", "at 0.55 s."),
        ("yield v.circles([(12.25 if flag else 1, 5)] * 9, 2)", "with flag=True."),
        ("yield v.polygon([(0, 0), (5, 5), (12.25 if 'q' in f.keys else 1, 0)])", "under a key."),
        ("yield v.text(str(12.25), (0, 9))", "at 0 s."),
        ("yield v.circles(12.25 + np.sin(np.ones((9, 2), 'f4') / 3 + f.t), 2)", "at 0 s."),
    ],
)
def test_a_fault_of_the_compiler_is_caught(tmp_path, monkeypatch, line, when):
    def faulty(*arguments, **options):
        made = program.compile_program(*arguments, **options)
        assert "12.25" in made.code
        return replace(made, code=made.code.replace("12.25", "12.26"))

    monkeypatch.setattr(building, "compile_program", faulty)
    write(
        tmp_path,
        {
            "dot.py": "import numpy as np"
            + DOT.replace("(f, ", "(f, flag=False, ")
            + f"    {line}\n"
        },
    )
    problem = why_not_light(tmp_path / "dot.py")
    assert (problem.file, problem.line) == ("dot.py", 4)
    assert problem.message.endswith(when)


def test_it_compiles_inside_an_event_loop_as_in_a_notebook(tmp_path):
    cell = "async def cell(): print(v.web('dot.py', 'site').runtimes)"
    write(tmp_path, {"dot.py": DOT})
    command = [sys.executable, "-c", f"import asyncio, vivant as v\n{cell}\nasyncio.run(cell())"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "{'dot': 'light'}\n"


CHAOS = """
import numpy as np
import vivant as v

class Chaos(v.Simulation, size=(40, 20)):
    def start(self, box, rng):
        return rng.random(50, dtype=np.float32)

    def step(self, x, tick):
        return np.sin(3 * x + np.float32(0.1))

    def view(self, x, f):
        yield v.circles(np.column_stack([20 + 9 * x, 10 + 0 * x]), 1)
"""


def test_a_second_export_has_an_edit_that_no_rehearsal_reaches(tmp_path):
    for word in "earlier", "afterwards":
        rare = f"    if f.t > 900:\n        yield v.group().key({word!r})\n"
        write(tmp_path, {"dot.py": DOT + rare})
        v.web(tmp_path / "dot.py", tmp_path / "site", runtime="light")
        assert word in next(tmp_path.glob("site/*.scene.js")).read_text("utf-8")


def test_a_chaotic_simulation_may_drift(tmp_path):
    write(tmp_path, {"chaos.py": CHAOS})
    assert why_not_light(tmp_path / "chaos.py") is None


def test_the_top_level_may_use_any_package_and_its_sources_stay_private(tmp_path):
    top = "from PIL import Image\nimport scipy\nSECRET = 'hunter2'  # Private remark\n"
    top += "SIDE = Image.open(__file__[:-6] + 'map.png').width\n"
    write(tmp_path, {"dot.py": top + DOT + "    yield v.rect(0, 0, SIDE, SIDE)\n"})
    write(tmp_path, {"map.png": swatch()})
    site = v.web(tmp_path / "dot.py", tmp_path / "site")
    assert (site.runtimes, site.bundled) == ({"dot": "light"}, {"dot": ["dot.py"]})
    assert not holders(tmp_path / "site", "hunter2", "Private remark", "map.png")


def test_a_running_scene_reads_its_data_files(tmp_path):
    top = "import json\nfrom pathlib import Path\nHERE = Path(__file__).parent\n"
    top += "SPARE = (HERE / 'spare.txt').read_text()\n"
    lines = [
        "place = json.loads((HERE / 'levels' / f'{level}.json').read_text())",
        "with open(HERE / 'radii.txt') as file:",
        "    yield [v.circle(place, float(line)) for line in file]",
    ]
    source = top + DOT.replace("(f, ", "(f, level=v.param(1, 1, 2), ")
    files = {"levels/1.json": "[1, 2]", "levels/2.json": "[3, 4]", "radii.txt": "1\n2.5\n"}
    write(tmp_path, {**files, "spare.txt": "hunter2"})
    write(tmp_path, {"dot.py": source + "".join(f"    {line}\n" for line in lines)})
    site = v.web(tmp_path / "dot.py", tmp_path / "site", runtime="light")
    assert site.bundled == {"dot": ["dot.py", *files]}
    assert not holders(tmp_path / "site", "hunter2")


def test_text_is_measured_and_clipped_by_on_a_light_page(tmp_path):
    lines = "    words = v.text(f'AV office {count}', (0, 15))\n"
    lines += "    yield v.rect(0, 0, words.bounds.width, 20).clip(words)\n"
    write(tmp_path, {"dot.py": DOT + lines})
    assert why_not_light(tmp_path / "dot.py") is None


def test_the_page_starts_from_the_scene_as_loaded_not_as_rehearsed(tmp_path):
    lines = "    SEEN.append(f'seen-{count}')\n    yield v.circle((len(SEEN), 5), 1)\n"
    write(tmp_path, {"dot.py": "SEEN = []" + DOT + lines})
    assert v.web(tmp_path / "dot.py", tmp_path / "site").runtimes == {"dot": "light"}
    assert not holders(tmp_path / "site", "seen-3")


def test_the_preview_serves_the_right_types_to_this_machine_alone(tmp_path):
    write(tmp_path, {"dot.py": DOT, "site/extra.mjs": "//", "site/.private": "x"})
    command = [sys.executable, "-m", "vivant", "web", "dot.py", "-o", "site", "--serve"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(m for line in server.stdout if (m := re.search(r"http://\S+", line)))
            assert urlsplit(address[0]).hostname == "127.0.0.1"

            def get(path, **headers):
                connection = http.client.HTTPConnection(urlsplit(address[0]).netloc)
                connection.request("GET", path, headers=headers)
                with connection.getresponse() as response:
                    return response.status, response.getheader("Content-Type")

            assert get("/") == (200, "text/html")
            assert get("/extra.mjs") == get("/dot.scene.js?v=1") == (200, "text/javascript")
            assert get("/.private")[0] == get("/", Host="other.example")[0] == 404
        finally:
            server.terminate()
