"""In the real Pyodide, whose NumPy has 32 bits, a scene's integers are the native ones."""

import json
import subprocess
from pathlib import Path

import pytest

from scripts.pyodide import PACKAGE, fill_cache
from vivant.export.web.site.python import integers, pyodide

PRELUDE = "import numpy as np\nn = np.arange(-3, 9) * 431\nbig = 2_000_000_000\n"
PROGRAMS = [
    "out = (n * 374761393 + 668265263) % 251",
    "n = (n << 13) ^ n\nout = (n * (n * n * 15731 + 789221) + 1376312589) & 0x7FFFFFFF",
    "out = ((n & 2**32 - 1) * 2654435761 % 2**32) >> 7",
    "view = n[2:]\nn *= 1103515245\nn[::2] += big\nn[1:4] <<= 9\nout = view",
    "out = (n / 3 * 1e9).astype(int) // 7",
    "out = n**4 - 4_000_000_000",
    "class C:\n    k = n * 10**9\n    def f(self): return super().__eq__(1)\nC().f()\nout = C.k",
    "out = np.full(9, big).sum()",
    "out = [np.sum([big, big]), np.prod(range(1, 20)), np.sum((big, big))]",
    "out = sum(np.array([big] * 2))",
    "out = np.cumsum([big] * 3)",
    "out = np.multiply(100_000, 100_000)",
    "out = np.multiply.outer([big, 1], [3, 4])",
    "out = np.multiply(n > 0, big) + big",
    "out = np.add.reduce([big, big]) + np.maximum.reduce([1, 2])",
    "out = np.dot([big, big], [3, 4]) + np.array([big, 1]) @ np.array([2, 2])",
    "out = np.full((9, 9), 32000, np.int16).prod(axis=0)",
    "out = np.full(17_000_000, 255, np.uint8).sum()",
    "out = (n > 0) * 100_000 * 100_000 + (1 << (n > 0)) * big * 4",
    "out = (n > 0).sum() * big",
    "y, x = np.mgrid[0:3, 0:3]\nout = x * 73856093 * 99 ^ y * 19349663 * 999",
    "out = np.zeros(3, dtype=int) + np.ones(3, np.int_) * 2**40 + np.array([2**33], int)",
    "out = np.argsort(-n) * big + np.nonzero(n + 1)[0] * big + np.where(n > 0, 3, 4) * big",
    "out = np.repeat(n[:3], np.array([1, 0, 2])).take(np.arange(2)) * np.bincount(n % 2)[:2] * big",
    "out = n[:2].repeat(np.array([2, 1])) * np.arange(2).choose([[5, 6], [7, 8]]).sum() * big",
    "np.random.seed(1)\nout = np.random.randint(0, 99, 5) * big + np.random.permutation(5) * big",
    "rng = np.random.default_rng(1)\nout = rng.choice(9, 4) * big + rng.permutation(4) * big",
    "grid = np.zeros(3, int)\nnp.add.at(grid, np.array([0, 0, 1]), big)\nout = grid",
    # What asks for a narrow type keeps it, and wraps round.
    "h = n.astype(np.int32)\nout = np.abs(np.stack([h, h]).ravel() * 374761393)",
    "out = np.add(np.arange(5, dtype=np.uint32) * 2654435761, 7)",
    "out = np.add(np.array([250], np.uint8), 9)",
]
RESULT = "\nout = np.asarray(out)\nout = [out.dtype.name, out.tolist()]"
DRIVER = """
import { readFileSync } from "node:fs";
const [runtime, wheel] = process.argv.slice(1);
const python = await (await import(runtime)).loadPyodide();
python.unpackArchive(new Uint8Array(readFileSync(wheel)), "wheel");
console.log(python.runPython(readFileSync(0, "utf8")));
"""
HARNESS = """
import ast, json, sys, types
import numpy
assert numpy.arange(1).itemsize == 4
sys.modules["integers"] = integers = types.ModuleType("integers")
exec({source!r}, vars(integers))
def run(program):
    tree = integers.with_wide_integers(ast.parse(program))
    try:
        exec(compile(tree, "scene", "exec"), scope := {{}})
    except Exception as error:
        return repr(error)
    return scope["out"]
json.dumps([run(each) for each in {programs!r}])
"""


@pytest.fixture(scope="module")
def in_pyodide(tmp_path_factory):
    (name,) = pyodide.NUMPYS_WHEEL
    wheel = tmp_path_factory.mktemp("pyodide") / name
    wheel.write_bytes(fill_cache()[name])
    programs = [PRELUDE + each + RESULT for each in PROGRAMS]
    script = HARNESS.format(source=Path(integers.__file__).read_text("utf-8"), programs=programs)
    runtime = (PACKAGE / "pyodide.mjs").resolve().as_uri()
    command = ["node", "--input-type=module", "--eval", DRIVER, runtime, str(wheel)]
    printed = subprocess.run(command, input=script, stdout=subprocess.PIPE, text=True, check=True)
    return dict(zip(PROGRAMS, json.loads(printed.stdout), strict=True))


@pytest.mark.parametrize("program", PROGRAMS)
def test_values_and_types_are_the_native_ones(in_pyodide, program):
    exec(PRELUDE + program + RESULT, scope := {})
    assert in_pyodide[program] == scope["out"]
