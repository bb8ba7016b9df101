"""The order of a line that mixes left-to-right and right-to-left writing.

This is Unicode's bidirectional algorithm (UAX #9), whose rule numbers the comments give. Shaping
needs each character's level, and the libraries that install everywhere give only reordered text.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from vivant.picture.text.runs import Unicode

# One letter a class, so that each rule is a regular expression. Any other class is neutral: "n".
_LETTERS = {
    "L": "L",
    "R": "R",
    "AL": "A",
    "EN": "e",
    "AN": "a",
    "ES": "+",
    "ET": "%",
    "CS": ",",
    "NSM": "m",
}
_EMBEDDINGS = {"LRE", "RLE", "LRO", "RLO"}
_ISOLATES = {"LRI", "RLI", "FSI"}
_IGNORED = {*_EMBEDDINGS, "PDF", "BN"}  # X9
_BLANK = {*_IGNORED, *_ISOLATES, "PDI", "WS"}
_CAN_TURN = {"R", "AL", "AN", "RLE", "RLO", "RLI"}
# Any other bracket is closed by the character after it.
_CLOSERS = {"[": "]", "{": "}", "［": "］", "｛": "｝", "⦍": "⦐", "⦏": "⦎"}
_SAME_AS = {"\u2329": "\u3008", "\u232a": "\u3009"}
_DEEPEST_LEVEL = 125  # BD2
_DEEPEST_BRACKETS = 63  # BD16


def levels(line: str, unicode: Unicode) -> list[int]:
    """Each character's embedding level. An odd one runs from right to left.

    The line takes the direction of its first letter, as with HTML's `dir="auto"`. That letter may
    lie in an isolate, where P2 would pass over it.
    """
    if line.isascii():
        return [0] * len(line)
    classes = [unicode.bidirectional(each) for each in line]
    if _CAN_TURN.isdisjoint(classes):
        return [0] * len(line)
    base = int(next((each for each in classes if each in ("L", "R", "AL")), "L") != "L")
    closers, brackets = _match_isolates(classes), [_bracket(each, unicode) for each in line]
    explicit, kinds = _explicit_levels(classes, base)
    kept = [at for at, each in enumerate(classes) if each not in _IGNORED]
    around = [base, *(explicit[at] for at in kept), base]
    resolved = list(explicit)
    for sequence in _run_sequences(kept, explicit, closers):
        places, level = [kept[n] for n in sequence], around[sequence[0] + 1]
        following = base if classes[places[-1]] in _ISOLATES else around[sequence[-1] + 2]
        start, end = ("LR"[max(level, other) % 2] for other in (around[sequence[0]], following))
        own, text = "".join([kinds[at] for at in places]), [brackets[at] for at in places]
        for at, raised in zip(places, _implicit_levels(text, own, level, start, end), strict=True):
            resolved[at] = raised
    for at, each in enumerate(classes):
        if each in _IGNORED:  # A joiner stays in the run that it joins.
            resolved[at] = resolved[at - 1] if at else base
    at = len(line)
    while at and classes[at - 1] in _BLANK:  # L1
        resolved[at := at - 1] = base
    return resolved


def _match_isolates(classes: list[str]) -> dict[int, int]:
    """Where each isolate ends (BD9). Each FSI becomes the LRI or RLI that it stands for (X5c)."""
    opened, closers = list[int](), {}
    for at, each in enumerate(classes):
        if each in _ISOLATES:
            opened.append(at)
        elif each == "PDI" and opened:
            closers[opened.pop()] = at
        elif each in ("L", "R", "AL") and opened and classes[opened[-1]] == "FSI":
            classes[opened[-1]] = "LRI" if each == "L" else "RLI"
    return closers


def _explicit_levels(classes: list[str], base: int) -> tuple[list[int], str]:
    """The levels that the controls give, and each class's letter after overrides (X1 to X8)."""
    stack = [(base, "", False)]  # level, override, and whether an isolate began it
    extra_isolates = extra_embeddings = isolates = 0
    found, kinds = [], []
    for each in classes:
        if each == "PDI" and extra_isolates:
            extra_isolates -= 1
        elif each == "PDI" and isolates:
            isolates, extra_embeddings = isolates - 1, 0
            while not stack.pop()[2]:
                pass
        elif each == "PDF" and not extra_isolates:
            if extra_embeddings:
                extra_embeddings -= 1
            elif len(stack) > 1 and not stack[-1][2]:
                stack.pop()
        level, override, _ = stack[-1]
        found.append(level)
        kinds.append(override or _LETTERS.get(each, "n"))
        if (is_isolate := each in _ISOLATES) or each in _EMBEDDINGS:
            deeper = (level + 1) | 1 if each[0] == "R" else (level + 2) & ~1
            if deeper <= _DEEPEST_LEVEL and not extra_isolates and not extra_embeddings:
                stack.append((deeper, each[0] * (each[2] == "O"), is_isolate))
                isolates += is_isolate
            elif is_isolate:
                extra_isolates += 1
            elif not extra_isolates:
                extra_embeddings += 1
    return found, "".join(kinds)


def _run_sequences(
    kept: list[int], explicit: list[int], closers: dict[int, int]
) -> Iterator[list[int]]:
    """Runs of one level, joined across the isolates that part them (BD13). They index `kept`."""
    waiting: dict[int, list[int]] = {}
    for _, run in groupby(range(len(kept)), key=lambda n: explicit[kept[n]]):
        own = list(run)
        sequence = waiting.pop(kept[own[0]], [])
        sequence += own
        if kept[own[-1]] in closers:
            waiting[closers[kept[own[-1]]]] = sequence
        else:
            yield sequence
    yield from waiting.values()


def _implicit_levels(text: list[str], kinds: str, level: int, start: str, end: str) -> list[int]:
    """For one run sequence. `start` and `end` are the directions on either side of it."""
    base = "LR"[level % 2]
    numbers = _settle_numbers(start + kinds)[1:]
    sides = start + _settle_brackets(text, re.sub("[ea]", "R", numbers), base, start) + end

    def neutral(run: re.Match[str]) -> str:  # N1 and N2
        before, after = sides[run.start() - 1], sides[run.end()]
        return (before if before == after else base) * len(run[0])

    resolved = re.sub("n+", neutral, sides)[1:-1]
    return [  # I1 and I2
        level + (2 - level % 2 if kind in "ea" else side != base)
        for kind, side in zip(numbers, resolved, strict=True)
    ]


def _settle_numbers(kinds: str) -> str:
    kinds = re.sub("(.)m+", lambda run: run[1] * len(run[0]), kinds)  # W1
    kinds = re.sub("A[^LR]*", lambda run: run[0].replace("e", "a"), kinds)  # W2
    kinds = re.sub("(?<=a),(?=a)", "a", re.sub("(?<=e)[+,](?=e)", "e", kinds))  # W4
    kinds = re.sub("[%e]+", lambda run: "e" * len(run[0]) if "e" in run[0] else run[0], kinds)  # W5
    kinds = re.sub("[+%,]", "n", kinds.replace("A", "R"))  # W3 and W6
    return re.sub("L[^R]*", lambda run: run[0].replace("e", "L"), kinds)  # W7


def _settle_brackets(text: list[str], sides: str, base: str, start: str) -> str:
    """The two brackets of a pair go the same way (N0)."""
    settled = list(sides)
    for left, right in _bracket_pairs(text, sides):
        if inside := set(sides[left:right]) - {"n"}:
            earlier = (settled[at] for at in range(left - 1, -1, -1) if settled[at] != "n")
            settled[left] = settled[right] = base if base in inside else next(earlier, start)
    return "".join(settled)


def _bracket(character: str, unicode: Unicode) -> str:
    """ "Ps" or "Pe" and the bracket in its usual spelling, or nothing for any other character."""
    kind = unicode.category(character)
    is_bracket = kind in ("Ps", "Pe") and unicode.mirrored(character)
    return kind + _SAME_AS.get(character, character) if is_bracket else ""


def _bracket_pairs(text: list[str], sides: str) -> list[tuple[int, int]]:
    """BD16."""
    opened: list[tuple[int, str]] = []  # where, and the bracket that would close it
    pairs = []
    for at, found in enumerate(text):
        if not found or sides[at] != "n":
            continue
        kind, bracket = found[:2], found[2:]
        if kind == "Ps":
            if len(opened) == _DEEPEST_BRACKETS:
                break
            opened.append((at, _CLOSERS.get(bracket) or chr(ord(bracket) + 1)))
        elif matching := [n for n, (_, closer) in enumerate(opened) if closer == bracket]:
            pairs.append((opened[matching[-1]][0], at))
            del opened[matching[-1] :]
    return sorted(pairs)
