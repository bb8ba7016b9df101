"""The patterns of `match`, each as a condition that assigns its captures."""

from __future__ import annotations

import ast

from vivant.export.web.compiler.errors import Unsupported
from vivant.export.web.compiler.translation.calls import Calls

# The one positional pattern of these stands for the whole subject.
_SELF_MATCHING = bool, bytearray, bytes, dict, float, frozenset, int, list, set, str, tuple


class Patterns(Calls):
    def pattern(self, node: ast.pattern, subject: str) -> str:
        first, subject = self.reused(subject)
        tests = self._tests(node, subject)
        test = " && ".join(each for each in tests if each != "true") or "true"
        return f"({first}, {test})" if first != subject else f"({test})" if tests[1:] else test

    def never_matches(self, node: ast.pattern) -> bool:
        match node:
            case ast.MatchClass(cls):
                return self.is_absent(cls)
            case ast.MatchAs(ast.pattern() as inner):
                return self.never_matches(inner)
            case ast.MatchOr(options):
                return all(map(self.never_matches, options))
        return False

    def _tests(self, node: ast.pattern, subject: str) -> list[str]:
        match node:
            case ast.MatchValue(value):
                return [f"truthy(eq({subject}, {self.expression(value)}))"]
            case ast.MatchSingleton(constant):
                return [f"{subject} === {self.linker.literal(constant)}"]
            case ast.MatchAs(inner, name):
                tests = [self.pattern(inner, subject)] if inner else []
                return tests + self._capture(name, subject)
            case ast.MatchOr(options):
                return [f"({' || '.join(self.pattern(each, subject) for each in options)})"]
            case ast.MatchSequence(parts):
                return self._sequence(parts, subject)
            case ast.MatchMapping():
                return self._mapping(node, subject)
        assert isinstance(node, ast.MatchClass)
        return self._instance(node, subject)

    def _capture(self, name: str | None, code: str) -> list[str]:
        return [f"({self.target(name)} = {code}, true)"] if name else []

    def _sequence(self, parts: list[ast.pattern], subject: str) -> list[str]:
        items, count = self.temporary(), len(parts)
        star = next((n for n, each in enumerate(parts) if isinstance(each, ast.MatchStar)), count)
        size = f">= {count - 1}" if star < count else f"=== {count}"
        tests = [f"({items} = sequenceItems({subject})) !== null", f"{items}.length {size}"]
        for n, each in enumerate(parts):
            if isinstance(each, ast.MatchStar):
                rest = f"{items}.slice({n}, {items}.length - {count - n - 1})"
                tests += self._capture(each.name, rest)
            else:
                tests.append(self.pattern(each, f"{items}.at({n if n < star else n - count})"))
        return tests

    def _mapping(self, node: ast.MatchMapping, subject: str) -> list[str]:
        keys, tests = [self.expression(each) for each in node.keys], [f"{subject} instanceof Dict"]
        for key, each in zip(keys, node.patterns, strict=True):
            tests += [f"contains({subject}, {key})", self.pattern(each, f"{subject}.get({key})")]
        return tests + self._capture(node.rest, f"withoutKeys({subject}, [{', '.join(keys)}])")

    def _instance(self, node: ast.MatchClass, subject: str) -> list[str]:
        cls = self.static_class(node.cls)
        if not isinstance(cls, type):
            raise Unsupported("a pattern whose class is a variable")
        if self.is_absent(node.cls):
            return ["false"]
        tests = [self.is_instance(subject, node.cls)]
        names = getattr(cls, "__match_args__", ())
        if node.patterns and not names and issubclass(cls, _SELF_MATCHING):
            tests.append(self.pattern(node.patterns[0], subject))
        elif len(node.patterns) > len(names):
            raise Unsupported(f"more patterns than {cls.__name__} has fields")
        for name, each in zip(names, node.patterns, strict=False):
            tests.append(self.pattern(each, self.attribute(subject, name)))
        for name, each in zip(node.kwd_attrs, node.kwd_patterns, strict=True):
            if name not in names:
                tests.append(f'hasattr({subject}, "{name}")')
            tests.append(self.pattern(each, self.attribute(subject, name)))
        return tests
