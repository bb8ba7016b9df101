"""Shortens names and drops spaces, which takes a fifth off a program's gzipped size.

It works on tokens, and needs no scopes: within one top-level declaration, a word that is not a
property is replaced by the same short word everywhere, so whatever it referred to it still does.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, product
from string import ascii_letters, ascii_lowercase, ascii_uppercase
from typing import Literal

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
_MODIFIERS = {"async", "get", "set", "static", "*"}


@dataclass(slots=True)
class _Token:
    text: str
    role: Literal["other", "variable", "shorthand", "start"] = "other"


@dataclass(slots=True)
class _Bracket:
    kind: Literal["block", "object", "class", "other"]
    open_conditions: int = 0  # each `?` that waits for its `:`


def compact(
    code: str, top_level: Collection[str], kept: Collection[str], attributes: Sequence[str]
) -> str:
    """Words in `kept` stay, and a marked line stays a line. Attributes become numbers."""
    keys = {f"${name}": f"${number}" for number, name in enumerate(attributes)}
    keys |= {f'"{key}"': f'"{number}"' for key, number in keys.items()}
    tokens = list(_classify(list(_tokenize(code))))
    words = Counter(each.text for each in tokens if each.role in ("variable", "shorthand"))
    taken = {*_FIXED, *kept, *(word for word in words if word[0].isupper())}
    shared = [word for word, _ in words.most_common() if word in top_level and word not in kept]
    # Top-level names start with a capital and locals do not, so neither can hide the other.
    names = dict(zip(shared, _short_names(ascii_uppercase, taken), strict=False))
    own: dict[str, str] = {}
    spare = _short_names(ascii_lowercase, taken)
    texts = []
    for token in tokens:
        text = token.text
        if token.role == "start":
            own, spare = {}, _short_names(ascii_lowercase, taken)
        elif token.role == "other":
            text = keys.get(text, text)
        else:
            if text not in names and text not in taken and text not in own:
                own[text] = next(spare)
            short = names.get(text) or own.get(text, text)
            text = f"{text}:{short}" if token.role == "shorthand" and short != text else short
        texts.append(text)
    return _join([text for text in texts if text])


def _short_names(initials: str, taken: Collection[str]) -> Iterator[str]:
    for length in count():
        for letters in product(initials, *[ascii_letters] * length):
            if (name := "".join(letters)) not in taken:
                yield name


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
            parts.append(text)
    return "".join(parts)


def _would_fuse(left: str, right: str) -> bool:
    are_words = all(each.isalnum() or each in ("_", "$") for each in (left, right))
    return are_words or left + right in ("++", "--", "//", "<!", "</")
