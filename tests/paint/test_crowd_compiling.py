"""Compiled code in new processes: the cache, an unwritable disk, and other processors."""

import os
import subprocess
import sys

import numpy as np
import pytest

ENTRY = """
import sys
from helper import step
from vivant.paint.kernels.jit import kernel

@kernel
def twice(x):
    return step(step(x))

print(twice(0), sum(twice.stats.cache_hits.values()), "numba.np.linalg" in sys.modules)
"""
HELPER = "from vivant.paint.kernels.jit import stage\n\n@stage\ndef step(x):\n    return x + {}\n"

CROWD = """
import sys
import numpy as np
import vivant as v
from vivant.geometry.transform import IDENTITY
from vivant.paint.kernels.crowds import fill_crowd

rng = np.random.default_rng(0)
poses = [v.Path.circle(), v.Path.rect(0, 0, 1, 1), v.Path.smooth(rng.random((9, 2)), closed=True)]
at, angle, scale = rng.random((300, 2)) * 200, rng.random(300) * 7, 200 ** rng.random((300, 2))
crowd = v.crowd(poses, at, angle, scale, rng.integers(0, 3, 300), rng.random((300, 4)))
pixels = np.zeros((200, 200, 4), np.uint8)
fill_crowd(pixels, crowd, IDENTITY)
fill_crowd(pixels[:100], crowd, IDENTITY, mask=rng.integers(0, 256, (100, 200), np.uint8))
np.save(sys.argv[1], pixels)
"""


def python(*arguments, **settings):
    settings = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"} | settings
    return subprocess.check_output([sys.executable, *arguments], env=settings, text=True).split()


@pytest.fixture
def entry(tmp_path):
    (tmp_path / "entry.py").write_text(ENTRY)
    (tmp_path / "helper.py").write_text(HELPER.format(1))
    return tmp_path / "entry.py"


def test_a_cached_kernel_loads_without_the_compiler_until_a_stage_changes(entry):
    assert python(entry) == ["2", "0", "True"]
    assert python(entry) == ["2", "1", "False"]
    entry.with_name("helper.py").write_text(HELPER.format(5))
    assert python(entry)[:2] == ["10", "0"]


def test_compiling_is_announced_once_and_only_on_a_terminal(entry):
    def said(is_terminal, cache):
        code = (
            f"import sys; sys.stderr.isatty = lambda: {is_terminal}; import entry; entry.twice(0.5)"
        )
        settings = os.environ | {"NUMBA_CACHE_DIR": str(entry.with_name(cache))}
        command = [sys.executable, "-c", code]
        done = subprocess.run(
            command, cwd=entry.parent, env=settings, capture_output=True, check=True
        )
        return [line.split()[0] for line in done.stderr.splitlines()]

    assert said(True, "one") == [b"Compiling"]
    assert said(True, "one") == []
    assert said(False, "other") == []


def test_a_damaged_cache_is_made_again(entry):
    cache = str(entry.with_name("cache"))
    python(entry, NUMBA_CACHE_DIR=cache)
    for file in entry.parent.rglob("*.nb[ic]"):
        file.write_bytes(file.read_bytes()[:40])
    assert python(entry, NUMBA_CACHE_DIR=cache)[:2] == ["2", "0"]
    assert python(entry, NUMBA_CACHE_DIR=cache)[:2] == ["2", "1"]


def test_a_cache_that_names_a_class_which_is_gone_is_made_again(tmp_path):
    helper = "from collections import namedtuple\nKind = {0} = namedtuple('{0}', 'x')\n"
    (entry := tmp_path / "entry.py").write_text(
        "from helper import Kind\nfrom vivant.paint.kernels.jit import kernel\n"
        "@kernel\ndef first(it):\n    return it.x\nprint(first(Kind(3)))\n"
    )
    for name in ("Old", "New"):
        (tmp_path / "helper.py").write_text(helper.format(name))
        assert python(entry) == ["3"]


def test_a_kernel_runs_where_nothing_can_be_written(entry):
    # A file where each folder should be stops even root, which permissions would not.
    blocked = entry.with_name("__pycache__")
    blocked.touch()
    folders = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    assert python(entry, **folders)[:2] == ["2", "0"]
    assert not list(entry.parent.rglob("*.nbi"))


def test_the_plainest_processor_paints_the_same(tmp_path):
    python("-c", CROWD, tmp_path / "native.npy")
    python("-c", CROWD, tmp_path / "plain.npy", NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="")
    native, plain = np.load(tmp_path / "native.npy"), np.load(tmp_path / "plain.npy")
    assert native.std() > 20
    # It has no fused multiply-add, so it rounds a little differently.
    assert np.abs(native.astype(int) - plain).max() <= 2
    assert np.mean(native != plain) < 0.01
