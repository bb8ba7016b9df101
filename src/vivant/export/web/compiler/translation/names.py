"""Names, and expressions whose value is known now: `np.sin`, `Path.polygon`, `int | float`."""

from __future__ import annotations

import ast
import builtins
import enum
import inspect
from collections import namedtuple
from dataclasses import dataclass
from functools import partial
from itertools import count
from types import BuiltinMethodType, FunctionType, MethodType, ModuleType, UnionType
from typing import TYPE_CHECKING, Any, get_args, is_typeddict

from vivant.export.web.compiler import sources
from vivant.export.web.compiler.errors import Place, Unsupported
from vivant.export.web.compiler.translation.scopes import SET, Scope, local_name

if TYPE_CHECKING:
    from vivant.export.web.compiler.linking.linker import Linker

# What `static` gives for an expression that must be evaluated on the page.
DYNAMIC: Any = object()
UNBOUND: Any = object()
# Nothing runs between its being set and read, so one temporary serves a whole function.
BRIEF = "$00"
# A loop's own variables are read only as its body starts, so an inner loop may hide them.
EACH, END = "$01", "$02"


@dataclass(frozen=True)
class Variable:
    """A global or a closure's cell that some function assigns to."""

    key: tuple[int, str]
    value: object


class Names:
    """The state of translating one frozen function, and the look-up of its names."""

    def __init__(self, linker: Linker, function: FunctionType) -> None:
        self.linker, self.function = linker, function
        self.file = function.__code__.co_filename
        self.is_users = sources.author_of(sources.module_of(function)) == "user"
        self.scope = Scope(None, {})
        self.self_name: str | None = None
        self.local_class: str | None = None  # the arguments of `super`, in a class on the page
        self._cells = dict(
            zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        )
        self._numbers = count(1)

    def arrive(self, node: ast.expr | ast.stmt) -> None:
        self.linker.place = Place(self.file, node.lineno, self.is_users)

    def fresh(self) -> str:
        """A name that nothing else has."""
        return f"${next(self._numbers)}"

    def temporary(self) -> str:
        self.scope.temporaries.append(name := self.fresh())
        return name

    def shared_temporary(self) -> str:
        if BRIEF not in self.scope.temporaries:
            self.scope.temporaries.append(BRIEF)
        return BRIEF

    def outer(self, name: str) -> Any:
        """What a name from outside the function holds, or its Variable."""
        if name not in self._cells:
            return self._global(self.function.__globals__, self.file, name)
        cell = self._cells[name]
        try:
            value = cell.cell_contents
        except ValueError:
            value = UNBOUND
        is_rebound = name in sources.source_of(self.file).rebound_cells
        return Variable((id(cell), name), value) if is_rebound else value

    def _global(self, scope: dict[str, Any], file: str, name: str) -> Any:
        if name in sources.source_of(file).rebound_globals:
            return Variable((id(scope), name), scope.get(name, UNBOUND))
        return scope.get(name, vars(builtins).get(name, UNBOUND))

    def target(self, name: str) -> str:
        """The JavaScript variable that an assignment to `name` sets."""
        if self.scope.owner(name):
            return local_name(name)
        return self.linker.variable(self.outer(name))

    def opening_target(self, name: str) -> str:
        """The same at the start of a statement, where a local can be declared."""
        return SET * (self.scope.owner(name) is self.scope) + self.target(name)

    def static(self, node: ast.expr) -> Any:
        """The native value of an expression, a Variable, or DYNAMIC."""
        match node:
            case ast.Constant(value=None):
                return None
            case ast.Name(id=name):
                owner = self.scope.owner(name)
                value = owner.imports.get(name, DYNAMIC) if owner else self.outer(name)
                if value is UNBOUND:
                    raise Unsupported(f"the name {name}, which is not defined")
                return value
            case ast.Attribute(value=base, attr=name):
                return self._static_attribute(self.static(base), name)
            case ast.Subscript(value=base):
                generic = self.static(base)
                is_generic = isinstance(generic, type) and not issubclass(generic, enum.Enum)
                return generic if is_generic else DYNAMIC
            case ast.BinOp(left, ast.BitOr(), right):
                sides = [self.static(left), self.static(right)]
                if all(each is None or isinstance(each, type | UnionType) for each in sides):
                    return sides[0] | sides[1]
            case ast.Call(
                ast.Name("hasattr" | "getattr") as function, [base, ast.Constant(str(name)), *rest]
            ) if isinstance(module := self.static(base), ModuleType):
                # Code asks like this for what only some versions of a library have.
                if self.static(function) is hasattr:
                    return hasattr(module, name)
                if self.static(function) is getattr:
                    is_missing = rest and not hasattr(module, name)
                    return (
                        self.static(rest[0]) if is_missing else self._static_attribute(module, name)
                    )
            case ast.Call(ast.Name("namedtuple") | ast.Attribute(attr="namedtuple") as function):
                if self.static(function) is namedtuple:
                    return self.linker.once(node, partial(self._named_tuple, node))
        return DYNAMIC

    def _named_tuple(self, call: ast.Call) -> type:
        """Made once, and now."""
        try:
            named = {str(each.arg): ast.literal_eval(each.value) for each in call.keywords}
            module = sources.module_of(self.function)
            return namedtuple(*map(ast.literal_eval, call.args), **{"module": module, **named})
        except (TypeError, ValueError):
            raise Unsupported("a namedtuple whose fields are worked out as it runs") from None

    def _static_attribute(self, base: Any, name: str) -> Any:
        if isinstance(base, ModuleType):
            if not hasattr(base, name):
                raise Unsupported(f"{base.__name__}.{name}, which does not exist")
            if sources.author_of(base.__name__) == "foreign" or name not in vars(base):
                return getattr(base, name)
            return self._global(vars(base), getattr(base, "__file__", None) or "", name)
        if not isinstance(base, type):
            return DYNAMIC
        if is_typeddict(base) and name == "__annotations__" and not self.is_users:
            # Our code wants only the keys, and reading this name would publish every class's.
            return self.linker.once((base, name), lambda: dict.fromkeys(base.__annotations__))
        stand_in = self.linker.substitutes(base)
        owner = stand_in if isinstance(stand_in, type) else base
        value = getattr(owner, name, DYNAMIC)
        is_member = isinstance(value, enum.Enum) and type(value) is owner
        is_code = isinstance(value, FunctionType | MethodType | BuiltinMethodType)
        if self.linker.substitutes(value) is not value or is_member:
            return value
        is_written = is_code and _has_source(inspect.unwrap(getattr(value, "__func__", value)))
        return value if is_written else DYNAMIC

    def static_class(self, node: ast.expr) -> Any:
        """As `static`, but a class that this function defines gives its template."""
        if isinstance(node, ast.Name) and (owner := self.scope.owner(node.id)):
            return owner.templates.get(node.id, self.static(node))
        return self.static(node)

    def static_types(self, node: ast.expr) -> list[type] | None:
        """The classes that the second argument of `isinstance` lists, if they are known now."""
        if isinstance(node, ast.Tuple):
            parts = [self.static_types(each) for each in node.elts]
            known = [each for part in parts for each in part or ()]
            return None if None in parts else known
        return _flatten_types(self.static(node))

    def imported(self, node: ast.Import | ast.ImportFrom) -> dict[str, object]:
        """Imports are done now, so a page has none."""
        scope = {key: self.function.__globals__.get(key) for key in ("__name__", "__package__")}
        found: dict[str, object] = {}
        try:
            exec(compile(ast.Module([node], []), self.file, "exec"), scope, found)
        except ImportError as error:
            raise Unsupported(f"an import that fails: {error}") from None
        return found


def _has_source(function: object) -> bool:
    """Methods that `dataclass` and `namedtuple` make have none, and the class gives its own."""
    if not isinstance(function, FunctionType) or function.__code__.co_filename == "<string>":
        return False
    module = sources.module_of(function)
    return module != "collections"


def _flatten_types(value: object) -> list[type] | None:
    if isinstance(value, type):
        return [value]
    if not isinstance(value, tuple | UnionType) and not get_args(value):
        return None
    parts = [
        _flatten_types(each) for each in (value if isinstance(value, tuple) else get_args(value))
    ]
    return None if None in parts else [each for part in parts for each in part or ()]
