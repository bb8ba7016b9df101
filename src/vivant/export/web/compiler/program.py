"""The passes in order: find what is reached, write it, and join it to its part of the runtime."""

import json
import linecache
import re
from array import array
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePath

import numpy as np

from vivant.export.web.compiler import runtime, sources
from vivant.export.web.compiler.compacting import Vocabulary, attribute_keys, compact
from vivant.export.web.compiler.errors import CompileError, Gap, Unsupported
from vivant.export.web.compiler.linking.linker import Linker
from vivant.export.web.compiler.linking.reach import Facts
from vivant.export.web.compiler.linking.values import Statement
from vivant.export.web.compiler.substitutes import Substitutes
from vivant.export.web.compiler.translation.expressions import is_dunder
from vivant.export.web.compiler.translation.statements import MARK
from vivant.export.web.library import js
from vivant.picture.collector import uncollected

_TOP_LEVEL_NAME = re.compile(r"\b\w*[^\W_]\$\d*(?![\w$])")
_FUNCTION_NAME = re.compile(r"function\*? ([\w$]+)\(")
_MEMBER = re.compile(r"(\w+\$\d*)[,)]")
_FIELD_LIST = re.compile(r'(?<=dataFields\(")[\w :]*|(?<=\n\}, ")[\w ]*(?="\);)')
_FIELD = re.compile(r"(?<![:\w])\w+")
_THROW = re.compile(rf"^ *(?:if \([^\n\"'`/]*\) )?throw [^\n{MARK}]*;$", re.MULTILINE)
_STRING = re.compile(r"""([\"'`])(?:\\.|(?!\1)[^\\])*\1""")
_SHORTEST_MOVED = 12
_LINE_TABLE, _ATTRIBUTES = "LINE_TABLE", "ATTRIBUTE_NAMES"
_READ_BY_ENGINE = {"__iter__", "__name__"}  # engine.js is no part of a program

_REIMPLEMENTED = (
    *(np.ndarray, np.random.Generator, np.random.RandomState, np.ufunc, np.dtype),
    *(str, bytes, bytearray, float, deque, array, re.Pattern, re.Match, Path),
)


@dataclass(frozen=True)
class Program:
    """`code` is one JavaScript expression, which must have its realm to itself.

    Its value has `roots`, `toPython(value)`, `toJs(value)` and `explain(error)`. Its host gives
    it `error_texts`, as `errorTexts.all` or through `errorTexts.fetch()`.
    """

    code: str
    gaps: tuple[Gap, ...]
    strings: frozenset[str]  # the constants of the user's code, and every frozen string
    error_texts: tuple[str, ...]


@uncollected
def compile_program(
    roots: Mapping[str, object],
    substitutes: Iterable[tuple[object, object]] = (),
    rewrite: Callable[[str], str] = str,
    *,
    readable: bool = False,
) -> Program:
    """Freeze `roots` and compile all that can run from them.

    The second of each pair of `substitutes` goes out in place of the first, and every string goes
    out as `rewrite` gives it. It raises CompileError for what a page cannot do in the user's code.
    With `readable`, the code keeps Python's names and its layout.
    """
    linecache.checkcache()  # A file may have been edited since the last export.
    table = Substitutes(substitutes)
    # The first pass learns which attributes are read and which values are shared.
    survey, _ = _link(roots, None, rewrite, table)
    _check_attributes(survey)
    linker, exports = _link(roots, survey.facts, rewrite, table)
    gaps = tuple(sorted(linker.gaps))
    texts: dict[str, int] = {}
    code = _assemble(linker, exports, readable, texts)
    return Program(code, gaps, frozenset(linker.strings), tuple(texts))


def _link(
    roots: Mapping[str, object],
    known: Facts | None,
    rewrite: Callable[[str], str],
    substitutes: Substitutes,
) -> tuple[Linker, str]:
    linker = Linker(known, rewrite, substitutes)
    try:
        entries = [f"{json.dumps(key)}: {linker.named(each, key)}" for key, each in roots.items()]
        exports = linker.scan(f"return program({{ {', '.join(entries)} }});")
        linker.scan("declareAttributes declareLines bind errorText")
        linker.finish()
        while names := _read_by_computed_name(linker):
            for name in sorted(names):
                linker.read(name)
            linker.finish()
    except Unsupported as error:
        raise CompileError(f"A light page cannot run {error}.", "", 0) from None
    except RecursionError:
        cause = "A light page cannot hold values that are nested this deeply."
        raise CompileError(cause, linker.place.file, linker.place.line) from None
    return linker, exports


def _read_by_computed_name(linker: Linker) -> set[str]:
    """All that the user's own objects have, and whatever else a string spells."""
    if not linker.facts.reads_any:
        return set()
    spelled = {word for text in linker.strings for word in text.split(".")} & linker.defined
    return {*linker.waiting_for_users(), *spelled} - linker.facts.attributes


def _check_attributes(linker: Linker) -> None:
    """Refuse a method of a built-in type that the runtime lacks, before a visitor finds it."""
    known = {part.member for each in runtime.declarations().values() for part in each.parts}
    known |= {name for each in js.EXTENSIONS.values() for cls in each for name in vars(cls)}
    for name, place in linker.users_reads.items():
        owner = next((cls for cls in _REIMPLEMENTED if hasattr(cls, name)), None)
        if owner and name not in linker.defined and name not in known and not is_dunder(name):
            cause = f"A light page cannot run {owner.__name__}.{name}."
            raise CompileError(cause, place.file, place.line)


def _assemble(linker: Linker, exports: str, is_readable: bool, texts: dict[str, int]) -> str:
    attributes = linker.facts.attributes
    functions = sorted(linker.functions)
    lines = [
        runtime.cut(linker.runtime_names, attributes.__contains__),
        f"declareLines(() => new Error(), {_LINE_TABLE});{MARK}",
        f"declareAttributes({_ATTRIBUTES}, {json.dumps(not is_readable)});",
        *(f"const {name} = {code};" for code, name in linker.constants.items()),
        *linker.extensions,
        *(each.code for each in functions),
        *_in_running_order(linker.statements),
        exports,
    ]
    code = "\n".join(lines)
    uses = Counter(re.findall(r"\$(\w+)", code))
    # One that is only ever set could otherwise be taken for another's short key.
    short = set(re.findall(r'[."{ ]\$(\w{1,3})\b', code))
    names = sorted(name for name in (attributes | short) - _READ_BY_ENGINE if name.isidentifier())
    # The commonest get the shortest numbers, and the rest compress best in the order of use.
    commonest, numbered = sorted(names, key=lambda name: -uses[name])[:36], set(names)
    declared = [name for name in dict.fromkeys([*commonest, *uses, *names]) if name in numbered]
    code = code.replace(_ATTRIBUTES, f'"{" ".join(declared)}"', 1)
    if not is_readable:
        code = _with_numbered_fields(_without_error_texts(code, texts), declared)
        code = compact(code, _vocabulary(code, linker, declared))
    return f'(function () {{\n"use strict";\n{_with_line_table(code)}\n}})()'


def _without_error_texts(code: str, texts: dict[str, int]) -> str:
    """They move to `texts`. The user's lines end in a mark, and keep theirs."""

    def moved(string: re.Match[str]) -> str:
        if len(string[0]) < _SHORTEST_MOVED or " " not in string[0] or string[0][0] != '"':
            return string[0]
        text = json.loads(string[0].replace(r"<\!", "<!"))
        return f"errorText({texts.setdefault(text, len(texts))})"

    return _THROW.sub(lambda statement: _STRING.sub(moved, statement[0]), code)


def _with_numbered_fields(code: str, attributes: list[str]) -> str:
    """So that the list of attributes is the only place that spells them."""
    keys = attribute_keys(attributes)

    def numbered(field: re.Match[str]) -> str:
        return keys.get(f"${field[0]}", field[0])

    def listed(found: re.Match[str]) -> str:
        fields = _FIELD.sub(numbered, found[0])
        # Without the space, `compact` would take a lone field for a name and number it again.
        return f"{fields} " if fields in keys else fields

    return _FIELD_LIST.sub(listed, code)


def _vocabulary(code: str, linker: Linker, attributes: list[str]) -> Vocabulary:
    users = "\n".join(each.code for each in linker.functions if each.is_users)
    generated = "\n".join(each.code for each in linker.functions if each.module == sources.__name__)
    words = linker.keywords
    tables = "\n".join([*linker.extensions, *(each.code for each in linker.statements)])
    values = set(_TOP_LEVEL_NAME.findall(code))
    return Vocabulary(
        top_level=linker.runtime_names | values,
        kept={_LINE_TABLE, *_FUNCTION_NAME.findall(users)},
        keywords={each for word in words for each in (word, f"{word}$", f"{word}_$")} - values,
        called_by_name=set(_FUNCTION_NAME.findall(f"{users}\n{generated}")),
        members=set(_MEMBER.findall(tables)).intersection(_FUNCTION_NAME.findall(code)),
        attributes=attributes,
    )


def _in_running_order(statements: list[Statement]) -> list[str]:
    """Compiled code may read any value, so what runs it, and what needs that, come last."""
    early, late, late_names = [], [], set[str]()
    for each in statements:
        if each.runs_python or not late_names.isdisjoint(_TOP_LEVEL_NAME.findall(each.code)):
            late.append(each.code)
            late_names.add(each.name)
        else:
            early.append(each.code)
    return early + late


def _with_line_table(code: str) -> str:
    """The first mark is that of the line from which the others are counted."""
    files: dict[str, int] = {}
    lines, steps, last = [], [], (0, 0, 0)
    for number, line in enumerate(code.split("\n")):
        text, is_marked, mark = line.partition(MARK)
        lines.append(text)
        if mark:
            source_line, _, file = mark.partition(":")
            row = number, files.setdefault(file, len(files)), int(source_line)
            steps += [now - before for now, before in zip(row, last, strict=True)]
            last = row
        elif is_marked:
            last = number, 0, 0
    table = json.dumps([[PurePath(file).name for file in files], steps], separators=(",", ":"))
    return "\n".join(lines).replace(_LINE_TABLE, table[1:-1], 1)
