import hashlib

import pytest

import vivant as v
from vivant.reads import digest_of, stamp_of

SCENE = """
import os, sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
import numpy as np, PIL.Image, vivant as v
HERE = Path(__file__).parent
@v.animation
def scene(f):
    {}
    yield v.circle((0, 0), 1)
"""


def reads_of(folder, line):
    (folder / "scene.py").write_text(SCENE.format(line))
    scene = v.load(folder / "scene.py")
    v.Run(scene).view(0)
    return scene.reads


@pytest.mark.parametrize(
    "line",
    [
        "open(HERE / 'data').close()",
        "(HERE / 'sub' / '..' / 'data').read_text()",
        "(HERE / 'link').read_bytes()",
        "np.loadtxt(HERE / 'data')",
        "np.fromfile(HERE / 'data', np.uint8)",
        "os.close(os.open(HERE / 'data', os.O_RDONLY))",
        "sqlite3.connect(HERE / 'data').close()",
        "list(ThreadPoolExecutor().map(Path.read_text, [HERE / 'data']))",
    ],
)
def test_a_file_is_recorded_however_it_is_opened(tmp_path, line):
    (tmp_path / "sub").mkdir()
    (tmp_path / "data").write_text("1")
    (tmp_path / "link").symlink_to("data")
    reads = reads_of(tmp_path, line)
    assert set(reads.files) == {tmp_path / "scene.py", tmp_path / "data"}
    assert reads.digests()[tmp_path / "data"] == hashlib.sha256(b"1").hexdigest()


def test_modules_count_but_libraries_and_writes_do_not(tmp_path):
    (tmp_path / "helper.py").write_text("import colorsys, wave")
    reads = reads_of(tmp_path, "import helper; (HERE / 'log').write_text('x')")
    assert set(reads.stamps()) == {tmp_path / "scene.py", tmp_path / "helper.py"}


def test_a_listing_changes_with_its_names_alone(tmp_path):
    reads = reads_of(tmp_path, "list(HERE.glob('*.png'))")
    (tmp_path / ".swap").touch()
    assert reads.folders == {tmp_path: stamp_of(tmp_path)}
    (tmp_path / "new.png").touch()
    assert reads.folders[tmp_path] != stamp_of(tmp_path)


def test_a_file_saved_since_it_was_read_has_no_digest(tmp_path):
    (tmp_path / "data").write_text("1")
    reads = reads_of(tmp_path, "(HERE / 'data').read_text()")
    (tmp_path / "data").write_text("22")
    assert reads.digests()[tmp_path / "data"] is None
    assert digest_of(tmp_path / "missing") == ""
