"""The JavaScript runtime as declarations, so that a program takes only those that it names.

The files are formatted by Biome, so indentation alone shows where a declaration or a member ends.
"""

import re
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "runtime"
_FIRST_FOLDERS = ["core", "types", "library"]

_HEAD = re.compile(r"(?:export )?(function\*?|class|const|let) ([\w$]+)")
_MEMBER = re.compile(r"  (?:get |set |\*)?\$(\w+)[(:]")
_COMMENT = re.compile(r"/\*\*.*?\*/ ?|^ *//[^\n]*", re.DOTALL | re.MULTILINE)
_IMPORT = re.compile(r"^import [^;]*;", re.MULTILINE)
_STRING = re.compile(r'"(?:\\.|[^"\\\n])*"')
_NAME = re.compile(r"(?<![\w$])(?<![^.]\.)[A-Za-z_][\w$]*")
_ATTRIBUTE_READ = re.compile(r'[."]\$(\w++)(?! = )')
_LAZY_START = re.compile(r"=>|\bfunction\b|\) \{")


@dataclass(frozen=True)
class Part:
    """Lines of a declaration. A part with a `member` is kept only if that attribute is read."""

    text: str
    member: str | None = None

    @property
    def is_method(self) -> bool:
        return self.member is not None and not self.text.startswith(("  get ", "  set "))


@dataclass(frozen=True)
class Declaration:
    name: str
    kind: str
    parts: tuple[Part, ...]
    is_specialized: bool  # copied to each call, so that each copy's loop sees one callback

    @cached_property
    def parameters(self) -> list[str] | None:
        """Those of a function, with "..." for a rest parameter."""
        if not self.kind.startswith("function"):
            return None
        names, depth = [""], 0
        for token in re.findall(r"[\w$]+|\.\.\.|\S", _STRING.sub("0", self.parts[0].text)):
            depth += (token in "([{") - (token in ")]}")
            if token == ")" and not depth:
                break
            if depth == 1 and token == ",":
                names.append("")
            elif depth == 1 and token != "(":
                names[-1] = names[-1] or token.removesuffix("$")
        return [name for name in names if name]


@cache
def declarations() -> dict[str, Declaration]:
    def rank(file: Path) -> tuple[int, Path]:
        folder = file.relative_to(FOLDER).parts[0]
        return [*_FIRST_FOLDERS, folder].index(folder), file

    found: dict[str, Declaration] = {}
    for file in sorted(FOLDER.rglob("*.js"), key=rank):
        for each in _read(file.read_text("utf-8")):
            if found.setdefault(each.name, each) is not each:
                raise ValueError(f"The runtime declares {each.name} again in {file.name}.")
    return found


def _read(text: str) -> Iterator[Declaration]:
    specialized = re.findall(r"@specialize.*?^(?:export )?function (\w+)", text, re.DOTALL | re.M)
    bare = _IMPORT.sub("", _COMMENT.sub("", text))
    for block in re.split(r"^(?=[a-z])", bare, flags=re.MULTILINE)[1:]:
        head = _HEAD.match(block)
        if head is None:
            raise ValueError(f"The runtime may only declare things: {block.splitlines()[0]}")
        kind, name = head.groups()
        lines = [line for line in block.removeprefix("export ").splitlines() if line.strip()]
        parts = [Part("\n".join(lines))] if kind.startswith("function") else _split_members(lines)
        yield Declaration(name, kind, tuple(parts), name in specialized)


def _split_members(lines: list[str]) -> Iterator[Part]:
    starts = [n for n, line in enumerate(lines) if n == 0 or re.match(r"\S|  [^\s})\]]", line)]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        member = _MEMBER.match(lines[start])
        yield Part("\n".join(lines[start:end]), member[1] if member else None)


def names_in(code: str) -> set[str]:
    """The runtime's declarations that some JavaScript mentions."""
    return declarations().keys() & _NAME.findall(_STRING.sub("0", code))


def attributes_in(code: str) -> set[str]:
    """The Python attributes that some JavaScript reads."""
    return set(_ATTRIBUTE_READ.findall(code))


def attributes_set_in(code: str) -> set[str]:
    return set(re.findall(r"\$(\w+)(?: = |: )", code))


def cut(names: Container[str], is_read: Callable[[str], bool]) -> str:
    """The named declarations, each after those that it needs when it is evaluated."""
    texts = {
        name: "\n".join(part.text for part in each.parts if not part.member or is_read(part.member))
        for name, each in declarations().items()
        if name in names
    }
    ordered: dict[str, str] = {}
    seen: set[str] = set()

    def place(name: str) -> None:
        if name not in seen and name in texts:
            seen.add(name)
            for needed in sorted(names_in(_evaluated_at_once(name, texts[name]))):
                place(needed)
            ordered[name] = texts[name]

    # Classes come before the constants that make instances.
    for name in sorted(texts, key=lambda name: declarations()[name].kind != "class"):
        place(name)
    copied = {name: ordered.pop(name) for name in texts if declarations()[name].is_specialized}
    return re.sub(r"^ +", "", _specialize("\n".join(ordered.values()), copied), flags=re.MULTILINE)


def _evaluated_at_once(name: str, text: str) -> str:
    kind, lines = declarations()[name].kind, text.splitlines()
    if kind == "class":
        return lines[0]
    if kind.startswith("function"):
        return ""
    closing = [line for line in lines[1:] if re.match(r"\S|  \[", line)]
    return "\n".join([_LAZY_START.split(text, maxsplit=1)[0], *closing])


def _specialize(code: str, functions: dict[str, str]) -> str:
    if not functions:
        return code

    def copy(call: re.Match[str]) -> str:
        others = {name: text for name, text in functions.items() if name != call[1]}
        return f"({_specialize(functions[call[1]].replace(call[1], '', 1), others)})("

    return re.sub(rf"(?<![\w$.])({'|'.join(functions)})\(", copy, code)
