"""Operands that nothing else can refer to. If one is a large array, its memory is used again."""

import ast
from collections.abc import Callable

import numpy as np

_RECYCLING = ast.Add, ast.Sub, ast.Mult, ast.Div
# With no `out`, which would come after three arguments, these always give a new array.
_MAKERS = np.clip, np.roll, np.where


def unnamed_operands(node: ast.BinOp, static: Callable[[ast.expr], object]) -> int:
    """1 if the left operand is a temporary, plus 2 if the right one is."""
    if not isinstance(node.op, _RECYCLING):
        return 0
    return is_temporary(node.left, static) + 2 * is_temporary(node.right, static)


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
