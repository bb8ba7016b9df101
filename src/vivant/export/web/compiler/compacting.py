"""Shortens names and drops spaces, which takes a fifth off a program's gzipped size.

It works on tokens, and needs no scopes: within one top-level declaration, a word that is not a
property is replaced by the same short word everywhere, so whatever it referred to it still does.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, groupby, pairwise, product
from string import ascii_uppercase
from typing import Literal, NamedTuple

from vivant.export.web.compiler.translation.statements import MARK

_TOKEN = re.compile(
    rf"""{MARK}[^\n]*|\n|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\d[\w.]*(?:(?<=e)[-+]\d+)?|\#?[\w$]+
    |\.\.\.|\?\.(?!\d)|\?\?|=>|\+\+|--|\S""",
    re.VERBOSE,
)
_REGEX = re.compile(r"/(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\\n])+/\w*")
_TEMPLATE_PART = re.compile(r"[`}](?:\\.|\$(?!\{)|[^`$\\])*(?:`|\$\{)")
_WORD = re.compile(r"[^\W\d][\w$]*|\$[\w$]*")
_RESERVED = """
    arguments await break case catch class const continue default delete do else extends false
    finally for function if in instanceof let new null of return static super switch this throw true
    try typeof undefined void while yield
    atob decodeURIComponent encodeURIComponent globalThis isFinite isNaN parseFloat parseInt
"""
_FIXED = frozenset(_RESERVED.split())
_BEFORE_OPERAND = {*"(,=:[?!&|+-*<>;{", "=>", "...", "??", "return", "yield", "of", "throw"}
_BEFORE_OBJECT = _BEFORE_OPERAND - {"=>", ";", "{", ":"} | {"const", "let"}
_CONTROL = {"if", "for", "while", "catch", "switch"}
# The commonest letters come first, since they have the shortest codes when gzipped.
_LETTERS = f"tenrliusfaocpdhmgywvbxkjqz_{ascii_uppercase}"
_LOCAL_LETTERS = 12
# The words of stock phrases, which compress best if they are spelt alike everywhere.
_ALWAYS = {"self": "$", "$0": "$$"}
_MODIFIERS = {"async", "get", "set", "static", "*"}


class _Token(NamedTuple):
    text: str
    role: Literal["other", "variable", "shorthand", "start"] = "other"


@dataclass(slots=True)
class _Bracket:
    kind: Literal["block", "object", "class", "other"]
    open_conditions: int = 0  # each `?` that waits for its `:`


@dataclass(frozen=True)
class Vocabulary:
    """What a program's words are, which its tokens do not show."""

    top_level: Collection[str]
    kept: Collection[str]  # stay wherever they are
    keywords: Collection[str] = ()  # parameters of these names stay
    called_by_name: Collection[str] = ()  # functions that keep every parameter
    attributes: Sequence[str] = ()  # each becomes its number here


def compact(code: str, words: Vocabulary) -> str:
    """A line that ends with a mark stays a line of its own."""
    units = _units(_classify(list(_tokenize(code))))
    passed = _used_as_values(units)
    named = [_named_parameters(unit, passed, words) for unit in units]
    counts = Counter(each.text for unit in units for each in unit if each.role != "other")
    fixed = {*_FIXED, *words.kept, *(n for own in named for n in own if n in words.top_level)}
    fixed |= {word for word in counts if word[0].isupper() and word not in words.top_level}
    shared = [word for word, _ in counts.most_common() if word in words.top_level]
    spare = _unused(_top_level_names(), {*fixed, *words.keywords}.union(*named))
    names = dict(zip((word for word in shared if word not in fixed), spare, strict=False))
    keys = {f"${name}": f"${number}" for number, name in enumerate(words.attributes)}
    keys |= {f'"{key}"': f'"{number}"' for key, number in keys.items()}

    texts = []
    for unit, kept in zip(units, named, strict=True):
        # A keyword for `**` must not find a parameter that has been given its name.
        is_open = any(each.text == "takeKeywords" for each in unit)
        spare = _unused(_local_names(), {*fixed, *kept, *(words.keywords if is_open else ())})
        own = dict(_ALWAYS)
        for text, role in unit:
            if role == "other" or text in fixed or text in kept:
                texts.append(keys.get(text, text) if role == "other" else text)
                continue
            if text not in names and text not in own:
                own[text] = next(spare)
            short = names.get(text) or own[text]
            texts.append(f"{text}:{short}" if role == "shorthand" else short)
    return _join(texts)


def _units(tokens: Iterable[_Token]) -> list[list[_Token]]:
    groups = groupby(tokens, lambda token: token.role == "start")
    return [list(group) for is_start, group in groups if not is_start]


def _used_as_values(units: list[list[_Token]]) -> set[str]:
    """A function that is only ever called by its name is never given keywords."""
    pairs = (pair for unit in units for pair in pairwise(unit))
    return {word.text for word, after in pairs if word.role != "other" and after.text != "("}


def _named_parameters(unit: list[_Token], passed: set[str], words: Vocabulary) -> set[str]:
    name = next(
        (each.text for each in unit if each.role != "other" and each.text not in _FIXED), ""
    )
    found = _parameters(unit, passed)
    return found if name in words.called_by_name else found.intersection(words.keywords)


def _parameters(unit: list[_Token], passed: set[str]) -> set[str]:
    """The words between brackets that a body follows, of the functions that keywords can reach."""
    found: set[str] = set()
    opened: list[int] = []
    texts = [each.text for each in unit if each.text[0] not in ("\n", MARK)]
    for n, text in enumerate(texts):
        if text == "(":
            opened.append(n)
        elif text == ")":
            start = opened.pop()
            is_declared = texts[0] == "function" and start == texts.index("(")
            is_reached = (
                texts[start - 1] in passed if is_declared else texts[start - 1] not in _CONTROL
            )
            if is_reached and texts[n + 1 : n + 2] in (["{"], ["=>"]):
                found.update(b for a, b in pairwise(texts[start:n]) if a in ("(", ","))
    return found


def _local_names() -> Iterator[str]:
    yield from _LETTERS[:_LOCAL_LETTERS]
    yield from (f"{letter}{n}" for n in count() for letter in _LETTERS[:_LOCAL_LETTERS])


def _top_level_names() -> Iterator[str]:
    """None is a local's name, so neither kind can hide the other."""
    yield from _LETTERS[_LOCAL_LETTERS:]
    for length in count(2):
        yield from ("".join(letters)[::-1] for letters in product(_LETTERS, repeat=length))


def _unused(names: Iterator[str], taken: Collection[str]) -> Iterator[str]:
    return (name for name in names if name not in taken)


def _tokenize(code: str) -> Iterator[str]:
    at, last = 0, ";"
    braces: list[bool] = []  # whether each open brace is a template's
    while found := _TOKEN.search(code, at):
        text = found[0]
        if text == "`" or (text == "}" and braces.pop()):
            found = _TEMPLATE_PART.match(code, found.start())
        elif text == "/" and last in _BEFORE_OPERAND:
            found = _REGEX.match(code, found.start())
        assert found is not None, code[at : at + 80]
        text, at = found[0], found.end()
        if text[-1] == "{" and text[0] != MARK:
            braces.append(text != "{")
        last = last if text[0] in ("\n", MARK) else "(" if text.endswith("${") else text
        yield text


def _classify(texts: list[str]) -> Iterator[_Token]:
    """Tells variables from properties, and puts a "start" before each declaration and member."""
    code = [text for text in texts if text[0] not in ("\n", MARK)]
    following = iter([*code[1:], ""])
    stack, last, is_class_next, is_at_key = [_Bracket("block")], ";", False, False
    is_value_next = False  # after the `:` of a property or a condition, and not of a label
    for text in texts:
        if text[0] in ("\n", MARK):
            yield _Token(text)
            continue
        after, inside = next(following), stack[-1]
        was_at_key, is_at_key = is_at_key, False
        role: Literal["other", "variable", "shorthand"] = "other"
        if was_at_key and text in _MODIFIERS and (_WORD.fullmatch(after) or after[0] in "*[#"):
            is_at_key = True
        elif _WORD.fullmatch(text) and last not in (".", "?."):
            is_class_next |= text == "class" and not was_at_key
            is_shorthand = inside.kind == "object" and after in (",", "}", "=")
            role = "variable" if not was_at_key else "shorthand" if is_shorthand else "other"
        elif text == "{":
            is_object = last in _BEFORE_OBJECT or (last == ":" and is_value_next)
            stack.append(_Bracket("class" if is_class_next else "object" if is_object else "block"))
            is_class_next, is_at_key = False, stack[-1].kind != "block"
        elif text in ("(", "[") or (text[0] == "`" and text.endswith("${")):
            stack.append(_Bracket("other"))
        elif text in (")", "]", "}") or (text[0] == "}" and text[-1] == "`"):
            stack.pop()
        elif text == "?":
            inside.open_conditions += 1
        elif text == ":":
            is_value_next = inside.open_conditions > 0 or inside.kind == "object"
            inside.open_conditions -= inside.open_conditions > 0
        is_at_key |= text == "," and inside.kind == "object"
        last = text
        yield _Token(text, role)
        if text in (";", "}"):
            is_at_key = stack[-1].kind == "class"
            if len(stack) == 1 + is_at_key:
                yield _Token("", "start")


def _join(texts: list[str]) -> str:
    lines: list[list[str]] = [[]]
    for text in texts:
        if text == "\n":
            lines.append([])
        else:
            lines[-1].append(text)
    parts = [""]
    for line in filter(None, lines):
        is_marked = line[-1][0] == MARK
        for text in ["\n", *line, "\n"] if is_marked else line:
            last = parts[-1]
            if (last, text) in ((";", "}"), (",", "}"), (",", ")"), ("\n", "\n")):
                parts.pop()
            elif _would_fuse(last[-1:], text[0]):
                parts.append(" ")
            parts.append("let" if text == "const" else text)
    return "".join(parts)


def _would_fuse(left: str, right: str) -> bool:
    are_words = all(each.isalnum() or each in ("_", "$") for each in (left, right))
    return are_words or left + right in ("++", "--", "//", "<!", "</")
