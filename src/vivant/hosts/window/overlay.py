"""What the window writes over the scene: errors, notices and the list of keys."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

from vivant.errors import Problem
from vivant.picture.constructors.shapes import rect
from vivant.picture.constructors.text import text
from vivant.picture.nodes import Picture, group

_PANEL, _INK, _DIM, _KEY, _ALARM = "#0e1320ee", "#f2f5fa", "#a3aec2", "#ffd479", "#ff7a7a"
_EM, _LINE, _MARGIN = 16, 24, 16
# A little over the default font's mean advance, in ems, so that wrapped lines fit.
_CHARACTER_WIDTH = 0.52
_MOST_LINES = 8


def problem_panel(problem: Problem, width: float, height: float, advice: str) -> Picture:
    columns = max(10, int((width - 3 * _MARGIN) / (_CHARACTER_WIDTH * _EM)))
    lines = [
        (line, _INK) for line in textwrap.wrap(problem.message, columns, max_lines=_MOST_LINES)
    ]
    if problem.file:
        lines.insert(0, (f"{Path(problem.file).name}, line {problem.line}", _ALARM))
    if problem.code:
        lines.append((problem.code[:columns], _KEY))
    lines.append((advice, _DIM))
    tall = len(lines) * _LINE + 1.5 * _MARGIN
    return group(
        rect(0, 0, width, tall, fill=_PANEL),
        rect(0, 0, 5, tall, fill=_ALARM),
        (
            text(line, (1.5 * _MARGIN, 5 + _LINE * (n + 1)), _EM, ink)
            for n, (line, ink) in enumerate(lines)
        ),
    ).move(0, height - tall)


def keys_panel(keys: Sequence[tuple[str, str]], status: str) -> Picture:
    return group(
        rect(0, 0, 290, (len(keys) + 2.2) * _LINE, radius=10, fill=_PANEL),
        text(status, (_MARGIN, 1.2 * _LINE), _EM, _DIM),
        (
            [text(key, (_MARGIN, y), _EM, _KEY), text(does, (_MARGIN + 66, y), _EM, _INK)]
            for n, (key, does) in enumerate(keys)
            for y in [(n + 2.5) * _LINE]
        ),
    ).move(_MARGIN, _MARGIN)


def notice(message: str, width: float) -> Picture:
    wide = len(message) * _CHARACTER_WIDTH * _EM + _MARGIN
    return group(
        rect(-wide, 0, wide, 32, radius=16, fill=_PANEL),
        text(message, (-wide / 2, 21), _EM, _INK, align="center"),
    ).move(width - _MARGIN, _MARGIN)
