"""Operands that nothing else can refer to. If one is an array, its memory is used again."""

import ast
from collections.abc import Callable, Sequence

import numpy as np

_RECYCLING = ast.Add, ast.Sub, ast.Mult, ast.Div
# With no `out`, which would come after three arguments, these always give a new array.
_MAKERS = np.clip, np.roll, np.where


def unnamed_operands(operands: Sequence[ast.expr], static: Callable[[ast.expr], object]) -> int:
    """1 if the first is a temporary, plus 2 if the second is."""
    return sum(is_temporary(each, static) << n for n, each in enumerate(operands))


def operator_hint(node: ast.BinOp, static: Callable[[ast.expr], object]) -> str:
    """The last argument of an operator that can make use of its unnamed operands."""
    unnamed = isinstance(node.op, _RECYCLING) and unnamed_operands([node.left, node.right], static)
    return f", {unnamed}" if unnamed else ""


def is_temporary(node: ast.expr, static: Callable[[ast.expr], object]) -> bool:
    """The runtime sees to the case of a class whose operator keeps what it gives."""
    if not isinstance(node, ast.Call):
        return isinstance(node, ast.BinOp)
    callee = static(node.func)
    inputs = callee.nin if isinstance(callee, np.ufunc) else 3 * any(callee is f for f in _MAKERS)
    may_have_out = any(isinstance(each, ast.Starred) for each in node.args) or any(
        each.arg in (None, "out") for each in node.keywords
    )
    return 0 < len(node.args) <= inputs and not may_have_out
