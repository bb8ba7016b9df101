"""64-bit integers in Pyodide, whose NumPy gives 32 bits by default.

A scene's modules are rewritten so that every default integer that NumPy makes for them is widened
at once. Their arrays then have the types that they have natively, and so does all arithmetic on
them. A 32-bit array that a scene holds is thus one that it asked for, and is left to wrap round.
"""

import ast
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

_MODULE = "__integers__"
_NUMPY_VALUES = (np.ndarray, np.generic)
_OWNERS = (*_NUMPY_VALUES, np.ufunc, np.random.Generator, np.random.RandomState)
# These give the default integer for any narrower one.
_TOTALS = {"sum", "prod", "cumsum", "cumprod", "nansum", "nanprod", "trace", "reduce", "accumulate"}
_TOTAL_TYPES = {"b": np.int64, "i": np.int64, "u": np.uint64}
# These compute with Python's own integers as they do with arrays. So does any ufunc.
_PRODUCTS = {"dot", "vdot", "inner", "outer", "cross", "kron", "convolve", "diff", "polyval"}
_INDEXERS = {"mgrid", "ogrid", "r_", "c_"}
# With flags on one side and an `int` on the other, these give the default integer.
_OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.LShift: "lshift", ast.Pow: "pow"}


def with_wide_integers(tree: ast.Module) -> ast.Module:
    futures = sum(getattr(each, "module", None) == "__future__" for each in tree.body)
    at = futures + (ast.get_docstring(tree) is not None)
    _Widening().visit(tree)
    tree.body.insert(at, ast.Import([ast.alias(__name__, _MODULE)]))
    return ast.fix_missing_locations(tree)


class _Widening(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        # The call itself stays in the scene's frame, for `super()`, `locals()` and tracebacks.
        node.func = _call(node, "adapted", node.func)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        node.attr = "int64" if node.attr in ("int_", "intp") else node.attr
        return self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        name = getattr(node.value, "attr", None) or getattr(node.value, "id", None)
        self.generic_visit(node)
        is_indexer = name in _INDEXERS and isinstance(node.ctx, ast.Load)
        return _call(node, "widened", node) if is_indexer else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        name, sides = _OPERATORS.get(type(node.op)), (node.left, node.right)
        if not name or any(isinstance(e, ast.Constant) and type(e.value) is not int for e in sides):
            return node
        return _call(node, name, *sides)

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        return node


def _call(at: ast.AST, name: str, *arguments: ast.expr) -> ast.expr:
    function = ast.Attribute(ast.Name(_MODULE, ast.Load()), name, ast.Load())
    return ast.copy_location(ast.Call(function, list(arguments), []), at)


def adapted(function: Any) -> Any:
    """Any function but NumPy's is given back as it is."""
    owner = getattr(function, "__self__", function)
    module = getattr(function, "__module__", None)
    is_numpys = isinstance(owner, _OWNERS) or (isinstance(module, str) and module[:5] == "numpy")
    return partial(_with_wide, function) if is_numpys and not isinstance(owner, type) else function


def widened(value: Any) -> Any:
    if isinstance(value, _NUMPY_VALUES):
        return value.astype(np.int64) if value.dtype == np.int32 else value
    return tuple(map(widened, value)) if type(value) is tuple else value


def _with_wide(function: Any, /, *given: Any, **keywords: Any) -> Any:
    name, owner = getattr(function, "__name__", ""), getattr(function, "__self__", function)
    arguments = [np.int64 if each is int else each for each in given]
    keywords = {key: np.int64 if each is int else each for key, each in keywords.items()}
    is_asked_for = any(map(_is_32_bits, (owner, *arguments, *keywords.values())))
    if name in _TOTALS | _PRODUCTS or isinstance(function, np.ufunc):
        count = getattr(function, "nin", 1 if name in _TOTALS else 2)
        count -= isinstance(owner, _NUMPY_VALUES)
        arguments[:count] = _as_operands(arguments[:count])
    if name in _TOTALS and getattr(owner, "__name__", name) in ("add", "multiply", name):
        summed, *rest = [owner, *arguments] if isinstance(owner, _NUMPY_VALUES) else arguments
        kind = summed.dtype.kind if isinstance(summed, _NUMPY_VALUES) else ""
        if kind in _TOTAL_TYPES and len(rest) <= 1:
            keywords.setdefault("dtype", _TOTAL_TYPES[kind])
    elif name == "randint" and len(arguments) < 4:
        keywords.setdefault("dtype", np.int64)
    try:
        result = function(*arguments, **keywords)
    except TypeError as error:
        # That NumPy takes no wider counts or indices in `repeat`, `take` and their like.
        if "dtype('int64') to dtype('int32')" not in str(error):
            raise
        keywords = {key: _narrowed(each) for key, each in keywords.items()}
        result = function(*map(_narrowed, arguments), **keywords)
    return result if is_asked_for else widened(result)


def _as_operands(operands: list[Any]) -> list[Any]:
    """Sequences become arrays. An `int` takes the type of an array beside it, if that has one."""
    found = [widened(np.asarray(e)) if type(e) in (list, tuple, range) else e for e in operands]
    if all(type(each) is int or _is_flags(each) for each in found):
        return [np.int64(each) if type(each) is int else each for each in found]
    return found


def _is_32_bits(value: Any) -> bool:
    if type(value) in (list, tuple):
        return bool(value) and _is_32_bits(value[0])
    if isinstance(value, _NUMPY_VALUES):
        return bool(value.dtype == np.int32)
    return isinstance(value, type | np.dtype | str) and value in (np.int32, "int32", "i4", "<i4")


def _narrowed(value: Any) -> Any:
    if not isinstance(value, np.ndarray) or value.dtype != np.int64:
        return value
    narrow = value.astype(np.int32)
    return narrow if np.array_equal(narrow, value) else value


def _is_flags(value: object) -> bool:
    return isinstance(value, _NUMPY_VALUES) and value.dtype == bool


def _widening(plain: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def apply(a: Any, b: Any) -> Any:
        if type(a) is int:
            return plain(a, b if type(b) is int or not _is_flags(b) else b.astype(np.int64))
        return plain(a.astype(np.int64) if type(b) is int and _is_flags(a) else a, b)

    return apply


add, sub, mul, lshift, pow = (_widening(getattr(operator, each)) for each in _OPERATORS.values())
