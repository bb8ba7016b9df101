"""Shortens names and drops spaces, which takes a fifth off a program's gzipped size.

It works on tokens, and needs no scopes: within one top-level declaration, a word that is not a
property is replaced by the same short word everywhere, so whatever it referred to it still does.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count, groupby, pairwise, product
from string import ascii_uppercase
from typing import Literal, NamedTuple

import numpy as np

from vivant.export.web.compiler.translation.names import BRIEF, EACH, END
from vivant.export.web.compiler.translation.statements import MARK

_TOKEN = re.compile(
    rf"""{MARK}[^\n]*|\n|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\d[\w.]*(?:(?<=e)[-+]\d+)?|\#?[\w$]+
    |\.\.\.|\?\.(?!\d)|\?\?|=>|\+\+|--|\S""",
    re.VERBOSE,
)
_REGEX = re.compile(r"/(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\\n])+/\w*")
_TEMPLATE_PART = re.compile(r"[`}](?:\\.|\$(?!\{)|[^`$\\])*(?:`|\$\{)")
_RESERVED = """
    arguments await break case catch class const continue default delete do else extends false
    finally for function if in instanceof let new null of return static super switch this throw true
    try typeof undefined var void while yield
    atob decodeURIComponent encodeURIComponent globalThis isFinite isNaN parseFloat parseInt
"""
_FIXED = frozenset(_RESERVED.split())
_BEFORE_OPERAND = {*"(,=:[?!&|+-*<>;{", "=>", "...", "??", "return", "yield", "of", "throw"}
_BEFORE_OBJECT = _BEFORE_OPERAND - {"=>", ";", "{", ":"} | {"const", "let", "var"}
_OPENERS = {"=>", "class", "function"}
_CONTROL = {"if", "for", "while", "catch", "switch"}
# The commonest letters come first, since they have the shortest codes when gzipped.
_LOCAL_LETTERS = "tenrli", "usfaoc", "pdhm"
_SHARED_LETTERS = f"gywvbxkjqz_{ascii_uppercase}"
_LETTERS = "".join(_LOCAL_LETTERS) + _SHARED_LETTERS
# The words of stock phrases, which compress best if they are spelt alike everywhere.
_ALWAYS = {"self": "$", "$0": "$$", BRIEF: "$_", EACH: "$E", END: "$N"}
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
    keywords: Collection[str] = ()  # parameters of these names can be given by keyword
    called_by_name: Collection[str] = ()  # functions all of whose parameters can
    members: Collection[str] = ()  # functions that move to their one use, which runs once
    attributes: Sequence[str] = ()  # each becomes its place here, in base 36


def compact(code: str, words: Vocabulary) -> str:
    """A line that ends with a mark stays a line of its own."""
    units = _units(_classify(list(_tokenize(code))))
    passed = _used_as_values(units)
    counts = Counter(each.text for unit in units for each in unit if each.role != "other")
    fixed = {*_FIXED, *words.kept}
    fixed |= {word for word in counts if word[0].isupper() and word not in words.top_level}
    moved = {word for word in words.members if counts[word] == 2} - fixed
    shared = [word for word, _ in counts.most_common() if word in words.top_level]
    shared = [word for word in shared if word not in fixed and word not in moved]
    # The commonest get one letter. The rest count up as they are declared, which compresses well.
    declared = {name: n for n, name in enumerate(map(_name_of, units))}
    short = len(_SHARED_LETTERS)
    shared[short:] = sorted(shared[short:], key=lambda word: declared.get(word, 0))
    names = dict(zip(shared, _unused(_top_level_names(), fixed), strict=False))
    names |= {word: word for word in (*moved, *fixed)}
    keys = attribute_keys(words.attributes)
    keys |= {f'"{key}"': f'"{short}"' for key, short in keys.items()}

    rest, functions = [], {}
    for unit in units:
        texts = _renamed(unit, names, keys)
        for start, listed in _keyword_lists(unit, passed, words):
            numbered = (keys.get(f"${word}", word) if word[1:] else word for word in listed)
            texts[start] += f"/*{' '.join(numbered).rstrip()}*/"
        if (name := _name_of(unit)) in moved:
            functions[name] = [text for text in texts if text != name]
        else:
            rest += texts
    return _join([each for text in rest for each in functions.get(text, [text])])


def attribute_keys(attributes: Sequence[str]) -> dict[str, str]:
    return {f"${name}": f"${np.base_repr(n, 36).lower()}" for n, name in enumerate(attributes)}


def _renamed(unit: list[_Token], names: Mapping[str, str], keys: Mapping[str, str]) -> list[str]:
    """Parameters, locals and temporaries each have their letters, so that phrases recur."""
    taken = {names[each.text] for each in unit if each.text in names}
    own, texts, is_in_body = dict(_ALWAYS), [], False
    parameters, locals_, temporaries = (_local_names(first) for first in _LOCAL_LETTERS)
    for text, role in unit:
        is_in_body |= text == "{"
        if role == "other":
            texts.append(keys.get(text, text))
            continue
        if text not in names and text not in own:
            spare = temporaries if text[0] == "$" else locals_ if is_in_body else parameters
            own[text] = next(_unused(spare, taken))
            taken.add(own[text])
        short = names.get(text) or own[text]
        texts.append(f"{text}:{short}" if role == "shorthand" else short)
    return texts


def _name_of(unit: list[_Token]) -> str:
    words = (each.text for each in unit if each.role != "other")
    return next((word for word in words if word not in _FIXED), "")


def _units(tokens: Iterable[_Token]) -> list[list[_Token]]:
    groups = groupby(tokens, lambda token: token.role == "start")
    return [list(group) for is_start, group in groups if not is_start]


def _used_as_values(units: list[list[_Token]]) -> set[str]:
    """A function that is only ever called by its name is never given keywords."""
    pairs = (pair for unit in units for pair in pairwise(unit))
    return {word.text for word, after in pairs if word.role != "other" and after.text != "("}


def _keyword_lists(
    unit: list[_Token], passed: set[str], words: Vocabulary
) -> Iterator[tuple[int, list[str]]]:
    """The parameters that keywords may name, for the runtime's `parametersOf` to read."""
    keeps_all = _name_of(unit) in words.called_by_name
    for start, parameters in _parameter_lists(unit, passed):
        listed = [
            re.sub(r"_?\$$", "", each) * (keeps_all or each == "..." or each in words.keywords)
            for each in parameters
        ]
        if any(listed):
            yield start, listed


def _parameter_lists(unit: list[_Token], passed: set[str]) -> Iterator[tuple[int, list[str]]]:
    """Of each function that keywords can reach: its bracket, and each parameter's first word."""
    places = [n for n, each in enumerate(unit) if each.text[0] not in ("\n", MARK)]
    texts = [unit[n].text for n in places]
    opened: list[tuple[int, list[str]]] = []
    # An arrow function is the runtime's. Inside a function or a ufunc it is a callback or a loop.
    has_callbacks = texts[:1] != ["const"] or "Operation" in texts
    for n, text in enumerate(texts):
        if opened and texts[n - 1] in ("(", ",") and text != ")":
            opened[-1][1].append(text)
        if text in ("(", "[", "{"):
            opened.append((n, []))
        elif text in (")", "]", "}") and opened:
            start, parameters = opened.pop()
            after = texts[n + 1 : n + 2]
            is_open_arrow = after == ["=>"] and (not has_callbacks or "..." in parameters)
            if text == ")" and (after == ["{"] or is_open_arrow):
                is_declared = texts[0] == "function" and start == texts.index("(")
                before = texts[start - 1]
                if before in passed if is_declared else before not in _CONTROL:
                    yield places[start], parameters


def _local_names(first: str) -> Iterator[str]:
    yield from first + "".join(_LOCAL_LETTERS) + _SHARED_LETTERS
    yield from (f"{letter}{n}" for n in count() for letter in first)


def _top_level_names() -> Iterator[str]:
    yield from _SHARED_LETTERS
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
    is_outside = True  # of any function, but for the members of objects
    for text in texts:
        if text[0] in ("\n", MARK):
            yield _Token(text)
            continue
        after, inside = next(following), stack[-1]
        was_at_key, is_at_key = is_at_key, False
        role: Literal["other", "variable", "shorthand"] = "other"
        if was_at_key and text in _MODIFIERS and (_starts_word(after[:1]) or after[0] in "*[#"):
            is_at_key = True
        elif _starts_word(text[0]) and last not in (".", "?."):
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
        if is_outside and (was_at_key or text in _OPENERS):
            objects = sum(each.kind == "object" for each in stack)
            is_outside = was_at_key or objects > 0
            if was_at_key and after == "(" and objects == 1:
                yield _Token("", "start")  # A method shares no local with the one before it.
        yield _Token(text, role)
        if text in (";", "}"):
            is_at_key = stack[-1].kind == "class"
            if len(stack) == 1 + is_at_key:
                is_outside = len(stack) == 1
                yield _Token("", "start")


@cache
def _starts_word(letter: str) -> bool:
    return bool(re.match(r"[^\W\d]|\$", letter))


def _shortened(texts: Iterable[str]) -> list[str]:
    """Declarations in a row become one, and a member's function becomes a method."""
    made: list[str] = []
    declaring = [""]  # in each open bracket, the word that its last declaration began with
    is_member = False
    for given in texts:
        text, last = "let" if given == "const" else given, made[-1] if made else ""
        if last == ";" and text == declaring[-1]:
            made[-1] = ","
            continue
        if last == ";" or text in ("let", "var"):
            declaring[-1] = text if text in ("let", "var") else ""
        if text[0] == "(" and is_member and made[-2:] == [":", "function"]:
            del made[-2:]
        elif text == ":":
            is_member = last[0] == "$" and made[-2] in ("{", ",")
        if text[0] in "([{":
            declaring.append("")
        elif text in (")", "]", "}"):
            declaring.pop()
        if (last, text) in ((";", "}"), (",", "}"), (",", ")"), ("\n", "\n")):
            made.pop()
        made.append(text)
    return made


def _join(texts: list[str]) -> str:
    flowing: list[str] = []
    start = 0
    for text in texts:
        if text == "\n":
            start = len(flowing)
        elif text[0] == MARK:
            flowing.insert(start, "\n")
            flowing += [text, "\n"]
        else:
            flowing.append(text)
    pairs = pairwise(["\n", *_shortened(flowing)])
    return "".join(f" {text}" if _would_fuse(last[-1], text[0]) else text for last, text in pairs)


@cache
def _would_fuse(left: str, right: str) -> bool:
    are_words = all(each.isalnum() or each in ("_", "$") for each in (left, right))
    return are_words or left + right in ("++", "--", "//", "<!", "</")
