"""What `vivant web` writes, and what it keeps out."""

import gzip
import io
import json
import re
import runpy
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from browsing import serving
from publishing import DOT, contents, swatch, write

import vivant as v
from vivant.export.web.site import folder as folders
from vivant.export.web.site import page
from vivant.export.web.site.python import pyodide


def test_only_what_the_scene_uses_is_published(tmp_path):
    home = tmp_path / "l'été 魚"
    scene = """
from pathlib import Path
import numpy as np
import vivant as v
from shapes import body
from vivant.kit import fish

TABLE = np.loadtxt(Path(__file__).parent / "table.csv")

@v.animation(size=(40, 20), loop=1)
def pond(f):
    yield v.image("art/" + ("now" if f.t < 0.7 else "late") + ".png")
    if f.pointer and f.pointer.down:
        yield v.image("press" + "ed.png")
    if "x" in f.keys:
        import rare
        yield v.image("keyed.png")
        yield v.image(f"frames/{int(f.t)}.png")

def never_called():
    return open("secrets.json")

if __name__ == "__main__":
    import scipy
    v.render(pond, "out.png")
"""
    used = ["art/now.png", "art/late.png", "pressed.png", "keyed.png", "frames/0.png"]
    private = ["holiday.png", "art/private.png", "frames/private.png", "out.png"]
    write(home, dict.fromkeys([*used, *private], swatch()))
    modules = {
        "random.py": scene,
        "shapes/__init__.py": "",
        "shapes/body.py": "from . import fins",
        "shapes/fins.py": "",
        "rare.py": "",
        "table.csv": "1 2",
    }
    secrets = dict.fromkeys(
        [".env", "secrets.json", "other.py", "shapes/old.py"], "1 / 0 # hunter2"
    )
    write(home, modules | secrets)
    site = v.web(home / "random.py", tmp_path / "site", runtime="python")
    assert sorted(site.bundled["pond"]) == sorted([*modules, *used])
    published = contents(tmp_path / "site")
    assert {f"pond.zip/{name}" for name in site.bundled["pond"]} <= published.keys()
    for name, content in published.items():
        assert b"hunter2" not in content and tmp_path.name.encode() not in content, name
    engine = {name.removeprefix("vivant/engine.zip/vivant/") for name in published}
    assert "kit/fish.py" in engine
    assert not engine & {"kit/water.py", "gallery/ride.py", "paint/raster.py", "cli/main.py"}


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("import scipy.spatial", "scipy.spatial"),
        ("from PIL import Image", "PIL"),
        ("import subprocess", "subprocess"),
        ("from vivant.paint import cpu", "vivant.paint"),
        ("import vivant as w; w.rasterize", "vivant.rasterize"),
    ],
)
def test_an_import_that_cannot_run_is_named(tmp_path, line, named):
    write(tmp_path, {"dot.py": "import helper" + DOT, "helper.py": f"def later():\n    {line}\n"})
    with pytest.raises(v.VivantError, match=f"helper.py, line 2: {named} cannot run in a browser"):
        v.web(tmp_path / "dot.py", tmp_path / "site", runtime="python")
    assert not (tmp_path / "site").exists()


def test_an_optional_import_is_allowed(tmp_path):
    write(tmp_path, {"dot.py": "try:\n    import scipy\nexcept ImportError:\n    pass" + DOT})
    assert v.web(tmp_path / "dot.py", tmp_path / "site", runtime="python").bundled


def test_a_scene_with_no_file_is_refused(tmp_path):
    with pytest.raises(v.VivantError, match=r"saved in a \.py file"):
        v.web(v.circle((5, 5), 3), tmp_path)


def test_a_script_exports_its_own_scene(tmp_path):
    write(tmp_path, {"dot.py": DOT + f"v.web(dot(count=7), {str(tmp_path / 'site')!r})"})
    runpy.run_path(str(tmp_path / "dot.py"), run_name="script")
    assert json.loads((tmp_path / "site/dot.json").read_bytes())["values"] == {"count": 7}


@pytest.fixture
def dot(tmp_path):
    write(tmp_path, {"dot.py": DOT, "spot.py": DOT.replace("dot", "spot")})
    return tmp_path / "dot.py"


def test_a_new_export_replaces_ours_and_leaves_theirs(dot, tmp_path):
    site, theirs = tmp_path / "site", {"CNAME": "example.org", "vivant/notes.txt": "mine"}
    write(site, theirs)
    v.web(dot, site)
    write(site, {"dot.json": "edited"})
    v.web(tmp_path / "spot.py", site)
    for name, text in {**theirs, "dot.json": "edited"}.items():
        assert (site / name).read_text() == text
    assert not (site / "dot.webp").exists() and "spot.json" in (site / "index.html").read_text()


@pytest.mark.parametrize("exported_before", [False, True])
def test_a_page_that_is_not_ours_stops_the_export(dot, tmp_path, exported_before):
    site = tmp_path / "site"
    if exported_before:
        v.web(dot, site)
    write(site, {"index.html": "my homepage"})
    before = contents(site)
    with pytest.raises(v.VivantError, match=r"index\.html .* export to another folder"):
        v.web(dot, site, params={"count": 5})
    assert contents(site) == before


def test_a_ledger_cannot_reach_outside_its_folder(dot, tmp_path):
    entry = {"../spot.py": [folders.digest((tmp_path / "spot.py").read_bytes())]}
    write(tmp_path / "site", {folders.LEDGER: json.dumps({"version": 1, "files": entry})})
    v.web(dot, tmp_path / "site")
    assert (tmp_path / "spot.py").exists()


def test_an_interrupted_export_can_be_done_again(dot, tmp_path, monkeypatch):
    v.web(dot, tmp_path / "site")
    atomic_file = folders.atomic_file

    def full_disk(path):
        if path.name == "dot.json":
            raise OSError("No space left on device")
        return atomic_file(path)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(folders, "atomic_file", full_disk)
        v.web(dot, tmp_path / "site", params={"count": 5})
    v.web(dot, tmp_path / "site", params={"count": 6})
    v.web(dot, tmp_path / "fresh", params={"count": 6})
    assert contents(tmp_path / "site") == contents(tmp_path / "fresh")


def test_minifying_renames_none_of_the_browsers_globals(tmp_path):
    for name in ("element.js", "light.js"):
        (tmp_path / name).write_text(page.minified(page.PAGE / name), "utf-8")
    biome = Path(__file__).parents[2] / "node_modules/.bin/biome"
    command = [biome, "lint", "--only=correctness/noUndeclaredVariables", "--reporter=github"]
    linted = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert linted.returncode == 0 and "undeclared" not in linted.stdout, linted.stdout


def test_even_a_poster_of_noise_is_light(tmp_path):
    noise = "np.random.default_rng(0).integers(0, 256, (540, 960, 4), dtype=np.uint8)"
    scene = f"import numpy as np, vivant as v\nA = v.image({noise})\n"
    write(tmp_path, {"snow.py": scene + "@v.animation(loop=1)\ndef snow(f): return A"})
    v.web(tmp_path / "snow.py", tmp_path)
    first = ["index.html", "vivant.js", "snow.webp", "snow.json"]
    assert sum(len(gzip.compress((tmp_path / name).read_bytes())) for name in first) < 150_000


def test_several_scenes_share_out_the_parameters(dot, tmp_path):
    write(tmp_path, {"index.py": DOT.replace("dot", "index").replace("count", "size")})
    scenes = [dot, dot, tmp_path / "index.py"]
    site = v.web(scenes, tmp_path / "site", params={"count": 8})
    manifests = [json.loads((site.path.parent / f"{n}.json").read_bytes()) for n in site.bundled]
    assert list(site.bundled) == ["dot", "dot-2", "index-2"]
    assert [each["values"] for each in manifests] == [{"count": 8}, {"count": 8}, {"size": 3}]
    with pytest.raises(v.VivantError, match="Did you mean 'count'"):
        v.web(scenes, tmp_path / "site", params={"cont": 8})


def test_the_command_lists_the_files_and_prints_the_snippet(dot, tmp_path):
    command = [sys.executable, "-m", "vivant", "web", "dot.py", "-o", "my site", "--set", "count=4"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert re.search(r"dot is light: \d+ kB gzipped \(code \d+ kB, poster 1 kB\)", printed.stdout)
    assert "dot publishes: dot.py" in printed.stdout
    assert '<vivant-scene src="my%20site/dot.json" alt="Dot"></vivant-scene>' in printed.stdout


def test_the_runtime_is_fetched_once_and_is_checked(tmp_path, monkeypatch):
    wheel = folders.zipped({"numpy/__init__.py": b"", "numpy/tests/test_all.py": b""})
    numpy = {"file_name": "numpy-9-any.whl", "sha256": folders.digest(wheel)}
    core = {"pyodide.mjs": b"//", pyodide.LOCK: json.dumps({"packages": {"numpy": numpy}}).encode()}
    for name, content in {**core, numpy["file_name"]: wheel}.items():
        (tmp_path / name).write_bytes(content)

    monkeypatch.delenv("VIVANT_PYODIDE", raising=False)
    monkeypatch.setattr(pyodide, "CORE", {n: folders.digest(each) for n, each in core.items()})
    monkeypatch.setattr(
        pyodide.platformdirs, "user_cache_path", lambda *_, **__: tmp_path / "cache"
    )
    with serving(tmp_path) as address:
        monkeypatch.setattr(pyodide, "CDN", address)
        (tmp_path / "pyodide.mjs").write_bytes(b"// altered")
        with pytest.raises(v.VivantError, match="not the file that was released"):
            pyodide.offline_runtime()
        (tmp_path / "pyodide.mjs").write_bytes(core["pyodide.mjs"])
        files = pyodide.offline_runtime()
        (tmp_path / "pyodide.mjs").unlink()
        assert pyodide.offline_runtime() == files
    assert zipfile.ZipFile(io.BytesIO(files["numpy-9-any.whl"])).namelist() == ["numpy/__init__.py"]


def test_a_script_takes_along_an_image_that_it_opened_before_the_export(tmp_path):
    source = DOT + f"    yield ART\nART = v.image('moon' + '.png')\nSITE = v.web(dot, '{tmp_path}')"
    write(tmp_path, {"dot.py": source, "moon.png": swatch()})
    names = runpy.run_path(str(tmp_path / "dot.py"), run_name="script")
    assert names["SITE"].bundled == {"dot": ["dot.py", "moon.png"]}
