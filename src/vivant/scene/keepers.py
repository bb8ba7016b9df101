"""The one way from an inset to a painter, which holds the paint that it keeps."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from vivant.picture.nodes import Source
    from vivant.scene.run import Run


class Keeper(Protocol):
    """Keeps the paint of one run with `clear=False`."""

    # All that it remembers, which the run's host holds. None is no paint yet.
    state: Any

    def catch_up(self) -> None:
        """Add the step that the run has just taken."""
        ...

    def kept_source(self) -> Source:
        """The paint so far, with the run's size in pixels."""
        ...


class Keepers(Protocol):
    def keeper_for(self, run: Run, name: str) -> Keeper: ...


_installed: Keepers


def install_keepers(usual: Keepers) -> None:
    """`import vivant` installs the CPU painter's, which lie in a layer above this one."""
    global _installed
    _installed = usual


def usual_keepers() -> Keepers:
    return _installed
