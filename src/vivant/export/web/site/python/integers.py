"""Arithmetic with 64-bit integers in Pyodide, whose NumPy gives arrays 32 bits by default.

A scene's operators become calls that widen such arrays. A small result is narrowed again, since
that NumPy takes no wider counts or indices in `repeat`, `take` and their like.
"""

import ast
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

_MODULE = "__integers__"
# Sums of up to 128 numbers below this still fit in 32 bits.
_SMALL = 2**24
_GROWING = {ast.Mult: "mul", ast.Pow: "pow", ast.LShift: "lshift"}
# These pass 32 bits only with a large constant.
_OTHERS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mod: "mod",
    ast.FloorDiv: "floordiv",
    ast.BitAnd: "and_",
    ast.BitOr: "or_",
    ast.BitXor: "xor",
}
_PLAIN = frozenset([int, float])


def with_wide_integers(tree: ast.Module) -> ast.Module:
    """A module that names `int32` may count on its wrapping round, and is left as it is."""
    names = (getattr(node, "attr", None) or getattr(node, "value", None) for node in ast.walk(tree))
    if any(name in ("int32", "i4") for name in names if isinstance(name, str)):
        return tree
    futures = sum(getattr(each, "module", None) == "__future__" for each in tree.body)
    at = futures + (ast.get_docstring(tree) is not None)
    _Widening().visit(tree)
    tree.body.insert(at, ast.Import([ast.alias(__name__, _MODULE)]))
    return ast.fix_missing_locations(tree)


class _Widening(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        name = _function_for(node.op, node.left, node.right)
        self.generic_visit(node)
        return _call(node, name, node.left, node.right) if name else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        name = _function_for(node.op, node.target, node.value)
        self.generic_visit(node)
        # The target is read twice, so it must be one that costs nothing to read.
        if not name or not ast.unparse(node.target).replace(".", "").isidentifier():
            return node
        old = ast.parse(ast.unparse(node.target), mode="eval").body
        for part in ast.walk(old):
            ast.copy_location(part, node.target)
        result = _call(node, "in_place", ast.Constant(name), old, node.value)
        return ast.copy_location(ast.Assign([node.target], result), node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Attribute(owner, "astype"), [ast.Name("int")], []):
                return _call(node, "as_int", owner)
        return node

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        return node


def _function_for(op: ast.operator, *operands: ast.expr) -> str | None:
    constants = [each.value for each in operands if isinstance(each, ast.Constant)]
    if any(type(each) is not int for each in constants):
        return None
    may_be_large = any(each >= _SMALL for each in constants if isinstance(each, int)) or any(
        (isinstance(each, ast.Name) and each.id.isupper())
        or (isinstance(each, ast.BinOp) and isinstance(each.op, ast.Pow | ast.LShift))
        for each in operands
    )
    return _GROWING.get(type(op)) or (_OTHERS.get(type(op)) if may_be_large else None)


def _call(at: ast.AST, name: str, *arguments: ast.expr) -> ast.expr:
    function = ast.Attribute(ast.Name(_MODULE, ast.Load()), name, ast.Load())
    return ast.copy_location(ast.Call(function, list(arguments), []), at)


def _is_narrow(value: object) -> bool:
    return isinstance(value, np.ndarray | np.generic) and value.dtype == np.int32


def _narrowed(result: Any) -> Any:
    is_wide = isinstance(result, np.ndarray | np.generic) and result.dtype == np.int64
    return result.astype(np.int32) if is_wide and np.all(abs(result) < _SMALL) else result


def _widening(plain: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def apply(a: Any, b: Any) -> Any:
        if (type(a) in _PLAIN and type(b) in _PLAIN) or not (_is_narrow(a) or _is_narrow(b)):
            return plain(a, b)
        return _narrowed(plain(*(e.astype(np.int64) if _is_narrow(e) else e for e in (a, b))))

    return apply


_WIDE = {
    name: _widening(getattr(operator, name)) for name in [*_GROWING.values(), *_OTHERS.values()]
}
mul, pow, lshift, add, sub, mod, floordiv, and_, or_, xor = _WIDE.values()


def in_place(name: str, a: Any, b: Any) -> Any:
    """An array that the result outgrows is replaced by a wider one."""
    if not _is_narrow(a):
        return getattr(operator, f"i{name.rstrip('_')}")(a, b)
    result = _WIDE[name](a, b)
    if not isinstance(a, np.ndarray) or not np.array_equal(result, result.astype(np.int32)):
        return result
    a[...] = result
    return a


def as_int(value: Any) -> Any:
    return _narrowed(value.astype(np.int64))
