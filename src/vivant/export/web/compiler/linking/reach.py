"""What can still run. A member is reached when any reached code reads an attribute of its name."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from vivant.export.web.compiler import runtime
from vivant.export.web.compiler.errors import CompileError, Gap, Place, Unsupported

_SPELLED = re.compile(r'"\w+"')


@dataclass
class Facts:
    """What is known only once the whole program has been seen."""

    attributes: set[str] = field(default_factory=set)
    methods: set[str] = field(default_factory=set)
    reads_any: bool = False  # whether the user's code works out the name of an attribute
    references: Counter[int] = field(default_factory=Counter)  # by `id` of each frozen value
    # Objects made while compiling. Both passes must meet the same ones.
    made: dict[object, Any] = field(default_factory=dict)


class Reach:
    """A work list. With the `known` facts of an earlier pass, nothing has to wait."""

    def __init__(self, known: Facts | None) -> None:
        self.known = known or Facts()
        self.facts = Facts(attributes=set(self.known.attributes), made=self.known.made)
        self.place = Place()
        self.gaps: set[Gap] = set()
        self.runtime_names: set[str] = set()
        self.defined: set[str] = set()  # the attributes that something on the page has
        self.users_reads: dict[str, Place] = {}
        self._tasks: deque[tuple[Place, Callable[[], object]]] = deque()
        self._waiting: defaultdict[str, list[tuple[Place, Callable[[], object]]]] = defaultdict(
            list
        )

    def later(self, task: Callable[[], object]) -> None:
        self._tasks.append((self.place, task))

    def finish(self) -> None:
        while self._tasks:
            self.place, task = self._tasks.popleft()
            task()

    def when_read(self, name: str, task: Callable[[], object]) -> None:
        self.defined.add(name)
        if name in self.facts.attributes:
            task()
        else:
            self._waiting[name].append((self.place, task))

    def read(self, name: str) -> None:
        self.facts.attributes.add(name)
        self._tasks += self._waiting.pop(name, ())

    def read_here(self, name: str) -> None:
        """The code being translated reads this attribute."""
        if self.place.is_users:
            self.users_reads.setdefault(name, self.place)
        self.read(name)

    def read_any(self) -> None:
        self.facts.reads_any = True

    def waiting_for_users(self) -> list[str]:
        """The unread attributes of the user's own classes and objects."""
        return [
            name
            for name, tasks in self._waiting.items()
            if not name.startswith(("__", "_abc_"))
            and name.isidentifier()
            and any(place.is_users for place, _ in tasks)
        ]

    def is_method(self, name: str) -> bool:
        return name in self.known.methods

    def scan(self, code: str) -> str:
        """Reach all that some JavaScript mentions."""
        self.defined |= runtime.attributes_set_in(code)
        for name in runtime.attributes_in(code):
            self.read(name)
        for word in _SPELLED.findall(code):
            self.read(word)
        for name in sorted(runtime.names_in(code) - self.runtime_names):
            self.runtime_names.add(name)
            self.later(partial(self.reach_runtime, name))
        return code

    def reach_runtime(self, name: str) -> None:
        self.place = Place()
        for part in runtime.declarations()[name].parts:
            if part.member is None:
                self.scan(part.text)
                continue
            self.when_read(part.member, partial(self.scan, part.text))
            if part.is_method:
                self.facts.methods.add(part.member)

    def gap(self, error: Unsupported, function: str = "gap") -> str:
        """Refuse the user's code. In ours, give JavaScript that raises if it is ever run."""
        place = self.place
        if place.is_users:
            raise CompileError(f"A light page cannot run {error}.", place.file, place.line)
        self.gaps.add(Gap(place.file, place.line, str(error)))
        return f'{function}("{str(error).replace(chr(34), chr(39)).replace(chr(92), "/")}")'
