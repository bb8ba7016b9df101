"""What a program holds, what the compiler refuses, and how a failure is told."""

import asyncio
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from compiling import compiled, module_from

import vivant as v
from vivant.export.web.compiler import CompileError, Engine, ScriptError, compile_program, runtime
from vivant.export.web.library import js
from vivant.gallery import lagoon
from vivant.paint.plan import lowering

SCENE = """\
import math, socket, threading, collections
import numpy as np
import scipy.special
LOCK = threading.Lock()
class Odd(list): __len__ = lambda self: 1
class Meta(type): pass
class Made(metaclass=Meta): pass
def helper(x):
    if x:
        {line}
def root(x=0):
    return helper(x)
"""


def root_with(line, tmp_path):
    file = tmp_path / "pond.py"
    file.write_text(SCENE.format(line=line))
    scope = {"__name__": "pond"}
    exec(compile(file.read_text(), file, "exec"), scope)
    return scope["root"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("return scipy.special.airy(x)", "airy"),
        ("return socket.gethostname()", "socket.gethostname"),
        ("return eval('1')", "eval"),
        ("return LOCK", "lock objects"),
        ("return [socket]", "the module socket as a value"),
        ("return isinstance(x, collections.abc.Reversible)", "a test for collections.abc.Rev"),
        ("return Odd()", "Odd, a subclass of list with its own __len__"),
        ("return Made()", "Made, which has a metaclass"),
        ("return x.fromhex(x)", "bytes.fromhex"),
        ("return collections.namedtuple('A', x)", "a namedtuple whose fields are worked out"),
        ("return missing", "missing, which is not defined"),
        ("return math.sine(x)", "math.sine, which does not exist"),
        ("return sorted(x, order=1)", "order="),
        ("class Inner(x): pass", "a class whose base is worked out as it runs"),
        ("math.pi = 3", "a module's attribute"),
    ],
)
def test_a_refusal_has_the_file_the_line_and_the_cause(line, cause, tmp_path):
    with pytest.raises(CompileError) as refusal:
        compile_program({"root": root_with(line, tmp_path)})
    assert (Path(refusal.value.file).name, refusal.value.line) == ("pond.py", 10)
    assert cause in refusal.value.cause


@pytest.mark.parametrize("readable", [False, True])
@pytest.mark.parametrize(
    ("line", "kind", "message"),
    [
        ("return [1][x]", "IndexError", "list index out of range"),
        ("return {}.get(x).left", "AttributeError", "'NoneType' object has no attribute 'left'"),
        ("return [math.sqrt(-n) for n in (0, x)]", "ValueError", "math domain error"),
        ("return collections.Counter(x)", "TypeError", "'int' object is not iterable"),
        ("return complex(str(x))", "Unsupported", "A light page cannot run complex() of a string."),
    ],
)
def test_a_failure_names_the_users_own_line(line, kind, message, readable, tmp_path):
    program = compile_program({"root": root_with(line, tmp_path)}, readable=readable)
    with Engine(program) as engine, pytest.raises(ScriptError) as failure:
        engine.call("root", 1)
    assert failure.value.args == (kind, message, "pond.py", 10)
    assert str(tmp_path) not in program.code


def test_no_except_clause_hides_what_is_unsupported():
    def run():
        try:
            return complex("1j")
        except BaseException:
            return "hidden"

    with pytest.raises(ScriptError, match="Unsupported"):
        compiled(run)


def test_an_attribute_that_was_cut_is_not_taken_for_missing():
    with pytest.raises(ScriptError, match="swapcase, whose name is worked out"):
        compiled(lambda: getattr("a", "".join(["swap", "case"]), None) is None)


class Account:
    banner = "class-secret"

    def __init__(self):
        self.color, self.token = "teal", "instance-secret"

    def unused(self):
        return "method-secret"


@dataclass(frozen=True)
class Config:
    """docstring-secret"""

    color: str
    key: str


@cache
def shade(name):
    return name.upper()


ACCOUNT, CONFIG, UNUSED = Account(), Config("gold", "field-secret"), "global-secret"


def test_only_what_code_can_reach_is_published():
    shade("cache-secret")

    def run():
        # comment-secret
        return ACCOUNT.color, CONFIG.color, shade("a")

    for readable in (False, True):
        program = compile_program({"run": run}, readable=readable)
        assert "secret" not in program.code.lower()
        assert str(Path(__file__).parent) not in program.code
        with Engine(program) as engine:
            assert engine.call("run") == ("teal", "gold", "A")


class Terrain:
    def __init__(self):
        self.heights = [os.getpid()]

    def doubled(self):
        return type(self)()


def test_a_constructor_that_only_ran_while_loading_need_not_compile():
    terrain = Terrain()
    assert compiled(lambda: isinstance(terrain, Terrain) and terrain.heights) == terrain.heights
    for run in (lambda: Terrain(), lambda: terrain.doubled()):
        with pytest.raises(CompileError, match="getpid"):
            compiled(run)


def test_a_field_that_was_withheld_is_not_guessed():
    with pytest.raises(ScriptError, match="the field color"):
        compiled(lambda: repr(CONFIG))


@pytest.mark.parametrize("form", ["{}", "Saved in {}/a.png"])
def test_a_path_of_this_machine_is_refused_unless_it_is_rewritten(form, tmp_path):
    text = form.format(tmp_path)
    with pytest.raises(CompileError, match="would publish the path"):
        compile_program({"run": lambda: text})
    program = compile_program(
        {"run": lambda: text}, rewrite=lambda s: s.replace(str(tmp_path), ".")
    )
    assert form.format(".") in program.strings


def test_text_cannot_end_a_script_or_pass_for_code():
    text = '</script><!-- "$x" `${1}` LINE_TABLE \0 \u2028 x.$secret'
    program = compile_program({"run": lambda: text})
    assert "</script" not in program.code
    with Engine(program) as engine:
        assert engine.call("run") == text


def test_a_substitute_goes_out_in_place_of_the_real_object():
    lock = threading.Lock()
    program = compile_program({"run": lambda: (lock, os.getpid())}, [(lock, 1), (os.getpid, dict)])
    with Engine(program) as engine:
        assert engine.call("run") == (1, {})


def test_a_program_has_only_the_runtime_that_it_names():
    def code_of(function):
        return compile_program({"run": function}, readable=True).code

    assert "$zfill" not in code_of(lambda: "1".upper()) and "$zfill" in code_of(
        lambda: "1".zfill(2)
    )
    for part, function in [
        ("Pcg64", lambda: np.random.default_rng(1)),
        ("percentFormat", lambda: ("%" + "d") % 1),
        ("arrayText", lambda: f"{np.ones(2)}"),
        ("read_path_data", lambda: v.shape(v.Path())),
    ]:
        assert part in code_of(function) and part not in code_of(lambda: np.ones(2) % 2)


def test_a_table_by_name_keeps_the_entries_that_the_program_spells(monkeypatch):
    table = {"carp": lambda: 31415, "tench": lambda: 27182}
    monkeypatch.setattr(js, "BY_NAME", [table])
    assert compiled(lambda: table["carp"]()) == 31415
    assert "27182" not in compile_program({"run": lambda: table["carp"]}).code


def test_what_our_code_draws_only_for_tweening_is_left_out_unless_a_scene_asks():
    def draws_jointed(function):
        return "draw_jointed" in compile_program({"run": function}, readable=True).code

    view = lagoon.Lagoon.view
    assert not draws_jointed(lambda: view)
    assert draws_jointed(lambda f: view(None, None, replace(f, tweened=True)))


def test_the_same_source_gives_the_same_program():
    """A page's files are named by their content, so a visitor's cache depends on this."""
    script = """
from vivant.export.web.compiler import compile_program
from vivant.picture.constructors.shapes import circle
print(compile_program({"circle": circle, "names": {"a", "b", "c", "d"}}).code)"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in "12"
    )
    assert first == second


def test_every_name_that_the_library_asks_for_is_in_the_runtime():
    compile_program({})
    assert set(js.NAMES) <= runtime.declarations().keys()


def test_values_cross_to_the_engine_and_back_exactly():
    value = [None, True, 1, 1.0, -0.0, -(2**80), "é", b"\0\xff", (1, [2.5]), {(1,): float("inf")}]
    with Engine(compile_program({"echo": lambda x: x})) as engine:
        assert repr(engine.call("echo", value)) == repr(value)


def test_an_endless_loop_is_stopped_even_in_a_notebook():
    def spin():
        while True:
            pass

    async def cell():
        with Engine(compile_program({"spin": spin}), timeout=2) as engine:
            engine.call("spin")

    def kernel():
        with pytest.raises(ScriptError, match="Timeout"):
            asyncio.run(cell())

    with ThreadPoolExecutor() as pool:
        pool.submit(kernel).result()


class Rare:
    pass


def told_apart(x):
    if isinstance(x, Rare):
        return "by isinstance"
    match x:
        case Rare():
            return "by a pattern"
    return "by its type" if type(x) is Rare else "otherwise"


def make_rare():
    return Rare()


def test_code_behind_a_test_for_a_class_waits_until_the_class_is_used():
    code = compile_program({"run": told_apart}).code
    assert "otherwise" in code
    assert not [each for each in ("by isinstance", "by a pattern", "by its type") if each in code]
    assert compiled(lambda: [told_apart(1), told_apart(make_rare())]) == [
        "otherwise",
        "by isinstance",
    ]


def test_a_table_by_class_keeps_its_length_without_the_classes():
    assert compiled(lambda: len(lowering._STAGES)) == len(lowering._STAGES)


def test_a_lone_field_is_compared_though_its_short_name_is_another_attribute():
    letters = "abcdefghijklmnopqrstuvwxyz"
    classes = [f"@dataclass\nclass {it.upper()}:\n    {it}: int\n" for it in letters]
    checks = [
        f"({it.upper()}(1) == {it.upper()}(2), {f'{it.upper()}(1).{it} + ' * 9}0)" for it in letters
    ]
    source = f"{''.join(classes)}def run():\n    return [{', '.join(checks)}]\n"
    scope = module_from(source, {"dataclass": dataclass, "__name__": __name__})
    assert compiled(scope["run"]) == [(False, 9)] * len(letters)
